"""The first table and the flow diagram, and that neither identifies anyone."""

import numpy as np
import pytest
from scipy import stats

from logitlab.core.validation import Evaluation
from logitlab.report.sections.participants import characteristics, data_sets, flow
from tests.report.studies import cells_of, invented, study_of, table_in

PEOPLE = invented()


def test_a_measurement_by_outcome():
    rows = cells_of(table_in(characteristics(study_of(), ["age", "crp", "albumin"], tests=True)))
    others, events = (PEOPLE.age[PEOPLE.died == each] for each in (0, 1))
    difference = (events.mean() - others.mean()) / np.sqrt((events.var() + others.var()) / 2)
    summaries = [f"{each.mean():.1f} ({each.std():.1f})" for each in (PEOPLE.age, others, events)]
    assert rows["age, mean (SD)"][:4] == [*summaries, f"{difference:.2f}"]
    assert rows["crp, median (IQR)"][0] == "{:.1f} ({:.1f} to {:.1f})".format(*PEOPLE.crp.quantile([0.5, 0.25, 0.75]))
    groups = (PEOPLE.albumin[PEOPLE.died == each].dropna() for each in (0, 1))
    assert rows["albumin, mean (SD)"][4] == f"{stats.ttest_ind(*groups, equal_var=False).pvalue:.3f}"
    assert rows["Missing"][0] == str(PEOPLE.albumin.isna().sum())


def test_data_sets_stand_side_by_side_in_the_models_levels():
    study, later = study_of(hold_out=("site", ["West"])), invented(200, seed=1)
    respelt = later.assign(sex=later.sex.str.lower())
    table = table_in(data_sets(study, (respelt, Evaluation.of(study.model, respelt))))
    men = [each.sex == "Male" for each in (PEOPLE[PEOPLE.site != "West"], PEOPLE[PEOPLE.site == "West"], later)]
    assert cells_of(table)["Male"][:3] == [f"{each.sum()} ({each.mean():.1%})" for each in men]


@pytest.mark.parametrize("events", [1, 4])
def test_nothing_is_said_of_a_few_events_or_of_the_rest_that_would_give_them_away(events):
    table = table_in(characteristics(study_of(PEOPLE.assign(died=np.arange(len(PEOPLE)) < events))))
    assert [title.split(" (")[0] for title in table.header] == ["Characteristic", "All"]


def test_rare_levels_go_unnamed_and_small_counts_cannot_be_worked_out():
    people = PEOPLE.assign(group=["Singh"] * 2 + ["Usual"] * (len(PEOPLE) - 2))
    table = table_in(characteristics(study_of(people), ["group"]))
    assert "Singh" not in str(table)
    assert cells_of(table)["Other (1 rare)"][0] == "<5"
    assert cells_of(table)["Usual"][0] == "≈400 (100%)"


def test_the_flow_accounts_for_every_row():
    study = study_of(predictors=["age", "albumin"], keep={"age": {"min": 50}}, hold_out=("site", ["West"]))
    eligible = PEOPLE[PEOPLE.age >= 50]
    used = eligible.dropna()
    held = used[used.site == "West"]
    for step in (
        f"Not eligible: {len(PEOPLE) - len(eligible)}",
        f"albumin missing: {len(eligible) - len(used)}",
        f"Analysed {len(used)} rows, {used.died.sum()} events",
        f"Training rows {len(used) - len(held)} rows",
        f"Test rows {len(held)} rows, {held.died.sum()} events",
    ):
        assert step in flow(study)[0].alt
