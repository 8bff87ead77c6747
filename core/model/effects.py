"""Odds ratios for changes that a reader can picture: per 10 years, Male against Female."""

from typing import Any, NamedTuple

import numpy as np

from logitlab.core.distributions import Z95
from logitlab.core.model.model import Model, coded
from logitlab.core.model.predictors import Category, Predictor, round_step


class Effect(NamedTuple):
    predictor: Predictor
    change: str
    odds_ratio: float
    lower: float
    upper: float


def odds_ratios(model: Model) -> list[Effect]:
    effects = []
    for predictor, places in model.places():
        for change, before, after in _changes(predictor):
            design = model.design(coded(model.predictors, {**model.typical, predictor.name: [before, after]}))
            contrast = np.diff(design)
            if any(contrast[place, 0] and place not in model.dropped for place in places):
                log_ratio, se = model.weights @ contrast[:, 0], model.standard_errors(contrast)[0]
                ratios = np.exp(np.clip([log_ratio, log_ratio - Z95 * se, log_ratio + Z95 * se], -700, 700))
                effects.append(Effect(predictor, change, *ratios.tolist()))
    return effects


def _changes(predictor: Predictor) -> list[tuple[str, Any, Any]]:
    if isinstance(predictor, Category):
        reference = predictor.levels[0]
        return [(f"{level} vs {reference}", reference, level) for level in predictor.levels[1:]]
    first, median, third = predictor.quartiles
    if predictor.is_binary or predictor.knots:
        # A curve has no one slope, so a spline is judged across the middle half of the data.
        before, after = (predictor.low, predictor.high) if predictor.is_binary else (first, third)
        return [(f"{predictor.show(after)} vs {predictor.show(before)}", before, after)]
    step = round_step(third - first or predictor.grain or 1.0)
    return [(f"per {predictor.show(step)}", median, median + step)]
