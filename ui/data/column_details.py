"""One column's label, unit, levels and codes for missing."""

from functools import partial
from typing import Any

import streamlit as st

from logitlab.ui.data.edits import rename_levels, set_category, set_for
from logitlab.ui.state import (
    Dataset,
)
from logitlab.ui.visit import project
from logitlab.ui.widgets import (
    mirror,
    view,
)

MOST_CODES = 12
USUAL_MISSING_CODES = ("0", "99", "999", "-1")


def draw(dataset: Dataset) -> None:
    described = project().recipe.applicable()
    names = [*described.predictors, described.outcome]
    name = view(st.selectbox, "Column", "detailed_column", names[0], options=names)
    facts, is_predictor = dataset.facts[name], name != described.outcome
    is_number = is_predictor and facts.kind == "number"

    def field(widget: Any, label: str, argument: str, blank: Any, **options: Any) -> None:
        current = getattr(described, argument).get(name, blank)
        current = list(current) if isinstance(current, tuple) else current
        mirror(widget, label, f"{argument}_{name}", current, partial(set_for, argument, name), **options)

    field(st.text_input, "Label", "labels", "", max_chars=80, placeholder="As readers should see it")
    if is_number:
        field(st.text_input, "Unit", "units", "", max_chars=30)
    if is_number and facts.levels:
        mirror(
            st.toggle,
            "Its numbers are category codes",
            f"coded_{name}",
            name in described.categories,
            partial(set_category, name),
        )
    if is_predictor and facts.levels and (not is_number or name in described.categories):
        field(
            st.selectbox,
            "Reference level",
            "categories",
            None,
            options=list(facts.levels),
            index=None,
            placeholder="The first",
        )
        if len(facts.levels) <= MOST_CODES:
            st.caption("Name its levels. Those with the same name are merged.")
            for value in facts.levels:
                named = described.rename.get(name, {}).get(value, "")
                mirror(
                    st.text_input,
                    f"Name for {value}",
                    f"rename_{name}_{value}",
                    named,
                    partial(_rename_level, name, value),
                    placeholder=value,
                    max_chars=60,
                )
    codes = dict.fromkeys([*described.missing.get(name, ()), *(USUAL_MISSING_CODES if is_number else facts.levels)])
    field(
        st.multiselect,
        "Values that mean missing",
        "missing",
        [],
        options=list(codes),
        accept_new_options=True,
        placeholder="Choose or type",
    )


def _rename_level(name: str, value: str, level: str) -> None:
    rename_levels(name, {value: level})
