"""The Report page's choices."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReportChoices:
    pass
