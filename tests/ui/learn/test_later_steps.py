"""The steps on judging a model and on its flexibility say what their pictures show."""

import re

import pytest

from logitlab.core.teaching import FAULTS
from tests.app import check_figures, click, run, start, text_of, widget
from tests.ui.learn.test_page import at, figure_of


@pytest.mark.parametrize(("cost", "percent"), [(1, 50), (3, 25), (19, 5)])
def test_the_threshold_follows_the_costs_and_its_sentence_counts_the_people_drawn(cost, percent):
    app = at(start("learn"), "Threshold", miss_cost=cost)
    without, with_outcome = (each["x"] for each in figure_of(app)["data"] if len(each["x"]) > 5 and not each["name"])
    found, alarms = (sum(risk >= percent / 100 for risk in risks) for risks in (with_outcome, without))
    assert f"of {percent}% the model finds {found} of the {len(with_outcome)} with “Diabetes”" in text_of(app)
    assert f"raises {alarms} false alarm" in text_of(app)


def test_accuracy_flatters_a_model_that_finds_nobody():
    app = at(start("learn", choices={("views", "learn_tutorial"): True}), "Accuracy")
    assert "98.0% accurate, and finds 0 of the 8" in text_of(app)
    assert "88.5%" in text_of(app)
    assert "finds 0" not in text_of(at(app, "Accuracy", auc=0.99))


def test_recalibration_brings_each_faults_worst_group_nearer():
    app = start("learn")
    for fault in FAULTS:
        sentence = re.search("One group.*", text_of(at(app, "Calibration", fault=fault)))[0]
        told, observed, then = map(int, re.findall(r"\d+", sentence))
        assert abs(then - observed) < abs(told - observed) / 2


def test_each_shape_opens_with_its_own_remedy_and_the_other_is_said_to_fail():
    app = at(start("learn"), "Curves")
    assert "wrong kind" in text_of(run(widget(app.segmented_control, "Terms").set_value("Product")))
    run(widget(app.segmented_control, "Terms").set_value("Splines"))
    text = text_of(run(widget(app.segmented_control, "Simulated").set_value("XOR")))
    assert "With their product" in text
    assert "These terms mend it" in text


def test_overfitting_names_the_lowest_point_of_the_test_curve_for_each_draw():
    app, lowest = at(start("learn"), "Overfitting"), set()
    for _ in range(3):
        losses = next(each["y"] for each in figure_of(app)["data"] if each["name"] == "Test")
        assert f"best with {losses.index(min(losses)) + 1} terms, at a loss of {min(losses):.3f}" in text_of(app)
        lowest.add(min(losses))
        click(app, "Draw others")
    assert len(lowest) == 3


def test_a_curve_that_separates_its_few_people_is_said_to():
    app = start("learn")
    assert "these people are separated" in text_of(at(app, "Overfitting", people=30))
    assert "separated" not in text_of(at(app, "Overfitting", people=500))


def test_the_lasso_drops_terms_and_l2_does_not():
    app = start("learn", choices={("views", "penalised"): "Weights"})
    used = {}
    for penalty in ("L2", "Lasso"):
        used[penalty] = int(re.search(r"(\d+) terms? in use", text_of(at(app, "Penalties", penalty=penalty)))[1])
        check_figures(app)
    assert used["Lasso"] < used["L2"] == 14
