"""Reading the fields of a JSON object that may have been damaged or made up."""

from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError

LONGEST_TEXT = 5_000
LARGEST_NUMBER = 1e100

Document = dict[str, Any]


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(f"The model is damaged: {otherwise}.")


class Fields:
    """Each method gives one field as its type, or refuses the model and names the field."""

    def __init__(self, document: Any, name: str = "the model") -> None:
        _require_valid(isinstance(document, dict), name)
        self.document: Document = document

    def has(self, name: str) -> bool:
        return self.document.get(name) is not None

    def text(self, name: str) -> str:
        return _text(self.document.get(name), name)

    def texts(self, name: str) -> tuple[str, ...]:
        return tuple(_text(each, name) for each in self.items(name))

    def pairs(self, name: str) -> tuple[tuple[str, str], ...]:
        pairs = self.items(name)
        _require_valid(all(isinstance(pair, list) and len(pair) == 2 for pair in pairs), name)
        return tuple((_text(first, name), _text(second, name)) for first, second in pairs)

    def flag(self, name: str) -> bool:
        _require_valid(type(self.document.get(name)) is bool, name)
        return self.document[name]

    def count(self, name: str) -> int:
        _require_valid(type(self.document.get(name)) is int and 0 <= self.document[name] < 1e15, name)
        return self.document[name]

    def number(self, name: str) -> float:
        _require_valid(type(self.document.get(name)) in (int, float), name)
        require(abs(self.document[name]) < LARGEST_NUMBER, f"“{name}” is not a finite number")
        return float(self.document[name])

    def number_or_none(self, name: str) -> float | None:
        return self.number(name) if self.has(name) else None

    def array(self, name: str, *shape: int | None) -> Array:
        """None in `shape` stands for any length."""
        value = self.items(name)
        rows = value if value and isinstance(value[0], list) else [value]
        require(all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows), f"“{name}” is ragged")
        are_numbers = all(type(cell) in (int, float) and abs(cell) < LARGEST_NUMBER for row in rows for cell in row)
        require(are_numbers, f"“{name}” holds something that is not a finite number")
        array = np.array(value, dtype=float)
        fits = array.ndim == len(shape) and all(
            size in (None, got) for size, got in zip(shape, array.shape, strict=True)
        )
        require(fits, f"the shape of “{name}” does not match the rest")
        return array

    def part(self, name: str) -> "Fields":
        return Fields(self.document.get(name), name)

    def parts(self, name: str) -> list["Fields"]:
        return [Fields(each, name) for each in self.items(name)]

    def names(self) -> list[str]:
        return [_text(name, "a name") for name in self.document]

    def items(self, name: str) -> list[Any]:
        _require_valid(isinstance(self.document.get(name), list), name)
        return self.document[name]


def _text(value: Any, name: str) -> str:
    is_text = type(value) is str and len(value) <= LONGEST_TEXT and value.encode(errors="replace").decode() == value
    _require_valid(is_text, name)
    return value


def _require_valid(holds: bool, name: str) -> None:
    require(holds, f"“{name}” is missing or not valid")
