"""Every outcome value is the event, not the event, or left out."""

import numpy as np
import pytest

from logitlab.core import FitWarning, InputError, evaluate, fit
from logitlab.core.table import code_outcome
from tests.oracles import statsmodels_fit

IS_KNOWN = np.arange(1500) % 12 > 0


@pytest.mark.parametrize(
    ("no", "yes", "unknown"),
    [
        (0, 1, 9),
        (0, 1, -1),
        (0, 1, 2),
        (2, 1, 99),
        ("No", "Yes", "Unknown"),
        ("No", "Yes", "Awaiting review"),
        ("Alive", "Dead", "Lost to follow-up"),
        ("benign", "malignant", "999"),
        ("否", "是", "不详"),
    ],
)
def test_an_unknown_is_left_out_of_either_file(people, no, yes, unknown):
    clean = people | {"diabetes": np.where(people["diabetes"], yes, no)}
    table = people | {"diabetes": np.where(IS_KNOWN, clean["diabetes"], unknown)}
    expected = statsmodels_fit(people["age"][IS_KNOWN], people["diabetes"][IS_KNOWN])
    with pytest.warns(FitWarning, match=f"“{unknown}” in 125 rows, left out"):
        assert fit(table, "diabetes", ["age"], event=yes).coefficients()["estimate"] == pytest.approx(expected.params)
    with pytest.warns(FitWarning, match="125 rows, left out"):
        assert evaluate(fit(clean, "diabetes", ["age"], event=yes), table, event=yes).rows == 1375


def test_an_unknown_is_a_non_event_if_the_user_says_so(people):
    table = people | {"diabetes": np.where(IS_KNOWN, people["diabetes"], 9)}
    model = fit(table, "diabetes", ["age"], event=1, non_event=[0, 9])
    assert (model.rows_used, model.events, model.notes) == (1500, people["diabetes"][IS_KNOWN].sum(), ())
    assert evaluate(model, table).rows == 1500


@pytest.mark.parametrize(
    ("levels", "event", "non_event", "left_out"),
    [
        ("0 1 2 3 4", "3 4", "0 1 2", ""),
        ("0 1 2 3 4 5 6 9", "3 4 5 6", "0 1 2", "9"),
        ("1 2 3 7 9", "1", "2 3", "7 9"),
        ("6 7 8 9 10", "10", "6 7 8 9", ""),
        ("none mild severe refused", "severe", "none mild", "refused"),
    ],
)
def test_other_grades_are_non_events(levels, event, non_event, left_out):
    assert code_outcome(levels.split(), event.split()) == (event.split(), non_event.split(), left_out.split())


@pytest.mark.parametrize(
    "values",
    [
        ("否", "是"),
        ("无", "有"),
        ("阴性", "阳性"),
        ("nein", "ja"),
        ("Unchecked", "Checked"),
        ("Not detected", "Detected"),
        ("ei", "kyllä"),
        ("لا", "نعم"),
    ],
)
def test_the_event_is_obvious_in_other_words(people, values):
    model = fit(people | {"diabetes": np.array(values)[people["diabetes"]]}, "diabetes", ["age"])
    assert (model.events, model.outcome.phrase) == (people["diabetes"].sum(), "diabetes")


def test_a_second_file_with_a_new_value_is_a_question(people):
    with pytest.raises(InputError, match="has not seen: “2”"):
        evaluate(fit(people, "diabetes", ["age"]), people | {"diabetes": np.where(IS_KNOWN, people["diabetes"], 2)})


@pytest.mark.filterwarnings("ignore")
def test_a_second_files_non_events_can_be_given_without_its_event(people):
    status = np.where(people["diabetes"], "Dead", "Alive").astype(object)
    model = fit(people | {"status": status}, "status", ["age"], event="Dead")
    status[:30] = "Lost"
    assert evaluate(model, people | {"status": status}, non_event=["Alive", "Lost"]).rows == 1500


def test_an_event_code_does_not_take_its_neighbour_with_fewer_digits(people):
    codes = np.resize(["250.1", "250.10", "401.9"], 1500)
    assert fit(people | {"icd": codes}, "icd", ["age"], event="250.10").events == 500


def test_a_spelling_that_joins_the_event_is_said(people):
    table = people | {"genotype": np.resize(["aa", "Aa", "bb"], 1500)}
    with pytest.warns(FitWarning, match="spelt alike"):
        assert fit(table, "genotype", ["age"], event="aa").events == 1000
    assert fit(table, "genotype", ["age"], event="aa", non_event=["Aa", "bb"]).events == 500


def test_many_rows_without_an_outcome_are_not_lost_in_silence(people):
    table = people | {"diabetes": np.where(np.arange(1500) < 600, np.nan, people["diabetes"])}
    with pytest.warns(FitWarning, match="missing in 600 of 1,500 rows"):
        model = fit(table, "diabetes", ["age"])
    with pytest.warns(FitWarning, match="missing in 600 of 1,500 rows"):
        evaluate(model, table)


def test_a_value_in_neither_list_is_left_out_though_spelt_like_the_event():
    assert code_outcome(["aa", "Aa", "bb"], ["aa"], ["bb"]) == (["aa"], ["bb"], ["Aa"])


def test_a_remark_in_the_outcome_is_named_to_the_user_but_never_saved(people):
    outcomes = np.where(people["diabetes"], "Yes", "No").astype(object)
    outcomes[7] = "ask Mrs Singh"
    table = people | {"diabetes": outcomes}
    with pytest.warns(FitWarning, match="Singh"):
        model = fit(table, "diabetes", ["age"], event="Yes")
    assert "Singh" not in model.to_json()
    with pytest.warns(FitWarning, match="Singh"):
        assert evaluate(model, table).rows == 1499
