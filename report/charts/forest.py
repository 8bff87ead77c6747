"""Odds ratios as a forest plot."""

import numpy as np

from logitlab.core.model.effects import Effect
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart, row_height
from logitlab.report.drawing import Axis, Points, Rule


def forest(effects: list[Effect]) -> Chart:
    ratios, lower, upper = np.clip([effect[4:7] for effect in effects], 1e-6, 1e6).T
    titles = [f"{effect.title}\n{effect.change}" for effect in effects]
    notes = [words.with_interval(each.odds_ratio, (each.lower, each.upper), 2) for each in effects]
    points = Points(ratios, range(len(effects)), symbol="square", x_interval=(lower, upper), notes=notes)
    y = Axis(labels=titles, notes=notes, notes_title="Odds ratio (95% CI)")
    alt = "Odds ratios: " + "; ".join(f"{title} {ratio:.2f}" for title, ratio in zip(titles, ratios, strict=True))
    return chart(
        [Rule(x=1), points],
        ratio_axis("Odds ratio", np.r_[ratios, lower, upper]),
        y,
        alt,
        row_height(len(y.labels or ())),
    )


def ratio_axis(title: str, ratios: np.ndarray) -> Axis:
    """A log axis that holds these ratios and 1, with at most five round ticks."""
    low, high = np.nanmin(np.r_[ratios, 0.8]), np.nanmax(np.r_[ratios, 1.25])
    margin = (high / low) ** 0.05
    low, high = low / margin, high * margin
    powers = 10.0 ** np.arange(-6, 7)
    for ladder in (np.array([0.5, 0.8, 1, 1.25, 2]), np.outer(powers, [1, 2, 5]).ravel(), powers, powers[::3]):
        ticks = ladder[(low <= ladder) & (ladder <= high)]
        if len(ticks) <= 5 and (len(ladder) > 5 or high / low < 3):
            break
    return Axis(title, (float(low), float(high)), log=True, ticks=ticks.tolist())
