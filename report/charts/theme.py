"""One look for every chart. The colours suit colour-blind readers and both themes, and never stand alone."""

import math
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logitlab.core.validation.calibration import Curve
from logitlab.report.blocks import Chart
from logitlab.report.escape import for_plotly

Options = dict[str, Any]
Trace = Options

BLUE, ORANGE, GREEN, PINK, GREY = "#2b86c9", "#d55e00", "#009e73", "#cc79a7", "#888888"
SERIES = [(BLUE, "solid"), (ORANGE, "dash"), (GREEN, "dot"), (PINK, "dashdot")]
EVENT = {"color": ORANGE, "symbol": "triangle-up"}
NO_EVENT = {"color": BLUE, "symbol": "circle-open"}
EVENT_NAMES = ("Without the event", "With the event")
AS_PERCENT: Options = {"tickformat": ".3~%", "hoverformat": ".1%"}
# Room for the axes and one row of legend. A margin that has to grow makes Plotly draw the chart twice.
MARGIN = {"l": 72, "r": 20, "t": 42, "b": 58}
PANEL_TITLE = 19  # characters that fit under half of a phone's width
UNIT_RANGE = [-0.02, 1.02]
LOGARITHMIC: Options = {"type": "log", "dtick": 1, "exponentformat": "power"}


def plain(values: ArrayLike) -> list[Any]:
    """Lists with six digits: small to send, and readable by any version of Plotly."""
    array = np.asarray(values)
    if array.dtype.kind != "f":
        return array.tolist()
    if array.ndim > 1:
        return [plain(row) for row in array]
    finite = array[np.isfinite(array)]
    spread = np.ptp(finite) if finite.size else 0.0
    if spread and np.abs(finite).max() < 1e3 * spread:
        return [float(f"{value:.6g}") for value in array.tolist()]
    return array.tolist()


def faint(color: str, opacity: float = 0.2) -> str:
    return f"rgba({int(color[1:3], 16)},{int(color[3:5], 16)},{int(color[5:], 16)},{opacity})"


def axis(title: str = "", width: int = 44, **options: Any) -> dict[str, Any]:
    """A title longer than `width` takes two lines."""
    first, *rest = textwrap.wrap(title, width) or [""]
    text = "<br>".join(for_plotly(part, width) for part in (first, " ".join(rest)) if part)
    title_options = {"text": text, "standoff": 14, "font": {"size": 13}}
    return {"title": title_options, "automargin": False, "fixedrange": True, "zeroline": False, **options}


def labelled(labels: Iterable[str], longest: int = 26) -> dict[str, Any]:
    """Axis options for labels at 0, 1, 2, ...: equal or number-like labels then cannot merge or move."""
    texts = ["<br>".join(for_plotly(part, longest) for part in label.split("\n", 1)) for label in labels]
    return {"tickmode": "array", "tickvals": list(range(len(texts))), "ticktext": texts, "automargin": True}


def line(x: ArrayLike, y: ArrayLike, name: str = "", color: str = BLUE, dash: str = "solid", **options: Any) -> Trace:
    style = {"color": color, "dash": dash, "width": 1.5 if color == GREY else 2.5}
    return {**_trace(x, y, name), "mode": "lines", "line": style, **options}


def points(x: ArrayLike, y: ArrayLike, name: str = "", marker: dict[str, Any] | None = None, **options: Any) -> Trace:
    return {**_trace(x, y, name), "mode": "markers", "marker": {"color": BLUE, "size": 9, **(marker or {})}, **options}


def bars(x: ArrayLike, y: ArrayLike, name: str = "", color: Any = BLUE, hatched: bool = False, **options: Any) -> Trace:
    marker = {"color": color, "pattern": {"shape": "/" if hatched else "", "solidity": 0.75}}
    return {**_trace(x, y, name), "type": "bar", "marker": marker, **options}


def highlight(x: float, y: float, name: str, **options: Any) -> Trace:
    marker = {"color": ORANGE, "symbol": "diamond", "size": 13, "line": {"color": "white", "width": 1.5}}
    return points([x], [y], name, marker, cliponaxis=False, **options)


def whiskers(values: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> dict[str, Any]:
    values = np.asarray(values, dtype=float)
    return {
        "array": plain(np.asarray(upper) - values),
        "arrayminus": plain(values - np.asarray(lower)),
        "thickness": 1.5,
        "width": 4,
    }


def banded(curve: Curve, name: str = "", **options: Any) -> list[Trace]:
    """A line, over its 95% band if it has one."""
    outline = line(np.r_[curve.x, curve.x[::-1]], np.r_[curve.upper, curve.lower[::-1]], **options)
    band = outline | {"line": {"width": 0}, "fill": "toself", "fillcolor": faint(BLUE), "hoverinfo": "skip"}
    return [band] * bool(np.isfinite(curve.lower).all()) + [line(curve.x, curve.y, name, **options)]


def people(x: ArrayLike, y: ArrayLike, events: np.ndarray, **options: Any) -> list[Trace]:
    groups = zip((~events, events), EVENT_NAMES, (NO_EVENT, EVENT), strict=True)
    return [
        points(
            np.asarray(x)[rows],
            np.asarray(y)[rows],
            name,
            {**marker, "size": 7, "opacity": 0.85},
            hoverinfo="skip",
            **options,
        )
        for rows, name, marker in groups
    ]


def chart(
    traces: list[Trace], x: dict[str, Any], y: dict[str, Any], alt: str, height: int = 340, **layout: Any
) -> Chart:
    base = {
        "template": {"layout": {}},
        "height": height,
        "xaxis": x,
        "yaxis": y,
        "margin": MARGIN,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1.01,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        "hovermode": "closest",
        "dragmode": False,
    }
    return Chart({"data": traces, "layout": base | layout}, alt)


def panels(plots: list[tuple[list[Trace], dict[str, Any], dict[str, Any]]], alt: str) -> Chart:
    """(traces, x axis, y axis) for each, two to a row in one figure, which a browser draws much faster than several."""
    columns = min(2, len(plots))
    rows = math.ceil(len(plots) / columns)
    height = 30 + 230 * rows
    gap = 85 / (height - 115)
    step = (1 + gap) / rows
    traces, axes = [], {}
    for panel, (own, x, y) in enumerate(plots):
        (row, column), number = divmod(panel, columns), str(panel + 1) if panel else ""
        on = {"xaxis": f"x{number}", "yaxis": f"y{number}"}
        traces += [trace | on | ({"showlegend": False} if panel else {}) for trace in own]
        across = [0.53 * column, 0.53 * column + 0.47] if columns > 1 else [0, 1]
        axes[f"xaxis{number}"] = x | {"domain": across, "anchor": on["yaxis"]}
        up = [max(0.0, 1 - (row + 1) * step + gap), 1 - row * step]
        axes[f"yaxis{number}"] = (
            y
            | {"domain": up, "anchor": on["xaxis"]}
            | ({"title": {"text": ""}, "showticklabels": False} if column else {})
        )
    return chart(traces, axes.pop("xaxis"), axes.pop("yaxis"), alt, height, margin=MARGIN | {"b": 73}, **axes)


def row_height(rows: int) -> int:
    """For a chart with one labelled row for each item."""
    return 100 + 38 * rows


def _trace(x: ArrayLike, y: ArrayLike, name: str) -> Trace:
    return {"type": "scatter", "x": plain(x), "y": plain(y), "name": for_plotly(name), "showlegend": bool(name)}
