import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

from logitlab.core.teaching import imbalance


@pytest.mark.parametrize(("auc", "percent"), [(0.6, 50), (0.8, 20), (0.8, 2), (0.95, 5)])
def test_the_counts_are_those_of_scikit_learn_on_a_large_population(auc, percent):
    sizes = 400 * (100 - percent), 400 * percent
    y = np.repeat([False, True], sizes)
    x = np.concatenate([norm.ppf((np.arange(size) + 0.5) / size) for size in sizes]) + y * norm.ppf(auc) * 2**0.5
    assert roc_auc_score(y, x) == pytest.approx(auc, abs=1e-3)
    called = LogisticRegression(C=np.inf, tol=1e-8).fit(x[:, None], y).predict(x[:, None])
    each = imbalance(auc).confusions[percent]
    assert [each.tn, each.fp, each.fn, each.tp] == pytest.approx(confusion_matrix(y, called).ravel() / 100, abs=0.6)
