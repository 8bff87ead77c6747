"""Which method solves for one strength."""

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.active_set import ActiveSetNewton
from logitlab.core.regression.penalties.batch import Batch
from logitlab.core.regression.penalties.penalty import Penalty
from logitlab.core.regression.penalties.screening import ScreenedDescent

# Newton's inverses cost fits x columns^3. It goes first up to FEW_COLUMNS, and is not tried beyond MOST_WORK.
FEW_COLUMNS = 64
MOST_WORK = 2e8

# Tolerances of Newton's last step and of descent's optimality conditions: along the path, and for the model kept.
PATH_TOLERANCES = 3e-4, 5e-6
FINAL_TOLERANCES = 1e-7, 1e-10


class Solver:
    """Tries the quickest method for the shape first, and hands what that leaves unfinished to the other.

    A path is followed in single precision for as long as that converges. The model kept, `final`, never is.
    """

    def __init__(self, batch: Batch, final: bool = False) -> None:
        self._exact = batch
        self._tolerances = FINAL_TOLERANCES if final else PATH_TOLERANCES
        self._use(batch if final else batch.in_single_precision())

    def _use(self, batch: Batch) -> None:
        self.batch = batch
        self._newton = ActiveSetNewton(batch, self._tolerances[0])
        self._descent = ScreenedDescent(batch, self._tolerances[1])

    def solve(self, penalty: Penalty, start: Array) -> tuple[Array, bool]:
        fits, columns = start.shape
        if columns <= FEW_COLUMNS:
            coefficients, converged = self._newton.solve(penalty, start, iterations=12)
        else:
            coefficients, converged = self._descent.solve(penalty, start, iterations=600)
        if not converged and self.batch is not self._exact:
            self._use(self._exact)
        if not converged and fits * columns**3 <= MOST_WORK:
            coefficients, converged = self._newton.solve(penalty, coefficients, iterations=40)
        if not converged:
            coefficients, converged = self._descent.solve(penalty, coefficients, iterations=1500)
        return coefficients, converged
