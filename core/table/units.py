"""Measurements that are commonly given in more than one unit. A unit comes from the file or the user, never a guess."""

import re
from typing import NamedTuple

from logitlab.core.table.texts import is_named, key_of

KILOGRAMS_PER_POUND = 0.45359237
CENTIMETRES_PER_INCH = 2.54


class Quantity(NamedTuple):
    words: str  # how a column that holds it is named
    usual: tuple[float, float]  # where a cohort's median lies, in the first unit
    sizes: dict[str, float]  # each unit, in the first unit


QUANTITIES = (
    Quantity("glucose|glu|fpg|fbg|血糖", (60, 300), {"mg/dL": 1.0, "mmol/L": 18.016}),
    Quantity("cholesterol|chol|hdl|ldl|胆固醇", (25, 350), {"mg/dL": 1.0, "mmol/L": 38.67}),
    Quantity("triglycerides?|trig|tg", (50, 400), {"mg/dL": 1.0, "mmol/L": 88.57}),
    Quantity("creatinine|creat|肌酐", (0.5, 3), {"mg/dL": 1.0, "µmol/L": 1 / 88.42}),
    Quantity("waist|腰围", (60, 140), {"cm": 1.0, "in": CENTIMETRES_PER_INCH}),
    Quantity("height|身高", (120, 200), {"cm": 1.0, "in": CENTIMETRES_PER_INCH, "m": 100.0}),
    Quantity("weight|体重", (45, 105), {"kg": 1.0, "lb": KILOGRAMS_PER_POUND}),
)
SPELLINGS = {"inch": "in", "inches": "in", "lbs": "lb", "umol/l": "μmol/l", "y": "years", "yr": "years", "yrs": "years"}


def unit_key(unit: str) -> str:
    key = key_of(unit).replace(" ", "").replace("^", "")
    return SPELLINGS.get(key, "years" if key == "year" else key)


def conversions(name: str, unit: str) -> dict[str, float]:
    """Units that a value may come in, the stated one first, each with what turns it into the stated one."""
    for quantity in QUANTITIES if unit else ():
        own = next((each for each in quantity.sizes if unit_key(each) == unit_key(unit)), None)
        if own and is_named(quantity.words, name):
            others = {other: size / quantity.sizes[own] for other, size in quantity.sizes.items() if other != own}
            return {unit: 1.0} | others
    return {}


def likely_unit(name: str, median: float) -> str:
    """A unit to offer for a column that states none, or nothing."""
    if is_named("ratio|index|score|per|to", name):
        return ""
    for quantity in QUANTITIES:
        if is_named(quantity.words, name):
            low, high = quantity.usual
            return next((unit for unit, size in quantity.sizes.items() if low <= median * size <= high), "")
    return ""


def without_unit(header: str) -> tuple[str, str]:
    """ "Age (years)" as "Age" and "years"."""
    found = re.fullmatch(r"(.+?)\s*[(\[（](.+)[)\]）]\s*", header)
    return (found[1], found[2].strip()) if found else (header, "")


def body_mass_index(centimetres: float, kilograms: float) -> float:
    """Divides twice, since a tiny height squared would be zero."""
    return kilograms * 1e4 / centimetres / centimetres
