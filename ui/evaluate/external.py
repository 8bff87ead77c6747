"""External validation: the frozen model on a second file, and recalibrating to it."""

from typing import Any

import streamlit as st

from logitlab.core import InputError, Model, recalibrate
from logitlab.core.table.columns import as_labels
from logitlab.core.table.survey import survey
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report.assessment import External
from logitlab.report.blocks import Text
from logitlab.report.sections import participants as cohort
from logitlab.report.sections import performance
from logitlab.report.study import EXTERNAL, Study
from logitlab.ui import shell, visit
from logitlab.ui.state import (
    SECOND,
    Upload,
)
from logitlab.ui.visit import cached, choose, project
from logitlab.ui.widgets import (
    bind,
    download,
    error,
    match_columns,
    matched_columns,
    renamed_table,
    show,
    upload_slot,
)


def current(study: Study) -> External | str | None:
    """The evaluation; or why there is none; or None if there is no file, or its columns are not matched yet."""
    upload, chosen = visit.workspace().upload(SECOND), project().evaluate
    if upload is None or None in (mapping := matched_columns(upload, _titles(study), chosen.columns)).values():
        return None
    return cached(_evaluated, study.model, upload, mapping, chosen.event or None)


def recalibrated(study: Study) -> Model | None:
    """Made from the model and the second file as they now are, if the visitor has asked for it."""
    how, external = project().evaluate.recalibration, current(study)
    if how is None or not isinstance(external, External):
        return None
    return cached(recalibrate, study.model, external.table, how == "slope", external.event)


def _evaluated(model: Model, upload: Upload, mapping: dict[str, str | None], event: Any) -> External | str:
    table = renamed_table(upload, mapping)
    try:
        return External(
            upload.name, table, event, survey(table), Evaluation.of(model, table, event).with_both_classes()
        )
    except InputError as problem:
        return str(problem)


def draw(study: Study) -> None:
    upload = upload_slot(SECOND, "A second file, with the outcome and the predictors")
    if upload is None:
        st.caption("The model is tested on it unchanged. Columns are matched by name, and you can match the rest.")
        return
    mapping = matched_columns(upload, _titles(study), project().evaluate.columns)
    match_columns(upload, _titles(study), mapping, "evaluate.columns")
    column = mapping[study.model.outcome.name]
    levels = cached(_levels, upload, column) if column else []
    label = "Values that count as the event in this file"
    bind(st.multiselect, label, "evaluate.event", options=levels, placeholder="The same as in the model")
    external = current(study)
    if isinstance(external, str):
        error(external)
    elif external:
        _results(study, external)


def _titles(study: Study) -> dict[str, str]:
    return {each.name: each.title for each in (study.model.outcome, *study.model.predictors)}


def _levels(upload: Upload, column: str) -> list[str]:
    return list(as_labels(upload.table[column]).counts())[:100]


def _recalibrate(how: str) -> None:
    choose("evaluate.recalibration", how)
    choose("score.origin", "recalibrated")


def _results(study: Study, external: External) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        show(performance.figures_table({EXTERNAL: external.result}))
    with right:
        show(cohort.flow_table(external.result.flow, study.recipe))
    show(*(Text(each.text, each.severity) for each in external.result.messages))
    st.caption("The other tabs now show this file. If its risks are too high, low or extreme, recalibrate:")
    with st.container(horizontal=True):
        for label, how in (("Recalibrate the intercept", "intercept"), ("Recalibrate intercept and slope", "slope")):
            is_impossible = how == "slope" and external.result.calibration_slope is None
            st.button(label, disabled=is_impossible, on_click=_recalibrate, args=(how,))
    if model := recalibrated(study):
        after = cached(Evaluation.of, model, external.table, external.event)
        note = "It was fitted to these rows, so they now flatter it. Judge it on further ones."
        show(
            Text(model.notes[-1]),
            performance.figures_table({"Before": external.result, "After": after}),
            Text(note, "note"),
        )
        download("Recalibrated model file", "recalibrated-model.json", model.to_json, "application/json")
        shell.link("score", "Score patients with the recalibrated model")
