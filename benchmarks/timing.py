"""Timing and reporting shared by the benchmarks."""

import statistics
import time
import tracemalloc


def seconds(work, budget=1.5, at_least=3):
    """The median time of `work`, after one untimed call, repeated for about `budget` seconds."""
    work()
    times = []
    while len(times) < at_least or sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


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
