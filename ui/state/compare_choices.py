"""The Compare page's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logitlab.core import Model


@dataclass(frozen=True)
class CompareChoices:
    models: Mapping[str, Model] = field(default_factory=dict)  # besides the one being trained, by name
