"""The Train page."""

import pytest

from tests.app import run, start, study_of, text_of, widget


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
    assert model.procedure.settings.solver == ("newton" if query.get("data") == "NHANES" else "batch")


def test_a_diverging_run_points_at_the_learning_rate():
    assert "learning rate (100) is too high" in text_of(start("train", rate="100", iterations="500"))
