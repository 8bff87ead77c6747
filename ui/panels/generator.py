"""Controls for a simulated population."""

from dataclasses import replace

import streamlit as st

from logitlab.ui import experiment
from logitlab.ui.datasets import NAMES


def draw(preset: str) -> None:
    experiment.ROWS.draw()
    experiment.PREVALENCE.draw()
    if preset == experiment.TWO_FEATURES:
        experiment.OVERLAP.draw()
    experiment.DATA_SEED.draw()
    with st.expander("True coefficients"):
        st.caption("The log-odds that the outcome is drawn from. A chosen prevalence overrides the intercept.")
        for term, setting in experiment.COEFFICIENTS[preset].items():
            name, _, level = term.partition("=")
            replace(setting, label=level or NAMES.get(name, ["Intercept"])[0]).draw()
