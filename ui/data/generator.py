"""Controls for a simulated population."""

import math
from typing import Any

import streamlit as st

from logitlab.ui.state import (
    NAMES,
    PRESETS,
    TWO_FEATURES,
    Simulation,
    coefficient_range,
    limits_of,
)
from logitlab.ui.widgets import (
    bind,
)


def draw(preset: str) -> None:
    bind(st.select_slider, "Rows", "simulation.rows", options=limits_of(Simulation, "rows").options)
    meaning = "The share with the outcome. Choosing one moves the true intercept."
    shares = limits_of(Simulation, "prevalence").options
    bind(st.select_slider, "Prevalence", "simulation.prevalence", options=shares, help=meaning)
    if preset == TWO_FEATURES:
        meaning = "At 0 a straight line separates the two classes."
        bind(st.slider, "Overlap", "simulation.overlap", step=0.05, help=meaning, **_ends("overlap"))
    bind(st.number_input, "Seed", "simulation.seed", help="The same seed draws the same people.", **_ends("seed"))
    with st.expander("True coefficients"):
        st.caption("The log-odds that the outcome is drawn from. A chosen prevalence overrides the intercept.")
        for term, usual in PRESETS[preset].items():
            _coefficient(preset, term, usual)


def _ends(name: str) -> dict[str, Any]:
    limits = limits_of(Simulation, name)
    return {"min_value": limits.low, "max_value": limits.high}


def _coefficient(preset: str, term: str, usual: float) -> None:
    name, _, level = term.partition("=")
    digits, limits = 2 - math.floor(math.log10(abs(usual))), coefficient_range(preset, term)
    bind(
        st.slider,
        level or NAMES.get(name, ["Intercept"])[0],
        ("simulation.coefficients", preset, term),
        usual,
        min_value=limits.low,
        max_value=limits.high,
        step=10.0**-digits,
        format=f"%.{digits}f",
    )
