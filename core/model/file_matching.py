"""How another file's columns, levels, units and outcome values stand for a model's."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from logitlab.core.errors import InputError
from logitlab.core.messages import NOTE, Message, message
from logitlab.core.model.arguments import ANSWERS, as_json, tidy
from logitlab.core.model.contents import Contents
from logitlab.core.model.predictors import Category, Date, Numeric
from logitlab.core.model.reading import inputs_in, read_table
from logitlab.core.model.sample import Matched, column_questions, eligibility, outcome_column, refusals, source_names
from logitlab.core.model.screening import UNREADABLE
from logitlab.core.table import (
    Labels,
    Table,
    as_days,
    as_labels,
    as_numbers,
    column_names,
    match,
    pick_columns,
    row_count,
    unit_key,
    without_unit,
)

NO_COLUMN = ""


@message("no-column")
def no_column(*, column: str, title: str, is_filter: bool) -> str:
    use = (
        ", by which the model's people were chosen. Choose it, or say that the file holds only such people" * is_filter
    )
    return f"The file has no column for “{title}”{use or '. Choose what stands for it'}."


@message("stated-unit")
def stated_unit(*, column: str, unit: str, stated: str) -> str:
    return f"The file gives “{column}” in {stated}, and the model needs {unit}. Say what turns one into the other."


@message("converted", NOTE)
def converted(*, column: str, unit: str, stated: str) -> str:
    return f"“{column}” was converted from {stated} to {unit}."


@dataclass(frozen=True)
class Matching:
    """The user's answers, each under the model's name for the column. Whatever is left open is matched by name."""

    columns: Mapping[str, str] = field(default_factory=dict)  # the file's column, or for a filter NO_COLUMN
    levels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # the file's value -> the model's level
    units: Mapping[str, str] = field(default_factory=dict)  # the file's unit; the model's own confirms it
    factors: Mapping[str, float] = field(default_factory=dict)  # what to multiply by, for any other unit
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    dates: Mapping[str, str] = field(default_factory=dict)
    event: tuple[str, ...] | None = None
    non_event: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        """Values may be written as `fit` takes them: 1 for "1", and one value for a list of one."""
        for name in ANSWERS:
            if (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, tidy(name, value, ANSWERS))

    def to_dict(self) -> dict[str, Any]:
        return {name: as_json(value) for name, value in asdict(self).items() if value or value == ()}

    @classmethod
    def from_dict(cls, document: Mapping[str, Any]) -> "Matching":
        if not isinstance(document, Mapping) or document.keys() - ANSWERS.keys():
            raise InputError("That is not a matching of columns.")
        return cls(**{name: value for name, value in document.items() if value is not None})

    def completed(self, model: Contents, table: Table, units: Mapping[str, str] | None = None) -> "Matching":
        """With the columns found by name or label, and the units that the file states, where the user has not said."""
        headers = [str(name) for name in column_names(table)]
        bare = [without_unit(header)[0] for header in headers]
        by_bare_name = {name: header for name, header in zip(bare, headers, strict=True) if bare.count(name) == 1}
        columns = {name: column for name, column in self.columns.items() if column in (*headers, NO_COLUMN)}
        numbers = {each.name for each in (*model.sources, *model.predictors) if isinstance(each, Numeric) and each.unit}
        for name, title in _titles(model).items():
            found = match(name, headers) or match(title, headers)
            for each in (name, title):
                found = found or by_bare_name.get(match(each, by_bare_name))
            # "Weight (kg)" is not "Weight (lb)" unless the model has a unit to convert to or to ask about.
            bare_name = without_unit(name)[0]
            found = found or (
                by_bare_name.get(match(bare_name, by_bare_name)) if name in numbers else match(bare_name, headers)
            )
            if found and name not in columns and found not in columns.values():
                columns[name] = found
        stated = {name: (units or {}).get(column) or without_unit(column)[1] for name, column in columns.items()}
        return replace(
            self,
            columns=columns,
            units={name: unit for name, unit in stated.items() if unit and name in numbers} | dict(self.units),
        )

    def needed(self, model: Contents, with_outcome: bool = True) -> dict[str, str]:
        """The names that the file must have a column for, with their titles."""
        at_hand = {name: None for name, column in self.columns.items() if column}
        names = [each.name for each in inputs_in(model, at_hand)[0]]
        if with_outcome:
            for name in (model.outcome.name, *(rule.name for rule in model.filters)):
                names += source_names(model, at_hand, name)
        titles = _titles(model)
        return {name: titles[name] for name in names}

    def apply(self, model: Contents, table: Table, with_outcome: bool = True) -> Matched:
        """The table as the model would have it, for `predict`, `evaluate`, `recalibrate` and `compare`."""
        if question := next(self._unanswered(model, with_outcome), None):
            raise InputError(question)
        names = [str(name) for name in column_names(table)]
        own = dict(zip(names, pick_columns(table, names), strict=True))
        needed, taken = self.needed(model, with_outcome), _titles(model)
        matched = Matched({name: column for name, column in own.items() if match(name, taken) is None})
        matched |= {name: self._column(model, name, own[self.columns[name]]) for name in needed if self.columns[name]}
        # A conversion that leaves a column out of range is asked about again: the file may since have been corrected.
        confirmed = {*self.units, *self.factors} - {each.arguments["column"] for each in self.conversions(model)}
        matched.settled = {*confirmed, *(name for name in needed if not self.columns[name])}
        if with_outcome and (self.event, self.non_event) != (None, None):
            outcome = model.outcome
            labels = as_labels(outcome_column(model, matched), outcome.missing)
            coding = outcome.coding_of(labels.counts(), self.event, self.non_event)
            own_values = dict.fromkeys(coding.event, outcome.event[0]) | dict.fromkeys(
                coding.non_event, outcome.other[0]
            )
            matched[outcome.name] = labels.relabelled(dict.fromkeys(labels.levels, "") | own_values)
        return matched

    def questions(self, model: Contents, table: Table, with_outcome: bool = True) -> list[Message]:
        """What the user should settle before the file is used. Each has `column`, under the model's name."""
        if unanswered := list(self._unanswered(model, with_outcome)):
            return unanswered
        questions: list[Message] = []
        try:
            matched = self.apply(model, table, with_outcome)
            reading, eligible = read_table(model, matched), np.ones(row_count(matched), dtype=bool)
            if with_outcome:
                eligible, questions = eligibility(model, matched, len(eligible))
            questions += column_questions(model, matched, reading, eligible)
            questions += refusals(model, [each for each in reading.remarks if each.kind == UNREADABLE], eligible)
            if with_outcome:
                labels = as_labels(outcome_column(model, matched), model.outcome.missing)
                model.outcome.coding_of(labels[eligible].counts())
        except InputError as problem:
            if not isinstance(problem.args[0], Message):
                raise
            questions.append(problem.args[0])
        return questions

    def conversions(self, model: Contents) -> list[Message]:
        """What is changed on the way, to be shown with the result."""
        numbers = (each for each in (*model.sources, *model.predictors) if isinstance(each, Numeric))
        return [
            converted(
                column=each.name,
                unit=each.unit or "the model's unit",
                stated=self.units.get(each.name) or "the file's unit",
            )
            for each in numbers
            if self._size(each) not in (1, None)
        ]

    def _unanswered(self, model: Contents, with_outcome: bool) -> Iterator[Message]:
        inputs = model.by_name
        for name, title in self.needed(model, with_outcome).items():
            is_filter = name not in inputs and name != model.outcome.name
            if name not in self.columns or not (self.columns[name] or is_filter):
                yield no_column(column=name, title=title, is_filter=is_filter)
            elif isinstance(each := inputs.get(name), Numeric) and self._size(each) is None:
                yield stated_unit(column=name, unit=each.unit, stated=self.units[name])

    def _size(self, predictor: Numeric) -> float | None:
        if predictor.name in self.factors:
            return size if 0 < (size := self.factors[predictor.name]) < math.inf else None
        sizes = {unit_key(unit): size for unit, size in ({predictor.unit: 1.0} | predictor.conversions).items()}
        return sizes.get(unit_key(self.units.get(predictor.name, predictor.unit)))

    def _column(self, model: Contents, name: str, column: Any) -> Any:
        predictor = model.by_name.get(name)
        missing = self.missing.get(name, ())
        if isinstance(predictor, Date):
            days, strays = as_days(name, column, (*missing, *predictor.missing), self.dates.get(name, predictor.order))
            return (
                column
                if strays is not None
                else np.where(np.isnan(days), np.iinfo(np.int64).min, days).astype("datetime64[D]")
            )
        if name in self.levels:
            column = _relabelled(as_labels(column, missing), self.levels[name], predictor)
        if isinstance(predictor, Numeric) and (size := self._size(predictor)) and size != 1:
            values, strays = as_numbers(column, (*missing, *predictor.missing))
            if strays is None:
                return values * size
            return np.where(strays.codes >= 0, strays.per_row(list(strays.levels), "").astype(object), values * size)
        if missing and isinstance(predictor, Numeric) and (numbers := as_numbers(column, missing))[1] is None:
            return numbers[0]
        return as_labels(column, missing) if missing else column


def _titles(model: Contents) -> dict[str, str]:
    """Every column that a file might supply."""
    named = (model.outcome, *model.sources, *model.predictors)
    others = [*model.description.keep, *model.description.columns]
    titles = {each.name: each.title for each in named}
    return titles | {name: name for name in others if name not in titles}


def _relabelled(labels: Labels, chosen: Mapping[str, str], predictor: Any) -> Labels:
    """The values that the user left alone are read as the model would read them."""
    if not isinstance(predictor, Category):
        return labels.relabelled(chosen)
    indices = predictor.indices(Labels(np.arange(len(labels.levels)), labels.levels)).tolist()
    usual = {value: predictor.levels[index] for value, index in zip(labels.levels, indices, strict=True) if index >= 0}
    return replace(labels.relabelled(usual | dict(chosen)), is_renamed=True)
