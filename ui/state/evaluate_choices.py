"""The Evaluate page's choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from logitlab.ui.state.files import SECOND, about_file
from logitlab.ui.state.limits import Between


@dataclass(frozen=True)
class EvaluateChoices:
    rows: str | None = None
    threshold: Annotated[int, Between(1, 99)] = 20  # percent
    resamples: Annotated[int, Between(20, 2000)] | None = None
    folds: Annotated[int, Between(2, 20)] = 10
    subgroup: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, metadata=about_file(SECOND))
    event: tuple[str, ...] = field(default=(), metadata=about_file(SECOND))
    recalibration: Literal["intercept", "slope"] | None = field(default=None, metadata=about_file(SECOND))
