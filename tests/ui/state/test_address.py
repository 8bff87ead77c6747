"""The experiment in the address."""

import json
from dataclasses import asdict, replace
from urllib.parse import parse_qsl

import pytest

from logitlab.ui.state import FIRST, NHANES, HoldOut, Project, Workspace, address_of, with_address
from tests.app import PEOPLE
from tests.browser import csv_of
from tests.shared import ROOT

# Each with what the first release made of it.
RELEASED = json.loads((ROOT / "tests/fixtures/addresses-v1.json").read_text())


@pytest.mark.parametrize("case", RELEASED, ids=range(len(RELEASED)))
def test_an_address_from_the_first_release_opens_the_same_experiment(case):
    project, notices = with_address(Project(), dict(parse_qsl(case["address"])))
    settings, model = project.fitted_recipe.settings, Workspace(project).study().model
    assert asdict(replace(settings, max_iter=settings.iterations)) == case["settings"]
    # A share that is not a whole number of rows is now rounded as scikit-learn rounds it.
    assert (model.rows_used, model.events) == pytest.approx(
        (case["rows"], case["events"]), abs=project.source == NHANES
    )
    assert not notices
    assert with_address(Project(), address_of(project))[0].analysis == project.analysis


def test_the_address_carries_the_description():
    sender = Workspace(Project().with_source(NHANES))
    sender.describe(predictors=["age", "waist"], splines=["age"], units=None, keep={"age": {"min": 40}})
    sender.choose("train.hold_out", HoldOut("sex", ("Male",)))
    query = address_of(sender.project)
    assert with_address(Project(), query)[0].analysis == sender.project.analysis
    mangled = {f"amp;{key}": text for key, text in query.items()}
    assert with_address(Project(), mangled)[0].analysis == sender.project.analysis


@pytest.mark.parametrize("recipe", ['{"predictors":["ag', "[]", '{"run":1}', ""])
def test_a_damaged_description_is_said_to_be(recipe):
    assert "damaged" in with_address(Project(), {"recipe": recipe})[1][0]


def test_nothing_from_an_upload_is_in_the_address():
    workspace = Workspace()
    workspace.receive(FIRST, "ward.csv", csv_of(PEOPLE))
    workspace.describe(splines=["age"])
    workspace.choose("train.hold_out", HoldOut("sex", ("Male",)))
    workspace.choose("train.l2", 1)
    assert address_of(workspace.project) == {"data": "Your file", "l2": "1"}


def test_a_number_needs_no_commas_and_an_impossible_value_is_said_to_be():
    project, notices = with_address(Project(), {"rows": "100000", "prevalence": "Natural", "rate": "fast"})
    assert project.simulation.rows == 100_000
    assert ["“rate”" in notice for notice in notices] == [True]
