"""Several models on the same rows, none of them judged on a row that it was fitted to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from logitlab.core import Array, InputError, Matching, Message, Model, Recipe
from logitlab.core.model import Development, Progress
from logitlab.core.table import Table
from logitlab.core.validation import Difference, Evaluation, Learner, NestedTest, compared, is_nested, nested_test
from logitlab.report.comparison.learners import learners_for
from logitlab.report.external import shifted
from logitlab.report.memo import Memo
from logitlab.report.study import Study


class Entry(NamedTuple):
    name: str
    model: Model
    view: Table  # the rows to be judged, as this model reads them
    has_seen: bool = False  # it was fitted on some of them, so its recipe is repeated in each fold
    is_own: bool = False  # it was developed on the study's table
    population: float | None = None  # the real prevalence, if its own rows were a case-control sample
    conversions: tuple[Message, ...] = ()
    matching: Matching | None = None  # that made its view


class Terms(NamedTuple):
    """How the models are judged."""

    file: str
    is_second_file: bool = False
    folds: int = 10
    prevalence: float | None = None  # the real one, if that file is a case-control sample
    with_learners: bool = False


@dataclass(frozen=True, eq=False)
class Contest:
    study: Study
    terms: Terms
    entries: dict[str, Entry]  # the first is the study's model
    evaluations: dict[str, Evaluation]  # of the entries, and then of any learners
    scorable: dict[str, int]
    cross_validated: tuple[str, ...]
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(cls, study: Study, entries: Sequence[Entry], terms: Terms, progress: Progress | None = None) -> "Contest":
        """An entry that has seen the rows must have been through `on_whole_table`."""
        first, by_name = entries[0], {each.name: each for each in entries}
        models: dict[str, tuple[Model | Learner, Table]] = {each.name: (each.model, each.view) for each in entries}
        if terms.with_learners:
            learners = learners_for(first.model, first.view if first.has_seen else study.training, study.seed)
            models |= {name: (learner, first.view) for name, learner in learners.items()}
        found = compared(models, terms.folds, study.seed, terms.prevalence, progress)
        evaluations = dict(found.evaluations)
        for name, result in evaluations.items():
            entry = by_name.get(name, first)
            if entry.population:
                evaluations[name] = shifted(result, entry.model, entry.population)
        return cls(study, terms, by_name, evaluations, found.scorable, found.cross_validated)

    @property
    def first(self) -> str:
        return next(iter(self.entries))

    @property
    def learners(self) -> list[str]:
        return [name for name in self.evaluations if name not in self.entries]

    def difference(self, name: str, other: str) -> Difference:
        """The one's figures less the other's."""
        is_nested_here = self.are_nested(name, other) and {name, other} <= {*self.cross_validated}
        test = self.nested_test(name, other) if is_nested_here else None
        return Difference(self.evaluations[other], self.evaluations[name], is_nested_here, test and test.test)

    def are_nested(self, name: str, other: str) -> bool:
        first, second = (self.entries.get(each) for each in (name, other))
        if not (first and second and first.is_own and second.is_own):
            return False
        return bool(first.model.procedure and second.model.procedure and is_nested(first.model, second.model))

    def nested_test(self, name: str, other: str) -> NestedTest | None:
        """On the study's table, whichever file the models are judged on."""

        def compute() -> NestedTest | None:
            ours, theirs = (self.entries[each].model.procedure for each in (name, other))
            with suppress(InputError):
                return nested_test(ours, theirs, self.study.table) if ours and theirs else None
            return None

        return self.memo(repr(sorted((name, other))), compute) if self.are_nested(name, other) else None


def was_fitted_on(model: Model, table: Table, training: Table = None) -> bool:
    """On all of the table, on these training rows, or on the training part of a random split of it."""
    return (training is not None and _fits(model, training)) or Study.of(model, table).is_development


def on_whole_table(model: Model, table: Table) -> Model:
    """Its recipe fitted to all of these rows, which is what lets a comparison repeat it in each fold."""
    if _fits(model, table):
        return model
    if (recipe := Recipe.behind(model)) is None:
        raise InputError(
            "It was fitted on some of these rows, which would flatter it, and a recalibrated model cannot be fitted "
            "again without them. Judge it on a second file."
        )
    # Any solver that converges reaches the same optimum.
    settings = replace(recipe.settings, solver="newton", max_iter=None, tol=None)
    return replace(recipe, settings=settings).fit(table)


def require_comparable(entry: Entry, first: Entry) -> None:
    """So that one model that cannot take part does not take the comparison of the others with it."""
    (used, y), (first_used, first_y) = _outcomes(entry), _outcomes(first)
    common = used & first_used
    if not common.any():
        raise InputError(f"It can score none of the rows that “{first.name}” can.")
    if not np.array_equal(y[common[used]], first_y[common[first_used]]):
        raise InputError(f"It predicts {entry.model.outcome.statement}, which is not the event of “{first.name}”.")


def _outcomes(entry: Entry) -> tuple[Array, Array]:
    """Which rows it can be judged on, and their outcomes."""
    if entry.has_seen:
        rows = Development.behind(entry.model, entry.view).cohort.rows
        return rows.used, rows.y
    result = Evaluation.of(entry.model, entry.view).with_both_classes()
    return result.used, result.y


def _fits(model: Model, table: Table) -> bool:
    with suppress(InputError):
        return bool(Development.behind(model, table))
    return False
