"""What the visitor has chosen on the Evaluate page, and the sets of rows that the model can be judged on."""

from collections.abc import Callable
from dataclasses import dataclass

from logitlab.core import InputError
from logitlab.core.table.columns import Table
from logitlab.core.table.survey import ColumnFacts
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report.study import CROSS_VALIDATED, EXTERNAL, TEST, TRAINING, Study


@dataclass
class Choices:
    """A plain object, so that the report, which is made outside a run of the page, sees the latest ones."""

    rows: str | None = None
    threshold: int = 20  # percent
    resamples: int | None = None
    folds: int = 10
    subgroup: str | None = None


@dataclass(frozen=True, eq=False)
class External:
    name: str
    table: Table  # with its columns under the model's names
    event: tuple[str, ...] | None
    facts: dict[str, ColumnFacts]
    result: Evaluation


@dataclass(frozen=True, eq=False)
class Assessment:
    study: Study
    choices: Choices
    external: External | None

    @property
    def held_out(self) -> dict[str, Evaluation]:
        """The strongest evidence first."""
        results = {EXTERNAL: self.external and self.external.result, TEST: self.study.on_test}
        return {rows: result for rows, result in results.items() if result and not result.one_class}

    @property
    def row_sets(self) -> list[str]:
        model = self.study.model
        can_fold = model.converged and 1 < model.events < model.rows_used - 1
        return [*self.held_out, *[CROSS_VALIDATED] * can_fold, TRAINING]

    @property
    def rows(self) -> str:
        return self.choices.rows if self.choices.rows in self.row_sets else self.row_sets[0]

    @property
    def resamples(self) -> int:
        return self.choices.resamples or self.study.usual_resamples

    def result(self) -> Evaluation:
        if self.rows == CROSS_VALIDATED:
            return self.study.cross_validated(self.choices.folds)
        return self.held_out.get(self.rows) or self.study.on_training

    def corrected(self, progress: Callable[[float], None] | None = None) -> Bootstrap | None:
        try:
            return self.study.corrected(self.resamples, progress)
        except InputError:
            return None

    @property
    def subgroup_columns(self) -> list[str]:
        facts = self.external.facts if self.external and self.rows == EXTERNAL else self.study.facts
        outcome = self.study.model.outcome.name
        return [
            name
            for name, column in facts.items()
            if name != outcome
            and (column.kind == "category" or (column.kind == "number" and 0 < len(column.levels) <= 10))
        ]

    @property
    def subgroup(self) -> str | None:
        columns = self.subgroup_columns
        return self.choices.subgroup if self.choices.subgroup in columns else next(iter(columns), None)

    def subgroups(self, column: str) -> dict[str, Evaluation]:
        tables = {TEST: self.study.test} | ({EXTERNAL: self.external.table} if self.external else {})
        result, table = self.result(), tables.get(self.rows, self.study.training)
        return self.study.memo("subgroups", lambda: result.subgroups(table, column), (result, column))
