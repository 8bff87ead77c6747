"""Who is in the data."""

import numpy as np

from logitlab.core.table import Distribution
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import EVENT_NAMES, panels
from logitlab.report.drawing import BLUE, ORANGE, Axis, Bars, Line, Panel


def by_outcome(distributions: list[tuple[str, Distribution]]) -> Chart:
    """Each panel has its own scale: it is the shapes that are compared."""
    alt = f"Distributions of {', '.join(title for title, _ in distributions)}, with and without the event"
    return panels([_panel(title, distribution) for title, distribution in distributions], alt)


def _panel(title: str, distribution: Distribution) -> Panel:
    places, others, events = distribution
    y = Axis("Share of each group", percent=True, numbered=False, grid=False)
    if places.dtype == object:
        order = np.arange(len(places))
        bars = [Bars(order, others, EVENT_NAMES[0], BLUE), Bars(order, events, EVENT_NAMES[1], ORANGE, hatched=True)]
        return Panel(bars, Axis(title, labels=list(places)), y)
    outlines = [
        Line(places, others, EVENT_NAMES[0], BLUE, steps="middle", filled=True),
        Line(places, events, EVENT_NAMES[1], ORANGE, "dot", steps="middle", filled=True),
    ]
    return Panel(outlines, Axis(title), y)
