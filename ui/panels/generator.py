"""Controls for a simulated population."""

from dataclasses import replace

import streamlit as st

from .. import experiment
from ..datasets import NAMES


def draw(preset: str) -> None:
    settings = [
        experiment.ROWS,
        experiment.PREVALENCE,
        *[experiment.OVERLAP] * (preset == experiment.TWO_FEATURES),
        experiment.DATA_SEED,
    ]
    for column, setting in zip(st.columns(len(settings), gap="medium"), settings, strict=True):
        with column:
            setting.draw()
    with st.expander("True coefficients"):
        st.caption("The log-odds that the outcome is drawn from. A chosen prevalence overrides the intercept.")
        coefficients = experiment.COEFFICIENTS[preset]
        for column, (term, setting) in zip(
            st.columns(len(coefficients), gap="medium"), coefficients.items(), strict=True
        ):
            name, _, level = term.partition("=")
            with column:
                replace(setting, label=level or NAMES.get(name, ["Intercept"])[0]).draw()
