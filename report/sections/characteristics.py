"""Who is in the data, by outcome or by data set: a paper's first table."""

import math
from collections.abc import Iterator, Mapping, Sequence

from logitlab.core import listed
from logitlab.core.table import Characteristic, Description, Summary
from logitlab.report import words
from logitlab.report.blocks import Indented, Table
from logitlab.report.privacy import SMALLEST_GROUP, TOO_FEW, is_small

BY_SHAPE, MEAN, MEDIAN = "shape", "mean", "median"
ALL = "All"


def title_of(name: str, description: Description) -> str:
    title, unit = description.title_of(name), description.units.get(name)
    return f"{title} ({unit})" if unit and f"({unit})" not in title else title


def characteristics_table(
    found: Sequence[Characteristic],
    sizes: Mapping[str, int],
    titles: Mapping[str, str],
    summary: str = BY_SHAPE,
    with_tests: bool = False,
    with_overall: bool = True,
) -> Table:
    """`sizes` has the rows in each group. `summary` is MEAN, MEDIAN, or BY_SHAPE for the median of what is skewed."""
    groups = [group for group, size in sizes.items() if size >= SMALLEST_GROUP]
    notes = []
    if len(groups) < len(sizes):
        notes.append(f"A group has under {SMALLEST_GROUP} rows, too few to describe without identifying them.")
        # Taken from the whole, the other group's figures would give the small one's away.
        groups = [] if with_overall else groups
    compared = groups[1:] if groups[:1] == list(sizes)[:1] else []
    with_overall = with_overall and sum(sizes.values()) >= SMALLEST_GROUP
    with_tests = with_tests and len(groups) == len(sizes) > 1
    header = ["Characteristic", *[f"{ALL} (n\u00a0=\u00a0{sum(sizes.values()):,})"] * with_overall]
    header += [f"{group} (n\u00a0=\u00a0{sizes[group]:,})" for group in groups]
    header += ["SMD" if len(compared) == 1 else f"SMD, {group.lower()}" for group in compared] + ["p"] * with_tests
    rows = []
    for each in found:
        summaries = [each.overall] * with_overall + [each.groups[group] for group in groups]
        comparison = [words.number(each.differences.get(group), 2) for group in compared]
        comparison += [words.p_value(each.p)] * with_tests
        is_median = each.is_skewed if summary == BY_SHAPE else summary == MEDIAN
        first, *rest = _rows(each, titles.get(each.column, each.column), summaries, is_median)
        rows += [[*first, *comparison], *([*row, *[""] * len(comparison)] for row in rest)]
    notes.append("Percentages are of the values known." * any(each.levels for each in found))
    if any(TOO_FEW in row[1:] for row in rows):
        notes.append(f"Counts under {SMALLEST_GROUP} are withheld, and ≈ marks those rounded so as not to reveal them.")
    notes.append(f"SMD, standardised difference from “{groups[0]}”." if compared else "")
    notes.append(f"Tests: {listed(dict.fromkeys(each.test for each in found if each.test))}." * with_tests)
    return Table(header, rows, note=" ".join(filter(None, notes)))


def _rows(found: Characteristic, title: str, summaries: list[Summary], is_median: bool) -> Iterator[list[str]]:
    if found.levels:
        yield [f"{title}, n (%)", *[""] * len(summaries)]
        yield from _levels(found, summaries)
    else:
        yield [
            f"{title}, {'median (IQR)' if is_median else 'mean (SD)'}",
            *(_measurement(each, found.overall.sd, is_median) for each in summaries),
        ]
    if any(each.missing for each in summaries):
        is_coarse = any(is_small(each.missing) for each in summaries)
        yield [Indented("Missing"), *(_count(each.missing, is_coarse) for each in summaries)]


def _levels(found: Characteristic, summaries: list[Summary]) -> Iterator[list[str]]:
    """A level that only a few people have may be their name, so those are pooled and go unnamed."""
    # The rows of different data sets do not add up to a group.
    totals = [
        max((each.counts[index] for each in summaries if each.counts), default=0) for index in range(len(found.levels))
    ]
    members = [(level, [index]) for index, level in enumerate(found.levels) if totals[index] >= SMALLEST_GROUP]
    if rare := [index for index, total in enumerate(totals) if total < SMALLEST_GROUP]:
        members.append((f"Other ({len(rare):,} rare)", rare))
    counts = [
        [sum(each.counts[index] for index in own) if each.counts else 0 for each in summaries] for _, own in members
    ]
    is_coarse = any(is_small(count) for row in counts for count in row)
    for (level, _), row in zip(members, counts, strict=True):
        cells = [
            _count(count, is_coarse, each.known) if each.counts else words.NOT_AVAILABLE
            for count, each in zip(row, summaries, strict=True)
        ]
        yield [Indented(level), *cells]


def _count(count: int, is_coarse: bool, of: int = 0) -> str:
    if is_small(count):
        return TOO_FEW
    if is_coarse and count:
        rounded = SMALLEST_GROUP * round(count / SMALLEST_GROUP)
        return f"≈{rounded:,} ({min(rounded / of, 1):.0%})" if of else f"≈{rounded:,}"
    return f"{count:,} ({count / of:.1%})" if of else f"{count:,}"


def _measurement(summary: Summary, spread: float, is_median: bool) -> str:
    """To the digits that the whole column's spread makes worth reading."""
    if math.isnan(summary.mean):
        return words.NOT_AVAILABLE
    decimals = max(spread < 100, 1 - math.floor(math.log10(spread))) if spread > 0 else 1
    first, median, third, mean, sd = (
        words.number(each, min(int(decimals), 12)) for each in (*summary.quartiles, summary.mean, summary.sd)
    )
    return f"{median} ({first} to {third})" if is_median else f"{mean} ({sd})"
