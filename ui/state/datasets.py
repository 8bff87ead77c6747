"""The tables that the app can work on: three simulated ones, the bundled cohort and an upload."""

from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from logitlab.core import Recipe, synthetic
from logitlab.core.table.survey import ColumnFacts, likely_outcome, likely_predictors, survey
from logitlab.data import ReadOptions, load_cohort
from logitlab.report.study import Source
from logitlab.ui.state.files import Upload
from logitlab.ui.state.sources import CAPTIONS, NHANES, REALISTIC, TUTORIAL, TWO_FEATURES, UPLOAD

GENERATORS = {REALISTIC: synthetic.realistic, TUTORIAL: synthetic.tutorial, TWO_FEATURES: synthetic.two_features}


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    table: pd.DataFrame = field(repr=False)
    upload: Upload | None = None

    @cached_property
    def facts(self) -> dict[str, ColumnFacts]:
        return self.upload.facts if self.upload and self.upload.table is self.table else survey(self.table)


def simulated(preset: str, arguments: dict[str, Any]) -> Dataset:
    generate: Any = GENERATORS[preset]
    population = generate(**arguments)
    code = f"synthetic.{generate.__name__}({_keywords(arguments)})"
    source = Source(f"{preset} (a simulated population)", code, CAPTIONS[preset], True, population.truth)
    return Dataset(source, pd.DataFrame(population))


@cache
def nhanes() -> Dataset:
    return Dataset(Source("NHANES 2017-18 adults", "load_cohort()", CAPTIONS[NHANES]), load_cohort())


def uploaded(upload: Upload, distinct: bool) -> Dataset:
    usual = asdict(ReadOptions())
    chosen = {option: value for option, value in asdict(upload.options).items() if value != usual[option]}
    code = f"read_table({', '.join(filter(None, [repr(upload.name), _keywords(chosen)]))})"
    source = Source(upload.name, code, CAPTIONS[UPLOAD], decisions=upload.reading.decisions)
    if not distinct:
        return Dataset(source, upload.table, upload)
    source = replace(source, title=f"{upload.name}, without repeated rows", code=f"{code}.drop_duplicates()")
    return Dataset(source, upload.table.drop_duplicates(ignore_index=True), upload)


def suggested_recipe(upload: Upload) -> Recipe:
    """The model that a new file opens with."""
    outcome, stated = likely_outcome(upload.facts), upload.record
    predictors = likely_predictors(upload.facts, outcome)
    return Recipe.of(outcome=outcome, predictors=predictors, units=stated.units, labels=stated.labels)


def _keywords(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())
