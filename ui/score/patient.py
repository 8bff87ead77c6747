"""Inputs for one patient: made from the model's own predictors, typed or slid, in the unit at hand."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core import Model
from logitlab.core.model.predictors import Category, Numeric, Predictor
from logitlab.core.table.units import CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND, is_named
from logitlab.report.escape import for_markdown
from logitlab.ui.score.form import Form
from logitlab.ui.widgets import (
    mirror,
)

DIRECT = "BMI"
BODY_UNITS = {"cm and kg": (1.0, 1.0), "in and lb": (CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND)}
MOST_BUTTONS = 3


def draw(model: Model, form: Form) -> None:
    for predictor in model.predictors:
        if isinstance(predictor, Category):
            _choice(predictor, list(predictor.levels), form)
        elif predictor.is_binary:
            _choice(predictor, sorted({predictor.low, predictor.high}), form)
        elif is_named("bmi|body mass index", f"{predictor.name} {predictor.label}") and 15 < predictor.typical < 45:
            _bmi(predictor, form)
        elif units := list(predictor.conversions):
            _amount(
                predictor,
                form,
                partial(_menu, predictor, sorted(units), units[0], partial(form.change_unit, predictor)),
            )
        else:
            _amount(predictor, form)


def _choice(predictor: Predictor, options: list[Any], form: Form) -> None:
    shown: dict[str, Any] = {predictor.show(option): option for option in options}
    current = next((text for text, option in shown.items() if option == form.values[predictor.name]), None)
    widget: Any = st.selectbox
    if len(options) <= MOST_BUTTONS:
        widget = partial(st.segmented_control, format_func=for_markdown, required=True, wrap=True)

    def store(text: str) -> None:
        form.set_value(predictor.name, shown.get(text))

    mirror(widget, predictor.title, f"level_{predictor.name}", current, store, options=list(shown))


def _menu(predictor: Numeric, units: list[str], current: str, store: Callable[[str], None]) -> None:
    label, key = f"Unit of {predictor.title}", f"unit_{predictor.name}"
    mirror(st.selectbox, label, key, current, store, options=units, label_visibility="collapsed", width=125)


def _amount(predictor: Numeric, form: Form, draw_menu: Callable[[], None] = lambda: None) -> None:
    name, title, step = predictor.name, predictor.axis_title, predictor.grain
    digits, store = -round(math.log10(step)), partial(form.set_value, name)
    low = round(math.ceil(predictor.low / step - 1e-6) * step, digits)
    high = round(math.floor(predictor.high / step + 1e-6) * step, digits)
    value = form.values[name]
    with st.container(gap=None, key=f"amount_{hash(name)}"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            mirror(st.number_input, title, f"typed_{name}", value, store, value=None, step=step, format="%.10g")
            draw_menu()
        if low < high:
            resting = min(max(predictor.typical if value is None else value, low), high)
            scale = {"min_value": low, "max_value": high, "step": step, "format": f"%.{max(digits, 0)}f"}
            mirror(
                st.slider,
                f"Slide {title}",
                f"slid_{name}_{low}_{high}",
                resting,
                store,
                label_visibility="collapsed",
                **scale,
            )


def _bmi(predictor: Numeric, form: Form) -> None:
    def give_by(way: str) -> None:
        form.change(bmi_from=None if way == DIRECT else way)
        form.update_bmi(predictor.name)

    def measure(name: str, size: float, typed: float | None) -> None:
        form.change(body=form.latest.body | {name: typed and typed * size})
        form.update_bmi(predictor.name)

    draw_menu = partial(_menu, predictor, [DIRECT, *BODY_UNITS], form.bmi_from or DIRECT, give_by)
    if form.bmi_from is None:
        _amount(predictor, form, draw_menu)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measures = zip(form.body.items(), form.bmi_from.split(" and "), BODY_UNITS[form.bmi_from], strict=True)
        for (name, amount), unit, size in measures:
            box = partial(st.number_input, value=None, min_value=0.0, step=1.0, format="%.10g", width=100)
            mirror(
                box,
                f"{name} ({unit})",
                f"body_{name}",
                amount and round(amount / size, 2),
                partial(measure, name, size),
            )
        draw_menu()
    if (bmi := form.values[predictor.name]) is not None:
        st.caption(f"That is a BMI of {bmi:.1f}.")
