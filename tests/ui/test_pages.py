"""Every page and tab, with each source, each solver and the awkward models."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from benchmarks.problems import as_table, mixed_columns
from logitlab.core import Model, fit, synthetic
from logitlab.core.model import link
from logitlab.core.table.cohort import Description
from logitlab.data import bundled_model_files, bundled_models
from tests.app import PAGES, check_figures, click, every_view, give_file, go, run, start, study_of, text_of, widget
from tests.oracles import people_matrix, statsmodels_fit

PEOPLE = pd.DataFrame(synthetic.realistic(rows=400, seed=2))
SITES = PEOPLE.assign(site=np.resize(["North", "South", "East", "West", "Isles"], 400))
UPLOAD = {"data": "Your file"}
SITUATIONS = {
    "realistic": {},
    "tutorial": {"data": "Tutorial"},
    "two features, mini-batch": {"data": "Two features", "solver": "Mini-batch descent"},
    "stochastic": {"solver": "Stochastic descent", "rows": "200"},
    "NHANES": {"data": "NHANES"},
    "penalised, no test rows": {"solver": "Newton's method", "l2": "10", "test": "0%", "standardise": "false"},
    "unconverged": {"iterations": "5"},
    "diverged": {"standardise": "false", "iterations": "200", "test": "0%"},
    "separated, descent": {"data": "Two features", "overlap": "0.0", "iterations": "500"},
    "separated, Firth": {"data": "Two features", "overlap": "0.0", "solver": "Newton's method", "rows": "100"},
    "test rows of one class": {"rows": "100", "prevalence": "5%", "test": "5%", "solver": "Newton's method"},
    "one number": {**UPLOAD, "files": {"data": PEOPLE[["glucose", "diabetes"]]}},
    "one category": {**UPLOAD, "files": {"data": PEOPLE[["sex", "diabetes"]]}},
    "categories only": {**UPLOAD, "files": {"data": SITES[["sex", "site", "diabetes"]]}},
    "redundant": {**UPLOAD, "files": {"data": PEOPLE.assign(months=PEOPLE["age"] * 12)}},
    "one event": {**UPLOAD, "files": {"data": PEOPLE[:30].assign(diabetes=[1] + [0] * 29)}},
    "eight rows": {**UPLOAD, "files": {"data": PEOPLE[:8].assign(diabetes=[0, 1] * 4)}},
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_view_works(situation):
    views = 0
    for page, tab, app in every_view(start("home", **SITUATIONS[situation])):
        text = text_of(app)
        assert not app.error, (page, tab, text)
        assert not re.search(r"\bnan\b|\bNone\b(?! of)", text), (page, tab, text)
        assert app.get("page_link"), (page, tab)
        if situation in ("realistic", "one category", "unconverged"):
            check_figures(app)
        views += 1
    assert views >= 29


@pytest.mark.parametrize("page", PAGES)
def test_any_page_can_be_opened_first(page):
    assert "Realistic (a simulated population), 500 rows" in text_of(start(page, rows="500"))


def test_the_tutorial_shows_the_published_figures():
    app = start("train", data="Tutorial")
    text = text_of(app)
    for figure in (
        "Test accuracy 0.885",
        "baseline 0.870",
        "0.258633",
        "1.41949725",
        "0.42282911",
        "0.70729532",
        "0.90150334",
        "3.04471326",
    ):
        assert figure in text
    assert "Age 1.3705" in text_of(run(widget(app.select_slider, "L2").set_value("1")))


@pytest.mark.parametrize(
    "query",
    [{}, {"data": "Two features"}, {"data": "NHANES"}, {"prevalence": "5%"}, {"prevalence": "95%"}],
)
def test_default_settings_converge(query):
    model = study_of(start("train", **query)).model
    assert model.converged
    assert model.solver == ("newton" if query.get("data") == "NHANES" else "batch")


def test_an_unconverged_model_is_flagged_has_no_intervals_and_is_one_click_from_converging():
    app = start("train", iterations="5")
    for page, tab, _ in every_view(app):
        if page not in ("home", "data", "learn"):
            assert "did not converge" in text_of(app), page
            assert not re.search(r"\d%? to −?\d+\.\d+%?\)|95% interval|<\s0\.001", text_of(app)), (page, tab)
    assert "95% interval" in text_of(click(go(app, "score", "What if"), "Fit to convergence"))


def test_a_diverging_run_points_at_the_learning_rate():
    assert "learning rate (100) is too high" in text_of(start("train", rate="100", iterations="500"))


def test_settings_and_the_model_survive_page_changes_and_nothing_goes_stale():
    app = start("data")
    run(widget(app.select_slider, "Rows").set_value("2,000"))
    run(widget(go(app, "train").select_slider, "Test share").set_value("0%"))
    first = study_of(app)
    for page in PAGES:
        go(app, page)
    assert study_of(app) is first
    run(widget(go(app, "data").number_input, "Seed").set_value(7))
    people = synthetic.realistic(rows=2000, seed=7)
    go(app, "score")
    for label, value in (("Age", 61), ("BMI", 33), ("Fasting glucose", 131)):
        run(widget(app.number_input, label).set_value(value))
    run(widget(app.segmented_control, "Sex").set_value("Male"))
    expected = statsmodels_fit(people_matrix(people), people["diabetes"]).get_prediction([1, 61, 1, 33, 131])
    (lower, upper), risk = expected.conf_int()[0], expected.predicted[0]
    assert f"{risk:.1%} 95% interval {lower:.1%} to {upper:.1%}" in text_of(app)


def test_a_link_with_bad_settings_falls_back_to_the_defaults():
    study = study_of(
        start("evaluate", rows="9e99", seed="-4", solver="x", overlap="nan", standardise="maybe", data="Your file")
    )
    assert (len(study.table), study.seed, study.recipe.settings.solver) == (1000, 0, "batch")


def test_compare_agrees_with_scikit_learn():
    same, default = re.findall(r"weights differ by at most (\S+)", text_of(start("compare", data="NHANES")))
    assert float(same) < 1e-6
    assert float(default) < 1e-2


def test_an_outcome_with_no_obvious_event_is_asked_about():
    grades = PEOPLE.drop(columns="diabetes").assign(grade=PEOPLE["diabetes"] * np.resize([1, 2, 3], 400))
    app = start("data", {"data": grades}, **UPLOAD)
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
    app = start("data", {"data": pd.concat([untidy, untidy[100:110]])}, **UPLOAD)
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
    app = start("train", {"data": PEOPLE}, **UPLOAD)
    before = study_of(app)
    give_file(app, "data", content, "bad.csv")
    assert "bad.csv could not be read" in text_of(go(app, "data"))
    assert study_of(go(app, "train")) is before


def test_external_validation_with_a_renamed_column_and_recalibration():
    later = pd.DataFrame(synthetic.realistic(rows=3000, seed=9, prevalence=0.4))
    app = go(
        start("evaluate", {"external Realistic": later.rename(columns={"glucose": "fpg", "age": " AGE "})}),
        "evaluate",
        "External validation",
    )
    assert "no column “glucose”" in text_of(app)
    app.session_state["evaluate_tab"] = "External validation"
    run(widget(app.selectbox, "Fasting glucose").select("fpg"))
    assert "too low on average" in text_of(app)
    go(app, "evaluate", "External validation")
    click(app, "Recalibrate the intercept")
    assert "recalibrating an earlier model on 3,000 rows" in text_of(go(app, "score"))
    run(widget(go(app, "train").select_slider, "L2").set_value("1"))
    assert "recalibrat" not in text_of(go(app, "score")).lower()
    click(go(app, "evaluate", "External validation"), "Remove")
    assert "external file" not in text_of(app)


def test_units_blanks_and_wild_values_on_the_score_page():
    app = start("score")
    run(widget(app.selectbox, "Model").select("bundled:nhanes_core"))
    assert "not future diabetes" in text_of(app)
    assert "looks like mmol/L" in text_of(run(widget(app.number_input, "Fasting glucose").set_value(5.5)))
    assert "Fasting glucose is missing" in text_of(run(widget(app.number_input, "Fasting glucose").set_value(None)))
    run(widget(app.selectbox, "Unit of Fasting glucose").select("mmol/L"))
    run(widget(app.number_input, "Fasting glucose").set_value(7))
    run(widget(app.selectbox, "Unit of BMI").select("in and lb"))
    run(widget(app.number_input, "Height").set_value(70))
    run(widget(app.number_input, "Weight").set_value(200))
    run(widget(app.number_input, "Age").set_value(60))
    run(widget(app.segmented_control, "Sex").set_value("Female"))
    model = Model.from_json(bundled_model_files()["nhanes_core"])
    expected = model.predict({"age": 60, "sex": "Female", "glucose": 7 * 18.016, "bmi": round(703.07 * 200 / 70**2, 2)})
    assert f"{expected.risk[0]:.1%} 95% interval {expected.lower[0]:.1%}" in text_of(app)
    assert "looks like mg/dL" in text_of(run(widget(app.number_input, "Fasting glucose").set_value(126)))
    run(widget(app.selectbox, "Unit of Fasting glucose").select("mg/dL"))
    assert widget(app.number_input, "Fasting glucose").value == 126
    assert "Age is outside what the model has seen" in text_of(run(widget(app.number_input, "Age").set_value(90)))


def test_learn_steps_are_the_real_gradient_steps():
    app = go(start("learn", data="Two features", rows="200", test="0%"), "learn", "4 Descend")
    click(app, "Step 10")
    table = synthetic.two_features(rows=200)
    names = [{"First": "score_1", "Second": "score_2"}[slider.label.split()[2]] for slider in app.slider[1:]]
    X = np.column_stack([np.ones(200), *((table[name] - table[name].mean()) / table[name].std() for name in names)])
    weights = np.array([0.5, -1, 1])
    for _ in range(10):
        weights = weights - X.T @ (expit(X @ weights) - table["passed"]) / 200
    assert [slider.value for slider in go(app, "learn", "4 Descend").slider] == pytest.approx(weights, abs=0.005)
    assert float(re.search(r"gradients agree to (\S+),", text_of(go(app, "learn", "3 Gradient")))[1]) < 1e-8


@pytest.mark.parametrize(
    ("experiment", "notice"),
    [
        ("Rate too high", "zigzag"),
        ("Rate too low", "gentle"),
        ("No standardising", "own units"),
        ("Separable data", "never stop"),
        ("Why accuracy misleads", "88.5%"),
    ],
)
def test_experiments(experiment, notice):
    app = start("learn")
    app.session_state["experiment"] = experiment
    assert notice in text_of(go(app, "learn", "6 Experiments"))
    check_figures(app)


def test_a_filter_that_leaves_no_predictor_varying_gives_sentences():
    app = start("data", {"data": PEOPLE[["sex", "diabetes"]]}, **UPLOAD)
    columns, described = ("sex", "diabetes"), Description("diabetes", ["sex"], keep={"sex": ["Male"]})
    app.session_state["_description_Your file"] = columns, described
    errors = {page for page, _, _ in every_view(app) if app.error}
    assert errors == {"compare", "learn"}


def test_levels_are_named_and_rare_ones_merged():
    coded = PEOPLE.assign(race=np.r_[7, 8, 8, 9, 9, 9, np.resize([1, 2], 394)])
    app = start("data", {"data": coded}, **UPLOAD)
    run(widget(app.pills, "Are these numbers").set_value(["race"]))
    click(app, "Merge them")
    app.session_state["details"], app.session_state["detailed_column"] = True, "race"
    run(app)
    app.session_state["details"] = True
    run(widget(app.text_input, "Name for 1").set_value("White"))
    assert study_of(go(app, "train")).model.predictors[-1].levels == ("2", "Other (rare)", "White")


def test_pinned_scenarios_are_compared():
    app = go(start("score"), "score", "Scenarios")
    click(app, "Pin")
    run(widget(app.number_input, "Fasting glucose").set_value(140))
    model = study_of(app).model
    before, after = (model.predict(model.typical | change).risk[0] for change in ({}, {"glucose": 140}))
    assert re.search(
        rf"Risk {before:.1%} {after:.1%}.* {100 * (after - before):.1f} \(", text_of(go(app, "score", "Scenarios"))
    )


def test_a_linked_model_cannot_pose_as_a_bundled_one_and_a_damaged_link_says_so():
    code = link.encode(Model.from_json(bundled_model_files()["nhanes_core"]))
    app = start("score", model=code, patient='[55, "Other", 30, 110]')
    assert widget(app.selectbox, "Model").value == "link"
    assert "This is the sender's model" in text_of(app)
    assert "Not scored Sex is missing" in text_of(app)
    assert "damaged or cut short" in text_of(start("score", model=code[:-20]))


def test_a_file_in_the_models_folder_is_published_and_a_large_model_is_sent_as_a_file(tmp_path, monkeypatch):
    table = as_table(*mixed_columns(3000, 30))
    (tmp_path / "wide.json").write_text(fit(table, "y", list(table)[:-1]).to_json())
    (tmp_path / "broken.json").write_text("{")
    monkeypatch.setattr(bundled_models, "FOLDER", tmp_path)
    app = start("score")
    assert "cut short" in text_of(run(widget(app.selectbox, "Model").select("bundled:broken")))
    run(widget(app.selectbox, "Model").select("bundled:wide"))
    assert "Send the model file instead" in text_of(go(app, "score", "Share"))
