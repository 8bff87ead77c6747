"""The visitor's run beside scikit-learn's."""

import streamlit as st

from logitlab.report.blocks import SideBySide, Text
from logitlab.report.comparison import Check, has_terms
from logitlab.report.sections import scikit_learn as sections
from logitlab.report.sections.scikit_code import scikit_learn_code
from logitlab.report.study import Study
from logitlab.ui.visit import cached
from logitlab.ui.widgets import folded, let_it_paint, show


def current_check(study: Study) -> Check:
    return cached(Check, study)


def draw(study: Study) -> None:
    if not has_terms(study.model):
        show(Text(sections.NO_TERMS))
        return
    check = current_check(study)
    with st.container():
        with st.spinner("Fitting with scikit-learn"):
            finding = sections.finding(check)
        show(*finding)
    let_it_paint()
    weights, *others = sections.pictures(check)
    show(SideBySide([weights, sections.run_table(check)], others))

    with st.container():
        with st.spinner("Solving both exactly"):
            exact, defaults = sections.exact_agreement(check), sections.defaults(check)
        defaults = [Text("Why scikit-learn's default differs", "heading"), *defaults]
        show(*([SideBySide([Text("The exact optimum", "heading"), *exact], defaults)] if exact else defaults))
    with folded("Probabilities, row by row", "compare_probabilities") as is_open:
        if is_open:
            show(sections.probabilities(check))
    with folded("Do it yourself in scikit-learn", "compare_code") as is_open:
        if is_open:
            show(Text(scikit_learn_code(check), "code"))
