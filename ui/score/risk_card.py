"""A patient's risk: the number, its interval, the same in words, and a hundred dots."""

import math
from html import escape

import streamlit as st

from logitlab.core import Model
from logitlab.core.model.model import Scores
from logitlab.report import words

PER_ROW, ROWS = 20, 5


def draw(model: Model, scores: Scores) -> None:
    """One element, so that it reaches the screen before anything else on the page."""
    if scores.problem[0]:
        content = f'<div role="alert"><strong>Not scored</strong><p>{escape(scores.problem[0])}.</p></div>'
    else:
        content = _result(model, scores)
    st.html(f'<div class="ll-risk" aria-live="polite">{content}</div>')


def _result(model: Model, scores: Scores) -> str:
    risk, lower, upper = scores.risk[0], scores.lower[0], scores.upper[0]
    interval = (
        "no interval for this fit" if math.isnan(lower) else f"95% interval {words.risk(lower)} to {words.risk(upper)}"
    )
    outcome = model.outcome.title if model.outcome.is_plain else model.outcome.statement
    sentence = (
        f"{words.in_a_hundred(risk).capitalize()} people like this have the outcome: {outcome}. "
        f"In the cohort it was {words.in_a_hundred(model.prevalence or 0)}."
    )
    caution = scores.caution[0] and f"<p><b>⚠ {escape(scores.caution[0])}, so this risk is an extrapolation.</b></p>"
    return (
        f"<div><strong>{words.risk(risk)}</strong> {interval}<p>{escape(sentence)}</p>{caution}"
        "<p><small>This is a statistical estimate, not a diagnosis.</small></p></div>"
        f"{_icon_array(round(100 * risk))}"
    )


def _icon_array(count: int) -> str:
    columns, rest = divmod(count, ROWS)
    x, y = 100 * columns / PER_ROW, 100 * rest / ROWS
    outline = f"0 0, {x + 100 / PER_ROW}% 0, {x + 100 / PER_ROW}% {y}%, {x}% {y}%, {x}% 100%, 0 100%"
    return (
        f'<figure class="ll-people" role="img" aria-label="{count} of 100 dots are filled">'
        f'<span class="ll-without"></span><span class="ll-with" style="clip-path: polygon({outline})"></span></figure>'
    )
