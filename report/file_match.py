"""A file matched to a model, as far as the user's answers allow."""

from collections.abc import Mapping
from dataclasses import dataclass

from logitlab.core import InputError, Message, Model
from logitlab.core.model import Matched, Matching
from logitlab.core.table import Table


@dataclass(frozen=True, eq=False)
class FileMatch:
    model: Model
    file: Table  # as it was read
    matching: Matching  # the answers, and what was found by name
    questions: tuple[Message, ...]  # one that only costs rows does not hold `table` back
    table: Matched | None  # under the model's names, levels and units

    @classmethod
    def of(
        cls,
        model: Model,
        file: Table,
        answers: Matching | None = None,
        units: Mapping[str, str] | None = None,
        with_outcome: bool = True,
    ) -> "FileMatch":
        """`units` are those that the file states."""
        matching = (answers or Matching()).completed(model, file, units)
        questions = tuple(matching.questions(model, file, with_outcome))
        is_usable = all(each.code in ("unreadable-values", "filter-values") for each in questions)
        return cls(model, file, matching, questions, matching.apply(model, file, with_outcome) if is_usable else None)

    @property
    def conversions(self) -> list[Message]:
        """To be shown with any result."""
        return self.matching.conversions(self.model)

    def settled_table(self) -> Matched:
        if self.table is None:
            raise InputError(self.questions[0])
        return self.table
