"""Models that come from elsewhere: bundled with the app, opened from a file, or carried by a link."""

import json
from functools import lru_cache
from typing import Any

import streamlit as st

from core import InputError, Model, link
from data import bundled_model_files

CURRENT, FILE, LINKED, RECALIBRATED = "current", "file", "link", "recalibrated"
BUNDLED = "bundled:"


def held() -> dict[str, Model]:
    """This visitor's models other than the current one, by where they came from."""
    return st.session_state.setdefault("_models", {})


def hold(origin: str, model: Model) -> None:
    held()[origin] = model
    st.session_state["_origin"] = origin


def bundled() -> dict[str, Model | str]:
    """By file name: the model, or why its file cannot be read."""
    return {name: _read_bundled(content) for name, content in bundled_model_files().items()}


def adopt_link() -> None:
    """At the start of a session, since Streamlit drops the parameters at the first change of page."""
    if code := st.query_params.get("model"):
        try:
            hold(LINKED, link.decode(code))
        except InputError as problem:
            st.session_state["_link_problem"] = str(problem)
            st.session_state["_origin"] = LINKED
        st.session_state["_linked_patient"] = st.query_params.get("patient")


def link_query(model: Model, patient: dict[str, Any] | None) -> dict[str, str]:
    query = {"model": link.encode(model)}
    if patient is not None:
        query["patient"] = json.dumps(
            [patient[predictor.name] for predictor in model.predictors], separators=(",", ":")
        )
    return query


@lru_cache(maxsize=256)
def _read_bundled(content: bytes) -> Model | str:
    try:
        return Model.from_json(content)
    except InputError as problem:
        return str(problem)
