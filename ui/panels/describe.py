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

FEWEST_VALUES_TO_CURVE = 6
MOST_CODES = 12
USUAL_MISSING_CODES = ("0", "99", "999", "-1")


def draw(dataset: Dataset) -> None:
    _outcome(dataset)
    if not session.description().outcome:
        return
    _predictors(dataset)
    for title, key, draw_details in (
        ("Labels, units and codes", "details", _details),
        ("Which rows to keep", "filters", _filters),
    ):
        section = st.expander(title, key=key, on_change="rerun")
        if section.open:
            with section:
                draw_details(dataset)


def set_for(argument: str, name: str, value: Any) -> None:
    session.describe(**{argument: {**getattr(session.description(), argument), name: value}})


def set_category(name: str, is_category: bool) -> None:
    others = {other: level for other, level in session.description().categories.items() if other != name}
    session.describe(categories=others | ({name: None} if is_category else {}))


def rename_levels(name: str, names: dict[str, str]) -> None:
    """A blank name goes back to the file's own value."""
    described = session.description()
    kept = {value: level for value, level in (dict(described.rename.get(name, {})) | names).items() if level.strip()}
    categories = {name: None, **described.categories}
    session.describe(categories=categories, rename={**described.rename, name: kept})


def _column_menu(widget: Any, label: str, current: Any, store: Any, names: list[str], **options: Any) -> None:
    """Shows each column by its label, unless two options would then read the same."""
    labels = session.description().labels
    titles = [labels.get(name) or name for name in names]
    shown = {name: title if titles.count(title) == 1 else name for name, title in zip(names, titles, strict=True)}
    escape = for_markdown if widget is st.pills else str
    # The browser remembers a choice by its text, so new labels need a new widget.
    key = f"{label} {hash(tuple(labels.items()))}"
    mirror(widget, label, key, current, store, options=names, format_func=lambda name: escape(shown[name]), **options)


def _outcome(dataset: Dataset) -> None:
    described, facts = session.description(), dataset.facts
    _column_menu(
        st.selectbox,
        "Outcome",
        described.outcome or None,
        lambda name: session.describe(outcome=name or "", event=None),
        [name for name, column in facts.items() if len(column.levels) > 1],
        index=None,
        required=True,
        placeholder="The column to predict",
    )
    if described.outcome:
        levels = [
            level
            for level in facts[described.outcome].levels
            if level not in described.codes_for_missing(described.outcome)
        ]
        mirror(
            st.multiselect,
            "Values that count as the event",
            "event",
            [
                level
                for level in (obvious_event(levels) if described.event is None else described.event)
                if level in levels
            ],
            lambda values: session.describe(event=values),
            options=levels,
            placeholder="Choose one or more",
            help="The model gives the risk of these values, against all the others.",
        )


def _predictors(dataset: Dataset) -> None:
    described, facts = session.description(), dataset.facts
    others = [name for name in facts if name != described.outcome]
    _column_menu(
        st.multiselect,
        "Predictors",
        list(described.predictors),
        lambda names: session.describe(predictors=names),
        others,
        wrap=True,
    )
    pills = partial(_column_menu, st.pills, selection_mode="multi", wrap=True)
    values = {name: len(facts[name].levels) for name in described.predictors if facts[name].kind == "number"}
    if coded := [name for name, count in values.items() if 2 < count <= MOST_CODES]:
        meaning = "Select a column whose numbers name groups rather than measure something."
        chosen = [name for name in coded if name in described.categories]
        pills("Are these numbers category codes?", chosen, partial(_choose_coded, coded), coded, help=meaning)
    measured = (name for name in values if name not in described.categories)
    if curvable := [name for name in measured if not 0 < values[name] < FEWEST_VALUES_TO_CURVE]:
        meaning = "A restricted cubic spline with 4 knots, in place of a straight line. It takes 3 terms."
        chosen = [name for name in curvable if name in described.splines]
        pills("Let these curve", chosen, _choose_splines, curvable, help=meaning)


def _choose_coded(candidates: list[str], chosen: list[str]) -> None:
    for name in candidates:
        if (name in chosen) != (name in session.description().categories):
            set_category(name, name in chosen)


def _choose_splines(names: list[str]) -> None:
    session.describe(splines=names)
    st.session_state["data_tab"] = "Curves" if names else "Distributions"


def _details(dataset: Dataset) -> None:
    described = session.description()
    name = st.selectbox("Column", [*described.predictors, described.outcome], key="detailed_column")
    facts, is_predictor = dataset.facts[name], name != described.outcome
    is_number = is_predictor and facts.kind == "number"

    def field(widget: Any, label: str, argument: str, blank: Any, **options: Any) -> None:
        current = getattr(described, argument).get(name, blank)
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


def _filters(dataset: Dataset) -> None:
    keep, facts = session.description().keep, dataset.facts
    usable = [
        name
        for name, column in facts.items()
        if column.levels or (column.is_usable and holds_numbers(dataset.table[name]))
    ]

    def choose(names: list[str]) -> None:
        session.describe(keep={name: keep.get(name) or _everything(dataset, name) for name in names})

    _column_menu(st.multiselect, "Filter by", list(keep), choose, usable, placeholder="Choose columns")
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
