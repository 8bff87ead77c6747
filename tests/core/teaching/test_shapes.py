import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from logitlab.core.teaching import REMEDIES, SHAPES, bending


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("remedy", REMEDIES)
def test_descent_runs_from_the_best_line_to_the_best_curve_and_only_the_right_terms_mend(shape, remedy):
    result = bending(shape, remedy)
    for columns, loss, tolerance in ((2, result.losses[0], 1e-8), (None, result.losses[-1], 0.005)):
        X = result.X[:, :columns]
        best = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, result.y)
        assert loss == pytest.approx(log_loss(result.y, best.predict_proba(X)), abs=tolerance)
    assert result.accuracies[0] < 0.6
    assert result.is_mended == ((shape, remedy) not in [("Ring", "Product"), ("XOR", "Splines")])


def test_the_picture_has_the_shape_of_its_data():
    ring, xor = bending("Ring", "Splines").risks[-1], bending("XOR", "Product").risks[-1]
    corners = np.ix_([0, -1], [0, -1])
    assert ring[corners].max() < 0.1 < 0.9 < ring[10, 10]
    assert xor[corners].round().tolist() == [[1, 0], [0, 1]]
