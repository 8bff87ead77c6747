"""The data checks, each with a button for its remedy."""

import streamlit as st

from core.checks import Finding, cohort_findings, column_findings
from core.cohort import Cohort
from core.columns import as_numbers
from core.errors import quoted

from .. import session
from ..blocks import Text
from ..datasets import Dataset
from ..escape import for_markdown
from ..show import show
from ..uploads import Slot
from .describe import set_category, set_for

MOST_SHOWN = 8
MOST_STRAY_TEXTS = 200


def before_selecting(dataset: Dataset) -> bool:
    """Says whether a choice has to be made before there can be a model."""
    described, upload = session.description(), Slot.named("data").upload
    _draw(column_findings(dataset.facts, described))
    strays = upload.reading.strays if upload and dataset.is_upload else {}
    undecided = False
    for name in described.predictors:
        if name in strays and name not in described.categories and (texts := _stray_texts(dataset, name)):
            undecided = True
            show(Text(strays[name].message, "warning"))
            with st.container(horizontal=True):
                if len(texts) <= MOST_STRAY_TEXTS:
                    _remedy(Finding("", "missing", name, texts))
                if dataset.facts[name].levels:
                    st.button(for_markdown(f"Make “{name}” a category"), on_click=set_category, args=(name, True))
                _remedy(Finding("stray", "drop", name))
    return undecided


def after_selecting(dataset: Dataset, cohort: Cohort) -> None:
    _draw(dataset.memo("findings", lambda: cohort_findings(dataset.table, cohort), cohort))
    if session.drops_repeated_rows():
        st.button(
            "Bring the repeated rows back",
            on_click=session.drop_repeated_rows,
            args=(False,),
            type="tertiary",
        )


def _stray_texts(dataset: Dataset, name: str) -> tuple[str, ...]:
    codes = session.description().codes_for_missing(name)

    def find() -> tuple[str, ...]:
        _, strays = as_numbers(dataset.table[name], codes)
        return () if strays is None else tuple(strays.counts())

    return dataset.memo(f"strays {name}", find, codes)


def _draw(findings: list[Finding]) -> None:
    for finding in findings[:MOST_SHOWN]:
        show(Text(finding.message, "warning"))
        _remedy(finding)
    if len(findings) > MOST_SHOWN:
        st.caption(f"{len(findings) - MOST_SHOWN} more findings will appear as these are dealt with.")


def _remedy(finding: Finding) -> None:
    described, name = session.description(), finding.column
    actions = {
        "drop": (
            f"Leave “{name}” out",
            lambda: session.describe(predictors=[other for other in described.predictors if other != name]),
        ),
        "missing": (
            f"Treat {quoted(list(finding.values))} as missing in “{name}”",
            lambda: set_for("missing", name, [*described.codes_for_missing(name), *finding.values]),
        ),
        "distinct": ("Keep each row once", lambda: session.drop_repeated_rows(True)),
    }
    if finding.remedy:
        label, action = actions[finding.remedy]
        st.button(for_markdown(label), key=f"remedy_{hash(finding)}", on_click=action)
