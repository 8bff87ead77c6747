"""The Learn page's first three steps: the score, the loss and the gradient, with the learner's numbers."""

import numpy as np
import streamlit as st

from logitlab.core.regression.logistic import cross_entropy, log_odds, sigmoid
from logitlab.core.teaching.lesson import Lesson
from logitlab.report import words
from logitlab.report.blocks import Table, Text
from logitlab.report.charts import lesson as charts
from logitlab.ui.learn.playground import weights_for
from logitlab.ui.widgets import (
    show,
    view,
)

ROWS_WORKED = 4


def score(lesson: Lesson, titles: list[str]) -> None:
    left, right = st.columns([2, 3], gap="large")
    weights = lesson.optimum()
    logits = lesson.design @ weights
    with left:
        st.markdown(
            "Multiply each measurement by a **weight** and add a **bias**. The result is a score, which "
            "can be any number:"
        )
        st.latex(r"z = b + w_1 x_1" + r" + w_2 x_2" * (len(titles) - 1))
        st.markdown("The **sigmoid** squeezes the score into a probability. A score of 0 is an even chance.")
        st.latex(r"p = \sigma(z) = \frac{1}{1 + e^{-z}}")
        rank = view(
            st.slider,
            "Pick a person, from lowest score to highest",
            "person",
            round(0.85 * len(logits)),
            min_value=1,
            max_value=len(logits),
        )
        person = np.argsort(logits)[rank - 1]
        values = ["", *map(words.significant, lesson.X[person])]
        cells = [
            (title, value, *(words.number(each, 2) for each in (x, w, x * w)))
            for title, value, x, w in zip(["Bias", *titles], values, lesson.design[person], weights, strict=True)
        ]
        show(Table(["", "Value", "x", "w", "w × x"], cells))
        st.markdown(
            f"The last column adds up to **z = {words.number(logits[person], 2)}**, so **p = "
            f"{words.risk(float(sigmoid(logits[person])))}**."
        )
        st.caption("x is the value standardised: how many standard deviations it lies above the mean.")
    with right:
        show(charts.squashing(logits, lesson.y, logits[person]))


def loss(lesson: Lesson, titles: list[str]) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.markdown(
            "To learn, the model needs a measure of being wrong. It is charged **−log of the probability "
            "it gave to what happened**:"
        )
        st.latex(r"\ell = \begin{cases} -\log p & y = 1 \\ -\log(1 - p) & y = 0 \end{cases}")
        risk = (
            view(st.slider, "Predicted probability", "probability", 80, min_value=1, max_value=99, format="%d%%") / 100
        )
        right_answer, wrong_answer = (cross_entropy([log_odds(risk)], [y]) for y in (1, 0))
        st.markdown(
            f"Saying {risk:.0%} costs **{right_answer:.2f}** if the event happens and "
            f"**{wrong_answer:.2f}** if it does not."
        )
        st.markdown("The **loss** is the average over all $n$ people. One of the two terms is always zero:")
        st.latex(r"L = -\tfrac{1}{n} \sum_i \big[ y_i \log p_i + (1 - y_i) \log(1 - p_i) \big]")
        start, best = (lesson.objective.loss(np.zeros(len(titles) + 1)), lesson.objective.loss(lesson.optimum()))
        st.markdown(f"Here, saying 50% for everyone has a loss of {start:.3f}. The best weights reach **{best:.3f}**.")
    with right:
        show(charts.two_losses(risk))


def gradient(lesson: Lesson, titles: list[str]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            "A weight changes the score, the score changes the probability, and that changes the loss. "
            "Each link has a slope:"
        )
        st.latex(
            r"\frac{\partial \ell}{\partial p} = \frac{p - y}{p(1 - p)} \qquad \frac{\partial p}{\partial z} = p(1 - p)"
        )
        st.latex(r"\frac{\partial z}{\partial b} = 1 \qquad \frac{\partial z}{\partial w_j} = x_j")
        st.markdown("The **chain rule** multiplies them. $p(1 - p)$ cancels, and only the error $p - y$ is left:")
        st.latex(r"\frac{\partial L}{\partial b} = \frac{1}{n} \sum_i (p_i - y_i)")
        st.latex(r"\frac{\partial L}{\partial w_j} = \frac{1}{n} \sum_i (p_i - y_i)\, x_{ij}")
        st.markdown(
            "The bias is just the weight of a **column of ones**. Put that column in $X$, and one line "
            "covers them all, with learning rate $\\eta$:"
        )
        st.latex(r"\nabla L = \tfrac{1}{n} X^\top (p - y) \qquad w \leftarrow w - \eta\, \nabla L")
    with right:
        _worked_update(lesson, titles)


def _worked_update(lesson: Lesson, titles: list[str]) -> None:
    weights = weights_for(lesson, titles)
    rate = view(st.select_slider, "Learning rate η", "worked_rate", 1.0, options=[0.01, 0.1, 0.5, 1.0, 2.0, 5.0])
    update = lesson.update(weights, rate)
    rows = np.column_stack([lesson.design, update.logits, update.risks, lesson.y, update.risks - lesson.y])[
        :ROWS_WORKED
    ]
    header = ["Row", "Ones", *(f"x{'₁₂'[place]}" for place in range(len(titles))), "z", "p", "y", "p − y"]
    steps = zip(["Bias", *titles], weights, update.gradient, update.by_differences, update.after, strict=True)
    show(
        Text(f"One update, from the weights set in “Descend”. The first of {len(lesson.y):,} rows:"),
        Table(header, [[str(place), *(words.number(cell, 2) for cell in row)] for place, row in enumerate(rows, 1)]),
        Text(
            "Averaging (p − y) × x over all the rows gives the gradient. Nudging each weight and measuring "
            "the loss checks it:"
        ),
        Table(
            ["", "Before", "Gradient", "By nudging", "After"],
            [
                (title, words.number(before), words.number(slope, 6), words.number(check, 6), words.number(after))
                for title, before, slope, check, after in steps
            ],
        ),
        Text(
            f"The two gradients agree to {abs(update.gradient - update.by_differences).max():.0e}, and the "
            f"step takes the loss from {update.loss_before:.4f} to {update.loss_after:.4f}."
        ),
    )
