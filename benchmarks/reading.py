"""Reading and writing files, against pandas. Run as `python -m benchmarks.reading`."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd

from benchmarks.timing import duration, header, row, seconds
from logitlab.data import load_cohort, read_table, to_csv

SIZES = (1_000, 100_000, 1_000_000)
STYLES = {"clean": {}, "semicolons, decimal commas": {"sep": ";", "decimal": ","}}

# Arrow's memory is invisible to tracemalloc, so a fresh process is watched from a thread.
MEMORY_PROBE = """
import sys, threading, psutil
from logitlab.data import read_table
content = sys.stdin.buffer.read()
read_table(b"a,b\\n1,x")
tables = []
memory = psutil.Process().memory_info
before = peak = memory().rss
reader = threading.Thread(target=lambda: tables.append(read_table(content)))
reader.start()
while reader.is_alive():
    peak = max(peak, memory().rss)
    reader.join(0.002)
print(peak - before, memory().rss - before)
"""


def patients(rows):
    """The bundled cohort resampled, with an identifier and a measurement that seldom repeats."""
    table = load_cohort().sample(rows, replace=True, random_state=0, ignore_index=True)
    table.insert(0, "id", np.arange(rows))
    return table.assign(marker=np.random.default_rng(0).lognormal(4, 1, rows).round(4))


def megabytes(content):
    """The peak while reading, and what stays taken while the table is held."""
    probe = subprocess.run([sys.executable, "-c", MEMORY_PROBE], input=content, capture_output=True, check=True)
    return [f"{int(size) / 2**20:.0f} MB" for size in probe.stdout.split()]


def compare_reading(name, table, style):
    content = table.to_csv(index=False, **style).encode()
    ours = seconds(lambda: read_table(content))
    theirs = seconds(lambda: pd.read_csv(io.BytesIO(content), **style))
    sizes = f"{len(content) / 2**20:.1f} MB", *megabytes(content)
    row(name, f"{len(table):,}", duration(ours), duration(theirs), f"{ours / theirs:.2f}", *sizes)


def main():
    tables = [patients(rows) for rows in SIZES]
    header("File", "Rows", "read_table", "pandas.read_csv", "Ratio", "File size", "Peak memory", "Memory kept")
    for name, style in STYLES.items():
        for table in tables:
            compare_reading(name, table, style)

    largest = tables[-1]
    ours = seconds(lambda: to_csv(largest), at_least=1)
    theirs = seconds(lambda: largest.to_csv(index=False), at_least=1)
    header("Rows", "to_csv", "DataFrame.to_csv", "Ratio")
    row(f"{len(largest):,}", duration(ours), duration(theirs), f"{ours / theirs:.2f}")


if __name__ == "__main__":
    main()
