"""Where a solver ended, and what it found on the way."""

from dataclasses import dataclass, field

from logitlab.core.arrays import Array
from logitlab.core.messages import Message
from logitlab.core.regression.history import History
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.separation import Separation


@dataclass(eq=False)
class Solution:
    objective: Objective  # without Firth's penalty
    weights: Array  # for the columns as `objective.scaling` scales them
    iterations: int = 0
    converged: bool = False
    diverged: bool = False
    is_firth: bool = False
    history: History = field(default_factory=History)
    separation: Separation | None = None
    redundant: dict[int, list[int]] = field(default_factory=dict)  # column -> those it repeats
    messages: list[Message] = field(default_factory=list)  # about the course of the run
