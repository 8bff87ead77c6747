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
from logitlab.ui.visit import choose, project
from logitlab.ui.widgets import (
    bind,
    mirror,
    show,
)

KEYBOARD = (Path(__file__).with_name("keyboard.js")).read_text()
REACH = 8.0
REPLAYED_STEPS = 100
RACED_PASSES = 10
RATES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]


def weights_for(lesson: Lesson, titles: list[str]) -> Array:
    """The learner's weights. They start plainly wrong, so that there is something to learn."""
    chosen = project().learn.weights
    return np.array(chosen) if len(chosen) == len(titles) + 1 else _wrong_start(len(titles))


def _set_weight(weights: Array, place: int, value: float) -> None:
    choose("learn.weights", [*weights[:place].tolist(), value, *weights[place + 1 :].tolist()])


def _step(lesson: Lesson, settings: Settings, weights: Array, steps: int) -> None:
    choose("learn.weights", lesson.path(settings, weights, steps).weights[-1].tolist())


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
                partial(_set_weight, weights, place),
                min_value=-REACH,
                max_value=REACH,
                step=0.05,
            )
        settings = Settings(
            "batch",
            learning_rate=bind(st.select_slider, "Learning rate", "learn.rate", 1.0, options=RATES),
        )
        st.markdown("Then let gradient descent take over, here or with **Play** under the chart.")
        with st.container(horizontal=True, gap="xsmall"):
            for steps in (1, 10, 100):
                st.button(
                    f"Step {steps}",
                    on_click=_step,
                    args=(lesson, settings, weights, steps),
                )
            st.button("Reset", on_click=choose, args=("learn.weights", ()), type="tertiary")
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
        rate = bind(st.select_slider, "Learning rate", "learn.race_rate", 0.1, options=RATES[:-2])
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
