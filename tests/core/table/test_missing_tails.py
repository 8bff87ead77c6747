"""Codes for missing that name all the values beyond a bound."""

import numpy as np
import pytest

from logitlab.core.table import as_numbers


@pytest.mark.parametrize("kind", [float, np.float32, str])
def test_a_tail_is_missing_and_its_bound_is_not(kind):
    values, strays = as_numbers(np.array([-2, 0, 7, 9, 100, 101]).astype(kind), ["below 0", "above 100", "9"])
    np.testing.assert_array_equal(values, [np.nan, 0, 7, np.nan, 100, np.nan])
    assert strays is None
