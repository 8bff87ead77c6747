"""Still pictures for the Learn page."""

from collections.abc import Mapping

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import log_odds, row_losses, sigmoid
from logitlab.core.teaching.lesson import Path
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, highlight, people, share_axis
from logitlab.report.drawing import BLUE, GREY, ORANGE, Axis, Line, Mark, series


def squashing(logits: Array, y: Array, chosen: float) -> Chart:
    reach = max(6.0, abs(chosen) + 1)
    scores = np.linspace(-reach, reach, 121)
    marks = [
        *people(logits, y * 1.0, y),
        Line(scores, sigmoid(scores), "Sigmoid", GREY),
        highlight(chosen, float(sigmoid(chosen)), "This person"),
    ]
    alt = f"The sigmoid turns a score of {chosen:.2f} into a probability of {sigmoid(chosen):.1%}"
    return chart(marks, Axis("Linear score z", (-reach, reach)), share_axis("Probability p"), alt, 360)


def two_losses(chosen: float) -> Chart:
    risks = np.linspace(0.01, 0.99, 99)
    marks: list[Mark] = []
    for sign, name, color, dash in ((1, "y = 1: −log p", ORANGE, "dash"), (-1, "y = 0: −log(1 − p)", BLUE, "solid")):
        marks.append(Line(risks, row_losses(sign * log_odds(risks)), name, color, dash))
        marks.append(highlight(chosen, float(row_losses(sign * log_odds(chosen)))))
    alt = "The loss is near zero for a confident right answer and grows without limit for a confident wrong one"
    return chart(marks, Axis("Predicted probability p", percent=True), Axis("Loss"), alt, 360)


def growth(paths: Mapping[str, Path]) -> Chart:
    marks = [
        Line(path.iterations, np.linalg.norm(path.weights[:, 1:], axis=1), name, *series(index)[:2])
        for index, (name, path) in enumerate(paths.items())
    ]
    alt = "Without L2 the weights keep growing; with it they level off"
    return chart(marks, Axis("Iteration"), Axis("Length of the weights"), alt)
