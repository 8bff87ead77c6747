"""Risk as a function of one predictor or two."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from logitlab.core import Model
from logitlab.core.arrays import Array
from logitlab.core.model import whatif
from logitlab.core.model.model import Patient
from logitlab.core.model.predictors import Category, Predictor
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    AS_PERCENT,
    BLUE,
    GREY,
    ORANGE,
    PANEL_TITLE,
    UNIT_RANGE,
    Trace,
    axis,
    banded,
    bars,
    chart,
    faint,
    highlight,
    labelled,
    line,
    panels,
    people,
    plain,
    points,
    row_height,
    whiskers,
)


def what_if(
    model: Model, patient: Patient, predictors: Sequence[Predictor], marked: str, threshold: float | None = None
) -> Chart:
    risk = model.suppose(patient).risk[0]
    curves = [whatif.curve(model, patient, predictor) for predictor in predictors]
    top = min(1.0, 1.15 * max(np.fmax(curve.upper, curve.y).max() for curve in curves)) or 1.0
    y = axis("Risk", range=[-0.03 * top, 1.03 * top], **AS_PERCENT)
    plots = []
    for predictor, curve in zip(predictors, curves, strict=True):
        places = _places(predictor, curve.x)
        traces = [points(places, curve.y, error_y=whiskers(*curve[1:]))] if _is_discrete(predictor) else banded(curve)
        if threshold is not None:
            traces.append(line(_extent(predictor, places), [threshold] * 2, color=GREY, dash="dot", hoverinfo="skip"))
        plots.append(
            ([*traces, highlight(_place(predictor, patient), risk, marked)], _axis(predictor, places, PANEL_TITLE), y)
        )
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
    surface = {"x": plain(x), "y": plain(y), "z": plain(grid.risk)}
    colorbar = {"title": {"text": "Risk"}, "tickformat": ".0%", "thickness": 10, "outlinewidth": 0}
    top = min(1.0, max(float(grid.risk.max()), 1.2 * threshold))
    is_smooth = not (_is_discrete(across) or _is_discrete(up))
    traces: list[Trace] = [
        {
            "type": "heatmap",
            **surface,
            "zmin": 0,
            "zmax": top,
            "colorscale": [[0, faint(BLUE, 0.3)], [threshold / top, faint(GREY, 0.05)], [1, faint(ORANGE, 0.35)]],
            "colorbar": colorbar,
            "zsmooth": "best" if is_smooth else False,
            "hovertemplate": "Risk %{z:.1%}<extra></extra>",
        }
    ]
    if grid.risk.min() < threshold < grid.risk.max():
        contours = {"coloring": "none", "start": threshold, "end": threshold, "size": 1}
        traces.append(
            {
                "type": "contour",
                **surface,
                "contours": contours,
                "line": {"color": GREY, "width": 3},
                "name": f"Risk of {threshold:.0%}",
                "showlegend": True,
                "hoverinfo": "skip",
            }
        )
    if crowd is None:
        traces.append(highlight(_place(across, patient), _place(up, patient), "This patient"))
    else:
        traces += people(_scattered(across, crowd[0], 0), _scattered(up, crowd[1], 1), crowd[2])
    alt = (
        f"Risk over {across.title} and {up.title}, from {words.risk(grid.risk.min())} to {words.risk(grid.risk.max())}"
    )
    bare = {"showgrid": False}
    return chart(traces, _axis(across, x) | bare, _axis(up, y) | bare, alt, 420)


def with_crowd(model: Model, predictor: Predictor, values: Array, events: Array) -> Chart:
    """For a model of one predictor, whose decision boundary is where its curve crosses one half."""
    curve = whatif.curve(model, model.typical, predictor)
    places = _places(predictor, curve.x)
    fitted = (
        [points(places, curve.y, "Risk", {"color": GREY, "size": 14})]
        if _is_discrete(predictor)
        else banded(curve, "Risk")
    )
    half = line(_extent(predictor, places), [0.5, 0.5], "Risk of 50%", GREY, "dot")
    traces = [*people(_scattered(predictor, values, 0), events * 1.0, events), *fitted, half]
    return chart(
        traces,
        _axis(predictor, places),
        axis("Risk", range=UNIT_RANGE, **AS_PERCENT),
        f"Risk over {predictor.title}, with the people it was fitted on",
    )


def contributions(titles: list[str], shares: list[float]) -> Chart:
    colors = [ORANGE if share > 0 else BLUE for share in shares]
    labels = [f"{share:+z.2f}".replace("-", "−") for share in shares]
    trace = bars(
        shares,
        range(len(shares)),
        color=colors,
        orientation="h",
        text=labels,
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    reach = 1.35 * max(0.5, *map(abs, shares))
    x = axis("Change in log-odds", range=[-reach, reach], zeroline=True)
    alt = "Contributions to the log-odds: " + ", ".join(
        f"{title} {label}" for title, label in zip(titles, labels, strict=True)
    )
    return chart([trace], x, axis(**labelled(titles, 28), autorange="reversed"), alt, row_height(len(shares)))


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


def _axis(predictor: Predictor, places: Array, width: int = 44) -> dict[str, Any]:
    ticks = (
        labelled(predictor.levels, 12)
        if isinstance(predictor, Category)
        else {"tickvals": plain(places)}
        if predictor.is_binary
        else {}
    )
    return axis(predictor.axis_title, width, range=_extent(predictor, places), **ticks)
