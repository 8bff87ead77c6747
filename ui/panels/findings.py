"""The data checks, each with buttons for its remedies."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logitlab.core.table.checks import Finding
from logitlab.core.wording import quoted
from logitlab.report.blocks import Text
from logitlab.report.escape import for_markdown
from logitlab.ui import checking, session
from logitlab.ui.datasets import Dataset
from logitlab.ui.edits import rename_levels, set_category, set_for
from logitlab.ui.show import show

MOST_SHOWN = 8
MOST_STRAY_TEXTS = 200
MERGED = "Other (rare)"

Remedy = tuple[str, Callable[[], None]]


def strays(dataset: Dataset) -> bool:
    """Says whether a choice has to be made before there can be a model."""
    undecided = checking.stray_texts(dataset, session.description())
    for name, texts in undecided.items():
        remedies = [_as_missing(name, texts)] if len(texts) <= MOST_STRAY_TEXTS else []
        if dataset.facts[name].levels:
            remedies.append((f"Make “{name}” a category", partial(set_category, name, True)))
        _offer(dataset.strays[name], [*remedies, _leave_out(name)])
    return bool(undecided)


def others(dataset: Dataset) -> None:
    findings = checking.open_findings(dataset, session.description())
    for finding in findings[:MOST_SHOWN]:
        _offer(
            finding.message,
            [*_remedies(finding), ("It is fine as it is", partial(checking.accepted(dataset).add, finding))],
        )
    if len(findings) > MOST_SHOWN:
        st.caption(f"{len(findings) - MOST_SHOWN} more findings will appear as these are dealt with.")
    if session.drops_repeated_rows():
        st.button("Bring the repeated rows back", on_click=session.drop_repeated_rows, args=(False,), type="tertiary")


def _offer(message: str, remedies: list[Remedy]) -> None:
    show(Text(message, "warning"))
    with st.container(horizontal=True):
        for label, action in remedies:
            st.button(for_markdown(label), key=f"remedy_{hash((message, label))}", on_click=action, wrap=True)


def _remedies(finding: Finding) -> list[Remedy]:
    name, values = finding.column, finding.values
    merge = f"Merge them as “{MERGED}”", partial(rename_levels, name, dict.fromkeys(values, MERGED))
    remedies: dict[str, list[Remedy]] = {
        "drop": [_leave_out(name)],
        "missing": [_as_missing(name, values)],
        "merge": [*[merge] * (len(values) > 1), _as_missing(name, values)],
        "distinct": [("Keep each row once", partial(session.drop_repeated_rows, True))],
    }
    return remedies.get(finding.remedy, [])


def _leave_out(name: str) -> Remedy:
    rest = [other for other in session.description().predictors if other != name]
    return f"Leave “{name}” out", partial(session.describe, predictors=rest)


def _as_missing(name: str, values: tuple[str, ...]) -> Remedy:
    codes = [*session.description().codes_for_missing(name), *values]
    return f"Treat {quoted(list(values))} as missing in “{name}”", partial(set_for, "missing", name, codes)
