"""Descent by hand and in replay, and the race between the four solvers."""

from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st

from logitlab.core.arrays import Array
from logitlab.core.regression.settings import Settings
from logitlab.core.teaching.lesson import Lesson
from logitlab.report import words
from logitlab.report.blocks import Chart, Table
from logitlab.report.charts import replays as charts
from logitlab.ui import session
from logitlab.ui.show import show
from logitlab.ui.widgets import mirror

KEYBOARD = (Path(__file__).parents[1] / "keyboard.js").read_text()
REACH = 8.0
REPLAYED_STEPS = 100
RACED_PASSES = 10
RATES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]


def weights_for(lesson: Lesson, titles: list[str]) -> Array:
    """The learner's weights, changed in place. They start plainly wrong, so that there is something to learn."""
    return session.memo()("hand-set weights", lambda: _wrong_start(len(titles)), titles)


def descend(lesson: Lesson, titles: list[str]) -> None:
    weights = weights_for(lesson, titles)
    left, right = st.columns([1, 2], gap="large")
    with left:
        loss, least = lesson.objective.loss(weights), lesson.objective.loss(lesson.optimum())
        st.markdown(
            f"Move the weights and try to lower the loss. It is **{loss:.4f}**, with "
            f"{lesson.accuracy(weights):.0%} right; the least possible is {least:.4f}."
        )
        for place, title in enumerate(["Bias", *(f"Weight of {title}" for title in titles)]):
            shown = float(np.clip(weights[place], -REACH, REACH).round(2))
            mirror(
                st.slider,
                title,
                f"hand_{place}",
                shown,
                partial(np.put, weights, place),
                min_value=-REACH,
                max_value=REACH,
                step=0.05,
            )
        settings = Settings(
            "batch",
            learning_rate=st.select_slider("Learning rate", RATES, 1.0, key="hand_rate", persist_state="session"),
        )
        st.markdown("Then let gradient descent take over, here or with **Play** under the chart.")
        with st.container(horizontal=True, gap="xsmall"):
            for steps in (1, 10, 100):
                st.button(
                    f"Step {steps}",
                    on_click=lambda steps=steps: np.copyto(weights, lesson.path(settings, weights, steps).weights[-1]),
                )
            st.button("Reset", on_click=np.copyto, args=(weights, _wrong_start(len(titles))), type="tertiary")
    with right:
        _show_replay(charts.replay(lesson, titles, lesson.path(settings, weights, REPLAYED_STEPS)))


def race(lesson: Lesson, titles: list[str]) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        st.markdown(
            "With one predictor there are two numbers to learn, so the loss is a landscape. All four "
            "solvers start from zero, and are compared **per pass over the data**, which is what each one "
            "pays for."
        )
        rate = st.select_slider("Learning rate", RATES[:-2], 0.1, key="race_rate", persist_state="session")
        single = Lesson.of(lesson.X[:, :1], lesson.y)
        paths = {
            title: single.path(
                Settings(solver, learning_rate=rate, batch_size=16), np.zeros(2), RACED_PASSES, points_per_pass=5
            )
            for solver, title in words.SOLVERS.items()
        }
        after = [
            (
                title,
                *(
                    words.number(float(np.interp(passes, path.iterations, path.losses)), 4)
                    for passes in (1, RACED_PASSES)
                ),
            )
            for title, path in paths.items()
        ]
        show(Table(["Loss after", "1 pass", f"{RACED_PASSES} passes"], after))
        st.caption(
            "Batch descent takes one sure step a pass. Stochastic descent takes a noisy step for every "
            "row, so it arrives early and then jitters. Mini-batches of 16 lie between. Newton's method "
            "also uses the curvature, and needs no learning rate."
        )
    with right:
        _show_replay(charts.race(single, titles[0], paths, single.optimum(), RACED_PASSES))


def _show_replay(chart: Chart) -> None:
    show(chart)
    st.html(f"<script>{KEYBOARD}</script>", unsafe_allow_javascript=True)


def _wrong_start(terms: int) -> Array:
    return np.array([0.5, -1.0, 1.0][: terms + 1])
