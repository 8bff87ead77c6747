"""The Learn page."""

import streamlit as st

from logitlab.ui import shell
from logitlab.ui.learn import experiments, lesson_terms, playground, theory
from logitlab.ui.widgets import (
    open_tab,
    show_tab,
)

STEPS = {
    "1 Score": theory.score,
    "2 Loss": theory.loss,
    "3 Gradient": theory.gradient,
    "4 Descend": playground.descend,
    "5 Race": playground.race,
    "6 Experiments": experiments.draw,
}


def draw() -> None:
    shell.heading("Learn")

    lesson, titles = lesson_terms.pick(shell.study())

    with open_tab("learn_tab", list(STEPS)) as step:
        shell.fragment(STEPS[step])(lesson, titles)
        if following := dict(zip(STEPS, list(STEPS)[1:], strict=False)).get(step):
            st.button(f"Next step: {following[2:]}", on_click=show_tab, args=("learn_tab", following))
