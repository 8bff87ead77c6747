"""Pictures of the model itself: the sigmoid, the odds, the loss and its slope."""

import numpy as np

from logitlab.core.regression import log_odds, row_losses, sigmoid
from logitlab.core.teaching import Lesson, OddsLadder, Tangents
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, highlight, share_axis
from logitlab.report.charts.playing import answers, named_people, padded, playing, weight_title
from logitlab.report.drawing import BLUE, GREY, ORANGE, Axis, Labels, Line, Mark, Panel, Points, Replay

STILL_HEIGHT = 440


def squashing(lesson: Lesson, chosen: float) -> Chart:
    logits = lesson.logits
    reach = max(6.0, float(np.abs(logits).max()) + 1)
    scores = np.linspace(-reach, reach, 161)
    marks = [
        *named_people(logits, lesson.y * 1.0, lesson.y, answers(lesson.outcome)),
        Line(scores, sigmoid(scores), "", GREY),
        highlight(chosen, float(sigmoid(chosen)), "This person"),
    ]
    alt = f"The sigmoid turns a score of {chosen:.2f} into a probability of {words.risk(float(sigmoid(chosen)))}"
    return chart(marks, Axis("Score z", (-reach, reach)), share_axis("Probability p"), alt, STILL_HEIGHT)


def three_scales(ladder: OddsLadder, title: str) -> Chart:
    """The same steps as log-odds, odds and probability."""
    x, across = ladder.values, Axis(title, padded(ladder.values, 0.1))
    scales = {
        "Log-odds": (ladder.logits, [words.number(each, 2) for each in ladder.logits]),
        "Odds": (ladder.odds, [words.significant(each, 3) for each in ladder.odds]),
        "Probability": (ladder.risks, [words.risk(each) for each in ladder.risks]),
    }

    def moving(at: int) -> list[list[Mark]]:
        stairs = np.repeat(x[: at + 1], 2)[1:]
        return [
            [
                Line(stairs, np.repeat(y[: at + 1], 2)[:-1], color=ORANGE, hover=False),
                highlight(x[at], y[at]),
                Labels([x[at]], [y[at] + 0.1 * np.ptp(y)], [texts[at]], "above"),
            ]
            for y, texts in scales.values()
        ]

    panels = []
    for name, (y, _) in scales.items():
        low, high = padded(y, 0.12)
        up = Axis(name, (low, high + 0.25 * (high - low)), percent=y is scales["Probability"][0])
        panels.append(Panel([Line(x, y, color=GREY, dots="all")], across, up))
    frames = {short(value): moving(at) for at, value in enumerate(x)}
    alt = (
        f"Each step of {short(ladder.increment)} adds {ladder.logit_step:.2f} to the log-odds and multiplies the odds "
        f"by {ladder.odds_ratio:.2f}"
    )
    return playing(panels, Replay(frames, "At ", len(x) - 1, glides=False, milliseconds=700), alt, shared="x")


def short(value: float) -> str:
    return f"{value:z,.12g}".replace("-", "−")


def two_losses(chosen: float) -> Chart:
    risks = np.linspace(0.01, 0.99, 99)
    marks: list[Mark] = []
    for sign, name, color, dash in ((1, "y = 1: −log p", ORANGE, "dash"), (-1, "y = 0: −log(1 − p)", BLUE, "solid")):
        marks.append(Line(risks, row_losses(sign * log_odds(risks)), name, color, dash))
        marks.append(Points([chosen], [row_losses(sign * log_odds(chosen))], "", color, "diamond", size=13))
    alt = "The loss is near zero for a confident right answer and grows without limit for a confident wrong one"
    return chart(marks, Axis("Predicted probability p", percent=True), Axis("Loss"), alt, STILL_HEIGHT)


def sliding_tangent(tangents: Tangents, title: str) -> Chart:
    reach = np.array([-1.0, 1.0])
    frames: dict[str, list[list[Mark]]] = {
        f"{words.number(weight, 2)}: slope {words.number(slope)}": [
            [Line(weight + reach, loss + slope * reach, "Tangent", ORANGE, hover=False), highlight(weight, loss)]
        ]
        for weight, loss, slope in zip(*tangents, strict=True)
    }
    curve = Line(tangents.weights, tangents.losses, "Loss")
    panel = Panel(
        [curve], Axis(weight_title(title), padded(tangents.weights, 0.1)), Axis("Loss", padded(tangents.losses, 0.2))
    )
    return playing([panel], Replay(frames, "At "), "The gradient is the slope of the loss as one weight changes")
