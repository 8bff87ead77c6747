"""The tables that the app can work on: three simulated ones, the bundled cohort and an upload."""

from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

import pandas as pd

from logitlab.core import synthetic
from logitlab.core.table.cohort import Description
from logitlab.core.table.survey import ColumnFacts, likely_outcome, likely_predictors, survey
from logitlab.data import Reading, ReadOptions, load_cohort
from logitlab.report.memo import Memo
from logitlab.ui.experiment import NHANES, REALISTIC, TUTORIAL, TWO_FEATURES, UPLOAD

GENERATORS = {REALISTIC: synthetic.realistic, TUTORIAL: synthetic.tutorial, TWO_FEATURES: synthetic.two_features}
CAPTIONS = {
    REALISTIC: "Simulated people, shaped like adults in the United States. The true coefficients are known.",
    TUTORIAL: (
        "A simulated population from the classic worked example, in which 88% have diabetes. Its risks are "
        "not real ones."
    ),
    TWO_FEATURES: "Two simulated exam scores and a pass mark, for seeing the decision boundary.",
    NHANES: (
        "Real adults from NHANES 2017-18, collected by the US National Center for Health Statistics, "
        "unweighted. Diabetes means diagnosed, or HbA1c of 6.5% or more."
    ),
    UPLOAD: (
        "Your file stays in the server's memory, for your session alone. It is never written to disk or "
        "shown to anyone else."
    ),
}
# column: (label, unit)
NAMES = {
    "age": ("Age", "years"),
    "sex": ("Sex", ""),
    "bmi": ("BMI", "kg/m²"),
    "glucose": ("Fasting glucose", "mg/dL"),
    "waist": ("Waist", "cm"),
    "systolic_bp": ("Systolic blood pressure", "mmHg"),
    "hdl": ("HDL cholesterol", "mg/dL"),
    "ethnicity": ("Ethnicity", ""),
    "smoker": ("Current smoker", ""),
    "diabetes": ("Diabetes", ""),
    "Age": ("Age", "years"),
    "Gender": ("Gender (1 is male)", ""),
    "BMI": ("BMI", "kg/m²"),
    "Glucose_Level": ("Glucose level", "mg/dL"),
    "Diabetes": ("Diabetes", ""),
    "score_1": ("First score", "points"),
    "score_2": ("Second score", "points"),
    "passed": ("Passed", ""),
}
NHANES_PREDICTORS = ["age", "sex", "bmi", "systolic_bp", "hdl"]


@dataclass(frozen=True, eq=False)
class Dataset:
    source: str
    title: str
    table: pd.DataFrame
    code: str  # a Python expression for the table
    suggestion: Description  # the model that it opens with
    truth: dict[str, float] | None = None
    strays: dict[str, str] = field(default_factory=dict)  # column -> where it has text among its numbers
    memo: Memo = field(default_factory=Memo)

    @property
    def is_simulated(self) -> bool:
        return self.source in GENERATORS

    @property
    def is_upload(self) -> bool:
        return self.source == UPLOAD

    @property
    def facts(self) -> dict[str, ColumnFacts]:
        return self.memo("facts", lambda: survey(self.table))

    def without_repeats(self) -> "Dataset":
        def compute() -> Dataset:
            table, code = self.table.drop_duplicates(ignore_index=True), f"{self.code}.drop_duplicates()"
            return replace(self, title=f"{self.title}, without repeated rows", table=table, code=code, memo=Memo())

        return self.memo("distinct", compute)


def simulated(preset: str, arguments: dict[str, Any]) -> Dataset:
    generate: Any = GENERATORS[preset]
    population = generate(**arguments)
    table, code = pd.DataFrame(population), f"synthetic.{generate.__name__}({keywords(arguments)})"
    return Dataset(
        preset,
        f"{preset} (a simulated population)",
        table,
        code,
        _described(table, list(population)[:-1]),
        population.truth,
    )


def nhanes() -> Dataset:
    table = _public_cohort()
    return Dataset(NHANES, "NHANES 2017-18 adults", table, "load_cohort()", _described(table, NHANES_PREDICTORS))


def uploaded(name: str, reading: Reading, options: ReadOptions) -> Dataset:
    facts = survey(reading.table)
    outcome = likely_outcome(facts)
    suggestion = Description(outcome or "", likely_predictors(facts, outcome), units=reading.units)
    chosen = {option: value for option, value in asdict(options).items() if value != getattr(ReadOptions, option)}
    code = f"read_table({', '.join(filter(None, [repr(name), keywords(chosen)]))})"
    dataset = Dataset(
        UPLOAD,
        name,
        reading.table,
        code,
        suggestion,
        strays={column: each.message for column, each in reading.strays.items()},
    )
    dataset.memo("facts", lambda: facts)
    return dataset


def keywords(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


@cache
def _public_cohort() -> pd.DataFrame:
    return load_cohort()


def _described(table: pd.DataFrame, predictors: list[str]) -> Description:
    names = {column: NAMES[column] for column in table.columns}
    return Description(
        table.columns[-1],
        predictors,
        labels={column: label for column, (label, _) in names.items()},
        units={column: unit for column, (_, unit) in names.items() if unit},
    )
