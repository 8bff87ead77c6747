"""Questions about the patient on the Score page: why this risk, and what if something were different."""

import math

import streamlit as st

from logitlab.core import Model
from logitlab.core.model import whatif
from logitlab.core.model.predictors import Numeric
from logitlab.report import words
from logitlab.report.blocks import Table, Text
from logitlab.report.charts import risk
from logitlab.ui.score.form import Form
from logitlab.ui.widgets import (
    MOST_PANELS,
    a_few,
    bind,
    predictor_pair,
    show,
)

MOST_PINNED = 5


def why(model: Model, form: Form) -> None:
    shares, typical, logit = (
        whatif.contributions(model, form.values),
        model.weights[0],
        model.suppose(form.values).logit[0],
    )
    if not any(shares.values()):
        st.caption("This patient is the typical person. Change a value to see what it adds.")
    ranked = sorted(model.predictors, key=lambda each: -abs(shares[each.name]))
    titles = [f"{each.title}\n{each.show(form.values[each.name])}" for each in ranked]
    usual = ", ".join(f"{each.title} {each.show(each.typical)}" for each in model.predictors)  # type: ignore[arg-type]
    show(
        Text(
            f"A typical person has a risk of {words.risk(model.suppose(model.typical).risk[0])}, or "
            f"log-odds of {words.number(typical, 2)}. The bars add {words.number(logit - typical, 2)}, "
            f"which makes {words.number(logit, 2)} for this patient."
        ),
        risk.contributions(titles, [shares[each.name] for each in ranked]),
        Text(f"The typical person: {usual}.", "note"),
    )


def what_if(model: Model, form: Form) -> None:
    ranked = whatif.by_importance(model) if len(model.predictors) > MOST_PANELS else model.predictors
    names = a_few("Curves for", {each.name: each.title for each in ranked})
    if shown := [each for each in model.predictors if each.name in names]:
        show(risk.what_if(model, form.values, shown, "This patient"))


def threshold(model: Model, form: Form) -> None:
    level = bind(st.slider, "Risk threshold", "score.threshold", min_value=1, max_value=99, format="%d%%") / 100
    numbers = [each for each in whatif.by_importance(model) if isinstance(each, Numeric) and not each.is_binary]
    if len(model.predictors) > 1:
        across, up = predictor_pair(model, "map")
        varied = across if across in numbers else up if up in numbers else None
        chart = risk.risk_map(model, form.values, across, up, level)
    else:
        varied, chart = (
            next(iter(numbers), None),
            risk.what_if(model, form.values, model.predictors, "This patient", level),
        )
    if isinstance(varied, Numeric):
        found = [
            f"{'rises above' if is_rising else 'falls below'} {level:.0%} at {varied.show(value)}"
            for value, is_rising in whatif.crossings(model, form.values, varied, level)
        ]
        course = " and ".join(found) or f"does not cross {level:.0%} within the range that the model has seen"
        show(Text(f"As {varied.title} increases, with everything else as it is, the risk {course}."))
    show(chart)


def scenarios(model: Model, form: Form) -> None:
    with st.container(horizontal=True):
        st.button(
            "Pin this scenario",
            on_click=lambda: form.change(pinned=(*form.pinned, dict(form.latest.values))),
            disabled=len(form.pinned) >= MOST_PINNED,
            icon=":material/push_pin:",
        )
        st.button("Clear", on_click=lambda: form.change(pinned=()), disabled=not form.pinned)
    if not form.pinned:
        st.caption("Pin the patient as they are, then change a value to compare.")
        return
    columns = {}
    for name, patient in [
        *((f"Pinned {place}", each) for place, each in enumerate(form.pinned, 1)),
        ("Now", form.values),
    ]:
        scores, change = model.predict(patient), whatif.risk_difference(model, patient, form.pinned[0])
        lower, upper = change.interval
        figures = [
            words.risk(scores.risk[0]),
            words.NOT_AVAILABLE
            if math.isnan(scores.lower[0])
            else f"{words.risk(scores.lower[0])} to {words.risk(scores.upper[0])}",
            "" if patient is form.pinned[0] else words.with_interval(100 * change.value, (100 * lower, 100 * upper), 1),
        ]
        values = [each.show(patient[each.name]) for each in model.predictors]
        columns[name] = [*values, *(["Not scored", "", ""] if scores.problem[0] else figures)]
    names = [*(each.title for each in model.predictors), "Risk", "95% interval", "Points above pinned 1 (95% interval)"]
    show(Table(["", *columns], list(zip(names, *columns.values(), strict=True))))
