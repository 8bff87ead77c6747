"""How each predictor is coded into terms: a number as itself or as a spline, a category as indicators."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.regression.scaling import ROUNDING
from logitlab.core.table.columns import Labels, key_of, match, text_of
from logitlab.core.table.units import conversions
from logitlab.core.wording import quoted

MOST_LEVELS = 100
KNOT_QUANTILES = (0.05, 0.35, 0.65, 0.95)
SAME_ANSWER = {"true": "1", "false": "0", "1": "true", "0": "false"}
# The quartiles are rounded anyway, so on large data they come from evenly spaced rows.
ROWS_FOR_QUARTILES = 50_000


@dataclass(frozen=True)
class Named:
    name: str
    label: str
    missing: tuple[str, ...]  # codes that stand for no value

    @property
    def title(self) -> str:
        return self.label or self.name


@dataclass(frozen=True)
class Numeric(Named):
    """The range and quartiles are rounded, so that they do not give away any one patient's value."""

    unit: str
    low: float
    quartiles: tuple[float, float, float]
    high: float
    grain: float  # the smallest change worth showing
    is_binary: bool
    knots: tuple[float, ...] = ()

    @classmethod
    def of(cls, named: Named, unit: str, values: Array, spline: bool) -> "Numeric":
        low, high = float(values.min()), float(values.max())
        if high - low <= 2 * ROUNDING * abs(high):
            return cls(named.name, named.label, named.missing, unit, low, (low, low, low), low, 0.0, True)
        sample = np.sort(values[:: len(values) // ROWS_FOR_QUARTILES | 1])
        quartiles = sample[[len(sample) // 4, len(sample) // 2, 3 * len(sample) // 4]].tolist()
        is_binary = all(((part == low) | (part == high)).all() for part in (sample, values))
        grain = high - low
        if not is_binary:
            spread = quartiles[2] - quartiles[0] or high - low
            digits = 1 - math.floor(math.log10(spread / 4))
            digits = min(digits, 0) if (sample == np.round(sample)).all() else digits
            grain, quartiles = 10.0**-digits, [round(value, digits) for value in quartiles]
            step = max(round_step(spread / 3.5), grain)
            low = min(round(math.floor(low / step) * step, digits), low)
            high = max(round(math.ceil(high / step) * step, digits), high)
        knots = spline_knots(named.name, values) if spline else ()
        first, median, third = quartiles
        return cls(
            named.name, named.label, named.missing, unit, low, (first, median, third), high, grain, is_binary, knots
        )

    @property
    def typical(self) -> float:
        return self.quartiles[1]

    @property
    def terms(self) -> list[str]:
        return [self.name + "'" * order for order in range(max(1, len(self.knots) - 1))]

    @cached_property
    def conversions(self) -> dict[str, float]:
        return conversions(f"{self.name} {self.label}", self.unit, self.typical)

    @property
    def axis_title(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    def show(self, value: float) -> str:
        digits = max(0, 1 - math.floor(math.log10(self.grain or 1)))
        return f"{text_of(float(round(value, digits)))} {self.unit}".strip()

    def expand(self, values: Array) -> list[Array]:
        if self.low == self.high:
            return [np.full_like(values, self.low)]
        return [values, *spline_terms(values, self.knots)]


@dataclass(frozen=True)
class Category(Named):
    levels: tuple[str, ...]  # the first is the reference
    typical: str  # the commonest
    aliases: tuple[tuple[str, str], ...] = ()  # a value as a file may hold it, and the level that it stands for

    @classmethod
    def of(cls, named: Named, labels: Labels, reference: Any, aliases: tuple[tuple[str, str], ...]) -> "Category":
        counts = labels.counts()
        if len(counts) > MOST_LEVELS:
            raise InputError(
                f"“{named.name}” has {len(counts):,} different values, and a category may have "
                f"{MOST_LEVELS}. It may be an identifier or free text: leave it out, or group its values."
            )
        first = (
            next(iter(counts))
            if reference is None
            else match(text_of(reference), counts) or match(dict(aliases).get(text_of(reference), ""), counts)
        )
        if first is None:
            raise InputError(
                f"“{named.name}” has no level “{text_of(reference)}” in the rows used. It has {quoted([*counts])}."
            )
        levels = (first, *(level for level in counts if level != first))
        return cls(named.name, named.label, named.missing, levels, max(counts, key=counts.__getitem__), aliases)

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]]

    @property
    def axis_title(self) -> str:
        return self.title

    def show(self, value: str) -> str:
        return value

    def positions(self, labels: Labels) -> Array:
        """Each row's place in `levels`: -1 where it is missing or is not one of them."""
        # An identifier column has too many levels to compare one by one, and cannot be this category anyway.
        matcher = match if len(labels.levels) <= 10 * MOST_LEVELS else lambda level, _: level
        place = {level: index for index, level in enumerate(self.levels)}
        found = (matcher(level, place) or matcher(SAME_ANSWER.get(key_of(level), ""), place) for level in labels.levels)
        return labels.per_row([place.get(level, -1) for level in found], -1)

    def expand(self, positions: Array) -> list[Array]:
        return [positions == index for index in range(1, len(self.levels))]


Predictor = Numeric | Category


def round_step(most: float) -> float:
    """The largest of ..., 0.5, 1, 5, 10, 50, ... that is not above `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return 5 * power if most >= 5 * power else power


def spline_knots(name: str, values: Array, quantiles: tuple[float, ...] = KNOT_QUANTILES) -> tuple[float, ...]:
    knots = np.quantile(values, quantiles)
    if not (np.diff(knots) > 0).all():
        raise InputError(
            f"“{name}” has too few different values, or too many rows with the same one, for a spline. Enter it as a "
            "line or a category."
        )
    return tuple(knots.tolist())


def spline_terms(values: Array, knots: tuple[float, ...]) -> list[Array]:
    """The curved terms of a restricted cubic spline: cubic between the knots, straight beyond them."""
    if not knots:
        return []
    *inner, penultimate, last = knots
    width, gap = last - knots[0], last - penultimate

    def cube(knot: float) -> Array:
        beyond = np.maximum(values - knot, 0.0)
        return beyond * beyond * beyond / width**2

    from_penultimate, from_last = cube(penultimate), cube(last)
    return [
        cube(knot) - from_penultimate * ((last - knot) / gap) + from_last * ((penultimate - knot) / gap)
        for knot in inner
    ]
