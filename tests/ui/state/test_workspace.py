"""Files that come and go, undo, and cached results."""

import io

import numpy as np
import pandas as pd
import pytest

from logitlab.data import ReadOptions
from logitlab.ui.state import FIRST, SECOND, FileNeeded, HoldOut, Project, Workspace
from tests.app import PEOPLE
from tests.browser import csv_of

WARD = PEOPLE.assign(site=np.resize(["North", "South", "East"], 400))[["site", *PEOPLE]]
OTHER = pd.DataFrame({"age": PEOPLE["age"], "dose": PEOPLE["bmi"], "stage": PEOPLE["sex"], "died": PEOPLE["diabetes"]})


def with_file(table=WARD, **described):
    workspace = Workspace()
    workspace.receive(FIRST, "ward.csv", csv_of(table))
    workspace.describe(**described)
    workspace.end_step()
    return workspace


def workbook(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def test_an_added_column_keeps_the_set_up_and_the_second_file():
    workspace = with_file(predictors=["age", "site"], splines=["age"], missing={"age": [999]}, labels={"age": "Years"})
    workspace.receive(SECOND, "later.csv", csv_of(WARD[:200]))
    recipe = workspace.project.recipe
    workspace.receive(FIRST, "ward2.csv", csv_of(WARD.assign(waist=WARD["bmi"] * 3)))
    assert workspace.project.recipe == recipe
    assert workspace.upload(SECOND).name == "later.csv"
    assert "“waist”" in workspace.notices[-1]
    workspace.choose("source", "NHANES")
    assert not workspace.notices


def test_a_corrected_file_says_what_no_longer_applies_and_still_fits():
    workspace = with_file(
        predictors=["age", "site", "bmi", "ratio"],
        derive={"ratio": "glucose / bmi"},
        categories={"site": "East"},
        rename={"site": {"North": "N"}},
        keep={"sex": ["Male", "Female"], "bmi": {"min": 15}},
    )
    workspace.choose("train.hold_out", HoldOut("bmi", least=30))
    corrected = WARD.drop(columns="bmi").replace({"East": "West", "Female": "F"})
    workspace.receive(FIRST, "ward.csv", csv_of(corrected))
    recipe, said = workspace.project.recipe, " ".join(workspace.notices)
    assert (recipe.predictors, recipe.keep, recipe.derive) == (("age", "site"), {"sex": ("Male",)}, {})
    assert (recipe.categories, recipe.rename) == ({"site": None}, {"site": {"North": "N"}})
    for lost in ("“bmi” and “ratio”", "reference level, “East”", "no longer has “Female”", "names the test rows"):
        assert lost in said
    assert workspace.study().model.rows_used == (WARD["sex"] == "Male").sum()


def test_a_unit_follows_the_file_unless_the_visitor_gave_it():
    def with_units(glucose):
        header, rows = csv_of(PEOPLE).split(b"\n", 1)
        return b"\n".join([header, b"years,,," + glucose + b",", rows])

    workspace = Workspace()
    workspace.receive(FIRST, "ward.csv", with_units(b"mg/dL"))
    workspace.choose(("recipe.units", "bmi"), "kg/m²")
    workspace.receive(FIRST, "ward.csv", with_units(b"mmol/L"))
    assert workspace.project.recipe.units == {"age": "years", "bmi": "kg/m²", "glucose": "mmol/L"}
    assert "“glucose” was in mg/dL, and is now in mmol/L." in workspace.notices
    workspace.receive(FIRST, "ward.csv", csv_of(PEOPLE))
    assert workspace.project.recipe.units == {"bmi": "kg/m²"}


def test_the_sheet_and_missing_texts_carry_to_a_correction_only():
    workspace, options = Workspace(), ReadOptions(sheet="Two", missing=("East",))
    workspace.receive(FIRST, "book.xlsx", workbook(One=OTHER, Two=WARD), options)
    workspace.receive(FIRST, "book.xlsx", workbook(One=OTHER, Two=WARD[:300]))
    assert (workspace.upload(FIRST).options, workspace.dataset().table["site"].count()) == (options, 200)
    workspace.receive(FIRST, "ward.csv", csv_of(OTHER))
    assert workspace.upload(FIRST).options == ReadOptions()


def test_an_unrelated_file_starts_clean():
    workspace = with_file(units={"age": "months"}, keep={"age": {"max": 60}})
    workspace.choose("train.l2", 5)
    workspace.receive(SECOND, "later.csv", csv_of(WARD[:200]))
    workspace.receive(FIRST, "ward.csv", csv_of(OTHER))
    assert workspace.project.analysis == with_file(OTHER).project.analysis
    assert workspace.file_bytes == len(csv_of(OTHER))


def test_a_predictor_that_is_removed_and_added_back_keeps_its_settings():
    workspace = with_file(predictors=["age", "bmi"], splines=["age"], missing={"age": [50]})
    terms = workspace.study().model.terms
    workspace.describe(predictors=["bmi"])
    assert workspace.study().model.rows_used == 400
    workspace.describe(predictors=["age", "bmi"])
    assert (workspace.study().model.terms, workspace.study().model.rows_used) == (terms, (WARD["age"] != 50).sum())


def test_undo_takes_back_one_step_at_a_time_and_leaves_the_views():
    workspace = with_file()
    first = workspace.project
    workspace.describe(predictors=["age"])
    workspace.describe(splines=["age"])
    workspace.end_step()
    second = workspace.project
    workspace.choose("train.l2", 1)
    workspace.end_step()
    workspace.choose(("views", "data_tab"), "Curves")
    for earlier in (second, first):
        workspace.undo()
        assert workspace.project == earlier.with_choice(("views", "data_tab"), "Curves")


def test_undoing_a_replacement_asks_for_the_file_which_is_gone():
    workspace = with_file(predictors=["age"])
    workspace.receive(FIRST, "other.csv", csv_of(OTHER))
    workspace.undo()
    assert workspace.file_bytes == 0
    with pytest.raises(FileNeeded, match=r"ward\.csv"):
        workspace.study()
    workspace.receive(FIRST, "ward.csv", csv_of(WARD))
    assert (workspace.study().model.terms, workspace.notices) == (["intercept", "age"], [])


def test_a_project_opened_over_other_data_uses_them_and_says_so():
    saved = Project.from_json(with_file(predictors=["age"]).project.to_json())
    colleague = with_file(WARD[:300])
    colleague.open(saved)
    assert (colleague.study().model.terms, colleague.study().model.rows_used) == (["intercept", "age"], 300)
    assert "differ" in colleague.notices[0]


def test_only_a_change_that_the_model_depends_on_fits_it_again():
    workspace = with_file(predictors=["age"])
    study = workspace.study()
    workspace.choose(("recipe.labels", "glucose"), "Not in the model")
    workspace.choose("train.rate", 5)  # Newton's method has none
    workspace.choose("evaluate.folds", 5)
    assert workspace.study() is study
    workspace.choose("train.l2", 1)
    assert workspace.study() is not study


def test_the_cache_tells_tables_apart_and_refuses_a_closure():
    cached, table = Workspace().cached, WARD.copy()
    assert cached(pd.DataFrame.dropna, table) is cached(pd.DataFrame.dropna, table)
    assert len(cached(pd.DataFrame.dropna, table[:5])) == 5
    with pytest.raises(TypeError, match="closure"):
        cached(lambda: len(table))
