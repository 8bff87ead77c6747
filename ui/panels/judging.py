"""The Evaluate page's controls."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report.assessment import Assessment
from logitlab.report.blocks import Block, Text
from logitlab.report.sections import performance
from logitlab.report.study import CROSS_VALIDATED, TRAINING
from logitlab.ui.show import progress, show
from logitlab.ui.widgets import mirror


def choose_rows(assessment: Assessment) -> None:
    meaning = "Training rows flatter a model. Cross-validation scores each of them with a fit that left it out."
    store = partial(setattr, assessment.choices, "rows")
    mirror(
        st.segmented_control,
        "Judge the model on",
        "judged_rows",
        assessment.rows,
        store,
        options=assessment.row_sets,
        required=True,
        wrap=True,
        help=meaning,
    )


def kept(assessment: Assessment, section: Callable[[Evaluation, str], list[Block]]) -> list[Block]:
    """A section's blocks, made once for each set of rows."""
    result = assessment.result()
    return assessment.study.memo(section.__name__, lambda: section(result, assessment.rows), result)


def corrected(assessment: Assessment) -> Bootstrap | None:
    with progress() as reporter:
        return assessment.corrected(lambda share: reporter.update(share, f"Fitting {assessment.resamples:,} resamples"))


@st.fragment
def decisions(assessment: Assessment, result: Evaluation) -> None:
    """A fragment, so that moving the threshold runs nothing else."""
    choices, meaning = (
        assessment.choices,
        "The risk at which you would act. At 20%, one event found is worth four false alarms.",
    )
    mirror(
        st.slider,
        "Risk threshold",
        "threshold",
        choices.threshold,
        partial(setattr, choices, "threshold"),
        min_value=1,
        max_value=99,
        format="%d%%",
        help=meaning,
    )
    show(*performance.decisions(result, assessment.rows, choices.threshold / 100))


def optimism(assessment: Assessment) -> None:
    study, choices = assessment.study, assessment.choices
    if not study.model.converged:
        show(Text("Only a converged model can be bootstrapped or cross-validated."))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        mirror(
            st.select_slider,
            "Bootstrap resamples",
            "resamples",
            assessment.resamples,
            partial(setattr, choices, "resamples"),
            options=[20, 50, 100, 200, 500, 1000, 2000],
        )
    with right:
        mirror(
            st.slider,
            "Cross-validation folds",
            "folds",
            choices.folds,
            partial(setattr, choices, "folds"),
            min_value=2,
            max_value=20,
        )
    result = corrected(assessment)
    show(*performance.optimism(result) if result else [Text("No resample could be fitted: there are too few events.")])
    results = {TRAINING: study.on_training}
    if CROSS_VALIDATED in assessment.row_sets:
        results[CROSS_VALIDATED] = study.cross_validated(choices.folds)
    show(performance.figures_table(results | assessment.held_out, result))


def subgroups(assessment: Assessment) -> None:
    if (column := assessment.subgroup) is None:
        show(Text("These data have no category column to make subgroups from."))
        return
    labels = assessment.study.recipe.labels
    store = partial(setattr, assessment.choices, "subgroup")
    mirror(
        st.selectbox,
        "By",
        "subgroup",
        column,
        store,
        options=assessment.subgroup_columns,
        format_func=lambda name: labels.get(name) or name,
        width=320,
    )
    show(*performance.subgroups(assessment.subgroups(column), labels.get(column) or column, assessment.rows))
