"""Risk as a function of one predictor or two."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logitlab.core import Model
from logitlab.core.arrays import Array
from logitlab.core.model import whatif
from logitlab.core.model.model import Patient
from logitlab.core.model.predictors import Category, Predictor
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import banded, chart, highlight, panels, people, row_height, share_axis
from logitlab.report.drawing import (
    BLUE,
    GREY,
    ORANGE,
    Axis,
    Bars,
    Contours,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
    Rule,
    Surface,
)


def what_if(
    model: Model, patient: Patient, predictors: Sequence[Predictor], marked: str, threshold: float | None = None
) -> Chart:
    risk = model.suppose(patient).risk[0]
    curves = [whatif.curve(model, patient, predictor) for predictor in predictors]
    top = min(1.0, 1.15 * max(np.fmax(curve.upper, curve.y).max() for curve in curves)) or 1.0
    y = Axis("Risk", (-0.03 * top, 1.03 * top), percent=True)
    plots = []
    for predictor, curve in zip(predictors, curves, strict=True):
        places = _places(predictor, curve.x)
        is_discrete = _is_discrete(predictor)
        marks: list[Mark] = (
            [Points(places, curve.y, y_interval=(curve.lower, curve.upper))] if is_discrete else banded(curve)
        )
        if threshold is not None:
            marks.append(Rule(y=threshold))
        plots.append(Panel([*marks, highlight(_place(predictor, patient), risk, marked)], _axis(predictor, places), y))
    return panels(
        plots, f"Risk as each of {', '.join(each.title for each in predictors)} varies. {marked}: {words.risk(risk)}"
    )


def risk_map(
    model: Model,
    patient: Patient,
    across: Predictor,
    up: Predictor,
    threshold: float,
    crowd: tuple[Array, Array, Array] | None = None,
) -> Chart:
    """With a line at the threshold, and either a crowd (two coded columns and their outcomes) or the patient."""
    grid = whatif.risk_map(model, patient, across, up, points=40)
    x, y = _places(across, grid.x), _places(up, grid.y)
    top = min(1.0, max(float(grid.risk.max()), 1.2 * threshold))
    is_smooth = not (_is_discrete(across) or _is_discrete(up))
    marks: list[Mark] = [Surface(x, y, grid.risk, "Risk", threshold, top, is_smooth)]
    if grid.risk.min() < threshold < grid.risk.max():
        marks.append(Contours(x, y, grid.risk, f"Risk of {threshold:.0%}", threshold))
    if crowd is None:
        marks.append(highlight(_place(across, patient), _place(up, patient), "This patient"))
    else:
        marks += people(_scattered(across, crowd[0], 0), _scattered(up, crowd[1], 1), crowd[2])
    alt = (
        f"Risk over {across.title} and {up.title}, from {words.risk(grid.risk.min())} to {words.risk(grid.risk.max())}"
    )
    return chart(marks, replace(_axis(across, x), grid=False), replace(_axis(up, y), grid=False), alt, 420)


def with_crowd(model: Model, predictor: Predictor, values: Array, events: Array) -> Chart:
    """For a model of one predictor, whose decision boundary is where its curve crosses one half."""
    curve = whatif.curve(model, model.typical, predictor)
    places = _places(predictor, curve.x)
    fitted: list[Mark] = (
        [Points(places, curve.y, "Risk", GREY, size=14)] if _is_discrete(predictor) else banded(curve, "Risk")
    )
    half = Line(_extent(predictor, places), [0.5, 0.5], "Risk of 50%", GREY, "dot")
    marks = [*people(_scattered(predictor, values, 0), events * 1.0, events), *fitted, half]
    alt = f"Risk over {predictor.title}, with the people it was fitted on"
    return chart(marks, _axis(predictor, places), share_axis("Risk"), alt)


def contributions(titles: list[str], shares: list[float]) -> Chart:
    labels = [f"{share:+z.2f}".replace("-", "−") for share in shares]
    colors = [ORANGE if share > 0 else BLUE for share in shares]
    marks: list[Mark] = [Rule(x=0, dash="solid"), Bars(range(len(shares)), shares, color=colors, horizontal=True)]
    marks += [
        Labels([share], [row], [label], "right" if share > 0 else "left")
        for row, (share, label) in enumerate(zip(shares, labels, strict=True))
    ]
    reach = 1.35 * max(0.5, *map(abs, shares))
    alt = "Contributions to the log-odds: " + ", ".join(
        f"{title} {label}" for title, label in zip(titles, labels, strict=True)
    )
    return chart(marks, Axis("Change in log-odds", (-reach, reach)), Axis(labels=titles), alt, row_height(len(shares)))


def _is_discrete(predictor: Predictor) -> bool:
    return isinstance(predictor, Category) or predictor.is_binary


def _places(predictor: Predictor, values: Array) -> Array:
    return np.arange(len(values)) if isinstance(predictor, Category) else values


def _place(predictor: Predictor, patient: Patient) -> float:
    value = patient[predictor.name]
    return predictor.levels.index(value) if isinstance(predictor, Category) else value


def _spacing(predictor: Predictor) -> float:
    """The gap between the values of a discrete predictor, and otherwise 0."""
    return 1.0 if isinstance(predictor, Category) else (predictor.grain or 1.0) * predictor.is_binary


def _extent(predictor: Predictor, places: Array) -> list[float]:
    return [float(places[0] - _spacing(predictor) / 2), float(places[-1] + _spacing(predictor) / 2)]


def _scattered(predictor: Predictor, values: Array, seed: int) -> Array:
    return values + np.random.default_rng(seed).uniform(-0.35, 0.35, len(values)) * _spacing(predictor)


def _axis(predictor: Predictor, places: Array) -> Axis:
    if isinstance(predictor, Category):
        return Axis(predictor.axis_title, _extent(predictor, places), labels=predictor.levels)
    return Axis(
        predictor.axis_title, _extent(predictor, places), ticks=places.tolist() if predictor.is_binary else None
    )
