"""The Learn page's choices."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearnChoices:
    terms: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()  # set by hand
    rate: float = 1.0
    race_rate: float = 0.1
    experiment: str | None = None
