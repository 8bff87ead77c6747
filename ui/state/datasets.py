"""The tables that the app can work on: three simulated ones, the bundled cohort and an upload."""

from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from logitlab.core import Array, Recipe, synthetic
from logitlab.core.table import ColumnFacts, likely_outcome, likely_predictors, survey
from logitlab.data import ReadOptions, load_cohort
from logitlab.report import Memo, Source
from logitlab.ui.state.files import Upload
from logitlab.ui.state.sources import CAPTIONS, NHANES, REALISTIC, TUTORIAL, TWO_FEATURES, UPLOAD

GENERATORS = {REALISTIC: synthetic.realistic, TUTORIAL: synthetic.tutorial, TWO_FEATURES: synthetic.two_features}
_shared_cohort = cache(load_cohort)


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    table: pd.DataFrame = field(repr=False)
    upload: Upload | None = None
    row_numbers: Array | None = field(default=None, repr=False)  # as the spreadsheet shows them
    memo: Memo = field(default_factory=Memo, repr=False)

    @cached_property
    def facts(self) -> dict[str, ColumnFacts]:
        return self.upload.facts if self.upload and self.upload.table is self.table else survey(self.table)


def simulated(preset: str, arguments: dict[str, Any]) -> Dataset:
    generate: Any = GENERATORS[preset]
    population = generate(**arguments)
    code = f"synthetic.{generate.__name__}({_keywords(arguments)})"
    source = Source(f"{preset} (a simulated population)", code, CAPTIONS[preset], True, population.truth)
    return Dataset(source, pd.DataFrame(population))


def nhanes() -> Dataset:
    """Visitors share its table, and not what they compute from it."""
    return Dataset(Source("NHANES 2017-18 adults", "load_cohort()", CAPTIONS[NHANES]), _shared_cohort())


def uploaded(upload: Upload, distinct: bool) -> Dataset:
    usual = asdict(ReadOptions())
    chosen = {option: value for option, value in asdict(upload.options).items() if value != usual[option]}
    code = f"read_table({', '.join(filter(None, [repr(upload.name), _keywords(chosen)]))})"
    source = Source(upload.name, code, CAPTIONS[UPLOAD], decisions=upload.reading.decisions)
    rows = upload.reading.row_numbers
    if not distinct:
        return Dataset(source, upload.table, upload, rows)
    source = replace(source, title=f"{upload.name}, without repeated rows", code=f"{code}.drop_duplicates()")
    is_first = ~upload.table.duplicated().to_numpy()
    return Dataset(
        source, upload.table[is_first].reset_index(drop=True), upload, None if rows is None else rows[is_first]
    )


def suggested_recipe(upload: Upload) -> Recipe:
    """The model that a new file opens with."""
    outcome, stated = likely_outcome(upload.facts), upload.record
    predictors = likely_predictors(upload.facts, outcome)
    return Recipe.of(outcome=outcome, predictors=predictors, units=stated.units, labels=stated.labels)


def _keywords(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())
