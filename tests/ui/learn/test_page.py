"""The Learn page."""

import re

import numpy as np
import pytest
from scipy.special import expit

from logitlab.core import synthetic
from tests.app import (
    check_figures,
    click,
    go,
    start,
    text_of,
)


def test_learn_steps_are_the_real_gradient_steps():
    app = go(start("learn", data="Two features", rows="200", test="0%"), "learn", "4 Descend")
    click(app, "Step 10")
    table = synthetic.two_features(rows=200)
    names = [{"First": "score_1", "Second": "score_2"}[slider.label.split()[2]] for slider in app.slider[1:]]
    X = np.column_stack([np.ones(200), *((table[name] - table[name].mean()) / table[name].std() for name in names)])
    weights = np.array([0.5, -1, 1])
    for _ in range(10):
        weights = weights - X.T @ (expit(X @ weights) - table["passed"]) / 200
    assert [slider.value for slider in go(app, "learn", "4 Descend").slider] == pytest.approx(weights, abs=0.005)
    assert float(re.search(r"gradients agree to (\S+),", text_of(go(app, "learn", "3 Gradient")))[1]) < 1e-8


@pytest.mark.parametrize(
    ("experiment", "notice"),
    [
        ("Rate too high", "zigzag"),
        ("Rate too low", "gentle"),
        ("No standardising", "own units"),
        ("Separable data", "never stop"),
        ("Why accuracy misleads", "88.5%"),
    ],
)
def test_experiments(experiment, notice):
    app = start("learn", choices={"learn.experiment": experiment})
    assert notice in text_of(go(app, "learn", "6 Experiments"))
    check_figures(app)
