"""Controls for the solver."""

from typing import Any

import streamlit as st

from logitlab.ui.state import OneOf, TrainChoices, limits_of
from logitlab.ui.visit import project
from logitlab.ui.widgets import bind

STOPS_SOONER = "The most that are run."
# field: (label, meaning)
CONTROLS = {
    "solver": ("Solver", None),
    "rate": ("Learning rate", "How far each step moves down the gradient."),
    "iterations": ("Iterations", STOPS_SOONER),
    "passes": ("Iterations (passes over the rows)", STOPS_SOONER),
    "steps": ("Iterations", STOPS_SOONER),
    "batch": ("Batch size", "Rows used for each step."),
    "l2": ("L2 penalty", "Pulls the weights towards zero. It is 1 / C in scikit-learn."),
    "standardise": ("Standardise", "Rescale each predictor to mean 0 and SD 1 while fitting."),
    "firth": ("Firth's correction", "Lessens small-sample bias. It is used anyway under separation."),
    "test": ("Test share", "Rows held back to judge the model. At 0% Evaluate corrects for optimism instead."),
    "seed": ("Seed", "Sets the split, the shuffling and the resamples."),
}


def draw() -> None:
    for name in project().train.solver_fields:
        control(name)


def differences(earlier: TrainChoices, now: TrainChoices) -> str:
    """The settings of an earlier run that are not this one's, in a few words. Empty if it was the same run."""
    names = [*earlier.solver_fields, "test", "seed"] if earlier.solver == now.solver else ["solver"]
    changed = [_said(name, getattr(earlier, name)) for name in names if getattr(earlier, name) != getattr(now, name)]
    if earlier.solver != now.solver and "rate" in earlier.solver_fields:
        changed.append(_said("rate", earlier.rate))
    return ", ".join(changed + ["other test rows"] * (earlier.hold_out != now.hold_out))


def _said(name: str, value: Any) -> str:
    limits, label = limits_of(TrainChoices, name), CONTROLS[name][0].partition(" (")[0]
    text = limits.label(value) if isinstance(limits, OneOf) else value if limits else "on" if value else "off"
    return str(text) if name == "solver" else f"{label} {text}"


def control(name: str) -> None:
    (label, meaning), limits, path = CONTROLS[name], limits_of(TrainChoices, name), f"train.{name}"
    if limits is None:
        bind(st.toggle, label, path, help=meaning)
    elif name == "seed":
        bind(st.number_input, label, path, min_value=limits.low, max_value=limits.high, help=meaning)
    elif name == "solver":
        bind(st.selectbox, label, path, options=limits.options)
    else:
        bind(st.select_slider, label, path, options=limits.options, help=meaning)
