"""The Learn page: one step at a time, in any order."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from logitlab.core.teaching import Lesson
from logitlab.ui import shell
from logitlab.ui.learn import experiments, flexibility, judging, playground, theory
from logitlab.ui.learn.stage import Stage, Subject
from logitlab.ui.visit import choose, project
from logitlab.ui.widgets import mirror

SCRIPT = Path(__file__).with_name("keyboard.js").read_text()


class Step(NamedTuple):
    topic: str
    with_lesson: Callable[[Stage, Lesson], None] | None = None  # on the visitor's rows
    alone: Callable[[Stage], None] | None = None  # on simulated people of its own


STEPS = {
    "Score": Step("the sigmoid", theory.score),
    "Odds": Step("what a coefficient means", theory.odds),
    "Loss": Step("the cost of being wrong", theory.loss),
    "Gradient": Step("which way is down", theory.gradient),
    "Descend": Step("watch it learn", playground.descend),
    "Race": Step("four solvers", playground.compete),
    "Experiments": Step("what goes wrong", experiments.draw),
    "Threshold": Step("the ROC curve", judging.threshold),
    "Accuracy": Step("why it misleads", alone=judging.accuracy),
    "Calibration": Step("does 30% mean 30%?", alone=judging.calibration),
    "Curves": Step("where a line fails", alone=flexibility.curves),
    "Overfitting": Step("too many terms", alone=flexibility.overfitting),
    "Penalties": Step("L2 and the lasso", alone=flexibility.penalties),
}
NAMES = list(STEPS)


def draw() -> None:
    shell.heading("Learn")
    with st.container(key="ll_tab_learn_keys"):
        st.html(f"<script>{SCRIPT}</script>", unsafe_allow_javascript=True)
    draw_step()


@shell.fragment
def draw_step() -> None:
    chosen = project().learn.step
    name = chosen if chosen in STEPS else NAMES[0]
    step, index = STEPS[name], NAMES.index(name)
    # A long fit shows its progress here. It is always one element, so that what follows keeps its place.
    with st.container(key="ll_lesson_fit"):
        subject = Subject.current() if step.with_lesson else None
    with st.container(key="ll_lesson"):
        stage = Stage(st.container(), st.container(), st.container())
    with stage.answer:
        _navigation(index)
        if subject:
            subject.explain_stand_ins()
    with stage.detail:
        if subject and step.with_lesson:
            step.with_lesson(stage, subject.lesson)
            subject.offer_predictors()
        elif step.alone:
            step.alone(stage)
        for following in NAMES[index + 1 : index + 2]:
            st.button(f"On to {following}", key="ll_onward", on_click=choose, args=("learn.step", following))


def _navigation(index: int) -> None:
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="ll_steps"):
        _arrow("Previous step", "chevron_left", index - 1)
        mirror(
            st.selectbox,
            "Step",
            "learn.step",
            NAMES[index],
            lambda name: choose("learn.step", name),
            options=NAMES,
            format_func=lambda name: f"{NAMES.index(name) + 1}. {name}: {STEPS[name].topic}",
            label_visibility="collapsed",
            filter_mode=None,  # or a phone would open its keyboard
        )
        _arrow("Next step", "chevron_right", index + 1)


def _arrow(label: str, icon: str, index: int) -> None:
    # Past either end it goes round, since a button that became disabled would drop the keyboard's focus.
    name = NAMES[index % len(NAMES)]
    st.button(label, icon=f":material/{icon}:", key=f"ll_{icon}", on_click=choose, args=("learn.step", name))
