"""Choosing the model that the Score page uses, and saying where it came from."""

import streamlit as st

from logitlab.core import InputError, Model
from logitlab.report import words
from logitlab.report.blocks import Text
from logitlab.ui import frame, session
from logitlab.ui.shared_models import BUNDLED, CURRENT, FILE, LINKED, RECALIBRATED, bundled, held, hold
from logitlab.ui.show import error, show
from logitlab.ui.widgets import mirror

# Only the app's own words name these, so a sender's title cannot pass for a bundled model's.
ORIGINS = {
    CURRENT: "The model you trained",
    RECALIBRATED: "Your recalibrated model",
    LINKED: "The sender's model, from the link",
    FILE: "A model file",
}
UNCHECKED = {LINKED: "This is the sender's model. It came in the link", FILE: "This model came from your file"}


def choose() -> Model | None:
    shipped = {BUNDLED + name: model for name, model in bundled().items()}
    titles = {
        origin: (
            f"Bundled: {model.title if isinstance(model, Model) and model.title else origin.removeprefix(BUNDLED)}"
        )
        for origin, model in shipped.items()
    }
    origin = st.session_state.get("_origin", CURRENT)
    options = [
        CURRENT,
        *(each for each in (RECALIBRATED, LINKED) if each in held() or each == origin == LINKED),
        *shipped,
        FILE,
    ]
    origin = origin if origin in options else CURRENT
    mirror(
        st.selectbox,
        "Model",
        "calculator",
        origin,
        lambda chosen: st.session_state.update(_origin=chosen),
        options=options,
        format_func=(ORIGINS | titles).get,
        width=460,
    )

    with st.container():
        if origin == CURRENT:
            return _current()
        if origin == FILE:
            st.file_uploader("Model file (.json)", key="model_file", on_change=_open_file, max_upload_size=10)
        if problem := st.session_state.get(f"_{origin}_problem"):
            error(problem)
        model = (held() | shipped).get(origin)
        if isinstance(model, str):
            error(model)
        elif model:
            _introduce(model, origin)
    return model if isinstance(model, Model) else None


def _current() -> Model:
    frame.status()
    study = session.study()
    if study.source.is_simulated:
        show(
            Text(
                f"{study.source.caption} For real risks, choose a bundled model or train on real data.",
                "note",
            )
        )
    frame.flag(study)
    return study.model


def _introduce(model: Model, origin: str) -> None:
    if origin in UNCHECKED:
        st.info(
            f"{UNCHECKED[origin]}, and Logit Lab has not checked it or what it says of itself.", icon=":material/mail:"
        )
        if claims := " — ".join(filter(None, [model.title, model.about])):
            show(Text(f"Its author says: “{claims}”", "note"))
    is_described = origin.startswith(BUNDLED) and model.about
    eligible = "".join(f" For people with {rule.statement}." for rule in model.filters)
    show(Text(model.about if is_described else words.provenance(model) + eligible, "note"))
    frame.notes(model)
    if not model.converged:
        show(Text("This model did not converge, so it has no intervals.", "warning"))


def _open_file() -> None:
    st.session_state.pop(f"_{FILE}_problem", None)
    if file := st.session_state["model_file"]:
        try:
            hold(FILE, Model.from_json(file.getvalue()))
        except InputError as problem:
            st.session_state[f"_{FILE}_problem"] = str(problem)
