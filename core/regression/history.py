"""The loss curve of a run, thinned so that it stays small however long the run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise


@dataclass
class History:
    iterations: list[int] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)

    def record(self, iteration: int, loss: float) -> None:
        self.iterations.append(iteration)
        self.losses.append(loss)

    def next_due(self) -> int:
        """Every iteration at first, then every 5% further on: under 300 points for 2,000,000 iterations."""
        last = self.iterations[-1]
        return last + max(1, last // 20)

    def ended_worse(self) -> bool:
        return not self.losses[-1] <= self.losses[0]

    def is_bouncing(self) -> bool:
        """Whether the loss still rises now and then, which batch descent at a sound rate never lets it do."""
        recent = self.losses[-15:]
        return any(later > earlier * (1 + 1e-9) for earlier, later in pairwise(recent))


# Called after every step with the history so far and the iterations done. It may raise to end the run.
Watcher = Callable[[History, float], None]
