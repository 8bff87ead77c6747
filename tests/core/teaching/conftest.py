import numpy as np
import pytest

from logitlab.core import synthetic
from logitlab.core.teaching import Lesson


def scores(overlap):
    *columns, passed = synthetic.two_features(rows=200, overlap=overlap).values()
    return Lesson.of(np.column_stack(columns), passed == 1)


@pytest.fixture
def lesson():
    return scores(1.0)


@pytest.fixture
def separated():
    return scores(0.0)
