"""The report, and the scored file."""

import csv
import html
import io
import re

import numpy as np
import pandas as pd
import pytest

from logitlab.core import fit, synthetic
from logitlab.data import ReadOptions, read_file, to_csv
from logitlab.report.assessment import Assessment, Choices
from logitlab.report.web_page import report
from logitlab.ui.panels.batch import scored_table
from logitlab.ui.uploads import Upload
from tests.app import start, study_of, workspace_of
from tests.oracles import PREDICTORS

CODE = 'x\'); import os #""" </pre><script>alert(1)</script>'


def written(app):
    """The report without Plotly's own source."""
    return report(Assessment(study_of(app), Choices(), None)).partition("<script>")[0]


def run_snippet(text):
    namespace = {}
    exec(html.unescape(re.findall(r'<pre class="code">(.*?)</pre>', text, re.DOTALL)[-1]), namespace)
    return namespace["model"]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "query",
    [
        {"prevalence": "30%", "realistic_age": "0.02", "seed": "4"},
        {"data": "NHANES", "l2": "5"},
        {"data": "Tutorial"},
        {"solver": "Mini-batch descent", "passes": "2"},
        {"data": "Two features", "overlap": "0.0", "rows": "50", "solver": "Newton's method"},
    ],
)
def test_the_snippet_reproduces_the_fit(query):
    app = start("evaluate", **query)
    assert run_snippet(written(app)).weights == pytest.approx(study_of(app).model.weights, rel=1e-12)


def test_an_uploads_report_is_complete_holds_no_rows_and_keeps_text_as_text(tmp_path, monkeypatch):
    people = pd.DataFrame(synthetic.tutorial(rows=400)).rename(columns={"Age": CODE})
    people = people.assign(id=[f"MRN{row}" for row in range(400)], site=np.resize(["<b>North</b>", "South"], 400))
    app = start("data", {"data": people}, data="Your file")
    workspace_of(app).describe(splines=["BMI"])
    text = written(app)
    for part in (
        "Participants",
        "Characteristic",
        "knots t1 to t4",
        "the reference is",
        "Riley",
        "Optimism",
        "Subgroups",
        "Net benefit",
        "The seed is 0",
        "Logit Lab 1.",
    ):
        assert part in text
    assert "<b>" not in text
    assert "MRN" not in text
    shown = {round(float(number), 3) for number in re.findall(r"\d+\.\d{3,}", text)}
    assert people["Glucose_Level"].round(3).isin(shown).sum() < 5  # chance alone

    monkeypatch.chdir(tmp_path)
    people.to_csv("patients.csv", index=False)
    assert run_snippet(text).to_json() == study_of(app).model.to_json()


def test_a_scored_file_keeps_every_row_and_cell(people):
    model = fit(people, "diabetes", PREDICTORS)
    content = (
        b"ID;AGE;sex;bmi;glucose;risk;note\n00123;61; male ;33,5;131;-3,5;=1+1\n00124;NA;Male;30;100;1;@cmd\n"
        b"00125;50;other;30;100;2;ok\n00126;50;Male;30;5,5;3;-x\n"
    )
    upload = Upload("a.csv", content, ReadOptions(), read_file(content))
    table, scored = scored_table(upload, model.predict(upload.reading.table))
    rows = list(csv.DictReader(io.StringIO(to_csv(table, ";", ",").decode("utf-8-sig")), delimiter=";"))
    assert scored == 1
    assert list(rows[0].values())[:7] == ["00123", "61", " male ", "33,5", "131", "-3,5", "'=1+1"]
    expected = model.predict({"age": 61, "sex": "Male", "bmi": 33.5, "glucose": 131}).risk[0]
    assert float(rows[0]["new_risk"].replace(",", ".")) == pytest.approx(expected)
    for row, reason in zip(rows[1:], ["age is missing", "“other” is not one of", "mmol/L"], strict=True):
        assert (row["new_risk"], reason in row["problem"]) == ("", True)
