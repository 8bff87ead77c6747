"""Still pictures for the Learn page."""

from collections.abc import Mapping

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import log_odds, row_losses, sigmoid
from logitlab.core.teaching.lesson import Path
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    AS_PERCENT,
    BLUE,
    GREY,
    ORANGE,
    SERIES,
    UNIT_RANGE,
    axis,
    chart,
    highlight,
    line,
    people,
)


def squashing(logits: Array, y: Array, chosen: float) -> Chart:
    reach = max(6.0, abs(chosen) + 1)
    scores = np.linspace(-reach, reach, 121)
    traces = [
        *people(logits, y * 1.0, y),
        line(scores, sigmoid(scores), "Sigmoid", GREY),
        highlight(chosen, float(sigmoid(chosen)), "This person"),
    ]
    alt = f"The sigmoid turns a score of {chosen:.2f} into a probability of {sigmoid(chosen):.1%}"
    return chart(
        traces,
        axis("Linear score z", range=[-reach, reach]),
        axis("Probability p", range=UNIT_RANGE, **AS_PERCENT),
        alt,
        360,
    )


def two_losses(chosen: float) -> Chart:
    risks = np.linspace(0.01, 0.99, 99)
    traces = []
    for sign, name, style in ((1, "y = 1: −log p", (ORANGE, "dash")), (-1, "y = 0: −log(1 − p)", (BLUE, "solid"))):
        traces.append(line(risks, row_losses(sign * log_odds(risks)), name, *style))
        traces.append(highlight(chosen, float(row_losses(sign * log_odds(chosen))), ""))
    alt = "The loss is near zero for a confident right answer and grows without limit for a confident wrong one"
    return chart(traces, axis("Predicted probability p", **AS_PERCENT), axis("Loss"), alt, 360)


def growth(paths: Mapping[str, Path]) -> Chart:
    traces = [
        line(path.iterations, np.linalg.norm(path.weights[:, 1:], axis=1), name, *style)
        for (name, path), style in zip(paths.items(), SERIES, strict=False)
    ]
    return chart(
        traces,
        axis("Iteration"),
        axis("Length of the weights"),
        "Without L2 the weights keep growing; with it they level off",
    )
