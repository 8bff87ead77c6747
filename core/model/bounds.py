"""A column's range and quartiles, rounded so that no one person's value can be read from them."""

import math
from typing import NamedTuple

from logitlab.core.table import SMALLEST_GROUP, Spread

# A column whose range is this small beside its values varies by rounding error alone.
ROUNDING = 8e-16


class Bounds(NamedTuple):
    low: float
    quartiles: tuple[float, float, float]
    high: float
    grain: float  # the smallest change worth showing
    is_binary: bool


def bounds_of(spread: Spread) -> Bounds:
    ends = spread.with_tails
    low, high = ends.item(0), ends.item(-1)
    if high - low <= ROUNDING * abs(high):
        return Bounds(low, (low, low, low), low, 0.0, True)
    first, median, third = spread.at(0.25, 0.5, 0.75)
    if ends.item(ends.searchsorted(low, side="right")) == high:
        return Bounds(low, (first, median, third), high, high - low, True)
    group = min(SMALLEST_GROUP, len(ends)) - 1
    next_lowest, next_highest = ends.item(group), ends.item(-1 - group)
    width = third - first or next_highest - next_lowest or high - low
    digits = 1 - math.floor(math.log10(width / 4))
    if digits > 0 and median.is_integer() and (spread.sample == spread.sample.round()).all():
        digits = 0
    grain = 10.0**-digits
    step = max(round_step(width / 3.5), grain)
    low, high = 0.0 - _outwards(-low, -next_lowest, step), 0.0 + _outwards(high, next_highest, step)
    quartiles = round(first, digits), round(median, digits), round(third, digits)
    return Bounds(min(low, quartiles[0]), quartiles, max(high, quartiles[2]), grain, False)


def round_step(most: float, leading: tuple[int, ...] = (5, 1)) -> float:
    """The largest of ..., 0.5, 1, 5, 10, 50, ... that is not above `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    for digit in leading:
        if most >= digit * power:
            return digit * power
    return power


def _outwards(extreme: float, shared: float, step: float) -> float:
    """A round number above `extreme`. The further that lies beyond what several people reach, the rounder."""
    is_alone = extreme > shared
    if is_alone:
        step = max(step, round_step(extreme - shared, (5, 2, 1)))
    if extreme < 0:
        step = min(step, round_step(-extreme / 2, (5, 2, 1)))  # a measurement that is never zero stays so
    steps = extreme / step
    bound = (math.floor(steps + 1e-9) + 1 if is_alone and extreme else math.ceil(steps - 1e-9)) * step
    return max(float(f"{bound:.15g}"), extreme)
