"""The Evaluate page's controls."""

import streamlit as st

from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report.assessment import Assessment, Choices, External
from logitlab.report.blocks import Text
from logitlab.report.sections import performance
from logitlab.report.study import CROSS_VALIDATED, TRAINING, Study
from logitlab.ui import shell
from logitlab.ui.evaluate import external
from logitlab.ui.visit import project
from logitlab.ui.widgets import bind, progress, show, titled


def assess(study: Study) -> Assessment:
    chosen, second_file = project().evaluate, external.current(study)
    choices = Choices(chosen.rows, chosen.threshold, chosen.resamples, chosen.folds, chosen.subgroup)
    return Assessment(study, choices, second_file if isinstance(second_file, External) else None)


def choose_rows(assessment: Assessment) -> None:
    meaning = "Training rows flatter a model. Cross-validation scores each of them with a fit that left it out."
    bind(
        st.segmented_control,
        "Judge the model on",
        "evaluate.rows",
        assessment.rows,
        options=assessment.row_sets,
        required=True,
        wrap=True,
        help=meaning,
    )


def corrected(assessment: Assessment) -> Bootstrap | None:
    with progress() as reporter:
        return assessment.corrected(lambda share: reporter.update(share, f"Fitting {assessment.resamples:,} resamples"))


@shell.fragment
def decisions(result: Evaluation, rows: str) -> None:
    """A fragment, so that moving the threshold runs nothing else."""
    meaning = "The risk at which you would act. At 20%, one event found is worth four false alarms."
    threshold = bind(
        st.slider, "Risk threshold", "evaluate.threshold", min_value=1, max_value=99, format="%d%%", help=meaning
    )
    show(*performance.decisions(result, rows, threshold / 100))


def optimism(assessment: Assessment) -> None:
    study, choices = assessment.study, assessment.choices
    if not study.model.converged:
        show(Text("Only a converged model can be bootstrapped or cross-validated."))
        return
    left, right = st.columns(2, gap="medium")
    with left:
        counts = [20, 50, 100, 200, 500, 1000, 2000]
        bind(st.select_slider, "Bootstrap resamples", "evaluate.resamples", study.usual_resamples, options=counts)
    with right:
        bind(st.slider, "Cross-validation folds", "evaluate.folds", min_value=2, max_value=20)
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
    titles = {name: labels.get(name) or name for name in assessment.subgroup_columns}
    bind(st.selectbox, "By", "evaluate.subgroup", column, width=320, **titled("subgroup", titles))
    show(*performance.subgroups(assessment.subgroups(column), labels.get(column) or column, assessment.rows))
