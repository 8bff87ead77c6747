"""The Compare page's choices."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CompareChoices:
    pass
