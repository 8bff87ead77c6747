"""One patient's values: made from the model's own predictors, typed or slid, in the unit at hand."""

import json
import math
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from core import Model
from core.predictors import Category, Numeric, Predictor
from core.units import CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND, body_mass_index, is_named

from ..escape import for_markdown
from ..widgets import mirror

METRIC, IMPERIAL = "cm and kg", "in and lb"
DIRECT = "BMI"


@dataclass
class Form:
    """Values are held in the model's units, whatever unit they are shown in. A blank is None."""

    values: dict[str, Any]
    shown_in: dict[str, str] = field(default_factory=dict)
    body: dict[str, float | None] = field(default_factory=lambda: {"Height": None, "Weight": None})  # cm, kg
    pinned: list[dict[str, Any]] = field(default_factory=list)


def form_for(model: Model) -> Form:
    """Models with the same predictors share a form, so a patient can be carried from one to the next."""
    shape = tuple((each.name, each.levels if isinstance(each, Category) else each.unit) for each in model.predictors)
    form: Form = st.session_state.setdefault("_forms", {}).setdefault(shape, Form(model.typical))
    if text := st.session_state.pop("_linked_patient", None):
        form.values = _from_link(model, text)
    return form


def draw(model: Model, form: Form) -> None:
    for predictor in model.predictors:
        if isinstance(predictor, Category):
            _choice(predictor, list(predictor.levels), form)
        elif predictor.is_binary:
            _choice(predictor, sorted({predictor.low, predictor.high}), form)
        elif is_named("bmi|body mass index", f"{predictor.name} {predictor.label}") and 15 < predictor.typical < 45:
            _bmi(predictor, form)
        else:
            unit = _unit(predictor, list(predictor.conversions), form) if predictor.conversions else predictor.unit
            _amount(predictor, unit, predictor.conversions.get(unit, 1.0), form)


def _store(form: Form, predictor: Predictor, value: Any) -> None:
    form.values[predictor.name] = value


def _choice(predictor: Predictor, options: list[Any], form: Form) -> None:
    current = form.values[predictor.name]
    shown: dict[str, Any] = {predictor.show(option): option for option in options}
    text = next((text for text, option in shown.items() if option == current), None)
    widget: Any = st.selectbox
    if len(options) <= 3:
        widget = partial(st.segmented_control, format_func=for_markdown, required=True, wrap=True)
    mirror(
        widget,
        predictor.title,
        f"level_{predictor.name}",
        text,
        lambda text: _store(form, predictor, shown.get(text)),
        options=list(shown),
    )


def _unit(predictor: Numeric, units: list[str], form: Form) -> str:
    """The menu itself is drawn beside the number, by `_unit_menu`."""
    return form.shown_in.setdefault(predictor.name, units[0])


def _unit_menu(predictor: Numeric, units: list[str], form: Form, store: Any = None) -> None:
    store = store or (lambda unit: form.shown_in.update({predictor.name: unit}))
    mirror(
        st.selectbox,
        f"Unit of {predictor.title}",
        f"unit_{predictor.name}",
        _unit(predictor, units, form),
        store,
        options=units,
        label_visibility="collapsed",
        width=125,
        filter_mode=None,
    )


def _amount(predictor: Numeric, unit: str, size: float, form: Form, menu: Any = None) -> None:
    digits = math.ceil(-math.log10(predictor.grain / size) - 0.31)
    step, value = 10.0**-digits, form.values[predictor.name]
    shown = None if value is None else round(value / size, max(digits, 0) + 2 if size != 1 else 12)
    title = f"{predictor.title} ({unit})" if unit else predictor.title

    def store(amount: float | None) -> None:
        _store(form, predictor, None if amount is None else amount * size)

    with st.container(gap=None, key=f"amount_{hash(predictor.name)}"):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            mirror(
                st.number_input,
                title,
                f"typed_{predictor.name}",
                shown,
                store,
                value=None,
                step=step,
                format="%.10g",
            )
            if menu:
                menu()
            elif predictor.conversions:
                _unit_menu(predictor, list(predictor.conversions), form)
        low, high = (
            round(math.ceil(predictor.low / size / step - 1e-6) * step, digits),
            round(math.floor(predictor.high / size / step + 1e-6) * step, digits),
        )
        if low < high:
            resting = min(max(predictor.typical / size if shown is None else shown, low), high)
            mirror(
                st.slider,
                f"Slide {title}",
                f"slid_{predictor.name}_{unit}_{low}_{high}",
                resting,
                store,
                min_value=low,
                max_value=high,
                step=step,
                format=f"%.{max(digits, 0)}f",
                label_visibility="collapsed",
            )


def _bmi(predictor: Numeric, form: Form) -> None:
    ways = [DIRECT, METRIC, IMPERIAL]

    def measure(name: str, size: float, typed: float | None) -> None:
        form.body[name] = typed and typed * size
        update(form.shown_in[predictor.name])

    def update(way: str) -> None:
        form.shown_in[predictor.name] = way
        height, weight = form.body.values()
        if way != DIRECT:
            _store(form, predictor, body_mass_index(height, weight) if height and weight else None)

    way = _unit(predictor, ways, form)
    if way == DIRECT:
        _amount(predictor, predictor.unit, 1.0, form, lambda: _unit_menu(predictor, ways, form, update))
        return
    sizes = (1.0, 1.0) if way == METRIC else (CENTIMETRES_PER_INCH, KILOGRAMS_PER_POUND)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for (name, amount), unit, size in zip(form.body.items(), way.split(" and "), sizes, strict=True):
            shown = amount and round(amount / size, 2)
            mirror(
                st.number_input,
                f"{name} ({unit})",
                f"body_{name}",
                shown,
                partial(measure, name, size),
                value=None,
                min_value=0.0,
                step=1.0,
                format="%.10g",
                width=100,
            )
        _unit_menu(predictor, ways, form, update)
    if (bmi := form.values[predictor.name]) is not None:
        st.caption(f"That is a BMI of {bmi:.1f}.")


def _from_link(model: Model, text: str) -> dict[str, Any]:
    """Anything that is not a valid value is left blank, so that it is asked for and not guessed."""
    try:
        values = json.loads(text[:10_000], parse_int=float)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, list) or len(values) != len(model.predictors):
        return dict.fromkeys(model.typical)
    return {
        each.name: value
        if (value in each.levels if isinstance(each, Category) else type(value) is float and abs(value) < 1e15)
        else None
        for each, value in zip(model.predictors, values, strict=True)
    }
