import pytest

from logitlab.data import load_cohort


def test_the_cohort_has_its_size_and_prevalence():
    cohort = load_cohort()
    assert len(cohort) == 5014
    assert cohort["diabetes"].mean() == pytest.approx(0.198, abs=0.0005)


def test_the_cohort_holds_predictors_in_their_units_and_nothing_that_defines_the_outcome():
    cohort = load_cohort()
    ranges = {"age": (20, 80), "bmi": (12, 90), "waist": (50, 180), "systolic_bp": (60, 250), "hdl": (5, 200)}
    levels = {
        "sex": {"Female", "Male"},
        "ethnicity": {"Mexican American", "Other Hispanic", "White", "Black", "Asian", "Other"},
        "smoker": {"Yes", "No"},
        "diabetes": {0, 1},
    }
    assert set(cohort) == {*ranges, *levels}
    for name, (low, high) in ranges.items():
        assert cohort[name].dropna().between(low, high).all()
    assert {name: set(cohort[name]) for name in levels} == levels
