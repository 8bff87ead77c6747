"""How a run went, and where it ended."""

from collections.abc import Mapping

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.history import History
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, row_height
from logitlab.report.drawing import ORANGE, Axis, Line, Mark, Points, Rule, series


def loss_curves(runs: Mapping[str, History], alt: str, height: int = 300) -> Chart:
    """A long run is drawn on a logarithmic scale, since most of the fall is in its first steps."""
    is_long = max(history.iterations[-1] for history in runs.values()) > 300
    marks = []
    for index, (name, history) in enumerate(runs.items()):
        dots = "all" if len(history.losses) < 15 else ""
        marks.append(Line(history.iterations[is_long:], history.losses[is_long:], name, *series(index)[:2], dots=dots))
    return chart(marks, Axis("Iteration", log=is_long), Axis("Training loss"), alt, height)


def loss_curve(history: History) -> Chart:
    first, last = history.losses[0], history.losses[-1]
    return loss_curves(
        {"": history}, f"Training loss goes from {first:.3f} to {last:.3f} in {history.iterations[-1]:,} iterations"
    )


def against_truth(titles: list[str], estimates: Array, lower: Array, upper: Array, truth: Array) -> Chart:
    places = np.arange(len(titles))
    marks: list[Mark] = [
        Rule(x=0),
        Points(estimates, places, "Estimate", x_interval=(lower, upper)),
        Points(truth, places + 0.18, "True value", ORANGE, "x"),
    ]
    alt = "Estimated weights beside the true ones"
    return chart(marks, Axis("Log-odds per standard deviation"), Axis(labels=titles), alt, row_height(len(titles)) + 40)
