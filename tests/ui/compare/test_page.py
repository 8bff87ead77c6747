"""The Compare page."""

import re

from tests.app import (
    start,
    text_of,
)


def test_compare_agrees_with_scikit_learn():
    same, default = re.findall(r"weights differ by at most (\S+)", text_of(start("compare", data="NHANES")))
    assert float(same) < 1e-6
    assert float(default) < 1e-2
