"""Which rows to keep."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core.table.columns import holds_numbers
from logitlab.ui.data.edits import set_for
from logitlab.ui.state import (
    Dataset,
)
from logitlab.ui.visit import describe, project
from logitlab.ui.widgets import (
    column_menu,
    mirror,
)


def draw(dataset: Dataset) -> None:
    keep, facts = project().recipe.keep, dataset.facts
    usable = [
        name
        for name, column in facts.items()
        if column.levels or (column.is_usable and holds_numbers(dataset.table[name]))
    ]

    def filter_by(names: list[str]) -> None:
        describe(keep={name: keep.get(name) or _everything(dataset, name) for name in names})

    column_menu(st.multiselect, "Filter by", list(keep), filter_by, usable, placeholder="Choose columns")
    for name, rule in keep.items():
        if isinstance(rule, Mapping):
            for end, word in (("min", "at least"), ("max", "at most")):
                mirror(
                    st.number_input,
                    f"Keep {name} of {word}",
                    f"{end}_{name}",
                    rule[end],
                    partial(_set_bound, name, end),
                    value=None,
                    format="%.10g",
                )
        else:
            levels = list(dict.fromkeys([*facts[name].levels, *rule]))
            mirror(
                st.multiselect,
                f"Keep {name}",
                f"keep_{name}",
                list(rule),
                partial(set_for, "keep", name),
                options=levels,
            )


def _set_bound(name: str, end: str, value: float | None) -> None:
    set_for("keep", name, {**project().recipe.keep[name], end: value})


def _everything(dataset: Dataset, name: str) -> Any:
    levels, column = dataset.facts[name].levels, dataset.table[name]
    if holds_numbers(column) and not 0 < len(levels) <= 10:
        return {"min": float(column.min()), "max": None}
    return list(levels)
