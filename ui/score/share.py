"""Sending a model: as a link that opens as a calculator, or as a file."""

from dataclasses import replace
from typing import Any

import streamlit as st

from logitlab.core import Model
from logitlab.report.blocks import Text
from logitlab.ui import shell
from logitlab.ui.score import shared_models
from logitlab.ui.visit import project
from logitlab.ui.widgets import (
    bind,
    download,
    show,
)

LONGEST_LINK = 2000


def draw(model: Model, patient: dict[str, Any]) -> None:
    origin = project().score.origin
    hint = "What the calculator is called"
    title = bind(st.text_input, "Name", ("score.titles", origin), model.title, max_chars=80, placeholder=hint)
    hint = "Whom it was built on, what it predicts and how it did"
    about = bind(
        st.text_area, "Description", ("score.descriptions", origin), model.about, max_chars=600, placeholder=hint
    )
    model = replace(model, title=title, about=about)
    with_patient = st.checkbox(
        "Put this patient's values in the link", help="Anyone who sees the link, and the host's logs, will have them."
    )
    url = shell.url_of("score", shared_models.link_query(model, patient if with_patient else None))
    if len(url) <= LONGEST_LINK:
        st.code(url, language=None, wrap_lines=True, height=130)
        st.caption("The whole model is in the link, and none of its rows. Nothing is stored on the server.")
        if shell.is_local():
            st.caption(
                "This address works on this computer only. For others to open it, make the link on a "
                "hosted copy of the app."
            )
    else:
        show(
            Text(
                f"A link would have {len(url):,} characters, and some mail programs cut those over "
                f"{LONGEST_LINK:,}. Send the model file instead.",
                "warning",
            )
        )
    download("Model file", "model.json", model.to_json, "application/json")
