"""Choosing the model that the Score page uses. One that is no longer there is never replaced in silence."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import streamlit as st

from logitlab.core import InputError, Model, synthetic
from logitlab.data import bundled_model_files
from logitlab.report import Text
from logitlab.report.calculator import wording
from logitlab.ui import shell
from logitlab.ui.evaluate import added_model, current_model, recalibrated_model, recalibrations
from logitlab.ui.score import links
from logitlab.ui.state import KEPT, LINKED
from logitlab.ui.visit import cached, choose, project
from logitlab.ui.widgets import bind, error, show, take_model, titled

CURRENT, FILE, BUNDLED = "current", "file", "bundled:"
UNCHECKED = "Logit Lab has not checked it or what it says of itself."
FROM_A_LINK = f"This is the sender's model, and {UNCHECKED}"
GONE = "The model that you chose is no longer there. Choose another."


class Chosen(NamedTuple):
    origin: str
    model: Model

    def with_figures(self) -> Model:
        """The visitor's own model is validated only once it is to leave the page, since that can take a while."""
        return current_model(with_figures=True) if self.origin == CURRENT else self.model


def pick() -> Chosen | None:
    menu, description = st.container(key="ll_chooser").columns([1, 2], vertical_alignment="center")
    titles = _titles()
    origin = project().score.origin or _usual()
    with menu:
        options = titled("score_model", titles | {origin: titles.get(origin, "A model that has gone")})
        bind(st.selectbox, "Model", "score.origin", origin, label_visibility="collapsed", **options)
    with st.container():
        if origin == CURRENT:
            with description:
                shell.status()
            study = shell.study()
            if study.source.is_simulated:
                advice = "For real risks, choose a bundled model or train on real data."
                show(Text(f"{synthetic.simulated_people()} {advice}", "warning"))
            shell.flag(study)
            return Chosen(origin, current_model())
        if origin == FILE:
            _model_file()
        model = _model(origin) if origin in titles else GONE
        if isinstance(model, str):
            error(model)
        elif model:
            with description:
                _introduce(model, origin)
            warn(model)
    return Chosen(origin, model) if isinstance(model, Model) else None


def _introduce(model: Model, origin: str) -> None:
    from_a_file = f"This model came from your file, {project().score.opened_name}, and {UNCHECKED}"
    source = {LINKED: FROM_A_LINK, FILE: from_a_file}.get(origin, "")
    about, standing = wording.introduction(model)
    name = f"Its author calls it “{model.title}”." if source and model.title else ""
    with st.container(gap="xsmall"):
        show(Text(about), Text(" ".join(filter(None, [standing, source, name])), "note"))


def warn(model: Model) -> None:
    show(*(Text(text, "warning") for text in wording.warnings(model)))


def _titles() -> dict[str, str]:
    """By origin. Each opens with the app's own words, so that a sender's title cannot pass for a bundled model's."""
    linked = {} if project().score.link is None else {LINKED: "The sender's model, from the link"}
    kept = {KEPT + name: f"Kept: {name}" for name in project().compare.models}
    bundled = {
        BUNDLED + name: f"Bundled: {model.title if isinstance(model, Model) and model.title else name}"
        for name, model in _bundled().items()
    }
    return {CURRENT: "The model you trained", **recalibrations(), **kept, **linked, **bundled, FILE: "A model file"}


def _usual() -> str:
    """A newcomer meets real people's risks, not simulated ones."""
    readable = (BUNDLED + name for name, model in _bundled().items() if isinstance(model, Model))
    return CURRENT if project().has_own_model else next(readable, CURRENT)


def _model(origin: str) -> Model | str | None:
    """Or why there is none."""
    if origin.startswith(BUNDLED):
        return _bundled()[origin.removeprefix(BUNDLED)]
    if origin.startswith(KEPT):
        return added_model(origin.removeprefix(KEPT))
    if origin == LINKED:
        return cached(links.model_in, project().score.link)
    return project().score.opened if origin == FILE else recalibrated_model(origin)


def _model_file() -> None:
    def use(name: str, model: Model | None) -> None:
        choose("score", replace(project().score.without_names(FILE), opened=model, opened_name=name))

    uploader, status = st.columns(2, vertical_alignment="center")
    with uploader:
        take_model("Model file (.json)", "model", use)
    with status, st.container(horizontal=True, vertical_alignment="center"):
        if project().score.opened is None:
            st.caption("No model file is open.")
            return
        show(Text(f"In use: {project().score.opened_name}."))
        st.button("Remove the model file", on_click=use, args=("", None), type="tertiary", icon=":material/delete:")


def _bundled() -> dict[str, Model | str]:
    """By file name: the model, or why its file cannot be read."""
    return {name: _read_bundled(content) for name, content in bundled_model_files().items()}


@lru_cache(maxsize=256)
def _read_bundled(content: bytes) -> Model | str:
    try:
        return Model.from_json(content)
    except InputError as problem:
        return str(problem)
