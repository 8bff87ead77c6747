"""Who is in the data."""

import numpy as np

from logitlab.core.table import Distribution, Outcome
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import EVENT_NAMES, panels
from logitlab.report.drawing import BLUE, ORANGE, Axis, Bars, Line, Panel

LONGEST_NAME = 20  # that two can share a legend on a phone


def by_outcome(distributions: list[tuple[str, Distribution]], outcome: Outcome) -> Chart:
    """Each panel has its own scale: it is the shapes that are compared."""
    is_short = outcome.is_plain and len(outcome.title) <= LONGEST_NAME
    names = (f"{outcome.title}: no", f"{outcome.title}: yes") if is_short else EVENT_NAMES
    alt = f"Distributions of {', '.join(title for title, _ in distributions)}, with and without {outcome.phrase}"
    return panels([_panel(title, distribution, names) for title, distribution in distributions], alt)


def _panel(title: str, distribution: Distribution, names: tuple[str, str]) -> Panel:
    places, others, events = distribution
    y = Axis("Share of each group", percent=True, numbered=False, grid=False)
    if places.dtype == object:
        order = np.arange(len(places))
        bars = [Bars(order, others, names[0], BLUE), Bars(order, events, names[1], ORANGE, hatched=True)]
        return Panel(bars, Axis(title, labels=list(places)), y)
    outlines = [
        Line(places, others, names[0], BLUE, steps="middle", filled=True),
        Line(places, events, names[1], ORANGE, "dot", steps="middle", filled=True),
    ]
    return Panel(outlines, Axis(title), y)
