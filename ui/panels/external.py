"""External validation: the frozen model on a second file, and recalibrating to it."""

import streamlit as st

from logitlab.core import InputError, recalibrate
from logitlab.core.table.columns import as_labels
from logitlab.core.table.survey import survey
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report.assessment import External
from logitlab.report.blocks import Text
from logitlab.report.sections import participants as cohort
from logitlab.report.sections import performance
from logitlab.report.study import EXTERNAL, Study
from logitlab.ui import navigation, session, shared_models
from logitlab.ui.panels import matching
from logitlab.ui.show import download, error, show
from logitlab.ui.uploads import Upload
from logitlab.ui.widgets import mirror


def current(study: Study) -> External | str | None:
    """The evaluation; or why there is none; or None if there is no file, or its columns are not matched yet."""
    upload = session.external_slot().upload
    if upload is None or None in (mapping := matching.matched(upload, _titles(study))).values():
        return None
    event = _events(upload).get(mapping[study.model.outcome.name])

    def compute() -> External | str:
        table = matching.renamed(upload, mapping)
        try:
            return External(
                upload.name, table, event, survey(table), Evaluation.of(study.model, table, event).with_both_classes()
            )
        except InputError as problem:
            return str(problem)

    return study.memo("external", compute, (upload, mapping, event))


def draw(study: Study) -> None:
    slot = session.external_slot()
    slot.draw("A second file, with the outcome and the predictors")
    if slot.upload is None:
        st.caption("The model is tested on it unchanged. Columns are matched by name, and you can match the rest.")
        return
    matching.draw(slot.upload, _titles(study), "external")
    _choose_event(study, slot.upload)
    external = current(study)
    if isinstance(external, str):
        error(external)
    elif external:
        _results(study, external)


def _titles(study: Study) -> dict[str, str]:
    return {each.name: each.title for each in (study.model.outcome, *study.model.predictors)}


def _events(upload: Upload) -> dict[str | None, tuple[str, ...] | None]:
    return upload.memo("events by outcome column", dict)


def _choose_event(study: Study, upload: Upload) -> None:
    column = matching.matched(upload, _titles(study))[study.model.outcome.name]
    levels = (
        upload.memo("levels", lambda: list(as_labels(upload.reading.table[column]).counts())[:100], column)
        if column
        else []
    )
    mirror(
        st.multiselect,
        "Values that count as the event in this file",
        "external_event",
        list(_events(upload).get(column) or ()),
        lambda values: _events(upload).update({column: tuple(values) or None}),
        options=levels,
        placeholder="The same as in the model",
    )


def _results(study: Study, external: External) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        show(performance.figures_table({EXTERNAL: external.result}))
    with right:
        show(cohort.flow_table(external.result.flow, study.recipe))
    show(*(Text(f"Left out: {reason}.", "warning") for reason in external.result.refusals))
    st.caption("The other tabs now show this file. If its risks are too high, low or extreme, recalibrate:")
    with st.container(horizontal=True):
        for label, slope in (("Recalibrate the intercept", False), ("Recalibrate intercept and slope", True)):
            if st.button(label, disabled=slope and external.result.calibration_slope is None):
                shared_models.hold_recalibrated(recalibrate(study.model, external.table, slope, external.event))
    if model := shared_models.held().get(shared_models.RECALIBRATED):
        after = study.memo(
            "recalibrated", lambda: Evaluation.of(model, external.table, external.event), (model, external)
        )
        note = "It was fitted to these rows, so they now flatter it. Judge it on further ones."
        show(
            Text(model.notes[-1]),
            performance.figures_table({"Before": external.result, "After": after}),
            Text(note, "note"),
        )
        download("Recalibrated model file", "recalibrated-model.json", model.to_json, "application/json")
        navigation.link("score", "Score patients with the recalibrated model")
