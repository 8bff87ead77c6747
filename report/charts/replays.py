"""Descent in motion. Replays are Plotly frames, so they play and scrub in the browser."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import sigmoid
from logitlab.core.teaching.lesson import Lesson, Path
from logitlab.report.blocks import Chart
from logitlab.report.charts.theme import (
    AS_PERCENT,
    EVENT_NAMES,
    GREY,
    LOGARITHMIC,
    MARGIN,
    ORANGE,
    SERIES,
    UNIT_RANGE,
    Options,
    Trace,
    axis,
    chart,
    faint,
    highlight,
    line,
    people,
    plain,
    points,
)

UPPER, LOWER = [0.42, 1], [0, 0.27]
BELOW: Options = {"xaxis": "x2", "yaxis": "y2"}


def replay(lesson: Lesson, titles: list[str], path: Path) -> Chart:
    """The boundary above and the loss below, from the present weights onwards."""
    X, has_plane = lesson.X, len(titles) == 2
    ranges = [
        [low - (pad := 0.05 * (high - low) or 1.0), high + pad]
        for low, high in zip(X.min(axis=0), X.max(axis=0), strict=True)
    ]
    crowd = people(X[:, 0], X[:, 1] if has_plane else lesson.y * 1.0, lesson.y)

    def moving(step: int) -> list[Trace]:
        natural = lesson.objective.scaling.natural(path.weights[step])
        if has_plane:
            shown = _half_plane(natural, ranges)
        else:
            across = np.linspace(ranges[0][0], ranges[0][1], 60)
            shown = line(across, sigmoid(natural[0] + natural[1] * across), "Probability", GREY)
        return [shown, highlight(path.iterations[step], path.losses[step], "", **BELOW)]

    # Most of the movement is in the first steps, so the frames are closest there.
    steps = np.unique(np.geomspace(1, len(path.losses), 24).round().astype(int) - 1)
    return _animated(
        chart(
            [*moving(0), *crowd, line(path.iterations, path.losses, **BELOW)],
            axis(titles[0], range=ranges[0]),
            axis(titles[1], range=ranges[1], domain=UPPER)
            if has_plane
            else axis("Probability", range=UNIT_RANGE, domain=UPPER, **AS_PERCENT),
            f"The decision boundary, and the loss going from {path.losses[0]:.3f} to {path.losses[-1]:.3f} "
            f"over {len(path.losses) - 1} steps",
            620,
            xaxis2=axis("Steps from here", anchor="y2", range=[-2, path.iterations[-1] + 2]),
            yaxis2=axis("Loss", anchor="x2", domain=LOWER, range=[0, 1.1 * path.losses.max()]),
        ),
        {f"{step}, loss {path.losses[step]:.4f}": moving(step) for step in steps},
        "Step ",
    )


def race(lesson: Lesson, title: str, paths: Mapping[str, Path], best: Array, passes: int) -> Chart:
    visited = np.concatenate([best[None], *(path.weights for path in paths.values())])
    biases, slopes = (
        np.linspace(low - 0.5, high + 0.5, 17)
        for low, high in zip(visited.min(axis=0), visited.max(axis=0), strict=True)
    )
    least = min(lesson.objective.loss(best), *(path.losses.min() for path in paths.values()))

    def moving(until: int) -> list[Trace]:
        traces = []
        for (name, path), style in zip(paths.items(), SERIES, strict=True):
            so_far = path.iterations <= until
            whole = so_far & (path.iterations % 1 == 0)
            traces.append(
                line(
                    path.weights[so_far, 0],
                    path.weights[so_far, 1],
                    name,
                    *style,
                    mode="lines+markers",
                    marker={"size": [0] * int(so_far.sum() - 1) + [10], "opacity": 1},
                )
            )
            traces.append(
                line(path.iterations[whole], np.maximum(path.losses[whole] - least, 1e-8), "", *style, **BELOW)
            )
        return traces

    # Contours of the root of the excess loss are evenly spaced round the optimum.
    heights = np.sqrt(np.maximum(lesson.surface(biases, slopes) - least, 0))
    contours = {
        "type": "contour",
        "x": plain(biases),
        "y": plain(slopes),
        "z": plain(heights),
        "ncontours": 10,
        "contours": {"coloring": "none"},
        "line": {"color": faint(GREY, 0.6), "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return _animated(
        chart(
            [
                *moving(passes),
                contours,
                points([best[0]], [best[1]], "Optimum", {"color": GREY, "symbol": "star", "size": 13}),
            ],
            axis("Bias", range=plain(biases[[0, -1]]), showgrid=False),
            axis(f"Weight of {title}", range=plain(slopes[[0, -1]]), domain=UPPER, showgrid=False),
            f"Four solvers' paths over the contours of the loss, and their loss after each of {passes} passes",
            680,
            xaxis2=axis("Passes over the data", anchor="y2", range=[0, passes]),
            yaxis2=axis(
                "Loss above the least", anchor="x2", domain=LOWER, range=[-8.3, 0.5], **LOGARITHMIC | {"dtick": 2}
            ),
        ),
        {str(until): moving(until) for until in range(passes + 1)},
        "Pass ",
        shown=passes,
        glides=False,  # a path that gains points cannot be tweened
    )


def _half_plane(natural: Array, ranges: list[list[float]]) -> Trace:
    """The side called an event, as a square far larger than the view, so that it turns smoothly between frames."""
    middle, size = np.mean(ranges, axis=1), np.ptp(ranges, axis=1)
    normal, at_middle = natural[1:] * size, natural[0] + natural[1:] @ middle
    length = np.linalg.norm(normal)
    uphill = normal / length if length else np.array([1.0, 0.0])
    offset = np.clip(-at_middle / length, -1, 1) if length else np.where(at_middle > 0, -1, 1)
    along = np.array([-uphill[1], uphill[0]])
    corners = np.array(
        [(offset + out) * uphill + side * along for out, side in ((0, -2), (0, 2), (4, 2), (4, -2), (0, -2))]
    )
    x, y = (middle + corners * size).T
    trace = line(
        x,
        y,
        f"Predicted: {EVENT_NAMES[1].lower()}",
        GREY,
        fill="toself",
        fillcolor=faint(ORANGE, 0.15),
        hoverinfo="skip",
    )
    trace["line"] |= {"width": 3, "simplify": False}
    return trace


def _animated(still: Chart, frames: dict[str, list[Trace]], prefix: str, shown: int = 0, glides: bool = True) -> Chart:
    """Each frame replaces the figure's first traces."""

    def animate(label: str, names: list[str | None] | None, duration: int) -> dict[str, Any]:
        timing = {
            "mode": "immediate",
            "frame": {"duration": duration, "redraw": False},
            "transition": {"duration": duration * glides, "easing": "linear"},
        }
        return {"label": label, "method": "animate", "args": [names, timing]}

    still.figure["frames"] = [
        {"name": name, "data": traces, "traces": list(range(len(traces)))} for name, traces in frames.items()
    ]
    under = {"y": 0, "yanchor": "top", "xanchor": "left", "bordercolor": GREY}
    buttons = [animate("Play", None, 250), animate("Pause", [None], 0)]
    still.figure["layout"] |= {
        "margin": MARGIN | {"b": 140},
        "updatemenus": [
            {
                **under,
                "x": 0,
                "type": "buttons",
                "direction": "left",
                "showactive": False,
                "pad": {"t": 50},
                "bgcolor": "#e8e8e8",
                "font": {"color": "#222"},
                "buttons": buttons,
            }
        ],
        "sliders": [
            {
                **under,
                "x": 0,
                "active": shown,
                "pad": {"t": 62},
                "currentvalue": {"prefix": prefix, "xanchor": "right", "font": {"color": GREY, "size": 14}},
                "font": {"color": "rgba(0,0,0,0)", "size": 1},  # no labels along the rail
                "ticklen": 0,
                "minorticklen": 0,
                "steps": [animate(name, [name], 0) for name in frames],
            }
        ],
    }
    return still
