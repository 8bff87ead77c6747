"""Discrimination, calibration, decisions, effects and stability. None holds a patient's own values."""

import numpy as np

from logitlab.core.model.effects import Effect
from logitlab.core.ranking import thinned
from logitlab.core.validation.calibration import FEWEST_RISKS_FOR_A_CURVE, Curve
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    AS_PERCENT,
    BLUE,
    EVENT_NAMES,
    GREY,
    ORANGE,
    UNIT_RANGE,
    Options,
    Trace,
    axis,
    banded,
    bars,
    chart,
    labelled,
    line,
    points,
    row_height,
    whiskers,
)


def roc(result: Evaluation) -> Chart:
    traces = [line(*thinned(*result.ranking.roc()), "This model"), _diagonal("Guessing")]
    return chart(traces, _share("1 − specificity"), _share("Sensitivity"), f"ROC curve with an AUC of {result.auc:.3f}")


def precision_recall(result: Evaluation) -> Chart:
    recall, precision = thinned(*result.ranking.precision_recall())
    steps = line(np.r_[0, recall], np.r_[precision[0], precision], "This model")
    steps["line"]["shape"] = "vh"
    traces = [steps, line([0, 1], [result.observed] * 2, "Guessing", GREY, "dash")]
    alt = f"Precision-recall curve with an average precision of {result.average_precision:.3f}"
    return chart(traces, _share("Recall (sensitivity)"), _share("Precision (positive predictive value)"), alt)


def calibration(result: Evaluation) -> Chart:
    curve, (middles, events, others) = result.calibration_curve, result.risk_histogram
    is_smooth = len(curve.x) >= FEWEST_RISKS_FOR_A_CURVE
    observed = (
        banded(curve, "Observed") if is_smooth else [points(curve.x, curve.y, "Observed", error_y=whiskers(*curve[1:]))]
    )
    below: Options = {"yaxis": "y2", "width": 0.018}
    # Each group is scaled by itself, or a rare event's bars could not be seen.
    histogram = [
        bars(middles, events / events.sum(), f"{EVENT_NAMES[1]} (up)", ORANGE, **below),
        bars(middles, -others / others.sum(), f"{EVENT_NAMES[0]} (down)", BLUE, **below),
    ]
    top = min(1.0, 1.1 * max(middles[events + others > 0].max(), curve.y.max(), 0.05))
    scale: Options = {"range": [-0.02 * top, 1.02 * top], **AS_PERCENT}
    return chart(
        [*observed, _diagonal("Perfect"), *histogram],
        axis("Predicted risk", anchor="y2", **scale),
        axis("Observed share with the event", domain=[0.24, 1], **scale),
        f"Calibration: on average the risk is {result.mean_predicted:.1%}, and {result.observed:.1%} have the event",
        440,
        yaxis2=axis("People", domain=[0, 0.2], showticklabels=False, showgrid=False),
        barmode="overlay",
    )


def decision_curve(result: Evaluation, threshold: float) -> Chart:
    thresholds = np.linspace(0.005, min(0.99, max(0.25, 3 * result.observed, 1.2 * threshold)), 120)
    model, everyone = result.ranking.net_benefit(thresholds)
    extent = [-0.25 * result.observed, 1.05 * result.observed]
    traces = [
        line(thresholds, model, "Use the model"),
        line(thresholds, everyone, "Treat all", ORANGE, "dash"),
        line(thresholds[[0, -1]], [0, 0], "Treat none", GREY),
        line([threshold] * 2, extent, color=GREY, dash="dot", hoverinfo="skip"),
    ]
    alt = "Decision curve: the net benefit of using the model, against treating all and treating none"
    return chart(traces, axis("Risk threshold", **AS_PERCENT), axis("Net benefit per person", range=extent), alt)


def forest(effects: list[Effect]) -> Chart:
    ratios, lower, upper = np.clip([effect[2:] for effect in effects], 1e-6, 1e6).T
    titles = [f"{effect.predictor.title}\n{effect.change}" for effect in effects]
    traces = [
        line([1, 1], [-0.5, len(effects) - 0.5], color=GREY, dash="dot", hoverinfo="skip"),
        points(
            ratios,
            range(len(effects)),
            marker={"symbol": "square"},
            error_x=whiskers(ratios, lower, upper),
            hoverinfo="x",
        ),
    ]
    is_wide = np.nanmax([*ratios, *upper, 1]) / np.nanmin([*ratios, *lower, 1]) > 100
    ticks = (
        [10.0**power for power in range(-6, 7)] if is_wide else [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50]
    )
    x = axis("Odds ratio", type="log", tickvals=ticks, tickformat="~g")
    alt = "Odds ratios: " + "; ".join(f"{title} {ratio:.2f}" for title, ratio in zip(titles, ratios, strict=True))
    return chart(traces, x, axis(**labelled(titles, 32), autorange="reversed"), alt, row_height(len(effects)))


def instability(curve: Curve) -> Chart:
    ends = curve.x[[0, -1]]
    traces = [*banded(curve, "Resamples: median and middle 95%"), line(ends, ends, "No change", GREY, "dash")]
    alt = "How far individual risks move when the model is fitted again on resamples"
    return chart(
        traces, axis("Risk from this model", **AS_PERCENT), axis("Risk from a resample's model", **AS_PERCENT), alt
    )


def _share(title: str) -> Options:
    return axis(title, range=UNIT_RANGE, **AS_PERCENT)


def _diagonal(name: str) -> Trace:
    return line([0, 1], [0, 1], name, GREY, "dash", hoverinfo="skip")
