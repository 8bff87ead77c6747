"""Screening as a table of stretches, which the offline calculator is given."""

import numpy as np
import pytest

from logitlab.core.model import Numeric, screen, stretches_of

PREDICTORS = [
    Numeric("age", "", ("999",), "years", 20.0, (35.0, 51.0, 65.0), 80.0, 1.0, False),
    Numeric("glucose", "", (), "mg/dL", 50.0, (95.0, 103.0, 115.0), 450.0, 1.0, False),
    Numeric("height", "", ("170",), "m", 1.4, (1.6, 1.68, 1.75), 2.05, 0.01, False),
    Numeric("change", "", (), "", -8.0, (-1.0, 0.0, 1.0), 6.0, 0.1, False),
    Numeric("smoker", "", ("9",), "", 0.0, (0.0, 0.0, 1.0), 1.0, 1.0, True),
    Numeric("age", "", (), "", 0.0, (25.0, 50.0, 75.0), 100.0, 1.0, False, has_range=False),
]


@pytest.mark.parametrize("is_logged", [False, True])
@pytest.mark.parametrize("predictor", PREDICTORS, ids=lambda each: each.name)
def test_stretches_say_what_screening_says_of_any_number(predictor, is_logged):
    random = np.random.default_rng(0)
    scattered = random.choice([-1, 1], 20_000) * 10 ** random.uniform(-3, 5, 20_000)
    values = np.concatenate([scattered, np.arange(-2000, 20_001) / 20, [1e-200, 1e300, -1e300]])
    expected = np.full(len(values), "", dtype=object)
    for remark in screen(predictor, values, is_logged)[1]:
        expected[remark.rows] = remark.text
    starts, _, texts = zip(*stretches_of(predictor, is_logged), strict=True)
    assert np.array(texts)[np.searchsorted(starts, values, side="right") - 1].tolist() == expected.tolist()
