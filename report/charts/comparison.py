"""Several models' curves, overlaid. A model keeps its colour and dash in all of them."""

from collections.abc import Mapping

import numpy as np

from logitlab.core import thinned
from logitlab.core.validation import FEWEST_RISKS_FOR_A_CURVE, Evaluation
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, share_axis
from logitlab.report.charts.performance import diagonal, observed_marks, risk_axes, thresholds_for
from logitlab.report.drawing import GREY, Axis, Line, Mark, Rule, series

Results = Mapping[str, Evaluation]
HEIGHT = 420


def rocs(results: Results) -> Chart:
    marks = [
        Line(*thinned(*result.ranking.roc()), name, *series(index)[:2])
        for index, (name, result) in enumerate(results.items())
    ]
    x, y = share_axis("1 − specificity"), share_axis("Sensitivity")
    return chart([*marks, diagonal("Guessing")], x, y, "Each model's ROC curve", HEIGHT, square=True)


def calibrations(results: Results) -> Chart:
    """Without bands, which would hide one another."""
    marks: list[Mark] = []
    for index, (name, result) in enumerate(results.items()):
        curve, style = result.calibration_curve, series(index)[:2]
        is_curve = len(curve.x) >= FEWEST_RISKS_FOR_A_CURVE
        marks += [Line(curve.x, curve.y, name, *style)] if is_curve else observed_marks(result, name, *style)
    alt = "Each model's calibration curve: the share with the event against the predicted risk"
    return chart([*marks, diagonal("Perfect")], *risk_axes(*results.values()), alt, HEIGHT, square=True)


def decision_curves(results: Results, threshold: float) -> Chart:
    first = next(iter(results.values()))
    thresholds = thresholds_for(first, threshold)
    marks: list[Mark] = [
        Line(thresholds, result.decisions.net_benefit(thresholds)[0], name, *series(index)[:2])
        for index, (name, result) in enumerate(results.items())
    ]
    marks += [
        Line(thresholds, first.decisions.net_benefit(thresholds)[1], "Treat all", GREY, "dash"),
        Line(thresholds[[0, -1]], np.zeros(2), "Treat none", GREY),
        Rule(x=threshold),
    ]
    y = Axis("Net benefit per person", (-0.25 * first.observed, 1.05 * first.observed))
    return chart(marks, Axis("Risk threshold", percent=True), y, "Each model's decision curve", HEIGHT)
