"""Descent in motion. Replays play and scrub in the browser."""

from collections.abc import Mapping

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import sigmoid
from logitlab.core.teaching.lesson import Lesson, Path
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import EVENT_NAMES, highlight, people, share_axis
from logitlab.report.drawing import (
    GREY,
    ORANGE,
    Area,
    Axis,
    Contours,
    Line,
    Mark,
    Panel,
    Picture,
    Points,
    Replay,
    series,
)

LOWER_SHARE = 0.47


def replay(lesson: Lesson, titles: list[str], path: Path) -> Chart:
    """The boundary above and the loss below, from the present weights onwards."""
    X, has_plane = lesson.X, len(titles) == 2
    ranges = [
        [low - (pad := 0.05 * (high - low) or 1.0), high + pad]
        for low, high in zip(X.min(axis=0), X.max(axis=0), strict=True)
    ]

    def moving(step: int) -> tuple[list[Mark], list[Mark]]:
        natural = lesson.objective.scaling.natural(path.weights[step])
        across = np.linspace(ranges[0][0], ranges[0][1], 60)
        curve = Line(across, sigmoid(natural[0] + natural[1] * across), "Probability", GREY)
        boundary = _half_plane(natural, ranges) if has_plane else curve
        return [boundary], [highlight(path.iterations[step], path.losses[step])]

    boundary, loss = moving(0)
    above = Panel(
        [*boundary, *people(X[:, 0], X[:, 1] if has_plane else lesson.y * 1.0, lesson.y)],
        Axis(titles[0], ranges[0]),
        Axis(titles[1], ranges[1]) if has_plane else share_axis("Probability"),
    )
    below = Panel(
        [*loss, Line(path.iterations, path.losses)],
        Axis("Steps from here", (-2, path.iterations[-1] + 2)),
        Axis("Loss", (0, 1.1 * path.losses.max())),
        share=LOWER_SHARE,
    )
    # Most of the movement is in the first steps, so the frames are closest there.
    steps = np.unique(np.geomspace(1, len(path.losses), 24).round().astype(int) - 1)
    frames = {f"{step}, loss {path.losses[step]:.4f}": moving(step) for step in steps}
    alt = (
        f"The decision boundary, and the loss going from {path.losses[0]:.3f} to {path.losses[-1]:.3f} "
        f"over {len(path.losses) - 1} steps"
    )
    return Chart(Picture([above, below], 620, replay=Replay(frames, "Step ")), alt)


def race(lesson: Lesson, title: str, paths: Mapping[str, Path], best: Array, passes: int) -> Chart:
    visited = np.concatenate([best[None], *(path.weights for path in paths.values())])
    biases, slopes = (
        np.linspace(low - 0.5, high + 0.5, 17)
        for low, high in zip(visited.min(axis=0), visited.max(axis=0), strict=True)
    )
    least = min(lesson.objective.loss(best), *(path.losses.min() for path in paths.values()))

    def moving(until: int) -> tuple[list[Mark], list[Mark]]:
        trails: list[Mark] = []
        losses: list[Mark] = []
        for index, (name, path) in enumerate(paths.items()):
            color, dash, _ = series(index)
            so_far = path.iterations <= until
            whole = so_far & (path.iterations % 1 == 0)
            trails.append(Line(path.weights[so_far, 0], path.weights[so_far, 1], name, color, dash, dots="last"))
            losses.append(Line(path.iterations[whole], np.maximum(path.losses[whole] - least, 1e-8), "", color, dash))
        return trails, losses

    trails, losses = moving(passes)
    # Contours of the root of the excess loss are evenly spaced round the optimum.
    heights = np.sqrt(np.maximum(lesson.surface(biases, slopes) - least, 0))
    above = Panel(
        [*trails, Contours(biases, slopes, heights), Points(best[:1], best[1:], "Optimum", GREY, "star", size=13)],
        Axis("Bias", (biases[0], biases[-1]), grid=False),
        Axis(f"Weight of {title}", (slopes[0], slopes[-1]), grid=False),
    )
    excess = Axis("Loss above the least", (5e-9, 3), log=True, ticks=[1e-8, 1e-4, 1], labels=["10⁻⁸", "10⁻⁴", "1"])
    below = Panel(losses, Axis("Passes over the data", (0, passes)), excess, share=LOWER_SHARE)
    # A path that gains points cannot glide from one frame to the next.
    frames = Replay({str(until): moving(until) for until in range(passes + 1)}, "Pass ", passes, glides=False)
    alt = f"Four solvers' paths over the contours of the loss, and their loss after each of {passes} passes"
    return Chart(Picture([above, below], 680, replay=frames), alt)


def _half_plane(natural: Array, ranges: list[list[float]]) -> Area:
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
    return Area(x, y, f"Predicted: {EVENT_NAMES[1].lower()}", ORANGE)
