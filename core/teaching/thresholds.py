"""From risks to decisions: the confusion matrix at each threshold, and the ROC curve that they trace."""

from dataclasses import dataclass

from logitlab.core.arrays import Array
from logitlab.core.ranking import Ranking
from logitlab.core.regression import sigmoid
from logitlab.core.teaching.lesson import Lesson
from logitlab.core.validation import Confusion, Decisions

PERCENTS = (*range(100, 15, -5), 17, 15, 12, 10, 8, 6, 5, 4, 3, 2, 1, 0)


@dataclass(frozen=True, eq=False)
class Sweep:
    risks: Array
    y: Array
    confusions: dict[int, Confusion]  # by the threshold in per cent, falling
    roc: tuple[Array, Array]
    auc: float

    def threshold_for(self, miss_cost: float) -> int:
        """Calling someone positive risks 1 - p of a false positive, and not doing so risks p * `miss_cost`."""
        return min(self.confusions, key=lambda percent: abs(percent - 100 / (1 + miss_cost)))


def sweep(lesson: Lesson) -> Sweep:
    ranking = Ranking.of(lesson.logits, lesson.y)
    decisions = Decisions(ranking, None)
    # No risk is truly 100%, though one may be rounded to it.
    nobody_called = Confusion(0, 0, ranking.events, ranking.others)
    confusions = {at: decisions.confusion(at / 100) if at < 100 else nobody_called for at in PERCENTS}
    return Sweep(sigmoid(lesson.logits), lesson.y, confusions, ranking.roc(), ranking.auc.value)
