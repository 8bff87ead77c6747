"""Which rows to keep."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from logitlab.core.table.columns import holds_numbers
from logitlab.ui import session
from logitlab.ui.datasets import Dataset
from logitlab.ui.edits import set_for
from logitlab.ui.panels.pickers import column_menu
from logitlab.ui.widgets import mirror


def draw(dataset: Dataset) -> None:
    keep, facts = session.description().keep, dataset.facts
    usable = [
        name
        for name, column in facts.items()
        if column.levels or (column.is_usable and holds_numbers(dataset.table[name]))
    ]

    def choose(names: list[str]) -> None:
        session.describe(keep={name: keep.get(name) or _everything(dataset, name) for name in names})

    column_menu(st.multiselect, "Filter by", list(keep), choose, usable, placeholder="Choose columns")
    for name, rule in keep.items():
        if isinstance(rule, Mapping):
            for end, word in (("min", "at least"), ("max", "at most")):
                mirror(
                    st.number_input,
                    f"Keep {name} of {word}",
                    f"{end}_{name}",
                    rule[end],
                    partial(_set_bound, name, end),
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
    set_for("keep", name, {**session.description().keep[name], end: value})


def _everything(dataset: Dataset, name: str) -> Any:
    levels, column = dataset.facts[name].levels, dataset.table[name]
    if holds_numbers(column) and not 0 < len(levels) <= 10:
        return {"min": float(column.min()), "max": float(column.max())}
    return list(levels)
