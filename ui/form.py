"""The patient on the Score page, and the scenarios pinned beside them."""

import json
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from logitlab.core import Model
from logitlab.core.model.predictors import Category, Numeric
from logitlab.core.model.screening import screen
from logitlab.core.table.columns import pick_columns
from logitlab.core.table.units import body_mass_index


@dataclass
class Form:
    values: dict[str, Any]  # in the units chosen; None for a blank
    units: dict[str, str] = field(default_factory=dict)
    pinned: list[dict[str, Any]] = field(default_factory=list)
    bmi_from: str | None = None  # the units of height and weight, if those are given instead
    body: dict[str, float | None] = field(default_factory=lambda: {"Height": None, "Weight": None})  # cm, kg

    @classmethod
    def of(cls, model: Model) -> "Form":
        """Models with the same predictors share a form, so a patient can be carried from one to the next."""
        shape = tuple(
            (each.name, each.levels if isinstance(each, Category) else (each.unit, *each.conversions))
            for each in model.predictors
        )
        form: Form = st.session_state.setdefault("_forms", {}).setdefault(shape, cls(model.typical))
        if text := st.session_state.pop("_linked_patient", None):
            form.values = _from_link(model, text)
        return form

    def change_unit(self, predictor: Numeric, unit: str) -> None:
        """Converts the values, except one that made no sense in the old unit: it was typed in the new one."""
        name, self.units[predictor.name] = predictor.name, unit
        for patient in (self.values, *self.pinned):
            if not any(remark.rows.any() for remark in screen(predictor, pick_columns(patient, [name])[0]).problems):
                patient[name] = float(f"{patient[name] / predictor.conversions[unit]:.4g}")

    def update_bmi(self, name: str) -> None:
        height, weight = self.body.values()
        if self.bmi_from:
            self.values[name] = round(body_mass_index(height, weight), 2) if height and weight else None

    def in_units_of(self, model: Model) -> dict[str, Any]:
        sizes = {
            each.name: each.conversions.get(self.units.get(each.name, ""))
            for each in model.predictors
            if isinstance(each, Numeric)
        }
        return {
            name: value * size if value and (size := sizes.get(name)) else value for name, value in self.values.items()
        }


def _from_link(model: Model, text: str) -> dict[str, Any]:
    """Anything that is not a valid value is left blank, so that it is asked for and not guessed."""
    try:
        values = json.loads(text[:10_000], parse_int=float)
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, list) or len(values) != len(model.predictors):
        return dict.fromkeys(model.typical)
    patient = {}
    for predictor, value in zip(model.predictors, values, strict=True):
        is_number = type(value) is float and abs(value) < 1e15
        is_valid = value in predictor.levels if isinstance(predictor, Category) else is_number
        patient[predictor.name] = value if is_valid else None
    return patient
