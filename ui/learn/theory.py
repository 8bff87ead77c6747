"""The model itself, with the learner's numbers: the score, the odds, the loss and the gradient."""

import numpy as np
import streamlit as st

from logitlab.core.regression import cross_entropy, log_odds, sigmoid
from logitlab.core.teaching import Lesson, OddsLadder, odds_ladder
from logitlab.report import Table, Text, words
from logitlab.report.charts import lesson as charts
from logitlab.ui.learn.stage import Stage
from logitlab.ui.learn.wording import least_loss
from logitlab.ui.widgets import bind, folded, show, view

ROWS_WORKED = 4


def score(stage: Stage, lesson: Lesson) -> None:
    weights, logits = lesson.fitted, lesson.logits
    label, usual = "Pick a person, from lowest score to highest", round(0.85 * len(logits))
    rank = view(st.slider, label, "person", usual, min_value=1, max_value=len(logits))
    person = np.argsort(logits)[rank - 1]
    logit, risk = words.number(logits[person], 2), words.risk(float(sigmoid(logits[person])))
    stage.say(f"This person's score is {logit}, so their probability of “{lesson.outcome}” is {risk}.")
    st.markdown("Multiply each measurement by a **weight** and add a **bias**. The sum, a score, can be any number:")
    st.latex(r"z = b + w_1 x_1" + r" + w_2 x_2" * (len(lesson.titles) - 1))
    st.markdown("The **sigmoid** squeezes the score into a probability. A score of 0 is an even chance.")
    st.latex(r"p = \sigma(z) = \frac{1}{1 + e^{-z}}")
    values = ["", *map(words.significant, lesson.X[person])]
    cells = [
        (title, value, *(words.number(each, 2) for each in (x, w, x * w)))
        for title, value, x, w in zip(["Bias", *lesson.titles], values, lesson.design[person], weights, strict=True)
    ]
    note = (
        f"The last column adds up to z = {logit}. x is the value standardised: how many standard deviations it lies "
        "above the mean."
    )
    show(Table(["", "Value", "x", "w", "w × x"], cells, note=note))
    stage.draw(charts.squashing(lesson, logits[person]))


def odds(stage: Stage, lesson: Lesson) -> None:
    title = lesson.titles[0]
    if len(set(lesson.titles)) > 1:
        title = bind(st.selectbox, "Predictor", "learn.odds_term", title, options=lesson.titles, filter_mode=None)
    ladder = odds_ladder(lesson, lesson.titles.index(title))
    step, ratio = charts.short(ladder.increment), words.significant(ladder.odds_ratio, 3)
    others = ", with the other predictor held at its mean" * (len(lesson.titles) > 1)
    stage.say(f"Each rise of {step} in {title} multiplies the odds of “{lesson.outcome}” by {ratio}.")
    st.markdown(
        "**Odds** are the chance of yes over the chance of no: a probability of 75% is odds of 3 to 1. The model's "
        "score is the **log-odds**:"
    )
    st.latex(r"z = \log \frac{p}{1 - p} \qquad \text{odds} = e^z")
    added = words.significant(ladder.logit_step, 3)
    st.markdown(
        f"A **coefficient** is what one unit adds to the log-odds{others}. Here it is "
        f"{words.significant(ladder.coefficient, 3)}, so each rise of {step} adds {added}, wherever it starts. Adding "
        f"to a logarithm multiplies: exp({added}) = {ratio} is the **odds ratio**. {_probability_steps(ladder)}"
    )
    if lesson.is_separated:
        show(Text("These rows are separated, so a larger coefficient would always fit them better.", "note"))
    stage.draw(charts.three_scales(ladder, title))


def _probability_steps(ladder: OddsLadder) -> str:
    least, most = (words.number(100 * each, 1) for each in (ladder.risk_steps.min(), ladder.risk_steps.max()))
    if least == most:
        return f"The probability moves by {most} percentage points."
    return f"The probability has no such rule: the same rise moves it by {least} to {most} percentage points."


def loss(stage: Stage, lesson: Lesson) -> None:
    percent = view(st.slider, "Predicted probability", "probability", 80, min_value=1, max_value=99, format="%d%%")
    if_yes, if_no = (cross_entropy([log_odds(percent / 100)], [y]) for y in (1, 0))
    stage.say(f"Saying {percent}% costs {if_yes:.2f} if the answer is yes (y = 1), and {if_no:.2f} if it is no.")
    st.markdown(
        "To learn, the model needs a measure of being wrong. It is charged **−log of the probability it gave to what "
        "happened**:"
    )
    st.latex(r"\ell = \begin{cases} -\log p & y = 1 \\ -\log(1 - p) & y = 0 \end{cases}")
    st.markdown("The **loss**, or cross-entropy, is the average over all $n$ people. One of its terms is always zero:")
    st.latex(r"L = -\tfrac{1}{n} \sum_i \big[ y_i \log p_i + (1 - y_i) \log(1 - p_i) \big]")
    start = lesson.objective.loss(np.zeros_like(lesson.fitted))
    st.markdown(f"Here, saying 50% for everyone has a loss of {start:.3f}. {least_loss(lesson)}")
    stage.draw(charts.two_losses(percent / 100))


def gradient(stage: Stage, lesson: Lesson) -> None:
    tangents = lesson.tangents(lesson.wrong_start)
    weight, slope = tangents.weights[0], tangents.slopes[0]
    stage.say(
        f"At a weight of {words.number(weight, 0)} the loss has a slope of {words.number(slope)}, so the way down is "
        f"to {'raise' if slope < 0 else 'lower'} the weight."
    )
    st.markdown("A weight changes the score, which changes the probability, which changes the loss. Each has a slope:")
    st.latex(
        r"\frac{\partial z}{\partial w_j} = x_j \quad \frac{\partial p}{\partial z} = p(1 - p) \quad "
        r"\frac{\partial \ell}{\partial p} = \frac{p - y}{p(1 - p)}"
    )
    st.markdown("The **chain rule** multiplies them. $p(1 - p)$ cancels, and leaves the **residual** $p - y$:")
    st.latex(r"\frac{\partial L}{\partial w_j} = \frac{1}{n} \sum_i (p_i - y_i)\, x_{ij}")
    st.markdown(
        "The bias is the weight of a column of ones. With that in $X$, one line gives every slope, the **gradient**, "
        "and another steps downhill at a learning rate $\\eta$:"
    )
    st.latex(r"\nabla L = \tfrac{1}{n} X^\top (p - y) \qquad w \leftarrow w - \eta\, \nabla L")
    with folded("One update, worked through", "worked_update") as is_open:
        if is_open:
            _worked_update(lesson)
    stage.draw(charts.sliding_tangent(tangents, lesson.titles[0]))


def _worked_update(lesson: Lesson) -> None:
    weights, titles = lesson.wrong_start, lesson.titles
    rate = view(st.select_slider, "Learning rate η", "worked_rate", 1.0, options=[0.01, 0.1, 0.5, 1.0, 2.0, 5.0])
    update = lesson.update(weights, rate)
    rows = np.column_stack([lesson.design, update.logits, update.risks, lesson.y, update.residuals])
    header = ["Row", "Ones", *("x₁", "x₂")[: len(titles)], "z", "p", "y", "p − y"]
    cells = [[str(row), *(words.number(cell, 2) for cell in each)] for row, each in enumerate(rows[:ROWS_WORKED], 1)]
    steps = zip(["Bias", *titles], weights, update.gradient, update.by_differences, update.after, strict=True)
    show(
        Text(f"From weights that are plainly wrong. The first of {len(lesson.y):,} rows:"),
        Table(header, cells),
        Text("Averaging (p − y) × x gives the gradient. Nudging each weight and measuring the loss checks it:"),
        Table(
            ["", "Before", "Gradient", "By nudging", "After"],
            [
                (title, words.number(before, 1), words.number(slope, 4), words.number(check, 4), words.number(after))
                for title, before, slope, check, after in steps
            ],
        ),
        Text(
            f"The two gradients agree to {update.disagreement:.0e}, and the step takes the loss from "
            f"{update.loss_before:.4f} to {update.loss_after:.4f}."
        ),
    )
