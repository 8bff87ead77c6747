"""Pictures of too little flexibility and too much."""

from collections.abc import Sequence

import numpy as np

from logitlab.core import plural
from logitlab.core.teaching import Bending, Fits
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import share_axis
from logitlab.report.charts.playing import named_people, padded, playing
from logitlab.report.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Axis,
    Bars,
    Contours,
    Line,
    Mark,
    Panel,
    Points,
    Replay,
    Surface,
)

LOSS_TICKS = (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 3, 5)  # beyond these a loss runs off the chart


def bending_boundary(bending: Bending) -> Chart:
    grid, ends = bending.grid, bending.grid[[0, -1]].tolist()
    frames: dict[str, list[list[Mark]]] = {
        f"{step}: {accuracy:.0%} right": [
            [Surface(grid, grid, risks.round(3), "", 0.5), Contours(grid, grid, risks.round(3), level=0.5)]
        ]
        for step, accuracy, risks in zip(bending.steps, bending.accuracies, bending.risks, strict=True)
    }
    panel = Panel(
        named_people(bending.X[:, 0], bending.X[:, 1], bending.y, ("No", "Yes")),
        Axis("x₁", ends, grid=False),
        Axis("x₂", ends, grid=False),
        square=True,
    )
    alt = (
        f"The boundary starts as a straight line with {bending.accuracies[0]:.0%} right, and with the added terms "
        f"ends with {bending.accuracies[-1]:.0%}"
    )
    return playing([panel], Replay(frames, "Step ", glides=False, milliseconds=350), alt)


def adding_terms(fits: Fits) -> Chart:
    names = [plural(count, "term") for count in fits.settings]
    return _fit_and_losses(fits, names, "", Axis("Terms", padded(fits.settings)), shows_weights=False)


def adding_penalty(fits: Fits, shows_weights: bool) -> Chart:
    names = [
        f"{words.significant(strength, 2)}: {plural(used, 'term')}"
        for strength, used in zip(fits.settings, fits.terms_used, strict=True)
    ]
    across = Axis(
        "Strength λ", (fits.settings[0] / 1.3, fits.settings[-1] * 1.3), log=True, ticks=[*fits.settings[::4]]
    )
    return _fit_and_losses(fits, names, "λ = ", across, shows_weights)


def _fit_and_losses(fits: Fits, names: Sequence[str], prefix: str, across: Axis, shows_weights: bool) -> Chart:
    terms, slopes = np.arange(1, fits.weights.shape[1]), fits.weights[:, 1:]

    def moving(at: int) -> tuple[list[Mark], list[Mark]]:
        fit = Bars(terms, slopes[at], color=GREEN) if shows_weights else Line(fits.grid, fits.risks[at], "Fit", GREEN)
        losses = [fits.training_losses[at], fits.test_losses[at]]
        return [fit], [Points([fits.settings[at]] * 2, losses, "", GREEN, "diamond", size=13)]

    if shows_weights:
        above = Panel([], Axis("Term", padded(terms, 0.06)), Axis("Weight", padded(np.append(slopes, 0))))
    else:
        truth = Line(fits.grid, fits.true_risks, "Truth", GREY, "dot")
        seen = named_people(fits.x, fits.y * 1.0, fits.y, ("", ""))
        above = Panel([truth, *seen], Axis("Measurement x", padded(fits.x, 0.02)), share_axis("Probability"))
    every_loss = np.r_[fits.training_losses, fits.test_losses].clip(LOSS_TICKS[0], LOSS_TICKS[-1])
    low, high = every_loss.min() / 1.15, every_loss.max() * 1.15
    ticks = [tick for tick in LOSS_TICKS if low <= tick <= high]
    below = Panel(
        [
            Line(fits.settings, fits.training_losses, "Training", BLUE),
            Line(fits.settings, fits.test_losses, "Test", ORANGE, "dash"),
        ],
        across,
        Axis("Loss", (low, high), log=True, ticks=ticks[:: 1 + len(ticks) // 6]),
        share=0.8,
    )
    frames = {name: moving(at) for at, name in enumerate(names)}
    alt = f"Each fit above its training and test loss. The test loss is lowest at {prefix}{names[fits.best]}"
    return playing([above, below], Replay(frames, prefix, glides=not shows_weights, milliseconds=500), alt)
