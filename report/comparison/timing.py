"""How long a fit takes once everything is loaded."""

import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from logitlab.core.regression import History, Watcher

T = TypeVar("T")
LONG = 1.5  # seconds. Beside a run this long, warming up and noise are small
ENOUGH = 0.15  # seconds of repeats
FEWEST_REPEATS, MOST_REPEATS = 2, 15


class Timing(NamedTuple):
    seconds: float
    repeats: int  # the warm runs that it is the best of; 0 for one long run
    is_estimated: bool = False  # from the pace of its first steps


class _OutOfTime(Exception):
    pass


def timed(run: Callable[[], T]) -> tuple[T, Timing]:
    start = time.perf_counter()
    result = run()
    if (first := time.perf_counter() - start) > LONG:
        return result, Timing(first, 0)
    times: list[float] = []
    while len(times) < FEWEST_REPEATS or (len(times) < MOST_REPEATS and sum(times) < ENOUGH):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return result, Timing(min(times), len(times))


def timed_descent(run: Callable[[Watcher], object], iterations: int) -> Timing:
    """Its steps all cost the same, so a long run need not be sat through again."""

    def limited() -> None:
        steps: list[tuple[float, float]] = []
        start = time.perf_counter()

        def watch(_: History, done: float) -> None:
            now = time.perf_counter()
            if not steps:
                steps.append((now, done))
            began, first = steps[0]
            if now - began > LONG / 2 and done > first:
                raise _OutOfTime(began - start + (now - began) * (iterations - first) / (done - first))

        run(watch)

    try:
        return timed(limited)[1]
    except _OutOfTime as estimate:
        return Timing(estimate.args[0], 0, is_estimated=True)
