"""The Report page."""

import streamlit as st

from logitlab.report.web_page import report
from logitlab.ui import shell
from logitlab.ui.evaluate import assess
from logitlab.ui.widgets import download


def draw() -> None:
    shell.heading("Report")
    study = shell.study()
    shell.flag(study)
    assessment = assess(study)
    st.markdown(
        "One web page with the participants, the model, how well it did, and the code that reproduces it. "
        "It follows your choices on Evaluate, and opens without a connection."
    )
    download("Download the report", "report.html", lambda: report(assessment), "text/html")
