"""A study: one dataset, one set of settings, the model fitted from them, and whatever is derived from that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from logitlab.core import InputError, Model, bootstrap, cross_validate, split
from logitlab.core.arrays import Array
from logitlab.core.model.fitting import fit_described
from logitlab.core.model.sample import Sample
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.settings import Settings
from logitlab.core.table.cohort import Description
from logitlab.core.table.columns import as_labels
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report.memo import Memo
from logitlab.ui.checking import cohort_of
from logitlab.ui.datasets import Dataset

TRAINING, TEST, CROSS_VALIDATED, EXTERNAL = "Training rows", "Test rows", "Cross-validated", "External file"


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    description: Description
    settings: Settings
    test_share: float
    training: pd.DataFrame
    test: pd.DataFrame
    model: Model
    history: History
    event: tuple[str, ...]
    memo: Memo = field(default_factory=Memo)

    @classmethod
    def run(
        cls, dataset: Dataset, description: Description, settings: Settings, test_share: float, watch: Watcher
    ) -> "Study":
        seed, latest = settings.random_state or 0, History()
        # Checked on the whole table first, so that an error counts rows as the file does.
        event = cohort_of(dataset, description).outcome.event
        training, test = dataset.memo(
            "split",
            lambda: split(dataset.table, test_share, seed) if test_share else (dataset.table, dataset.table[:0]),
            (test_share, seed),
        )

        def keep_history(history: History, done: float) -> None:
            nonlocal latest
            latest = history
            watch(history, done)

        description = _narrowed(replace(description, event=event), training) if test_share else description
        model = fit_described(training, description, settings, keep_history)
        return cls(dataset, description, settings, test_share, training, test, model, latest, event)

    @property
    def seed(self) -> int:
        return self.settings.random_state or 0

    @property
    def sample(self) -> Sample:
        return self.memo("sample", lambda: Sample.of(self.model, self.training))

    @property
    def standardized(self) -> tuple[Array, Array]:
        """The weights for standardised terms, and the terms' standard deviations."""

        def compute() -> tuple[Array, Array]:
            sample = Sample.of(self.model, self.training)  # its design matrix is too large to keep
            return sample.standardized_weights, sample.X.std(axis=0)

        return self.memo("standardized", compute)

    @property
    def on_training(self) -> Evaluation:
        return self.memo(TRAINING, lambda: Evaluation.of(self.model, self.training))

    @property
    def on_test(self) -> Evaluation | None:
        """None without a test row that can be scored."""

        def compute() -> Evaluation | None:
            try:
                return Evaluation.of(self.model, self.test, self.event)
            except InputError:
                return None

        return self.memo(TEST, compute) if len(self.test) else None

    def cross_validated(self, folds: int) -> Evaluation:
        return self.memo(CROSS_VALIDATED, lambda: cross_validate(self.model, self.training, folds, self.seed), folds)

    @property
    def usual_resamples(self) -> int:
        """Fewer on large data, where each takes longer and there is less optimism to measure."""
        work = (
            self.model.rows_used
            * max(1.0, len(self.model.terms) / 12) ** 2
            * (10 if self.model.method == "firth" else 1)
        )
        return 500 if work <= 20_000 else 100 if work <= 200_000 else 20

    def corrected(self, resamples: int, progress: Callable[[float], None] | None = None) -> Bootstrap:
        return self.memo(
            "bootstrap", lambda: bootstrap(self.model, self.training, resamples, self.seed, progress), resamples
        )


def _narrowed(description: Description, training: pd.DataFrame) -> Description:
    """Without the rare values that fell wholly in the test rows, which `fit` would take for typing errors."""

    def present(name: str, values: Sequence[str]) -> list[str]:
        levels = as_labels(training[name]).levels
        return [value for value in values if value in levels] or list(values)

    keep = {name: rule if isinstance(rule, Mapping) else present(name, rule) for name, rule in description.keep.items()}
    return replace(description, event=present(description.outcome, description.event or ()), keep=keep)
