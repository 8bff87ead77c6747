"""How to fit: the arguments shared by `LogisticRegression` and `fit`."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from logitlab.core.errors import InputError
from logitlab.core.wording import quoted

# solver: (most iterations, tolerance). An iteration is one pass over the rows. Newton's tolerance is on the
# standardised weights; the others' is on the gradient, and looser where the steps are noisy.
SOLVER_DEFAULTS = {"newton": (200, 1e-7), "batch": (100_000, 1e-8), "sgd": (2_000, 1e-4), "minibatch": (20_000, 1e-4)}


@dataclass(frozen=True)
class Settings:
    solver: str = "newton"
    l2: float = 0.0
    firth: bool = False
    standardize: bool = True
    learning_rate: float = 0.1
    batch_size: int = 64
    max_iter: int | None = None
    tol: float | None = None
    random_state: int | None = 0

    def __post_init__(self) -> None:
        if self.solver not in SOLVER_DEFAULTS:
            raise InputError(f"There is no solver “{self.solver}”. The solvers are {quoted([*SOLVER_DEFAULTS])}.")
        require_number("l2", self.l2, 0)
        require_number("learning_rate", self.learning_rate, 0, above=True)
        require_number("batch_size", self.batch_size, 1, whole=True)
        for name, least, whole in (("max_iter", 1, True), ("tol", 0, False), ("random_state", 0, True)):
            if getattr(self, name) is not None:
                require_number(name, getattr(self, name), least, whole=whole)
        if self.firth and (self.l2 or self.solver != "newton"):
            raise InputError("Firth's method needs the Newton solver and no L2 penalty.")

    @property
    def iterations(self) -> int:
        return self.max_iter or SOLVER_DEFAULTS[self.solver][0]

    @property
    def tolerance(self) -> float:
        """What counts as converged. With tol=0 nothing stops the run early, but it is still judged."""
        return self.tol or SOLVER_DEFAULTS[self.solver][1]


def require_number(name: str, value: object, least: float, *, above: bool = False, whole: bool = False) -> None:
    # The built-in types come first because the abstract ones are slow to test.
    if isinstance(value, (int, Integral) if whole else (float, int, Real)):
        number = float(value)
        if math.isfinite(number) and (number > least if above else number >= least):
            return
    kind, bound = "a whole number" if whole else "a number", "above" if above else "of at least"
    raise InputError(f"{name} must be {kind} {bound} {least}, not {value!r}.")
