"""The course of a run, thinned so that it stays small however long the run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from logitlab.core.arrays import Array


@dataclass(eq=False)
class History:
    iterations: list[int] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)  # the objective, so with any penalty
    weights: list[Array] = field(default_factory=list)  # in the units of X, the intercept first
    rates: list[float] = field(default_factory=list)  # the learning rate that led to each point; empty for Newton

    def record(self, iteration: int, loss: float, weights: Array, rate: float | None = None) -> None:
        self.iterations.append(iteration)
        self.losses.append(loss)
        self.weights.append(weights)
        if rate is not None:
            self.rates.append(float(rate))

    def next_due(self) -> int:
        """Every iteration at first, then every 5% further on: under 300 points for 2,000,000 iterations."""
        last = self.iterations[-1]
        return last + max(1, last // 20)

    def ended_worse(self) -> bool:
        return _is_rise(self.losses[0], self.losses[-1])

    def ended_at_its_worst(self) -> bool:
        return self.ended_worse() and self.losses[-1] == max(self.losses)

    def overshot(self) -> bool:
        """Whether the loss was ever above where it began."""
        return _is_rise(self.losses[0], max(self.losses))

    def has_risen(self, last: int = 0) -> bool:
        """Whether the loss rose from one point to the next: anywhere, or among the `last` few."""
        return any(_is_rise(*pair) for pair in pairwise(self.losses[-last:]))


def _is_rise(earlier: float, later: float) -> bool:
    return later > earlier * (1 + 1e-9)


# Called after every step with the history so far and the iterations done. It may raise to end the run.
Watcher = Callable[[History, float], None]
