"""The patient on the Score page, and the scenarios pinned beside them."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.core import Model
from logitlab.core.model.predictors import Category, Numeric
from logitlab.core.model.screening import screen
from logitlab.core.table.columns import pick_columns
from logitlab.core.table.units import body_mass_index
from logitlab.ui.state import (
    LINKED,
)
from logitlab.ui.visit import choose, project


@dataclass(frozen=True)
class Form:
    shape: str  # models with the same predictors share a form, so a patient can be carried from one to the next
    values: dict[str, Any]  # in the units chosen; None for a blank
    units: dict[str, str] = field(default_factory=dict)
    pinned: tuple[dict[str, Any], ...] = ()
    bmi_from: str | None = None  # the units of height and weight, if those are given instead
    body: dict[str, float | None] = field(default_factory=lambda: {"Height": None, "Weight": None})  # cm, kg

    @classmethod
    def of(cls, model: Model) -> "Form":
        shape = repr(
            [(each.name, each.levels if isinstance(each, Category) else each.unit) for each in model.predictors]
        )
        chosen = project().score
        if chosen.origin == LINKED and chosen.linked_patient:
            choose(("score.forms", shape), cls(shape, _from_link(model, chosen.linked_patient)))
            choose("score.linked_patient", None)
        return project().score.forms.get(shape) or cls(shape, model.typical)

    @property
    def latest(self) -> "Form":
        return project().score.forms.get(self.shape, self)

    def change(self, **changes: Any) -> None:
        choose(("score.forms", self.shape), replace(self.latest, **changes))

    def set_value(self, name: str, value: Any) -> None:
        self.change(values=self.latest.values | {name: value})

    def change_unit(self, predictor: Numeric, unit: str) -> None:
        """Converts the values, except one that made no sense in the old unit: it was typed in the new one."""
        name, form = predictor.name, self.latest

        def converted(patient: dict[str, Any]) -> dict[str, Any]:
            if any(
                remark.rows.any()
                for remark in screen(predictor, pick_columns(patient, [name])[0])[1]
                if remark.kind != "outside"
            ):
                return patient
            return patient | {name: float(f"{patient[name] / predictor.conversions[unit]:.4g}")}

        self.change(
            units=form.units | {name: unit}, values=converted(form.values), pinned=tuple(map(converted, form.pinned))
        )

    def update_bmi(self, name: str) -> None:
        height, weight = self.latest.body.values()
        if self.latest.bmi_from:
            self.set_value(name, round(body_mass_index(height, weight), 2) if height and weight else None)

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
