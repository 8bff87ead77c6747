"""One-click experiments, each with a sentence on what to notice."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import streamlit as st

from logitlab.core import evaluate, fit, split, synthetic
from logitlab.core.regression.settings import Settings
from logitlab.core.teaching.lesson import Lesson
from logitlab.report import words
from logitlab.report.blocks import Block, Table, Text
from logitlab.report.charts.lesson import growth
from logitlab.report.charts.training import loss_curves
from logitlab.report.sections.performance import confusion_table
from logitlab.ui.widgets import (
    bind,
    show,
)

SOUND = Settings("batch", learning_rate=1.0, max_iter=100, tol=0)


def draw(lesson: Lesson, titles: list[str]) -> None:
    names = list(EXPERIMENTS)
    name = bind(st.pills, "Experiment", "learn.experiment", names[0], options=names, required=True, wrap=True)
    show(*EXPERIMENTS[name](lesson))


def _against_sound(lesson: Lesson, name: str, settings: Settings, notice: str) -> list[Block]:
    sound, changed = lesson.history(SOUND), lesson.history(settings)
    ending = f"After {SOUND.iterations} steps the loss is {changed.losses[-1]:.3f}, against {sound.losses[-1]:.3f}."
    return [
        Text(f"{notice} {ending}"),
        loss_curves({"Rate 1, standardised": sound, name: changed}, f"{name}. {ending}", 360),
    ]


def _too_high(lesson: Lesson) -> list[Block]:
    notice = "Notice the zigzag: each step leaps over the valley and lands on the far side, so the loss never settles."
    rate = round(max(60.0, lesson.steepest_safe_rate() * 4), -1)
    return _against_sound(lesson, f"Rate {rate:g}", replace(SOUND, learning_rate=rate), notice)


def _too_low(lesson: Lesson) -> list[Block]:
    notice = "Notice the gentle slope: every step is in the right direction, but the run ends long before it arrives."
    return _against_sound(lesson, "Rate 0.005", replace(SOUND, learning_rate=0.005), notice)


def _unstandardised(lesson: Lesson) -> list[Block]:
    notice = (
        f"In their own units the values reach {np.abs(lesson.X).max():,.0f}, while the bias always "
        "multiplies 1. The further apart those are, the less one rate can suit both: notice whether the "
        "loss bounces or crawls."
    )
    return _against_sound(lesson, "Rate 0.01, own units", replace(SOUND, learning_rate=0.01, standardize=False), notice)


def _separable(_: Lesson) -> list[Block]:
    *scores, passed = synthetic.two_features(rows=200, overlap=0).values()
    lessons = {
        name: Lesson.of(np.column_stack(scores), passed == 1, l2) for name, l2 in (("No penalty", 0), ("L2 = 1", 1))
    }
    paths = {
        name: lesson.path(replace(SOUND, learning_rate=3.0), np.zeros(3), passes=600)
        for name, lesson in lessons.items()
    }
    text = (
        "These simulated scores can be split by a straight line. Notice that without a penalty the weights "
        "never stop growing: doubling them keeps the same boundary and always lowers the loss, so there is "
        "no optimum. L2 charges for size, and they settle."
    )
    return [Text(text), growth(paths)]


def _accuracy(_: Lesson) -> list[Block]:
    training, test = split(synthetic.tutorial(), test_share=0.2)
    model = fit(training, "Diabetes", ["Age", "Gender", "BMI", "Glucose_Level"])
    result = evaluate(model, test)
    fitted, always = result.confusion(), result.confusion(0.0)
    text = (
        "In the Tutorial's simulated population 88% have diabetes. Notice that saying yes to everyone is "
        f"almost as accurate as the model, and that the model spots only {fitted.tn} of the "
        f"{fitted.tn + fitted.fp} people without it. The AUC shows what it has learnt."
    )
    rows = [
        (name, words.percent(each.accuracy.value), words.percent(each.specificity.value), words.number(auc))
        for name, each, auc in (("The model", fitted, result.auc), ("Always yes", always, 0.5))
    ]
    return [Text(text), Table(["Test rows", "Accuracy", "Specificity", "AUC"], rows), confusion_table(fitted)]


EXPERIMENTS: dict[str, Callable[[Lesson], list[Block]]] = {
    "Rate too high": _too_high,
    "Rate too low": _too_low,
    "No standardising": _unstandardised,
    "Separable data": _separable,
    "Why accuracy misleads": _accuracy,
}
