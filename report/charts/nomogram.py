"""A nomogram as rms draws it: a ruler of points, an axis for each predictor, and the total beside its risk."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from logitlab.core.model import Category, Nomogram, Patient, Tick, round_step
from logitlab.report import words
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart
from logitlab.report.drawing import INK, ORANGE, Axis, Labels, Line, Mark, Points, width_of, wrapped

ROW_HEIGHT = 46  # pixels
TICK = 0.1  # of a row
LETTER = 2.2  # the points that one letter may cover, in a narrow figure
LONGEST_LABEL = 24
EDGE = 5  # points of room at each end

# Labels on one side of an axis, each with its place on the ruler of points.
Lane = list[tuple[float, str]]


class Row(NamedTuple):
    title: str
    above: Lane
    below: Lane
    axis: int | None = None  # which of the nomogram's axes it draws


def nomogram_chart(nomogram: Nomogram, patient: Patient | None = None) -> Chart:
    points = nomogram.points(patient) if patient else {}
    total = sum(points.values())
    totals = _totals(nomogram, total)
    scale = 100 / totals[-1]
    rows = [Row("Points", _ruler([(at, f"{at}") for at in range(0, 101, 10)]), [])]
    for index, axis in enumerate(nomogram.axes):
        lanes = _lanes(axis.stretches, nomogram.model.design.predictor(axis.predictor).is_discrete)
        for start in range(0, len(lanes), 2):
            above, below = [*lanes, []][start : start + 2]
            rows.append(Row(axis.title + " (continued)" * bool(start), above, below, index))
    risks = [(tick.points * scale, tick.label) for tick in nomogram.risk_ticks if tick.points <= totals[-1]]
    rows.append(Row("Total points", _ruler([(at * scale, f"{at:g}") for at in totals]), []))
    rows.append(Row(f"Risk of {nomogram.model.outcome.phrase}", risks[::2], risks[1::2]))

    marks = _axes(rows)
    alt = f"Nomogram for {nomogram.model.outcome.phrase}"
    places = [0.0, 100.0]
    if patient:
        marked = [(points[group], row) for group, row in _rows_read(nomogram, patient, rows).items()]
        places += [at for at, _ in marked] + [total * scale]
        marks.append(Line([total * scale] * 2, [len(rows) - 2, len(rows) - 1], color=ORANGE, dash="dot", hover=False))
        notes = [f"{at:.0f} points" for at, _ in marked] + [f"{total:.0f} points", words.risk(nomogram.risk(total))]
        x, y = zip(*marked, (total * scale, len(rows) - 2), (total * scale, len(rows) - 1), strict=True)
        marks.append(Points(x, y, "This patient", ORANGE, "diamond", size=11, notes=notes))
        alt += f". This patient has {total:.0f} points, a risk of {notes[-1]}"
    x_axis = Axis(range=(min(places) - EDGE, max(places) + EDGE), visible=False)
    y_axis = Axis(range=(len(rows) - 0.4, -0.6), labels=[row.title for row in rows], grid=False)
    return chart(marks, x_axis, y_axis, alt, 80 + ROW_HEIGHT * len(rows))


def _totals(nomogram: Nomogram, patients_total: float) -> list[float]:
    """Round totals from 0, which stop once the risk has no further to rise."""
    last_risk = max((tick.points for tick in nomogram.risk_ticks), default=math.inf)
    most = max(min(nomogram.most_points, 1.25 * last_risk), patients_total, 10)
    step = round_step(most / 5, (5, 2, 1))
    return [step * count for count in range(math.ceil(most / step - 1e-9) + 1)]


def _ruler(lane: Lane) -> Lane:
    """Every other label comes first, so that a narrow figure drops them evenly."""
    return lane[::2] + lane[1::2]


def _lanes(stretches: Sequence[Sequence[Tick]], is_discrete: bool) -> list[Lane]:
    """A curve that turns back changes sides. Levels, and the ends of a short axis, go wherever they do not touch."""
    lanes = [[(tick.points, tick.label) for tick in stretch] for stretch in stretches]
    ends = [lanes[0][0], lanes[0][-1]]
    if is_discrete or (len(lanes) == 1 and _touch(*ends)):
        return _spread(lanes[0] if is_discrete else ends)
    return [[lane[-1], lane[0], *_ruler(lane[1:-1])] for lane in lanes]


def _spread(labels: Lane) -> list[Lane]:
    lanes: list[Lane] = []
    for at, text in sorted(labels):
        label = at, wrapped(text, LONGEST_LABEL, 1)[0]
        free = next((lane for lane in lanes if not _touch(lane[-1], label)), None)
        if free is None:
            lanes.append([label])
        else:
            free.append(label)
    return lanes


def _touch(first: tuple[float, str], second: tuple[float, str]) -> bool:
    return abs(_middle(*first) - _middle(*second)) < LETTER * (width_of(first[1] + second[1]) / 2 + 2)


def _middle(at: float, text: str) -> float:
    """A long label at an end is moved inwards, to stay in the figure."""
    overhang = 0.6 * LETTER * width_of(text) / 2 - EDGE
    return min(max(at, overhang), 100 - overhang)


def _axes(rows: list[Row]) -> list[Mark]:
    strokes: list[list[tuple[float, float]]] = []
    marks: list[Mark] = []
    for index, row in enumerate(rows):
        parts = [row] if row.axis is None else [each for each in rows if each.axis == row.axis]
        places = [at for part in parts for at, _ in part.above + part.below]
        strokes.append([(min(places, default=0), index), (max(places, default=0), index)])
    for side, reach in (("above", -TICK), ("below", TICK)):
        ticks = [(at, index, text) for index, row in enumerate(rows) for at, text in getattr(row, side)]
        strokes += [[(at, index), (at, index + reach)] for at, index, _ in ticks]
        x, y = [_middle(at, text) for at, _, text in ticks], [index + 1.2 * reach for _, index, _ in ticks]
        marks.append(Labels(x, y, [text for *_, text in ticks], side, small=True, optional=True))
    x, y = np.array([corner for stroke in strokes for corner in (*stroke, (np.nan, np.nan))]).T
    return [Line(x, y, color=INK, width=1.2, hover=False), *marks]


def _rows_read(nomogram: Nomogram, patient: Patient, rows: list[Row]) -> dict[str, int]:
    """For each group of predictors, the row that fits the patient best."""
    design, values = nomogram.model.design, nomogram.model.values_of(patient)

    def distance(index: int) -> tuple[float, float]:
        axis = nomogram.axes[rows[index].axis or 0]
        from_given = sum(
            abs(design.predictor(name).coded(held) - values[name]).item() for name, held in axis.given.items()
        )
        predictor, value = design.predictor(axis.predictor), values[axis.predictor].item()
        labels = [text for _, text in rows[index].above + rows[index].below]
        if isinstance(predictor, Category):
            return from_given, wrapped(predictor.levels[value], LONGEST_LABEL, 1)[0] not in labels
        ticked = [tick.value for stretch in axis.stretches for tick in stretch if tick.label in labels]
        return from_given, max(min(ticked) - value, value - max(ticked), 0)

    by_group: dict[str, list[int]] = {}
    for index, row in enumerate(rows):
        if row.axis is not None:
            by_group.setdefault(nomogram.axes[row.axis].group, []).append(index)
    return {group: min(indices, key=distance) for group, indices in by_group.items()}
