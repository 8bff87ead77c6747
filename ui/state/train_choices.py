"""The Train page's choices: the solver's settings, and which rows are held out. A tuned penalty is in the recipe."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Literal

from logitlab.report import SOLVERS
from logitlab.ui.state.limits import SEEDS, OneOf, round_numbers
from logitlab.ui.state.sources import NHANES, TUTORIAL, UPLOAD

ITERATIONS = OneOf(round_numbers(1, 2_000_000))


@dataclass(frozen=True)
class HoldOut:
    """The test rows, named by their values in a column or by the least of them."""

    column: str
    values: tuple[str, ...] = ()
    least: float | str | None = None  # a number, or a date as 2024-01-31
    order: Literal["", "day-first", "month-first"] = ""  # for dates that could be either

    def __post_init__(self) -> None:
        if isinstance(self.least, str):
            date.fromisoformat(self.least)

    @property
    def rule(self) -> Any:
        """As in `keep`. Empty until rows are named."""
        if self.least is None:
            return self.values
        return {"min": self.least, "dates": self.order} if self.order else {"min": self.least}


@dataclass(frozen=True)
class TrainChoices:
    solver: Annotated[str, OneOf({title: name for name, title in SOLVERS.items()})] = "batch"
    rate: Annotated[float, OneOf(round_numbers(1e-5, 100))] = 2.0
    iterations: Annotated[int, ITERATIONS] = 100_000  # of batch descent
    passes: Annotated[int, ITERATIONS] = 1000  # of stochastic and mini-batch descent
    steps: Annotated[int, OneOf(round_numbers(1, 200, (1, 2, 3, 5)))] = 200  # of Newton's method
    batch: Annotated[int, OneOf({str(2**power): 2**power for power in range(1, 13)})] = 64
    l2: Annotated[float, OneOf({"0": 0} | round_numbers(0.01, 1000))] = 0.0
    standardise: bool = True
    firth: bool = False
    test: Annotated[float, OneOf({f"{share}%": share / 100 for share in range(0, 55, 5)})] = 0.2
    hold_out: HoldOut | None = None
    seed: Annotated[int, SEEDS] = 0

    @classmethod
    def starting(cls, source: str) -> "TrainChoices":
        special = {
            TUTORIAL: cls(rate=0.1, iterations=10_000),
            NHANES: cls(solver="newton"),
            UPLOAD: cls(solver="newton", test=0.0),
        }
        return special.get(source, cls())

    @property
    def solver_fields(self) -> dict[str, str]:
        """The fields that apply to the chosen solver, each with the argument of `fit` that it sets."""
        own = {
            "newton": {"steps": "max_iter"},
            "batch": {"rate": "learning_rate", "iterations": "max_iter"},
            "sgd": {"rate": "learning_rate", "passes": "max_iter"},
            "minibatch": {"rate": "learning_rate", "passes": "max_iter", "batch": "batch_size"},
        }[self.solver]
        firth = {"firth": "firth"} if self.solver == "newton" and not self.l2 else {}
        return {"solver": "solver", **own, "l2": "l2", "standardise": "standardize", **firth}

    def arguments(self, source: str) -> dict[str, Any]:
        arguments = {argument: getattr(self, name) for name, argument in self.solver_fields.items()}
        if self.solver == "newton" and self.steps == TrainChoices.steps:
            arguments["max_iter"] = None  # it is the default, which printed code need not state
        runs_to_the_end = source == TUTORIAL and self.solver == "batch"  # as the worked example does
        return arguments | {"random_state": self.seed, "tol": 0 if runs_to_the_end else None}
