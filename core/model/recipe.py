"""`Recipe` and `fit`: from a table to a Model."""

from dataclasses import dataclass, fields

from logitlab.core.model.fitting import fit_described
from logitlab.core.model.model import Model
from logitlab.core.model.procedure import Procedure
from logitlab.core.regression.history import Watcher
from logitlab.core.table.cohort import Description
from logitlab.core.table.columns import Table


@dataclass(frozen=True)
class Recipe(Procedure):
    def fit(self, table: Table, watch: Watcher | None = None) -> Model:
        self.check()
        described = Description(**{each.name: getattr(self, each.name) for each in fields(Description)})
        return fit_described(table, described, self.settings, watch)
