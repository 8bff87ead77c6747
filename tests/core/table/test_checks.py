"""The data checks: each names its column, and a clean file raises none."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from logitlab.core import synthetic
from logitlab.core.table.checks import cohort_findings, column_findings
from logitlab.core.table.cohort import Description, select
from logitlab.core.table.summary import characteristics
from logitlab.core.table.survey import likely_outcome, likely_predictors, survey
from logitlab.data import load_cohort, read_table
from tests.shared import reference, shared_file

CLEAN = pd.DataFrame(synthetic.realistic(rows=600, seed=5))
ROW = np.arange(600)


def findings(table, predictors=None, outcome="diabetes"):
    description = Description(outcome, predictors or [name for name in table if name != outcome])
    early = column_findings(survey(table), description)
    return early or cohort_findings(table, select(table, description))


@pytest.mark.parametrize("seed", range(12))
def test_clean_data_raises_nothing(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(synthetic.realistic(rows=600, seed=seed)).assign(
        children=random.poisson(3, 600),
        drinks=np.round(random.exponential(8, 600), 1) * (random.random(600) < 0.6),
        score=random.integers(0, 100, 600),
        change=np.round(random.normal(0, 4, 600)),
    )
    assert findings(table) == []
    assert findings(table[["age", "sex", "diabetes"]]) == []


def test_real_cohorts_raise_nothing_but_what_is_there():
    assert findings(load_cohort()) == []
    table = read_table(shared_file("data/nhanes_2015_2016.csv"))
    assert findings(table, [*reference("nhanes_no_lab")["model"]["predictors"], "glucose", "hdl"]) == []
    assert [each.column for each in findings(table, ["age", "hba1c", "diagnosed"])] == ["hba1c", "diagnosed"]
    zeros = read_table(shared_file("data/nhanes_2015_2016_zero_coded.csv"))
    coded = [each.column for each in findings(zeros) if each.values == ("0",)]
    assert coded == reference("nhanes_zero_coded")["model"]["zero_is_missing"]


@pytest.mark.parametrize(
    ("values", "words", "remedy"),
    [
        (ROW + 1001, "identifier", "drop"),
        ([f"P{row}" for row in ROW], "identifier", "drop"),
        ([f"seen on day {row % 450}" for row in ROW], "free text", "drop"),
        (np.where(ROW % 4, np.nan, ROW % 7), "empty in 75%", "drop"),
        (np.where(CLEAN["diabetes"] == 1, "insulin", "none"), "gives the outcome away", "drop"),
        (np.where(ROW % 30, 60 + ROW % 41, 0), "is 0 in 20 of", "missing"),
        (np.where(ROW % 30, 60 + ROW % 41, 999), "is 999 in 20 of", "missing"),
        (np.where(ROW < 2, "Mael", np.where(ROW % 2, "a", "b")), "“Mael”", "merge"),
        (CLEAN["bmi"] * 2 + ROW % 3, "collinear with other predictors, above all “bmi”", "drop"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_remedy(values, words, remedy):
    (finding,) = findings(CLEAN.assign(extra=values))
    assert (finding.column, finding.remedy) == ("extra", remedy)
    assert words in finding.message


def test_repeated_rows_and_too_few_events():
    assert "Repeated rows: 25 " in findings(pd.concat([CLEAN, CLEAN[:25]]))[0].message
    assert "Too few events" in findings(CLEAN.assign(diabetes=(ROW < 6) * 1))[0].message


def test_identifiers_and_free_text_are_not_preselected():
    facts = survey(CLEAN.assign(PatientID=ROW * 37 % 1009, note=[f"note {row}" for row in ROW], ward="A"))
    assert likely_outcome(facts) == "diabetes"
    assert likely_predictors(facts, "diabetes") == ["age", "sex", "bmi", "glucose"]


def test_characteristics_match_pandas():
    bmi, _, male = characteristics(select(CLEAN, Description("diabetes", ["bmi", "sex"])))
    groups = CLEAN.groupby("diabetes")
    assert np.array(bmi.groups[1:]) == pytest.approx(groups["bmi"].quantile([0.25, 0.5, 0.75]).unstack().to_numpy())
    assert [share for _, share in male.groups[1:]] == pytest.approx(
        list(groups["sex"].apply(lambda sex: (sex == "Male").mean()))
    )


def test_strong_predictors_and_real_zeros_are_not_faults():
    cancer = load_breast_cancer(as_frame=True).frame
    assert findings(cancer, ["worst perimeter", "mean concavity", "mean texture"], "target") == []
