"""Widgets that show the project, and the uploader's limit."""

import pytest
from streamlit.testing.v1 import AppTest

from logitlab.ui.widgets import uploads
from tests.app import project_of, run, workspace_of


def controls():
    import streamlit as st

    from logitlab.ui.widgets import bind, view

    view(st.selectbox, "By", "by", "age", options=["age", "sex"])
    view(st.slider, "Person", "person", 5, min_value=1, max_value=10)
    bind(st.multiselect, "Predictors", "recipe.predictors", options={"Age": "age", "Sex": "sex"})
    bind(st.text_input, "Knots", ("recipe.splines", "age"), "")


@pytest.fixture
def app():
    return run(AppTest.from_function(controls))


def test_a_choice_that_is_not_on_offer_is_shown_as_the_fallback_and_is_kept(app):
    workspace_of(app).choose("views", {"by": "site", "person": 400})
    run(app)
    assert (app.selectbox[0].value, app.slider[0].value, app.multiselect[0].value) == ("age", 10, ["Age", "Sex"])
    assert project_of(app).views == {"by": "site", "person": 400}


def test_a_change_is_stored_by_value_and_undo_puts_the_widget_back(app):
    assert project_of(run(app.multiselect[0].unselect("Age"))).recipe.predictors == ("sex",)
    workspace_of(app).undo()
    assert run(app).multiselect[0].value == ["Age", "Sex"]


def test_a_refused_value_changes_nothing_and_is_explained(app):
    run(app.text_input[0].set_value("many"))
    assert (project_of(app).recipe.splines, app.text_input[0].value) == ({}, "")
    assert "splines cannot be" in workspace_of(app).notices[0]


@pytest.mark.parametrize(("free", "limit"), [(8000, 200), (450, 100), (390, 50), (0, 1)])
def test_the_largest_upload_follows_the_free_memory(monkeypatch, free, limit):
    monkeypatch.setattr(uploads, "free_memory", lambda: free * 2**20)
    assert uploads.largest_upload() == limit
