"""A model, unchanged, on a file that it was not fitted to; and the model recalibrated to that file."""

import math
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from logitlab.core import FitWarning, InputError, Message, Model, Recipe, data_checks, message, recalibrate
from logitlab.core.model import Category, Date
from logitlab.core.regression import cross_entropy, log_odds
from logitlab.core.table import ColumnFacts, Table, has_column, shared_rows, survey, take_rows
from logitlab.core.validation import Evaluation
from logitlab.report.file_match import FileMatch
from logitlab.report.memo import Memo
from logitlab.report.study import EXTERNAL, SEEN_BEFORE

Judged = TypeVar("Judged", bound=Evaluation)
Refit = Literal["intercept", "slope"]
# The other checks are about fitting, or are made by the evaluation itself.
CHECKS_OF_DATA = ("missing-code", "extreme-value", "repeated-rows", "repeated-identifier", "giveaway")


@message("not-external")
def not_external(*, shared: int, rows: int) -> str:
    extent = (
        "These are rows that the model was developed on"
        if shared >= rows
        else f"{shared:,} of these {rows:,} rows are also in the data that the model was developed on"
    )
    return f"{extent}, so their figures flatter it and are no external validation."


class Recalibration(NamedTuple):
    refit: Refit
    model: Model
    before: Evaluation
    after: Evaluation  # on the rows that it was fitted to, which flatter it


@dataclass(frozen=True, eq=False)
class External:
    name: str
    match: FileMatch
    model: Model  # as it is judged
    result: Evaluation
    shared: int  # how many of the rows evaluated the model was developed on
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def of(
        cls,
        name: str,
        match: FileMatch,
        development: Table = None,
        population: float | None = None,
        prevalence: float | None = None,
    ) -> "External":
        """If the model's own rows were a case-control sample, `population` is their real prevalence. `prevalence` is
        the same for this file."""
        model, result = match.model, Evaluation.of(match.model, match.settled_table()).with_both_classes()
        shared = _shared(match, result, development)
        if population:
            model, result = recalibrate(model, prevalence=population), shifted(result, model, population)
        return cls(name, match, model, result.at_prevalence(prevalence), shared)

    @property
    def table(self) -> Table:
        return self.match.table

    @property
    def is_external(self) -> bool:
        return not self.shared

    @property
    def rows(self) -> str:
        """What its rows are called in tables and sentences."""
        return EXTERNAL if self.is_external else SEEN_BEFORE

    @cached_property
    def facts(self) -> dict[str, ColumnFacts]:
        return survey(self.table)

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        """All that must be read with its figures. An export passes each through `anonymous`."""
        overlap = [not_external(shared=self.shared, rows=self.result.rows)] * bool(self.shared)
        found = [*overlap, *self.result.messages, *self.match.conversions]
        known = [(each.code, each.arguments.get("column")) for each in found]
        return (*found, *(each for each in self._checks() if (each.code, each.arguments.get("column")) not in known))

    def recalibrated(self, refit: Refit | None) -> Recalibration | None:
        """None also where the slope has no finite value."""
        if refit is None or (refit == "slope" and self.result.calibration_slope is None):
            return None
        return self.memo("recalibration", lambda: self._recalibrated(refit), refit)

    def _recalibrated(self, refit: Refit) -> Recalibration:
        before = self.result
        with warnings.catch_warnings(action="ignore", category=FitWarning):  # they are all in `messages`
            model = recalibrate(self.model, self.table, refit == "slope", prevalence=before.prevalence)
        after = replace(before, logits=Evaluation.of(model, self.table).logits)
        return Recalibration(refit, model, before, after)

    def _checks(self) -> list[Message]:
        model, result = self.match.model, self.result
        known = (*model.inputs, *model.predictors)
        inputs = {each.name: each for each in known if each.name in self.table and not isinstance(each, Date)}
        outcome = np.full(len(result.used), np.nan)
        outcome[result.used] = result.y
        recipe = Recipe.of(
            outcome=model.outcome.name,
            predictors=list(inputs),
            categories={name: None for name, each in inputs.items() if isinstance(each, Category)},
            missing={name: each.missing for name, each in inputs.items()},
            cluster=None if result.clusters is None or model.procedure is None else model.procedure.cluster,
        )
        findings = data_checks({**self.table, recipe.outcome: outcome}, recipe, self.facts)
        return [each for each in findings if each.code in CHECKS_OF_DATA]


def shifted(result: Judged, model: Model, prevalence: float) -> Judged:
    """With the risks that the model gives once it is moved from its case-control sample to this prevalence."""
    if model.prevalence is None:
        raise InputError("A published equation does not say what share of its rows had the event.")
    return replace(result, logits=result.logits + (log_odds(prevalence) - log_odds(model.prevalence)))


def _shared(match: FileMatch, result: Evaluation, development: Table) -> int:
    model, matched = match.model, match.settled_table()
    if _are_own_rows(model, result):
        return result.rows
    if development is None:
        return 0
    in_every_column = shared_rows(development, take_rows(match.file, result.used))
    # A copy may have new identifiers or headers. So few columns can also agree by chance, but not in most rows.
    names = [name for name in match.matching.needed(model) if name in matched and has_column(development, name)]
    in_the_model = shared_rows(development, take_rows({name: matched[name] for name in names}, result.used))
    return max(in_every_column, in_the_model if 2 * in_the_model > result.rows else 0)


def _are_own_rows(model: Model, result: Evaluation) -> bool:
    """A model keeps no rows, but it knows how many there were, what they lacked and how well it fitted them."""
    ours, theirs = model.flow, result.flow
    if ours is None:
        return False
    if any(each.code == "imputed" for each in model.messages):
        return (ours.eligible, ours.missing) == (theirs.eligible, theirs.missing)
    logits = result.logits
    if model.population_prevalence:
        logits = logits + (log_odds(ours.events / ours.used) - log_odds(model.population_prevalence))
    is_same_size = (ours.used, ours.events) == (theirs.used, theirs.events)
    return is_same_size and math.isclose(
        -ours.used * cross_entropy(logits, result.y), model.log_likelihood, rel_tol=1e-4
    )
