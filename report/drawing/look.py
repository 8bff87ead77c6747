"""One look for every chart. The colours suit colour-blind readers and both themes, and never stand alone."""

from typing import NamedTuple

BLUE, ORANGE, GREEN, PINK, SKY, GOLD = "#2b86c9", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"
GREY = "#888888"  # for what a result is measured against
INK = "#7f7f7f"  # for the chart's own lines: grey on a screen, which may be dark, and black on paper


class Style(NamedTuple):
    color: str
    dash: str
    symbol: str


STYLES = [
    Style(BLUE, "solid", "circle"),
    Style(ORANGE, "dash", "triangle-up"),
    Style(GREEN, "dot", "square"),
    Style(PINK, "dashdot", "diamond"),
    Style(GOLD, "longdash", "x"),
    Style(SKY, "longdashdot", "circle-open"),
]


def series(index: int) -> Style:
    """The style of one series among several. Dash and symbol tell them apart in grey."""
    lap, place = divmod(index, len(STYLES))
    return STYLES[place]._replace(color=STYLES[(place + lap) % len(STYLES)].color)


def risk_scale(middle: float) -> list[tuple[float, str, float]]:
    """(position, colour, opacity) along a surface's scale, which is palest at `middle`."""
    return [(0.0, BLUE, 0.3), (middle, GREY, 0.05), (1.0, ORANGE, 0.35)]
