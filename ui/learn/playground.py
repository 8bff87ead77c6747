"""Descent by hand and in replay, and the race between the four solvers."""

from functools import partial

import numpy as np
import streamlit as st

from logitlab.core import Array, listed, plural
from logitlab.core.teaching import Lesson, Race, race
from logitlab.report import Table, words
from logitlab.report.charts import replays as charts
from logitlab.report.charts.playing import weight_title
from logitlab.ui.learn.stage import Stage
from logitlab.ui.learn.wording import course, least_loss
from logitlab.ui.visit import choose, project
from logitlab.ui.widgets import bind, mirror, show

REPLAYED_STEPS = 100
RACED_PASSES, BATCH_SIZE, DECIMALS = 10, 16, 4
RATES = [0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0]


def descend(stage: Stage, lesson: Lesson) -> None:
    weights = _weights(lesson)
    stage.say(
        f"At these weights the loss is {lesson.objective.loss(weights):.4f}, with {lesson.accuracy(weights):.0%} "
        f"right. {least_loss(lesson)}"
    )
    reach = lesson.reach(weights)
    for index, title in enumerate(["Bias", *map(weight_title, lesson.titles)]):
        shown, store = round(float(weights[index]), 2), partial(_set_weight, lesson, index)
        mirror(st.slider, title, f"hand_{index}", shown, store, min_value=-reach, max_value=reach, step=0.05)
    rate = bind(st.select_slider, "Learning rate", "learn.rate", 1.0, options=RATES)
    path = lesson.descent(rate, REPLAYED_STEPS, weights)
    with st.container(horizontal=True, gap="xsmall"):
        for steps in (1, 10, REPLAYED_STEPS):
            st.button(plural(steps, "step"), on_click=_step, args=(lesson, rate, steps))
        st.button("Reset", on_click=_reset, type="tertiary")
    st.markdown(f"Lower the loss by hand, or press **Play** to let gradient descent take over. {course(path)}")
    stage.draw(charts.descent(lesson, path, project().learn.resets))


def _weights(lesson: Lesson) -> Array:
    chosen = project().learn.weights
    return np.array(chosen, dtype=float) if len(chosen) == len(lesson.fitted) else lesson.wrong_start


def _set_weight(lesson: Lesson, index: int, value: float) -> None:
    weights = _weights(lesson)
    weights[index] = value
    choose("learn.weights", weights.tolist())


def _step(lesson: Lesson, rate: float, steps: int) -> None:
    choose("learn.weights", lesson.descent(rate, steps, _weights(lesson)).weights[-1].tolist())


def _reset() -> None:
    choose("learn.weights", ())
    choose("learn.resets", project().learn.resets + 1)


def compete(stage: Stage, lesson: Lesson) -> None:
    rate = bind(st.select_slider, "Learning rate", "learn.race_rate", 0.1, options=RATES[:-2])
    run = race(lesson.with_first_term(), rate, RACED_PASSES, BATCH_SIZE)
    stage.say(f"{_lead(run, 1)} {_lead(run, RACED_PASSES)}")
    rows = [
        (words.SOLVERS[solver], *(words.number(path.loss_after(passes), DECIMALS) for passes in (1, RACED_PASSES)))
        for solver, path in run.paths.items()
    ]
    show(Table(["Loss after", "1 pass", f"{RACED_PASSES} passes"], rows))
    floor = "optimum's" if run.optimum is not None else "lowest reached: these rows are separated, and have no optimum"
    st.markdown(
        "With one predictor there are two numbers to learn, so the loss is a landscape. Each solver starts from zero "
        "and pays for a **pass over the data**. In one pass, batch descent takes one step, mini-batch descent one for "
        f"about every {BATCH_SIZE} rows, and stochastic descent one for every row. Newton's method takes one, but uses "
        f"the curvature, and needs no learning rate. Excess loss is the loss above the {floor}."
    )
    stage.draw(charts.racing(run, lesson.titles[0]))


def _lead(run: Race, passes: int) -> str:
    names = [charts.SHORT_NAMES[solver] for solver in run.leaders(passes, DECIMALS)]
    return (
        f"After {plural(passes, 'pass', 'passes')}, {listed(names)} {'leads' if len(names) == 1 else 'share the lead'}."
    )
