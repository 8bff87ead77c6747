"""The time to write a whole report, each run in a new process. Run: python -m benchmarks.report"""

import json
import statistics
import subprocess
import sys
import time

import numpy as np

from benchmarks.timing import duration, header, row

RUNS = 3


def cohort(rows, seed):
    """Ten terms: five lines, a spline of three and a category of two."""
    random = np.random.default_rng(seed)
    table = {f"x{index}": random.normal(50, 10, rows).round(1) for index in range(6)}
    logit = sum((column - 50) * 0.01 * (index + 1) for index, column in enumerate(table.values())) - 1
    return table | {
        "stage": random.choice(["I", "II", "III"], rows),
        "y": random.random(rows) < 1 / (1 + np.exp(-logit)),
    }


def one_run(image_formats):
    """The seconds of each step. Each library's import is counted in the first step that needs it."""
    from logitlab.core import fit

    table, later = cohort(2_000, 0), cohort(2_000, 1)
    model = fit(table, "y", [name for name in table if name != "y"], splines=["x0"])
    marks = [time.perf_counter()]
    from logitlab.report import exports, report_of

    document = report_of(model, table, later)
    marks.append(time.perf_counter())
    for write in (exports.to_word, exports.to_html, exports.to_workbook):
        write(document)
        marks.append(time.perf_counter())
    exports.to_figures(document, image_formats)
    marks.append(time.perf_counter())
    return [*np.diff(marks), marks[-1] - marks[0]]


def main():
    header("Figures as", "Analysis", "Word", "HTML", "Workbook", "Figures, at both widths", "All")
    for formats in (["svg"], ["pdf"], ["tiff"], ["png"], ["svg", "pdf", "tiff", "png"]):
        command = [sys.executable, "-m", "benchmarks.report", *formats]
        runs = [json.loads(subprocess.check_output(command)) for _ in range(RUNS)]
        row(", ".join(formats).upper(), *(duration(statistics.median(step)) for step in zip(*runs, strict=True)))


if __name__ == "__main__":
    print(json.dumps(one_run(sys.argv[1:]))) if sys.argv[1:] else main()
