"""Timing and reporting shared by the benchmarks."""

import statistics
import time
import tracemalloc


def seconds(work, budget=1.0, at_least=3):
    """The median time of `work`, repeated for about `budget` seconds.

    The first call warms up and is not counted, unless it alone takes the whole budget and one time is enough.
    """
    first = _once(work)
    times = [first] if first > budget and at_least == 1 else []
    while len(times) < at_least or sum(times) < budget:
        times.append(_once(work))
    return statistics.median(times)


def _once(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def peak_bytes(work):
    """The most memory that Python and NumPy held at once during `work`, beyond what they held before."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def header(*titles):
    """Start a Markdown table, ready to paste into docs/benchmarks.md."""
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
