"""The data checks, each with buttons for its remedies."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logitlab.core import Message
from logitlab.core.wording import quoted
from logitlab.report.blocks import Text
from logitlab.report.escape import for_markdown
from logitlab.ui.data.edits import rename_levels, set_category, set_for
from logitlab.ui.state import (
    Dataset,
    open_checks,
    stray_texts,
)
from logitlab.ui.visit import cached, choose, describe, project
from logitlab.ui.widgets import (
    show,
)

MOST_SHOWN = 8
MOST_STRAY_TEXTS = 200
MERGED = "Other (rare)"

Remedy = tuple[str, Callable[[], None]]


def strays(dataset: Dataset) -> bool:
    """Says whether a choice has to be made before there can be a model."""
    if dataset.upload is None:
        return False
    undecided = cached(stray_texts, dataset, project().recipe.applicable())
    for name, texts in undecided.items():
        remedies = [_as_missing(name, texts)] if len(texts) <= MOST_STRAY_TEXTS else []
        if dataset.facts[name].levels:
            remedies.append((f"Make “{name}” a category", partial(set_category, name, True)))
        _offer(dataset.upload.reading.strays[name].message, [*remedies, _leave_out(name)])
    return bool(undecided)


def others(dataset: Dataset) -> None:
    accepted = project().data.accepted
    findings = cached(open_checks, dataset, project().recipe.applicable(), accepted)
    for finding in findings[:MOST_SHOWN]:
        _offer(
            finding.text,
            [
                *_remedies(finding),
                ("It is fine as it is", partial(choose, "data.accepted", (*accepted, finding.text))),
            ],
        )
    if len(findings) > MOST_SHOWN:
        st.caption(f"{len(findings) - MOST_SHOWN} more findings will appear as these are dealt with.")
    if project().data.distinct:
        st.button("Bring the repeated rows back", on_click=choose, args=("data.distinct", False), type="tertiary")


def _offer(message: str, remedies: list[Remedy]) -> None:
    show(Text(message, "warning"))
    with st.container(horizontal=True):
        for label, action in remedies:
            st.button(for_markdown(label), key=f"remedy_{hash((message, label))}", on_click=action, wrap=True)


def _remedies(finding: Message) -> list[Remedy]:
    name, values = finding.arguments.get("column", ""), tuple(finding.arguments.get("values", ()))
    merge = f"Merge them as “{MERGED}”", partial(rename_levels, name, dict.fromkeys(values, MERGED))
    remedies: dict[str, list[Remedy]] = {
        **{code: [_leave_out(name)] for code in ("identifier", "mostly-empty", "giveaway", "collinear")},
        "missing-code": [_as_missing(name, values)],
        "rare-levels": [*[merge] * (len(values) > 1), _as_missing(name, values)],
        "repeated-rows": [("Keep each row once", partial(choose, "data.distinct", True))],
    }
    return remedies.get(finding.code, [])


def _leave_out(name: str) -> Remedy:
    rest = [other for other in project().recipe.predictors if other != name]
    return f"Leave “{name}” out", partial(describe, predictors=rest)


def _as_missing(name: str, values: tuple[str, ...]) -> Remedy:
    codes = [*project().recipe.missing.get(name, ()), *values]
    return f"Treat {quoted(list(values))} as missing in “{name}”", partial(set_for, "missing", name, codes)
