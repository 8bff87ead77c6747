"""The Score page."""

import re

from benchmarks.problems import as_table, mixed_columns
from logitlab.core import Model, fit
from logitlab.core.model import link
from logitlab.data import bundled_model_files, bundled_models
from tests.app import (
    click,
    go,
    run,
    start,
    study_of,
    text_of,
    widget,
)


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
