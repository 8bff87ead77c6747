"""How a run went, and where it ended."""

from collections.abc import Mapping

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.history import History
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    GREY,
    LOGARITHMIC,
    ORANGE,
    SERIES,
    axis,
    chart,
    labelled,
    line,
    points,
    row_height,
    whiskers,
)


def loss_curves(runs: Mapping[str, History], alt: str, height: int = 300) -> Chart:
    """A long run is drawn on a logarithmic scale, since most of the fall is in its first steps."""
    is_long = max(history.iterations[-1] for history in runs.values()) > 300
    traces = [
        line(
            history.iterations[is_long:],
            history.losses[is_long:],
            name,
            *style,
            mode="lines+markers" if len(history.losses) < 15 else "lines",
        )
        for (name, history), style in zip(runs.items(), SERIES, strict=False)
    ]
    x = axis("Iteration", tickformat=",", **(LOGARITHMIC if is_long else {}))
    return chart(traces, x, axis("Training loss"), alt, height)


def loss_curve(history: History) -> Chart:
    first, last = history.losses[0], history.losses[-1]
    return loss_curves(
        {"": history}, f"Training loss goes from {first:.3f} to {last:.3f} in {history.iterations[-1]:,} iterations"
    )


def against_truth(titles: list[str], estimates: Array, lower: Array, upper: Array, truth: Array) -> Chart:
    places = np.arange(len(titles))
    traces = [
        line([0, 0], [-0.5, len(titles) - 0.5], color=GREY, dash="dot", hoverinfo="skip"),
        points(estimates, places, "Estimate", error_x=whiskers(estimates, lower, upper)),
        points(truth, places + 0.18, "True value", {"color": ORANGE, "symbol": "x"}),
    ]
    y = axis(**labelled(titles), autorange="reversed")
    return chart(
        traces,
        axis("Log-odds per standard deviation"),
        y,
        "Estimated weights beside the true ones",
        row_height(len(titles)) + 40,
    )
