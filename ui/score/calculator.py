"""A model as a calculator: the risk, the patient's values, and the questions that can be asked."""

import streamlit as st

from logitlab.core import Model
from logitlab.ui import shell
from logitlab.ui.score import batch, explain, patient, risk_card, share
from logitlab.ui.score.form import Form
from logitlab.ui.widgets import (
    let_it_paint,
    open_tab,
)

QUESTIONS = {
    "What if": explain.what_if,
    "Why": explain.why,
    "Risk map": explain.threshold,
    "Scenarios": explain.scenarios,
}


@shell.fragment
def draw(original: Model) -> None:
    """A fragment, so that a changed value runs nothing else."""
    form = Form.of(original)
    model = original.in_units(form.units) if form.units else original
    scores = model.assess(form.values)
    risk_card.draw(model, scores)
    let_it_paint()
    inputs, answers = st.columns([1, 2], gap="large")
    with inputs:
        patient.draw(model, form)
    with answers, open_tab("score_tab", [*QUESTIONS, "Many patients", "Share"]) as tab:
        if tab == "Many patients":
            batch.draw(original)
        elif tab == "Share":
            share.draw(original, form.in_units_of(original))
        elif scores.problem[0]:
            st.caption("This appears once the patient can be scored.")
        else:
            QUESTIONS[tab](model, form)
            st.caption("These are associations. They do not show what a treatment that changed a value would do.")
