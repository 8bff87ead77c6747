import numpy as np
import pytest

from logitlab.core import synthetic


@pytest.fixture(scope="session")
def people():
    """A realistic simulated cohort, with a category of four levels that shifts nothing."""
    table = dict(synthetic.realistic(rows=1500, seed=3))
    table["site"] = np.random.default_rng(3).choice(["North", "South", "East", "West"], 1500)
    return table
