"""Menus of a model's predictors."""

from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

from core import Model
from core.predictors import Numeric, Predictor
from core.whatif import by_importance

P = TypeVar("P", bound=Predictor)


def pick(label: str, predictors: Sequence[P], key: str) -> P:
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
        across = pick("Across", ranked, f"{key}_across")
        return across, pick("Up", [each for each in ranked if each is not across], f"{key}_up")
