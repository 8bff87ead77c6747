"""Describing the model: the outcome and its event, the predictors, and which rows to keep."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from core.columns import holds_numbers
from core.outcome import obvious_event

from .. import session
from ..datasets import Dataset
from ..escape import for_markdown
from ..widgets import mirror


def outcome_and_predictors(dataset: Dataset) -> None:
    described, facts = session.description(), dataset.facts
    left, right = st.columns(2)
    with left:
        candidates = [name for name, column in facts.items() if len(column.levels) > 1]
        mirror(
            st.selectbox,
            "Outcome",
            "outcome",
            described.outcome or None,
            _choose_outcome,
            options=candidates,
            index=None,
            placeholder="The column to predict",
        )
    if not described.outcome:
        return
    with right:
        levels = facts[described.outcome].levels
        event = [level for level in described.event or obvious_event(levels) if level in levels]
        mirror(
            st.multiselect,
            "Values that count as the event",
            "event",
            event,
            lambda values: session.describe(event=values or None),
            options=list(levels),
            placeholder="Choose one or more",
            help="The model gives the risk of these values, against all the others.",
        )
    others = [name for name in facts if name != described.outcome]
    mirror(
        st.multiselect,
        "Predictors",
        "predictors",
        list(described.predictors),
        lambda names: session.describe(predictors=names),
        options=others,
        wrap=True,
    )
    numbers = [
        name
        for name in described.predictors
        if facts[name].kind == "number" and name not in described.categories and not 0 < len(facts[name].levels) < 6
    ]
    if numbers:
        mirror(
            st.pills,
            "Let these curve",
            "splines",
            [name for name in described.splines if name in numbers],
            lambda names: session.describe(splines=names),
            options=numbers,
            selection_mode="multi",
            format_func=for_markdown,
            wrap=True,
            help="A restricted cubic spline with 4 knots, in place of a straight line. It takes 3 terms.",
        )


def column_details(dataset: Dataset) -> None:
    described = session.description()
    name = st.selectbox("Column", [*described.predictors, described.outcome], key="detailed_column")
    facts, is_predictor = dataset.facts[name], name != described.outcome

    def field(widget: Any, label: str, argument: str, blank: Any, **options: Any) -> None:
        current = getattr(described, argument).get(name, blank)
        mirror(
            widget,
            label,
            f"{argument}_{name}",
            current,
            lambda value: set_for(argument, name, value),
            **options,
        )

    left, right = st.columns(2)
    with left:
        field(st.text_input, "Label", "labels", "", max_chars=80, placeholder="As readers should see it")
        codes = list(
            dict.fromkeys(
                [
                    *described.missing.get(name, ()),
                    *(facts.levels if facts.kind != "number" else ("0", "99", "999", "-1")),
                ]
            )
        )
        field(
            st.multiselect,
            "Values that mean missing",
            "missing",
            [],
            options=codes,
            accept_new_options=True,
            placeholder="Choose or type",
        )
    with right:
        is_number = is_predictor and facts.kind == "number"
        if is_number:
            field(st.text_input, "Unit", "units", "", max_chars=30)
        if is_number and facts.levels:
            mirror(
                st.toggle,
                "Its numbers are codes for categories",
                f"coded_{name}",
                name in described.categories,
                lambda is_coded: set_category(name, is_coded),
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


def row_filter(dataset: Dataset) -> None:
    keep, facts = session.description().keep, dataset.facts
    usable = [name for name, column in facts.items() if column.levels or holds_numbers(dataset.table[name])]

    def choose(names: list[str]) -> None:
        session.describe(keep={name: keep.get(name) or _everything(dataset, name) for name in names})

    mirror(
        st.multiselect,
        "Keep only some rows, by",
        "keep",
        list(keep),
        choose,
        options=usable,
        placeholder="Choose columns",
    )
    for name, rule in keep.items():
        if not isinstance(rule, Mapping):
            mirror(
                st.multiselect,
                f"Keep {name}",
                f"keep_{name}",
                list(rule),
                partial(set_for, "keep", name),
                options=list(facts[name].levels),
            )
            continue
        for column, (end, word) in zip(st.columns(2), (("min", "at least"), ("max", "at most")), strict=True):
            with column:
                mirror(
                    st.number_input,
                    f"Keep {name} of {word}",
                    f"{end}_{name}",
                    rule[end],
                    partial(_set_bound, name, end),
                    format="%g",
                )


def set_for(argument: str, name: str, value: Any) -> None:
    session.describe(**{argument: {**getattr(session.description(), argument), name: value}})


def set_category(name: str, is_category: bool) -> None:
    others = {other: level for other, level in session.description().categories.items() if other != name}
    session.describe(categories=others | ({name: None} if is_category else {}))


def _set_bound(name: str, end: str, value: float | None) -> None:
    set_for("keep", name, {**session.description().keep[name], end: value})


def _choose_outcome(name: str | None) -> None:
    session.describe(outcome=name or "", event=None)


def _everything(dataset: Dataset, name: str) -> Any:
    levels, column = dataset.facts[name].levels, dataset.table[name]
    if holds_numbers(column) and not 0 < len(levels) <= 10:
        return {"min": float(column.min()), "max": float(column.max())}
    return list(levels)
