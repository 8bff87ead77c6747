"""Choosing the model that the Score page uses, and saying where it came from."""

import streamlit as st

from logitlab.core import Model
from logitlab.report import words
from logitlab.report.blocks import Text
from logitlab.ui import shell
from logitlab.ui.evaluate import recalibrated_model, recalibrations
from logitlab.ui.score.shared_models import BUNDLED, CURRENT, FILE, RECALIBRATED, bundled, from_link
from logitlab.ui.state import (
    LINKED,
)
from logitlab.ui.visit import cached, choose, project
from logitlab.ui.widgets import (
    bind,
    error,
    show,
    take_model,
)

# Only the app's own words name these, so a sender's title cannot pass for a bundled model's.
ORIGINS = {
    CURRENT: "The model you trained",
    RECALIBRATED: "Your recalibrated model",
    LINKED: "The sender's model, from the link",
    FILE: "A model file",
}
UNCHECKED = {LINKED: "This is the sender's model. It came in the link", FILE: "This model came from your file"}


def pick() -> Model | None:
    shipped = {BUNDLED + name: model for name, model in bundled().items()}
    titles = {
        origin: (
            f"Bundled: {model.title if isinstance(model, Model) and model.title else origin.removeprefix(BUNDLED)}"
        )
        for origin, model in shipped.items()
    }
    chosen = project().score
    held = {RECALIBRATED: recalibrations().get(RECALIBRATED), LINKED: chosen.link}
    options = [CURRENT, *(origin for origin, each in held.items() if each is not None), *shipped, FILE]
    origin = bind(
        st.selectbox, "Model", "score.origin", CURRENT, options=options, format_func=(ORIGINS | titles).get, width=460
    )

    with st.container():
        if origin == CURRENT:
            return _current()
        model: Model | str | None = shipped.get(origin)
        if origin == FILE:
            take_model("Model file (.json)", "model", lambda _, opened: choose("score.opened", opened))
            model = chosen.opened
        elif origin == LINKED:
            model = cached(from_link, chosen.link)
        elif origin == RECALIBRATED:
            model = recalibrated_model()
        if isinstance(model, str):
            error(model)
        elif model:
            _introduce(model, origin)
    return model if isinstance(model, Model) else None


def _current() -> Model:
    shell.status()
    study = shell.study()
    if study.source.is_simulated:
        show(
            Text(
                f"{study.source.caption} For real risks, choose a bundled model or train on real data.",
                "note",
            )
        )
    shell.flag(study)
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
    shell.notes(model)
    if not model.converged:
        show(Text("This model did not converge, so it has no intervals.", "warning"))
