"""What a careful statistician would ask about the data before fitting. Each finding has a remedy."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.ranking import Ranking
from logitlab.core.regression.notes import scarcity
from logitlab.core.table.cohort import Cohort, Description
from logitlab.core.table.columns import (
    Column,
    Labels,
    Table,
    as_labels,
    as_numbers,
    holds_numbers,
    pick_columns,
    text_of,
)
from logitlab.core.table.survey import ColumnFacts
from logitlab.core.wording import quoted

GIVEAWAY_AUC = 0.99
RARE_LEVEL_ROWS = 5
HIGH_INFLATION = 10
MISSING_CODES = (99, 999, 9999, 99999, -1, -9, -99, -999, -9999)


class Finding(NamedTuple):
    message: str
    remedy: str  # "drop" the column, "merge" `values` or treat them as "missing", keep "distinct" rows, or "" for none
    column: str = ""
    values: tuple[str, ...] = ()


def column_findings(facts: dict[str, ColumnFacts], description: Description) -> list[Finding]:
    """Those that can be made before any rows are chosen, and that may be why none can be."""
    findings = []
    for name in description.predictors:
        kind, share = facts[name].kind, facts[name].missing_share
        if kind in ("identifier", "text"):
            what = "an identifier" if kind == "identifier" else "free text or dates"
            findings.append(
                Finding(f"“{name}” looks like {what}, which cannot predict for a new patient.", "drop", name)
            )
        elif share > 0.5:
            findings.append(
                Finding(f"“{name}” is empty in {share:.0%} of the rows, and costs all of those.", "drop", name)
            )
    return findings


def cohort_findings(table: Table, cohort: Cohort) -> list[Finding]:
    findings: list[Finding] = []
    for name, column in cohort.columns.items():
        findings += _rare_levels(name, column) if isinstance(column, Labels) else _missing_codes(name, column)
        findings += _giveaway(name, column, cohort.y)
    terms = sum(len(column.counts()) - 1 if isinstance(column, Labels) else 1 for column in cohort.columns.values())
    if too_few := scarcity(cohort.flow.used, cohort.flow.events, terms):
        findings.append(Finding(f"“{cohort.outcome.name}”: {too_few}", ""))
    return [*findings, *_collinearity(cohort), *_repeated_rows(table)]


def _rare_levels(name: str, column: Labels) -> Iterator[Finding]:
    if rare := [level for level, count in column.counts().items() if count < RARE_LEVEL_ROWS]:
        yield Finding(
            f"“{name}” has rare levels, with under {RARE_LEVEL_ROWS} rows each: {quoted(rare)}. They may be "
            "typing errors, and their effects cannot be estimated.",
            "merge",
            name,
            tuple(rare),
        )


def _missing_codes(name: str, values: Array) -> Iterator[Finding]:
    distinct = np.unique(values)
    if len(distinct) < 8:
        return
    for code, neighbour in ((distinct[0], distinct[1]), (distinct[-1], distinct[-2])):
        if code not in MISSING_CODES and not (code == 0 and neighbour > 0):
            continue
        others = values[values != code]
        edge, first, third = np.quantile(others, [0.01 if neighbour > code else 0.99, 0.25, 0.75])
        if code == 0:
            # Real zeros have values close above them. Codes sit across a gap from where the values begin.
            begins_abruptly = (
                neighbour >= 5 * np.median(np.diff(distinct[1:21])) and (others <= 2 * neighbour).sum() >= 5
            )
            is_apart = edge > 0.75 * (third - first) > 0 and neighbour > 2 * np.diff(distinct[1:]).min()
            is_code = is_apart or (begins_abruptly and neighbour > first / 10)
        else:
            is_code = (
                abs(code - neighbour) > max(third - first, np.ptp(others) / 2)
                or code < 0 <= neighbour < edge + 1 < first
            )
        if is_code:
            yield Finding(
                f"“{name}” is {text_of(code)} in {len(values) - len(others):,} of the rows, well apart from "
                "its other values. That looks like a code for a missing value.",
                "missing",
                name,
                (text_of(code),),
            )


def _giveaway(name: str, column: Column, y: Array) -> Iterator[Finding]:
    rarer = y if y.mean() <= 0.5 else ~y
    if rarer.sum() < 10:
        return
    if isinstance(column, Labels):
        rows = np.bincount(column.codes)
        if np.count_nonzero(rows) > len(y) / 5:
            return
        column = (np.bincount(column.codes, rarer) / np.maximum(rows, 1))[column.codes]
    auc = Ranking.of(column, rarer).auc.value
    if max(auc, 1 - auc) >= GIVEAWAY_AUC or _has_sharp_edge(column, rarer) or _has_sharp_edge(-column, rarer):
        yield Finding(
            f"“{name}” gives the outcome away: alone, it settles most cases (AUC {max(auc, 1 - auc):.2f}). "
            "It may be part of the outcome's definition, or known only afterwards.",
            "drop",
            name,
        )


def _has_sharp_edge(values: Array, rarer: Array) -> bool:
    """Most cases lie above every other row, yet just below that edge many rows are not cases.

    A definition such as "6.5 or more" does this. A predictor that is merely strong shades off instead.
    """
    is_beyond = values > values[~rarer].max()
    if is_beyond.sum() <= rarer.sum() / 2:
        return False
    below = np.sort(values[~is_beyond])
    return bool(rarer[~is_beyond & (values >= below[-min(20, len(below))])].mean() < 0.7)


def _collinearity(cohort: Cohort) -> Iterator[Finding]:
    stride = len(cohort.y) // 100_000 | 1
    sampled = {name: column[::stride] for name, column in cohort.columns.items() if not isinstance(column, Labels)}
    numbers = {name: values for name, values in sampled.items() if np.ptp(values) > 0}
    if len(numbers) < 2 or len(cohort.y) < 2 * len(numbers):
        return
    names, correlation = list(numbers), np.corrcoef(list(numbers.values()))
    inflation = np.linalg.inv(correlation + 1e-10 * np.eye(len(names))).diagonal()
    if inflation.max() > HIGH_INFLATION:
        worst = int(np.flatnonzero(inflation > 0.999 * inflation.max())[-1])
        closest = int(np.abs(correlation[worst] - np.eye(len(names))[worst]).argmax())
        yield Finding(
            f"“{names[worst]}” is highly collinear with other predictors, above all “{names[closest]}” "
            f"(they explain {1 - 1 / inflation[worst]:.0%} of it), so their separate effects are unstable.",
            "drop",
            names[worst],
        )


def _repeated_rows(table: Table) -> Iterator[Finding]:
    """Rows equal in every column, where the columns are too varied for that to be chance."""
    columns = pick_columns(table, list(table.keys()))
    rows, random = len(columns[0]), np.random.default_rng(0)
    fingerprints, chance_of_a_match = np.zeros(rows, dtype=np.uint64), 1.0
    for column in columns:
        values = as_numbers(column)[0] if holds_numbers(column) else as_labels(column).codes.astype(float)
        bits = (values + 0.0).view(np.uint64)
        fingerprints += (bits ^ (bits >> np.uint64(31))) * (random.integers(2**63, dtype=np.uint64) | np.uint64(1))
        shares = np.unique(values[:20_000], return_counts=True)[1] / min(rows, 20_000)
        chance_of_a_match *= float(shares @ shares)
    repeats = int(np.count_nonzero(np.diff(np.sort(fingerprints)) == 0))
    if repeats > 50 * chance_of_a_match * rows * rows / 2:
        yield Finding(
            f"Repeated rows: {repeats:,} of the rows equal an earlier one in every column. Counting a "
            "patient twice makes the model look more certain than it is.",
            "distinct",
        )
