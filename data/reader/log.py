"""What the reader tells its user: what it decided, which of that was a guess, and what it asks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from logitlab.data.reader.options import ReadOptions


@dataclass(frozen=True)
class Question:
    """A doubt that did not stop the reading. Setting `option` to `value` gives the other reading."""

    text: str
    option: str
    value: bool | str | int
    action: str  # the other reading in a few words, for a button

    def applied_to(self, options: ReadOptions) -> ReadOptions:
        return replace(options, **{self.option: self.value})  # type: ignore[arg-type]


@dataclass
class Log:
    decisions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def tell(self, text: str, *, warn: bool = False) -> None:
        """Record a decision. It is a warning too if it removed rows or changed numbers on a guess."""
        self.decisions.append(text)
        if warn:
            self.warnings.append(text)

    def ask(self, text: str, option: str, value: bool | str | int, action: str) -> None:
        self.tell(text, warn=True)
        self.questions.append(Question(text, option, value, action))

    def extend(self, other: "Log") -> None:
        self.decisions += other.decisions
        self.warnings += other.warnings
        self.questions += other.questions


def named_rows(rows: Sequence[int] | np.ndarray) -> str:
    """Such as "row 4" or "rows 4, 5, 6 and 2 more"."""
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return f"{'rows' if len(rows) > 1 else 'row'} {', '.join(str(row) for row in rows[:3])}{more}"
