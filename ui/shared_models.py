"""Models that come from elsewhere: bundled with the app, opened from a file, or carried by a link."""

import json
from functools import lru_cache
from typing import Any

import streamlit as st

from logitlab.core import InputError, Model
from logitlab.core.model import link
from logitlab.data import bundled_model_files
from logitlab.ui import session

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
            st.session_state["_link"], st.session_state["_linked_patient"] = code, st.query_params.get("patient")
        except InputError as problem:
            st.session_state["_link_problem"] = str(problem)
            st.session_state["_origin"] = LINKED


def keep_link_in_url() -> None:
    """So that a reload opens the sender's model again."""
    if st.session_state.get("_origin") != LINKED:
        for parameter in ("model", "patient"):
            st.query_params.pop(parameter, None)
    elif "model" not in st.query_params and "_link" in st.session_state:
        st.query_params["model"] = st.session_state["_link"]


def hold_recalibrated(model: Model) -> None:
    hold(RECALIBRATED, model)
    st.session_state["_recalibrated_from"] = _recalibration_inputs()


def drop_if_outdated() -> None:
    """A recalibrated model goes when the model or the file that it came from changes."""
    if RECALIBRATED in held() and st.session_state["_recalibrated_from"] != _recalibration_inputs():
        del held()[RECALIBRATED], st.session_state["_recalibrated_from"]


def _recalibration_inputs() -> tuple[Any, ...]:
    return *session.study_inputs(), session.external_slot().upload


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
