"""Writing the offline calculator."""

import html
from dataclasses import replace

import pytest

from logitlab.core import FitWarning, InputError, evaluate, fit, recalibrate, synthetic
from logitlab.core.messages import plain_text
from logitlab.report import write_calculator
from logitlab.report.calculator import wording
from tests.models import fitted, people, wide


def test_25_splines_fit_in_100_kb_and_a_larger_model_is_whole_and_says_its_size(tmp_path, recwarn):
    path = tmp_path / "calculator.html"
    write_calculator(wide(25, splines=[f"Marker {number}" for number in range(25)]), path)
    assert path.stat().st_size < 100_000
    assert not recwarn
    with pytest.warns(FitWarning, match=r"With 130 terms, this calculator takes \d{3} kB"):
        write_calculator(wide(130, rows=3000), path)
    assert '"covariance":"' in path.read_text()


def test_it_says_whom_it_is_for_how_well_it_did_and_its_warnings(tmp_path):
    model = fitted(people(), ["age", "glucose"], keep={"age": {"min": 40}}, labels={"age": "Age"})
    later = evaluate(model, people(seed=1))
    model = replace(model, title="Ward score", performance=(later.performance("external"),))
    write_calculator(model.with_messages([plain_text(text="A check is open.")]), tmp_path / "ward.html")
    text = html.unescape((tmp_path / "ward.html").read_text())
    for expected in (
        "<h1>Ward score",
        "Use it only where “Age” is at least 40.",
        f"AUC {later.auc:.2f}",
        "A check is open.",
    ):
        assert expected in text


def test_a_name_that_no_browser_would_open_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.html"):
        write_calculator(fitted(people(), ["age"]), tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_real_prevalence_is_not_called_the_cohorts():
    model = fit(synthetic.realistic(rows=300), "diabetes", ["age"])
    assert "In the cohort it was" in wording.meaning(model)
    assert "In the population it is about 2 in 100" in wording.meaning(recalibrate(model, prevalence=0.02))


def test_a_descriptions_first_paragraph_and_the_filter_lead_and_the_rest_is_at_the_foot(tmp_path):
    model = fitted(people(), ["age", "glucose"], keep={"age": {"min": 40}}, labels={"age": "Age"})
    write_calculator(replace(model, about="For inpatients.\n\nFrom two wards."), tmp_path / "ward.html")
    head, foot = (tmp_path / "ward.html").read_text().split("<main>")
    assert '<p class="purpose">For inpatients. Use it only where “Age” is at least 40.</p>' in head
    assert "two wards" not in head
    assert '<p class="note">From two wards.</p>' in foot
