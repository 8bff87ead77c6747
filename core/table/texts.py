"""Names and values as text: how they are written, and when two are the same."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any

import numpy as np


def text_of(value: Any) -> str:
    """How a cell is written as a label: 1.0 as "1", and a missing value as nothing."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):  # as pandas.read_sas gives text
        return value.decode(errors="backslashreplace").strip()
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else str(value + 0.0).removesuffix(".0")
    return "" if value is None or str(value) in ("<NA>", "NaT") else str(value)


def number_in(text: str) -> float:
    """NaN if the text is not a number."""
    try:
        number = float(text)
    except ValueError:
        return math.nan
    # Python also reads "inf" and "1_000", which a person did not mean as measurements.
    return number if math.isfinite(number) and "_" not in text else math.nan


def key_of(value: Any) -> str:
    """What is left of a name or label without its case, its spacing and the way a number is written."""
    if type(value) is str and value in ("0", "1"):
        return value  # by far the commonest, in an outcome
    key = " ".join(unicodedata.normalize("NFKC", text_of(value)).replace("_", " ").split()).casefold()
    number = number_in(key)
    return text_of(number) if abs(number) < 1e15 else key


def matches(wanted: Iterable[str], among: Collection[Any]) -> dict[str, Any]:
    """For each that has one, its item of `among`: itself, or failing that the only one with the same key."""
    found: dict[str, Any] = {}
    by_key: dict[str, list[Any]] = {}
    for text in wanted:
        if text in among:
            found[text] = text
            continue
        if not by_key:
            for item in among:
                by_key.setdefault(key_of(item), []).append(item)
        if len(alike := by_key.get(key_of(text), [])) == 1:
            found[text] = alike[0]
    return found


def match(wanted: str, among: Collection[Any]) -> Any:
    return matches([wanted], among).get(wanted)


def is_named(words: str, text: str) -> bool:
    """Whether the text has one of these words, a regular expression, as a word of its own."""
    spaced = text if text.islower() else re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return _whole_words(words).search(spaced.lower()) is not None


@lru_cache
def _whole_words(words: str) -> re.Pattern[str]:
    return re.compile(f"(?<![a-z])({words})(?![a-z])")


def as_list(values: Any) -> list[Any]:
    """A lone value where a list of them is expected."""
    return list(values) if isinstance(values, Collection) and not isinstance(values, str) else [values]
