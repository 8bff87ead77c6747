"""Menus of columns and predictors."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from logitlab.core import Model
from logitlab.core.model import Numeric, Predictor, by_importance
from logitlab.core.table import DAY_FIRST, MONTH_FIRST
from logitlab.report import for_markdown
from logitlab.ui import visit
from logitlab.ui.widgets.binding import mirror, view

MOST_PANELS = 6
DATE_ORDERS = {"Day first": DAY_FIRST, "Month first": MONTH_FIRST}


def _pick(label: str, predictors: Sequence[Predictor], name: str) -> Predictor:
    by_name = {predictor.name: predictor for predictor in predictors}
    titles = {name: predictor.title for name, predictor in by_name.items()}
    return by_name[view(st.selectbox, label, name, predictors[0].name, **titled(name, titles))]


def measurements_first(model: Model) -> list[Predictor]:
    """They make better axes than categories do. Within each kind, the most important comes first."""
    return sorted(by_importance(model), key=lambda each: not isinstance(each, Numeric) or each.is_binary)


def predictor_pair(model: Model, name: str) -> tuple[Predictor, Predictor]:
    ranked = measurements_first(model)
    with st.container(horizontal=True):
        across = _pick("Across", ranked, f"{name}_across")
        return across, _pick("Up", [each for each in ranked if each is not across], f"{name}_up")


def a_few(label: str, titles: Mapping[str, str]) -> list[str]:
    """Names for the panels of one chart: all of them if they fit, and otherwise the visitor's choice."""
    if len(titles) <= MOST_PANELS:
        return list(titles)
    return list(
        view(st.multiselect, label, label, list(titles)[:4], max_selections=MOST_PANELS, **titled(label, titles))
    )


def titled(key: str, titles: Mapping[str, str], escape: Any = str) -> dict[str, Any]:
    """A menu's `key`, `options` and `format_func`. A name is shown by its title, unless two would read the same."""
    texts = list(titles.values())
    shown = {name: escape(title if texts.count(title) == 1 else name) for name, title in titles.items()}
    # The browser remembers a choice by its text, so new titles need a new widget.
    return {"key": f"{key} {hash(frozenset(shown.items()))}", "options": list(shown), "format_func": shown.__getitem__}


def column_menu(widget: Any, label: str, current: Any, store: Any, names: list[str], **options: Any) -> None:
    recipe = visit.project().recipe
    menu = titled(label, {name: recipe.title_of(name) for name in names}, for_markdown if widget is st.pills else str)
    mirror(widget, label, current=current, store=store, **menu, **options)
