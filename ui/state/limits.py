"""What a choice may be. Put one in its annotation, as in `Annotated[int, Between(1, 99)]`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True, eq=False)
class OneOf:
    options: Mapping[str, Any]  # as a control and an address write it -> the value

    def __contains__(self, value: Any) -> bool:
        return value in self.options.values()

    def label(self, value: Any) -> str:
        return next(label for label, option in self.options.items() if option == value)


def round_numbers(low: float, high: float, leading: tuple[int, ...] = (1, 2, 5)) -> dict[str, float]:
    """A logarithmic scale."""
    values = (round(digit * 10**power, 8) for power in range(-6, 7) for digit in leading)
    return {f"{value:,}" if value >= 1 else f"{value:f}".rstrip("0"): value for value in values if low <= value <= high}


SEEDS = Between(0, 999_999)
