"""Keeping only some rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.table.columns import (
    as_labels,
    as_list,
    as_numbers,
    first_stray,
    holds_numbers,
    require_present,
    text_of,
)


@dataclass(frozen=True)
class Filter:
    """Keep the rows whose value in a column is one of `values` or, without those, within the bounds."""

    name: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, name: str, rule: Any) -> "Filter":
        if not isinstance(rule, Mapping):
            if not (values := tuple(text_of(value) for value in as_list(rule))):
                raise InputError(f"No value of “{name}” is kept.")
            return cls(name, values)
        if not rule or rule.keys() - {"min", "max"}:
            raise InputError(f"A range for “{name}” takes “min”, “max” or both.")
        low, high = (None if end is None or math.isinf(end) else float(end) for end in map(rule.get, ("min", "max")))
        return cls(name, (), low, high)

    @property
    def statement(self) -> str:
        if self.values:
            return f"{self.name} = {' or '.join(self.values)}"
        bounds = (("at least", self.low), ("at most", self.high))
        return f"{self.name} {' and '.join(f'{word} {text_of(end)}' for word, end in bounds if end is not None)}"

    def check(self, column: Any) -> None:
        """Against the development data, where a slip would drop rows unnoticed."""
        if not self.values:
            return
        levels = as_labels(column).counts()
        require_present(self.name, self.values, levels)
        if len(self.values) == 2 and len(levels) > 20 and holds_numbers(column):
            raise InputError(f"That keeps just {self.statement}. For a range, give “min” and “max”.")

    def passes(self, column: Any) -> Array:
        if self.values:
            return as_labels(column).is_in(self.values)
        values, strays = as_numbers(column)
        if strays is not None:
            raise InputError(f"“{self.name}” cannot be filtered by a range: {first_stray(strays)}.")
        low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
        return (values >= low) & (values <= high)


def passing(filters: Sequence[Filter], columns: list[Any], rows: int) -> Array:
    eligible = np.ones(rows, dtype=bool)
    for rule, column in zip(filters, columns, strict=True):
        eligible &= rule.passes(column)
    return eligible
