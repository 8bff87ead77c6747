"""The Score page: in the laboratory, or from a link as a calculator on its own."""

import streamlit as st

from logitlab.core import Model
from logitlab.report import Text, for_markdown
from logitlab.report.calculator import CARD_STYLE, wording
from logitlab.ui import shell
from logitlab.ui.score import calculator, chooser, links
from logitlab.ui.state import LINKED
from logitlab.ui.visit import cached, choose, project
from logitlab.ui.widgets import error, show


def draw() -> None:
    st.html(f"<style>{CARD_STYLE}</style>")
    if project().score.is_standalone:
        _on_its_own()
        return
    shell.heading("Score", with_status=False)
    if chosen := chooser.pick():
        calculator.draw(chosen)
        if chosen.origin != chooser.CURRENT:  # whose notes are above, and whose figures are on the Evaluate page
            _small_print(chosen.model)


def _on_its_own() -> None:
    model = cached(links.model_in, project().score.link or "")
    title = "Risk calculator" if isinstance(model, str) else wording.title(model)
    st.set_page_config(page_title=title)
    with st.container(key="ll_calculator_heading", gap="xsmall"):
        st.title(for_markdown(title), anchor=False)
        if isinstance(model, str):
            error(model)
        else:
            about, standing = wording.introduction(model)
            show(Text(about), Text(f"{standing} {chooser.FROM_A_LINK}", "note"))
            chooser.warn(model)
    if isinstance(model, Model):
        if (patient := project().score.linked_patient) is not None:
            links.take_patient(model, patient)
        calculator.draw(chooser.Chosen(LINKED, model))
        _small_print(model)
    leave = ("score.is_standalone", False)
    st.button("Open in Logit Lab", on_click=choose, args=leave, type="tertiary", icon=":material/science:")


def _small_print(model: Model) -> None:
    if sentences := wording.small_print(model):
        show(Text(" ".join(sentences), "note"))
