"""The visitor's run beside scikit-learn's."""

import numpy as np

from logitlab.core import Array
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, row_height
from logitlab.report.drawing import GREY, ORANGE, Axis, Line, Mark, Points, Rule

OURS, THEIRS = "Logit Lab", "scikit-learn"
HEIGHT = 340
MOST_WEIGHTS, MOST_PEOPLE = 20, 1000


def both_weights(titles: list[str], ours: Array, theirs: Array) -> Chart:
    """Of standardised terms. Where there are many, those that differ most."""
    shown = np.sort(np.argsort(-np.abs(ours - theirs), kind="stable")[:MOST_WEIGHTS])
    places = np.arange(len(shown))
    marks: list[Mark] = [
        Rule(x=0),
        Points(ours[shown], places, OURS),
        Points(theirs[shown], places, THEIRS, ORANGE, "circle-open", size=15),
    ]
    which = "" if len(shown) == len(ours) else f"\nthe {len(shown)} that differ most"
    x, y = Axis(f"Weight per SD{which}"), Axis(labels=[titles[index] for index in shown])
    alt = "Logit Lab's weights as dots and scikit-learn's as rings: where they agree, each dot is in its ring"
    return chart(marks, x, y, alt, max(HEIGHT, row_height(len(shown))))


def both_risks(ours: Array, theirs: Array) -> Chart:
    """Of rows spread evenly from the lowest risk to the highest, and the one where the two are furthest apart."""
    spread = np.argsort(theirs)[np.linspace(0, len(ours) - 1, MOST_PEOPLE).astype(int)]
    rows = np.union1d(spread, np.abs(ours - theirs).argmax())
    marks: list[Mark] = [
        Points(theirs[rows], ours[rows], "One row", symbol="circle-open", size=6, are_people=True),
        Line([0, 1], [0, 1], "Equal", GREY, "dash", hover=False),
    ]
    top = max(ours.max(), theirs.max())
    x, y = (Axis(f"Risk from {name}", (-0.03 * top, 1.03 * top), percent=True) for name in (THEIRS, OURS))
    return chart(marks, x, y, "Each row's risk from Logit Lab against its risk from scikit-learn", HEIGHT)


def closing_loss(iterations: list[int], losses: list[float], theirs: float, title: str) -> Chart:
    is_long = iterations[-1] > 300
    steps, losses = iterations[is_long:], losses[is_long:]
    marks = [
        Line(steps, losses, OURS, dots="all" if len(steps) < 15 else "last"),
        Line([steps[0], steps[-1]], [theirs] * 2, f"Where {THEIRS} ends", ORANGE, "dash", width=1.5),
    ]
    alt = f"The loss goes from {losses[0]:.4g} to {losses[-1]:.4g}, and scikit-learn ends at {theirs:.4g}"
    return chart(marks, Axis("Iteration", log=is_long), Axis(title, log=max(losses) > 10), alt, HEIGHT)
