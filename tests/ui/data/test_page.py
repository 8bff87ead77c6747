"""The Data page."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.app import (
    PEOPLE,
    UPLOAD,
    click,
    give_file,
    go,
    run,
    start,
    study_of,
    text_of,
    widget,
    workspace_of,
)
from tests.oracles import people_matrix, statsmodels_fit


def test_an_outcome_with_no_obvious_event_is_asked_about():
    grades = PEOPLE.drop(columns="diabetes").assign(grade=PEOPLE["diabetes"] * np.resize([1, 2, 3], 400))
    app = start("data", {"first": grades}, **UPLOAD)
    assert "Choose the outcome" in text_of(app)
    assert "Say which values of “grade” are the event" in text_of(run(widget(app.selectbox, "Outcome").select("grade")))
    run(widget(app.multiselect, "Values that count").set_value(["1", "2", "3"]))
    assert "grade = 1 or 2 or 3" in text_of(go(app, "train"))
    assert study_of(app).model.coefficients()["estimate"] == pytest.approx(
        statsmodels_fit(people_matrix(PEOPLE), PEOPLE["diabetes"].to_numpy()).params
    )


def test_each_finding_has_a_remedy_that_works():
    untidy = PEOPLE.assign(
        id=range(400), bmi=PEOPLE["bmi"].mask(PEOPLE.index % 20 == 0, 0), treated=PEOPLE["diabetes"]
    ).astype({"glucose": str})
    untidy.loc[5, "glucose"] = "<40"
    app = start("data", {"first": pd.concat([untidy, untidy[100:110]])}, **UPLOAD)
    assert re.search(r"row 7.*<40|<40.*row 7", text_of(app))
    assert re.search(r"row 7.*<40|<40.*row 7", text_of(go(app, "train")))
    go(app, "data")
    click(app, "Treat “<40” as missing")
    assert "open checks on “bmi”, “treated” and repeated rows" in text_of(go(app, "score"))
    go(app, "data")
    for remedy in ("Keep each row once", "Treat “0” as missing", "Leave “treated” out"):
        click(app, remedy)
    assert not app.warning
    model = study_of(go(app, "train")).model
    assert (model.rows_used, model.terms) == (379, ["intercept", "age", "sex=Male", "bmi", "glucose"])


def test_one_click_makes_a_spline_and_tests_it():
    app = start("data", data="NHANES")
    assert "test of non-linearity: χ²" in text_of(run(widget(app.pills, "Let these curve").set_value(["age"])))
    assert study_of(app).model.terms[1:4] == ["age", "age'", "age''"]


@pytest.mark.parametrize("content", [b"", b"a,b\n", b"%PDF-1.7\n\x00\x01\x02", b"PK\x03\x04 cut short"])
def test_a_bad_file_leaves_the_data_and_model_in_place(content):
    app = start("train", {"first": PEOPLE}, **UPLOAD)
    before = study_of(app)
    give_file(app, "first", content, "bad.csv")
    assert "bad.csv could not be read" in text_of(go(app, "data"))
    assert study_of(go(app, "train")) is before


def test_levels_are_named_and_rare_ones_merged():
    coded = PEOPLE.assign(race=np.r_[7, 8, 8, 9, 9, 9, np.resize([1, 2], 394)])
    app = start("data", {"first": coded}, **UPLOAD)
    run(widget(app.pills, "Are these numbers").set_value(["race"]))
    click(app, "Merge them")
    workspace_of(app).choose("views", {"details": True, "detailed_column": "race"})
    run(app)
    run(widget(app.text_input, "Name for 1").set_value("White"))
    assert study_of(go(app, "train")).model.predictors[-1].levels == ("2", "Other (rare)", "White")
