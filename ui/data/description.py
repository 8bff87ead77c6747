"""Describing the model: the outcome and its event, and the predictors."""

from functools import partial

import streamlit as st

from logitlab.core.table.outcome import obvious_event
from logitlab.ui.data import column_details, row_filter
from logitlab.ui.data.column_details import MOST_CODES
from logitlab.ui.data.edits import set_category
from logitlab.ui.state import (
    Dataset,
)
from logitlab.ui.visit import describe, project
from logitlab.ui.widgets import (
    column_menu,
    folded,
    mirror,
    show_tab,
)

FEWEST_VALUES_TO_CURVE = 6


def draw(dataset: Dataset) -> None:
    _outcome(dataset)
    if not project().recipe.outcome:
        return
    _predictors(dataset)
    for title, key, draw_details in (
        ("Labels, units and codes", "details", column_details.draw),
        ("Which rows to keep", "filters", row_filter.draw),
    ):
        with folded(title, key) as is_open:
            if is_open:
                draw_details(dataset)


def _outcome(dataset: Dataset) -> None:
    described, facts = project().recipe.applicable(), dataset.facts
    column_menu(
        st.selectbox,
        "Outcome",
        described.outcome or None,
        lambda name: describe(outcome=name or "", event=None),
        [name for name, column in facts.items() if len(column.levels) > 1],
        index=None,
        required=True,
        placeholder="The column to predict",
    )
    if described.outcome:
        levels = [
            level
            for level in facts[described.outcome].levels
            if level not in described.missing.get(described.outcome, ())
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
            lambda values: describe(event=values),
            options=levels,
            placeholder="Choose one or more",
            help="The model gives the risk of these values, against all the others.",
        )


def _predictors(dataset: Dataset) -> None:
    described, facts = project().recipe.applicable(), dataset.facts
    others = [name for name in facts if name != described.outcome]
    column_menu(
        st.multiselect,
        "Predictors",
        list(described.predictors),
        lambda names: describe(predictors=names),
        others,
        wrap=True,
    )
    pills = partial(column_menu, st.pills, selection_mode="multi", wrap=True)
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
        if (name in chosen) != (name in project().recipe.categories):
            set_category(name, name in chosen)


def _choose_splines(names: list[str]) -> None:
    describe(splines=names)
    show_tab("data_tab", "Curves" if names else "Distributions")
