"""Inputs for one patient: made from the model's own inputs, typed or slid, in the unit at hand."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core import listed
from logitlab.core.model import Date, Numeric, Predictor
from logitlab.core.table import CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND, body_mass_index, is_named
from logitlab.report import Text, for_markdown
from logitlab.report.calculator import MOST_BUTTONS, options_of, slider_of, wording
from logitlab.ui.score.answers import Body
from logitlab.ui.score.form import Form, remember
from logitlab.ui.widgets import mirror, show

DIRECT = "BMI"
BODY_UNITS = {"cm and kg": (1.0, 1.0), "in and lb": (CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND)}
CALENDAR = date(1850, 1, 1), date(2200, 1, 1)


def draw(form: Form) -> None:
    if not form.answers:
        show(Text(wording.NO_PREDICTORS))
    for original in form.original.inputs:
        predictor = form.answers[original.name].asked
        if options := options_of(predictor):
            _choice(predictor, options, form)
        elif isinstance(predictor, Date):
            _date(predictor, form)
        elif isinstance(predictor, Numeric) and _is_bmi(predictor):
            _bmi(predictor, form)
        elif isinstance(predictor, Numeric) and isinstance(original, Numeric):
            store = partial(form.change_unit, predictor.name)
            _amount(predictor, form, partial(_menu, predictor, list(original.conversions), predictor.unit, store))
    if form.derived:
        show(Text(f"Worked out: {'; '.join(f'{title} {value}' for title, value in form.derived.values())}."))


def draw_actions(form: Form) -> None:
    st.button("Clear", key="clear_patient", on_click=form.clear, type="tertiary", icon=":material/backspace:")
    if not all(each.is_typical for each in form.answers.values()):
        st.button("Reset", on_click=remember, args=({},), type="tertiary", icon=":material/restart_alt:")


def say_what_is_typical(form: Form) -> None:
    typical = [each.asked.title for each in form.answers.values() if each.is_typical]
    person = wording.starting_person(form.original)
    if len(typical) == len(form.answers) > 0:
        st.caption(f"These are a {person}'s values. Put in your patient's.")
    elif typical:
        show(Text(f"Still a {person}'s: {listed(typical)}.", "note"))


def _choice(predictor: Predictor, options: list[Any], form: Form) -> None:
    shown = {predictor.show(option): option for option in options}
    current = next((text for text, option in shown.items() if option == form.values[predictor.name]), None)
    widget: Any = partial(st.selectbox, index=None)
    if len(options) <= MOST_BUTTONS:
        widget = partial(st.segmented_control, format_func=for_markdown, required=True, wrap=True)

    def store(text: str) -> None:
        form.change(predictor.name, value=shown.get(text))

    mirror(widget, predictor.title, f"level_{predictor.name}_{hash(tuple(shown))}", current, store, options=list(shown))


def _date(predictor: Date, form: Form) -> None:
    value = form.values[predictor.name]
    day = value and date.fromisoformat(value)
    days = [*CALENDAR, day or CALENDAR[0]]

    def store(chosen: date | None) -> None:
        form.change(predictor.name, value=chosen and chosen.isoformat())

    options = {"value": None, "min_value": min(days), "max_value": max(days), "format": "YYYY-MM-DD"}
    mirror(st.date_input, predictor.title, f"date_{predictor.name}", day, store, **options)


def _menu(predictor: Numeric, units: list[str], current: str, store: Callable[[str], None]) -> None:
    if units:
        label, key = f"Unit of {predictor.title}", f"unit_{predictor.name}_{units[0]}"
        mirror(st.selectbox, label, key, current, store, options=units, label_visibility="collapsed", width=125)


def _amount(predictor: Numeric, form: Form, draw_menu: Callable[[], None]) -> None:
    name, title, value = predictor.name, predictor.axis_title, form.values[predictor.name]

    def store(amount: float | None) -> None:
        form.change(name, value=None if amount is None else float(amount))

    with st.container(gap=None, key=f"amount_{hash(name)}"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            typed = value if value is None or math.isfinite(value) else None
            step = predictor.grain
            mirror(st.number_input, title, f"typed_{name}", typed, store, value=None, step=step, format="%.10g")
            draw_menu()
        if slider := slider_of(predictor):
            low, high, step, decimals = slider
            resting = min(max(predictor.typical if value is None else value, low), high)
            scale = {"min_value": low, "max_value": high, "step": step, "format": f"%.{decimals}f"}
            key = f"slid_{name}_{low}_{high}"
            mirror(st.slider, f"Slide {title}", key, resting, store, label_visibility="collapsed", **scale)


def _is_bmi(predictor: Numeric) -> bool:
    """Whether to offer height and weight in its place, which a change in BMI or a z-score would not suit."""
    is_named_so = is_named("bmi|body mass index", f"{predictor.name} {predictor.label}")
    return is_named_so and predictor.has_range and 15 < predictor.typical < 45


def _bmi(predictor: Numeric, form: Form) -> None:
    name, body = predictor.name, form.answers[predictor.name].body

    def measure(**changes: Any) -> None:
        now = replace(Form.current(form.original).answers[name].body or Body(""), **changes)
        bmi = round(body_mass_index(now.centimetres, now.kilograms), 2) if now.centimetres and now.kilograms else None
        form.change(name, body=now, value=bmi)

    def give_by(way: str) -> None:
        if way == DIRECT:
            form.change(name, body=None)
        else:
            measure(units=way)

    draw_menu = partial(_menu, predictor, [DIRECT, *BODY_UNITS], body.units if body else DIRECT, give_by)
    if body is None:
        _amount(predictor, form, draw_menu)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measures = {"Height": "centimetres", "Weight": "kilograms"}.items()
        for (title, part), unit, size in zip(measures, body.units.split(" and "), BODY_UNITS[body.units], strict=True):

            def store(typed: float | None, part: str = part, size: float = size) -> None:
                measure(**{part: typed and typed * size})

            amount = getattr(body, part)
            box = partial(st.number_input, value=None, min_value=0.0, step=1.0, format="%.10g", width=100)
            mirror(box, f"{title} ({unit})", f"{part}_{name}", amount and float(f"{amount / size:.5g}"), store)
        draw_menu()
    bmi = form.values[name]
    result = f"{bmi:.1f}" if bmi is not None and bmi < 1000 else "worked out from height and weight"
    show(Text(f"{predictor.title}: {result}.", "note"))
