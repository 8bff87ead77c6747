"""Measurements that are commonly given in more than one unit."""

import re
from typing import NamedTuple


class Quantity(NamedTuple):
    words: str  # how a column that holds it is named
    usual: tuple[float, float]  # where a cohort's median lies, in the first unit
    sizes: dict[str, float]  # each unit, in the first unit


QUANTITIES = (
    Quantity("glucose|glu|fpg|fbg", (60, 300), {"mg/dL": 1.0, "mmol/L": 18.016}),
    Quantity("cholesterol|chol|hdl|ldl", (25, 350), {"mg/dL": 1.0, "mmol/L": 38.67}),
    Quantity("waist", (60, 140), {"cm": 1.0, "in": 2.54}),
    Quantity("height", (120, 200), {"cm": 1.0, "in": 2.54, "m": 100.0}),
)
KILOGRAMS_PER_POUND = 0.45359237
CENTIMETRES_PER_INCH = 2.54


def is_named(words: str, text: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return re.search(f"(?<![a-z])({words})(?![a-z])", spaced.lower()) is not None


def conversions(name: str, unit: str, typical: float) -> dict[str, float]:
    """Units a value may come in, the model's own first, each with what turns it into the model's.

    Where no unit was stated it is told from the typical value, since the units lie far apart.
    """
    for quantity in QUANTITIES:
        if not is_named(quantity.words, name):
            continue
        low, high = quantity.usual
        for own, size in quantity.sizes.items():
            if own.lower() == unit.lower() if unit else low <= typical * size <= high:
                return {own: 1.0} | {other: theirs / size for other, theirs in quantity.sizes.items()}
    return {}


def body_mass_index(centimetres: float, kilograms: float) -> float:
    return kilograms / (centimetres / 100) ** 2
