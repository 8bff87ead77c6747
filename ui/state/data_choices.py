"""The Data page's choices, other than the recipe."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DataChoices:
    distinct: bool = False  # keep each repeated row once
    accepted: tuple[str, ...] = ()  # the data checks that were called fine
