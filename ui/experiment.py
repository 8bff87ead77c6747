"""Every generator and training setting. Together they are an experiment, which a link reproduces."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import streamlit as st
from streamlit.errors import StreamlitAPIException

from logitlab.core import synthetic
from logitlab.core.regression.settings import Settings
from logitlab.report.words import SOLVERS
from logitlab.ui.setting import Amount, Choice, Setting, Switch

REALISTIC, TUTORIAL, TWO_FEATURES, NHANES, UPLOAD = ("Realistic", "Tutorial", "Two features", "NHANES", "Your file")
PRESETS = {REALISTIC: synthetic.REALISTIC, TUTORIAL: synthetic.TUTORIAL, TWO_FEATURES: synthetic.TWO_FEATURES}


def _steps(low: float, high: float, leading: tuple[int, ...] = (1, 2, 5)) -> dict[str, float]:
    """A logarithmic scale of round numbers."""
    values = (round(digit * 10**power, 8) for power in range(-6, 7) for digit in leading)
    return {f"{value:,}" if value >= 1 else f"{value:f}".rstrip("0"): value for value in values if low <= value <= high}


def _coefficient(preset: str, term: str, usual: float) -> Amount:
    step = 10.0 ** (math.floor(math.log10(abs(usual))) - 2)
    reach = round(3 * abs(usual), 8)
    return Amount(
        f"{preset}_{term}".lower().replace(" ", "_").replace("=", "_"), term, usual, None, -reach, reach, step
    )


SOURCE = Choice("data", "Source", REALISTIC, None, {name: name for name in (*PRESETS, NHANES, UPLOAD)}, "buttons")
ROWS = Choice("rows", "Rows", "1,000", None, _steps(50, 1_000_000))
DATA_SEED = Amount("data_seed", "Seed", 0, "The same seed draws the same people.", 0, 999_999, 1, is_typed=True)
PREVALENCE = Choice(
    "prevalence",
    "Prevalence",
    "Natural",
    "The share with the outcome. Choosing one moves the true intercept.",
    {"Natural": None} | {f"{share}%": share / 100 for share in (1, 2, *range(5, 100, 5))},
)
OVERLAP = Amount("overlap", "Overlap", 1.0, "At 0 a straight line separates the two classes.", 0.0, 3.0, 0.05)
COEFFICIENTS = {
    preset: {term: _coefficient(preset, term, usual) for term, usual in truth.items()}
    for preset, truth in PRESETS.items()
}

SOLVER = Choice("solver", "Solver", SOLVERS["batch"], None, {title: name for name, title in SOLVERS.items()}, "menu")
RATE = Choice("rate", "Learning rate", "2", "How far each step moves down the gradient.", _steps(1e-5, 100))
ITERATIONS = Choice(
    "iterations", "Iterations", "100,000", "The run stops sooner if it converges.", _steps(1, 2_000_000)
)
PASSES = replace(ITERATIONS, key="passes", label="Iterations (passes over the rows)", default="1,000")
NEWTON_STEPS = replace(ITERATIONS, key="steps", default="200", options=_steps(1, 200, (1, 2, 3, 5)))
BATCH_SIZE = Choice("batch", "Batch size", "64", "Rows used for each step.", {str(2**n): 2**n for n in range(1, 13)})
L2 = Choice(
    "l2",
    "L2 penalty",
    "0",
    "Pulls the weights towards zero. It is 1 / C in scikit-learn.",
    {"0": 0} | _steps(0.01, 1000),
)
TEST_SHARE = Choice(
    "test",
    "Test share",
    "20%",
    "Rows held back to judge the model. At 0% every row is used, and Evaluate corrects for optimism instead.",
    {f"{share}%": share / 100 for share in range(0, 55, 5)},
)
STANDARDIZE = Switch("standardise", "Standardise", True, "Rescale each predictor to mean 0 and SD 1 while fitting.")
FIRTH = Switch("firth", "Firth's correction", False, "Lessens small-sample bias. It is used anyway under separation.")
SEED = Amount("seed", "Seed", 0, "Sets the split, the shuffling and the resamples.", 0, 999_999, 1, is_typed=True)

# Where a source opens on other values, it has a setting of its own, so that switching source loses nothing.
REAL_SOLVER = replace(SOLVER, key="real_solver", default=SOLVERS["newton"])
TUTORIAL_RATE = replace(RATE, key="tutorial_rate", default="0.1")
TUTORIAL_ITERATIONS = replace(
    ITERATIONS, key="tutorial_iterations", default="10,000", help="As in the worked example, all are run."
)
UPLOAD_TEST_SHARE = replace(TEST_SHARE, key="upload_test", default="0%")

EVERY_SETTING: list[Setting] = [
    *(
        SOURCE,
        ROWS,
        DATA_SEED,
        PREVALENCE,
        OVERLAP,
        *(each for terms in COEFFICIENTS.values() for each in terms.values()),
    ),
    *(SOLVER, RATE, ITERATIONS, PASSES, NEWTON_STEPS, BATCH_SIZE, L2, TEST_SHARE, STANDARDIZE, FIRTH, SEED),
    *(REAL_SOLVER, TUTORIAL_RATE, TUTORIAL_ITERATIONS, UPLOAD_TEST_SHARE),
]


class Training(NamedTuple):
    settings: Settings
    test_share: float


def training_controls(source: str) -> dict[str, Setting]:
    """The settings that apply to this source and solver, by the argument that each one sets."""
    solver = SOLVER if source in PRESETS else REAL_SOLVER
    controls: dict[str, Setting] = {"solver": solver}
    if solver.value == "newton":
        controls["max_iter"] = NEWTON_STEPS
    else:
        controls["learning_rate"] = TUTORIAL_RATE if source == TUTORIAL else RATE
        controls["max_iter"] = (
            PASSES if solver.value != "batch" else TUTORIAL_ITERATIONS if source == TUTORIAL else ITERATIONS
        )
    if solver.value == "minibatch":
        controls["batch_size"] = BATCH_SIZE
    controls |= {
        "l2": L2,
        "test_share": UPLOAD_TEST_SHARE if source == UPLOAD else TEST_SHARE,
        "standardize": STANDARDIZE,
    }
    if solver.value == "newton" and not L2.value:
        controls["firth"] = FIRTH
    return controls | {"random_state": SEED}


def training(source: str) -> Training:
    controls = training_controls(source)
    values = {argument: control.value for argument, control in controls.items()}
    test_share = values.pop("test_share")
    return Training(Settings(**values, tol=0 if controls["max_iter"] is TUTORIAL_ITERATIONS else None), test_share)


def fit_to_convergence(source: str) -> None:
    training_controls(source)["solver"].choose(SOLVERS["newton"])
    NEWTON_STEPS.choose(NEWTON_STEPS.default)


def adopt_url() -> None:
    """A widget reads the URL only when it is drawn, but a link may open on a page that has none of them."""
    for setting in EVERY_SETTING:
        if setting.key in st.query_params and (chosen := setting.parse(st.query_params[setting.key])) is not None:
            setting.choose(chosen)


def complete_url() -> None:
    """Streamlit drops a widget's parameter on leaving its page, but the address should hold the whole experiment."""
    wanted = as_query()
    for key in (setting.key for setting in EVERY_SETTING):
        if st.query_params.get(key) != wanted.get(key):
            with suppress(StreamlitAPIException):  # its widget is on the page, and sees to it
                if key in wanted:
                    st.query_params[key] = wanted[key]
                else:
                    del st.query_params[key]


def as_query() -> dict[str, str]:
    changed = (setting for setting in EVERY_SETTING if setting.chosen != setting.default)
    return {each.key: str(each.chosen).lower() if isinstance(each, Switch) else str(each.chosen) for each in changed}
