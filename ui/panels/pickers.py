"""Menus of columns and predictors."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from logitlab.core import Model
from logitlab.core.model.predictors import Numeric, Predictor
from logitlab.core.model.whatif import by_importance
from logitlab.report.escape import for_markdown
from logitlab.ui import session
from logitlab.ui.widgets import mirror

MOST_PANELS = 6


def _pick(label: str, predictors: Sequence[Predictor], key: str) -> Predictor:
    by_name = {predictor.name: predictor for predictor in predictors}
    name = st.selectbox(
        label, list(by_name), format_func=lambda name: by_name[name].title, key=key, persist_state="session"
    )
    return by_name[name]


def measurements_first(model: Model) -> list[Predictor]:
    """They make better axes than categories do. Within each kind, the most important comes first."""
    return sorted(by_importance(model), key=lambda each: not isinstance(each, Numeric) or each.is_binary)


def predictor_pair(model: Model, key: str) -> tuple[Predictor, Predictor]:
    ranked = measurements_first(model)
    with st.container(horizontal=True):
        across = _pick("Across", ranked, f"{key}_across")
        return across, _pick("Up", [each for each in ranked if each is not across], f"{key}_up")


def a_few(label: str, titles: Mapping[str, str]) -> list[str]:
    """Names for the panels of one chart: all of them if they fit, and otherwise the visitor's choice."""
    if len(titles) <= MOST_PANELS:
        return list(titles)
    return st.multiselect(label, list(titles), list(titles)[:4], titles.__getitem__, max_selections=MOST_PANELS)


def column_menu(widget: Any, label: str, current: Any, store: Any, names: list[str], **options: Any) -> None:
    """Shows each column by its label, unless two options would then read the same."""
    labels = session.description().labels
    titles = [labels.get(name) or name for name in names]
    shown = {name: title if titles.count(title) == 1 else name for name, title in zip(names, titles, strict=True)}
    escape = for_markdown if widget is st.pills else str
    # The browser remembers a choice by its text, so new labels need a new widget.
    key = f"{label} {hash(tuple(labels.items()))}"
    mirror(widget, label, key, current, store, options=names, format_func=lambda name: escape(shown[name]), **options)
