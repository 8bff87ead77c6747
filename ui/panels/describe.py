"""Describing the model: the outcome and its event, and the predictors."""

from functools import partial

import streamlit as st

from logitlab.core.table.outcome import obvious_event
from logitlab.ui import session
from logitlab.ui.datasets import Dataset
from logitlab.ui.edits import set_category
from logitlab.ui.panels import column_details, row_filter
from logitlab.ui.panels.column_details import MOST_CODES
from logitlab.ui.panels.pickers import column_menu
from logitlab.ui.widgets import mirror

FEWEST_VALUES_TO_CURVE = 6


def draw(dataset: Dataset) -> None:
    _outcome(dataset)
    if not session.description().outcome:
        return
    _predictors(dataset)
    for title, key, draw_details in (
        ("Labels, units and codes", "details", column_details.draw),
        ("Which rows to keep", "filters", row_filter.draw),
    ):
        section = st.expander(title, key=key, on_change="rerun")
        if section.open:
            with section:
                draw_details(dataset)


def _outcome(dataset: Dataset) -> None:
    described, facts = session.description(), dataset.facts
    column_menu(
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
    column_menu(
        st.multiselect,
        "Predictors",
        list(described.predictors),
        lambda names: session.describe(predictors=names),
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
        if (name in chosen) != (name in session.description().categories):
            set_category(name, name in chosen)


def _choose_splines(names: list[str]) -> None:
    session.describe(splines=names)
    st.session_state["data_tab"] = "Curves" if names else "Distributions"
