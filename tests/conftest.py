import numpy as np
import pytest

from logitlab.core import synthetic
from tests import browser as drive
from tests.shared import unavailable


@pytest.fixture(scope="session")
def people():
    """A realistic simulated cohort, with a category of four levels that shifts nothing."""
    table = dict(synthetic.realistic(rows=1500, seed=3))
    table["site"] = np.random.default_rng(3).choice(["North", "South", "East", "West"], 1500)
    return table


@pytest.fixture(scope="session")
def browser():
    if not drive.CHROMIUM:
        unavailable("Chromium is not on the PATH, and CHROMIUM is not set")
    with drive.chromium() as launched:
        yield launched
