import pytest
from scipy.special import expit
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss, roc_auc_score

from logitlab.core.teaching import FAULTS, recalibration


@pytest.mark.parametrize("fault", FAULTS)
def test_recalibration_undoes_the_fault_and_leaves_the_auc(fault):
    result, (shift, stretch) = recalibration(fault), FAULTS[fault]
    before, *_, after = result.stages
    observed, predicted = calibration_curve(result.y, expit(result.logits), n_bins=10, strategy="quantile")
    assert result.observed == pytest.approx(observed)
    assert before.predicted == pytest.approx(predicted)
    assert before.loss == pytest.approx(log_loss(result.y, expit(result.logits)))
    assert (result.intercept, result.slope * stretch) == pytest.approx((-shift / stretch, 1), abs=0.1)
    assert abs(after.predicted - observed).max() < 0.06 < 0.12 < abs(predicted - observed).max()
    assert [stage.auc for stage in result.stages] == pytest.approx([roc_auc_score(result.y, result.logits)] * 11)
