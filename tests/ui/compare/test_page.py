"""The Compare page."""

from tests.app import start, text_of


def test_compare_agrees_with_scikit_learn():
    assert "Your run and scikit-learn agree" in text_of(start("compare", data="NHANES"))


def test_a_run_stopped_early_is_not_said_to_agree():
    text = text_of(start("compare", choices={"train.iterations": 200}, data="Tutorial"))
    assert "Your run and scikit-learn differ, because the run stopped early after 200 iterations" in text
    assert "to a tight tolerance, the two agree" in text
