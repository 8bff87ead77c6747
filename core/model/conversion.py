"""The same model, taking some of its measurements in other units."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from logitlab.core.model.model import Model
from logitlab.core.model.predictors import Numeric, Predictor


def in_units(model: Model, units: Mapping[str, str]) -> Model:
    """`units` gives a predictor one of its `conversions`. A spline's terms scale as the measurement does."""
    predictors: list[Predictor] = []
    sizes = np.ones(len(model.weights))
    for predictor, places in model.places():
        if isinstance(predictor, Numeric) and (unit := units.get(predictor.name, "")) in predictor.conversions:
            sizes[places] = predictor.conversions[unit]
            predictor = _converted(predictor, unit)
        predictors.append(predictor)
    covariance = None if model.covariance is None else model.covariance * sizes * sizes[:, None]
    return replace(model, predictors=tuple(predictors), weights=model.weights * sizes, covariance=covariance)


def _converted(predictor: Numeric, unit: str) -> Numeric:
    size = predictor.conversions[unit]
    first, median, third = (value / size for value in predictor.quartiles)
    return replace(
        predictor,
        unit=unit,
        low=predictor.low / size,
        quartiles=(first, median, third),
        high=predictor.high / size,
        grain=10.0 ** round(math.log10((predictor.grain or 1) / size)),
        knots=tuple(knot / size for knot in predictor.knots),
    )
