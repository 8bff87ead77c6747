"""Codes for missing that set extreme values aside without naming them, since each is one person's."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from logitlab.core import Recipe
from logitlab.core.table import as_numbers, number_in, text_of
from logitlab.ui.state.datasets import Dataset
from logitlab.ui.state.derived import columns_behind, description_of

# The codes apply to every later file too, so they leave this many times the others' range for real values.
ROOM = 10


def tails_holding(dataset: Dataset, recipe: Recipe, name: str, extremes: Sequence[str]) -> Iterator[str]:
    """Such as "above 500": a round number in the gap between the extreme values and the others."""
    values = as_numbers(columns_behind(dataset, description_of(recipe, name))[name])[0]
    numbers = np.array([*map(number_in, extremes)])
    others = values[~np.isin(values, numbers) & ~np.isnan(values)]
    for side, sign in (("above", 1), ("below", -1)):
        if len(beyond := sign * numbers[sign * numbers > sign * np.median(others)]):
            inside = sign * others[sign * others < beyond.min()]
            reach = min(ROOM * np.ptp(inside) or math.inf, (beyond.min() - inside.max()) / 2)
            step = 10.0 ** math.floor(math.log10(reach))
            bound = sign * ((inside.max() + reach) // step) * step
            yield f"{side} {text_of(float(f'{bound:.12g}'))}"
