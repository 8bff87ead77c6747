"""How a form asks for each of a model's inputs."""

import math
from typing import Any, NamedTuple

from logitlab.core.model import Category, Date, Numeric, Predictor

MOST_BUTTONS = 3


class Slider(NamedTuple):
    low: float
    high: float
    step: float
    decimals: int


def options_of(predictor: Predictor) -> list[Any]:
    """The values to choose among. A measurement or a date has none."""
    if isinstance(predictor, Category):
        return list(predictor.levels)
    is_two_valued = predictor.is_binary and not isinstance(predictor, Date)
    return sorted({predictor.low, predictor.high}) if is_two_valued else []


def slider_of(predictor: Numeric) -> Slider | None:
    """Over the round values within the range that the model has seen, if it knows one."""
    if not predictor.has_range or predictor.is_binary or isinstance(predictor, Date):
        return None
    step = predictor.grain
    digits = -math.floor(math.log10(step) + 1e-9)
    low = round(math.ceil(predictor.low / step - 1e-9) * step, digits)
    high = round(math.floor(predictor.high / step + 1e-9) * step, digits)
    return Slider(low, high, step, max(digits, 0)) if low < high else None


def starting_value(predictor: Predictor) -> Any:
    """The typical person's, as a form holds it. An equation that came without a range knows of nobody typical."""
    if isinstance(predictor, Category):
        return predictor.typical
    if not predictor.has_range:
        return None
    if isinstance(predictor, Date):
        return predictor.show(predictor.typical)
    return min(options_of(predictor), key=lambda each: abs(each - predictor.typical), default=predictor.typical)
