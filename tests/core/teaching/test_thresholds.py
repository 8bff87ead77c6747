import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score

from logitlab.core.teaching import sweep


def test_every_confusion_matrix_and_the_auc_are_scikit_learns(lesson):
    swept = sweep(lesson)
    assert swept.auc == pytest.approx(roc_auc_score(lesson.y, swept.risks))
    for percent, each in swept.confusions.items():
        expected = confusion_matrix(lesson.y, swept.risks >= percent / 100)
        assert [[each.tn, each.fp], [each.fn, each.tp]] == expected.tolist()


def test_the_sweep_runs_from_corner_to_corner_even_when_risks_round_to_one(separated):
    first, *_, last = sweep(separated).confusions.values()
    assert (first.tp, first.fp, last.tn, last.fn) == (0, 0, 0, 0)


def test_the_threshold_is_where_the_two_expected_costs_are_equal(lesson):
    for cost in (1, 3, 4, 9, 19):
        risk = sweep(lesson).threshold_for(cost) / 100
        assert risk * cost == pytest.approx(1 - risk)
