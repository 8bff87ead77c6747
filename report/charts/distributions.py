"""Who is in the data."""

from typing import Any

import numpy as np

from logitlab.core.table.summary import Distribution
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    AS_PERCENT,
    BLUE,
    EVENT_NAMES,
    ORANGE,
    PANEL_TITLE,
    Trace,
    axis,
    bars,
    faint,
    labelled,
    line,
    panels,
)


def by_outcome(distributions: list[tuple[str, Distribution]]) -> Chart:
    """Each panel has its own scale: it is the shapes that are compared."""
    y = axis("Share of each group", showticklabels=False, showgrid=False, **AS_PERCENT)
    plots = [(*_plot(title, distribution), y) for title, distribution in distributions]
    return panels(
        plots, f"Distributions of {', '.join(title for title, _ in distributions)}, with and without the event"
    )


def _plot(title: str, distribution: Distribution) -> tuple[list[Trace], dict[str, Any]]:
    is_labels = distribution.places.dtype == object
    places = np.arange(len(distribution.places)) if is_labels else distribution.places
    groups = zip((distribution.others, distribution.events), EVENT_NAMES, (BLUE, ORANGE), strict=True)
    traces = []
    for shares, name, color in groups:
        if is_labels:
            traces.append(bars(places, shares, name, color, hatched=color == ORANGE))
        else:
            outline = line(
                places,
                shares,
                name,
                color,
                "dot" if color == ORANGE else "solid",
                fill="tozeroy",
                fillcolor=faint(color),
            )
            outline["line"]["shape"] = "hvh"
            traces.append(outline)
    return traces, axis(title, PANEL_TITLE, **(labelled(distribution.places, 12) if is_labels else {}))
