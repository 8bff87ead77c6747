"""Discrimination, calibration, decisions and stability. None holds a patient's own values."""

import numpy as np

from logitlab.core.ranking import thinned
from logitlab.core.validation.calibration import FEWEST_RISKS_FOR_A_CURVE, Curve
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import EVENT_NAMES, banded, chart, share_axis
from logitlab.report.drawing import BLUE, GREY, ORANGE, Axis, Bars, Line, Panel, Picture, Points, Rule


def roc(result: Evaluation) -> Chart:
    marks = [Line(*thinned(*result.ranking.roc()), "This model"), _diagonal("Guessing")]
    alt = f"ROC curve with an AUC of {result.auc:.3f}"
    return chart(marks, share_axis("1 − specificity"), share_axis("Sensitivity"), alt, 400, square=True)


def precision_recall(result: Evaluation) -> Chart:
    recall, precision = thinned(*result.decisions.precision_recall())
    marks = [
        Line(np.r_[0, recall], np.r_[precision[0], precision], "This model", steps="before"),
        Line([0, 1], [result.observed] * 2, "Guessing", GREY, "dash"),
    ]
    x, y = share_axis("Recall (sensitivity)"), share_axis("Precision (positive predictive value)")
    alt = f"Precision-recall curve with an average precision of {result.average_precision:.3f}"
    return chart(marks, x, y, alt, 400, square=True)


def calibration(result: Evaluation) -> Chart:
    curve, (middles, events, others) = result.calibration_curve, result.risk_histogram
    observed = banded(curve, "Observed")
    if len(curve.x) < FEWEST_RISKS_FOR_A_CURVE:
        observed = [Points(curve.x, curve.y, "Observed", y_interval=(curve.lower, curve.upper))]
    # Each group is scaled by itself, or a rare event's bars could not be seen.
    histogram = [
        Bars(middles, events / events.sum(), f"{EVENT_NAMES[1]} (up)", ORANGE, width=0.018),
        Bars(middles, -others / others.sum(), f"{EVENT_NAMES[0]} (down)", BLUE, width=0.018),
    ]
    top = min(1.0, 1.1 * max(middles[events + others > 0].max(), curve.y.max(), 0.05))
    extent = (-0.02 * top, 1.02 * top)
    x = Axis("Predicted risk", extent, percent=True)
    above = Panel([*observed, _diagonal("Perfect")], x, Axis("Observed share with the event", extent, percent=True))
    below = Panel(histogram, x, Axis("People", numbered=False, grid=False), share=0.26)
    alt = f"Calibration: on average the risk is {result.mean_predicted:.1%}, and {result.observed:.1%} have the event"
    return Chart(Picture([above, below], 440, shared="x"), alt)


def decision_curve(result: Evaluation, threshold: float) -> Chart:
    thresholds = np.linspace(0.005, min(0.99, max(0.25, 3 * result.observed, 1.2 * threshold)), 120)
    model, everyone = result.decisions.net_benefit(thresholds)
    marks = [
        Line(thresholds, model, "Use the model"),
        Line(thresholds, everyone, "Treat all", ORANGE, "dash"),
        Line(thresholds[[0, -1]], [0, 0], "Treat none", GREY),
    ]
    y = Axis("Net benefit per person", (-0.25 * result.observed, 1.05 * result.observed))
    alt = "Decision curve: the net benefit of using the model, against treating all and treating none"
    return chart([*marks, Rule(x=threshold)], Axis("Risk threshold", percent=True), y, alt)


def instability(curve: Curve) -> Chart:
    ends = curve.x[[0, -1]]
    marks = [*banded(curve, "Resamples: median and middle 95%"), Line(ends, ends, "No change", GREY, "dash")]
    alt = "How far individual risks move when the model is fitted again on resamples"
    x, y = Axis("Risk from this model", percent=True), Axis("Risk from a resample's model", percent=True)
    return chart(marks, x, y, alt)


def _diagonal(name: str) -> Line:
    return Line([0, 1], [0, 1], name, GREY, "dash", hover=False)
