"""Performance within groups of rows: subgroups, and sites that were left out in turn."""

from collections.abc import Mapping

from logitlab.core import plural
from logitlab.core.model import Progress
from logitlab.core.validation import Evaluation
from logitlab.report import words
from logitlab.report.assessment import Assessment
from logitlab.report.blocks import Block, Table, Text
from logitlab.report.charts.groups import group_forest
from logitlab.report.privacy import SMALLEST_GROUP, is_small
from logitlab.report.sections.figures import FIGURES, SIZE, figure_of, size_of

SHOWN = list(FIGURES)[:4]


def subgroups(assessment: Assessment, column: str | None = None) -> list[Block]:
    """By the user's own choice of column, unless one is given. Without either there is nothing."""
    if (column := column or assessment.subgroup) is None:
        return []
    study, external, (rows, result) = assessment.study, assessment.external, assessment.shown()
    title, memo = study.recipe.title_of(column), external.memo if external and rows == external.rows else study.memo

    def compute() -> list[Block]:
        caption = f"Performance by {title} ({rows.lower()})"
        return _by_group(assessment.subgroups(column), title, f"{rows}, by {title}", caption, "subgroups")

    return [*memo("subgroups", compute, (result, column))]


def sites(assessment: Assessment, progress: Progress | None = None) -> list[Block]:
    if (column := assessment.site_column) is None:
        return []
    groups, title = assessment.sites(progress), assessment.study.recipe.title_of(column)
    if isinstance(groups, str):
        return [Text(groups, "warning")]
    caption = f"Performance in each value of {title}, by a model developed on the others"
    return _by_group(groups, title, f"Leaving out each value of {title} in turn", caption, "sites")


def _by_group(groups: Mapping[str, Evaluation], title: str, lead: str, caption: str, name: str) -> list[Block]:
    """A group too small to describe is not named either: its name may be a person's."""
    named = {level: each for level, each in groups.items() if not is_small(each.rows)}
    measured = {level: each for level, each in named.items() if _can_be_measured(each)}
    rows = [
        [level, size_of(each), *(figure_of(each, figure) for figure in SHOWN)]
        if level in measured
        else [level, f"{each.rows:,}", *[words.NOT_AVAILABLE] * len(SHOWN)]
        for level, each in named.items()
    ]
    notes = [
        f"A dash: fewer than {SMALLEST_GROUP} rows have the event, or do not." * (len(measured) < len(named)),
        f"Not shown: {plural(len(groups) - len(named), 'group')} of fewer than {SMALLEST_GROUP} rows."
        * (len(named) < len(groups)),
        "Figures follow the real prevalence, taking cases to be oversampled alike in every group."
        * any(each.prevalence for each in measured.values()),
    ]
    note = " ".join(filter(None, notes))
    if not measured:
        return [Text(f"{lead}: no group has {SMALLEST_GROUP} rows with the event and {SMALLEST_GROUP} without it.")]
    return [
        Text(f"{lead}: {_spread(measured)}"),
        group_forest(measured).captioned(f"{caption}. O/E, observed over expected", name),
        Table([title, SIZE, *SHOWN], rows, caption, name, note),
    ]


def _can_be_measured(group: Evaluation) -> bool:
    return min(group.events, group.rows - group.events) >= SMALLEST_GROUP


def _spread(groups: Mapping[str, Evaluation]) -> str:
    worst, *_, best = sorted([*groups] * 2, key=lambda level: groups[level].auc)
    if len(groups) == 1:
        return f"only {worst} can be measured, and its AUC is {groups[worst].auc:.3f}."
    return (
        f"the AUC runs from {groups[worst].auc:.3f} ({worst}) to {groups[best].auc:.3f} ({best}). Where intervals "
        "overlap widely, that may be chance."
    )
