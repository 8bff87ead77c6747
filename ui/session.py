"""What one visitor has: a dataset, a description of the model, and the study derived from them."""

from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from logitlab.core import InputError, Recipe
from logitlab.core.regression.history import History
from logitlab.core.regression.settings import Settings
from logitlab.core.table.cohort import Description
from logitlab.report.charts.training import loss_curve
from logitlab.report.memo import Memo
from logitlab.report.study import Source, Study
from logitlab.ui import datasets, experiment
from logitlab.ui.checking import cohort_of
from logitlab.ui.datasets import Dataset
from logitlab.ui.show import progress
from logitlab.ui.uploads import Slot


def memo() -> Memo:
    return st.session_state.setdefault("_memo", Memo())


def dataset() -> Dataset:
    """The chosen source's table. Until a file has been read, the source before it stays."""
    source, upload = experiment.SOURCE.value, Slot.named("data").upload
    if source == experiment.UPLOAD and upload:
        whole = upload.memo("dataset", lambda: datasets.uploaded(upload.name, upload.reading, upload.options))
        return whole.without_repeats() if st.session_state.get("_distinct") == _upload_number() else whole
    if source == experiment.UPLOAD:
        source = st.session_state.get("_last_source", experiment.REALISTIC)
    st.session_state["_last_source"] = source
    if source == experiment.NHANES:
        return memo()("dataset", datasets.nhanes, source)
    arguments = _generator_arguments(source)
    return memo()("dataset", lambda: datasets.simulated(source, arguments), (source, arguments))


def drop_repeated_rows(drop: bool) -> None:
    st.session_state["_distinct"] = _upload_number() if drop else None


def drops_repeated_rows() -> bool:
    return dataset().source == experiment.UPLOAD and st.session_state.get("_distinct") == _upload_number()


def description() -> Description:
    """As the visitor has left it for this source, provided that the table still has the same columns."""
    current = dataset()
    columns, described = st.session_state.get(f"_description_{current.source}", ((), None))
    return described if columns == tuple(current.table.columns) else current.suggestion


def describe(**changes: Any) -> None:
    changed = replace(description(), **changes)
    predictors = [name for name in changed.predictors if name != changed.outcome]
    tidied = replace(
        changed,
        predictors=predictors,
        categories={name: level for name, level in changed.categories.items() if name in predictors},
        rename={name: names for name, names in changed.rename.items() if names and name in changed.categories},
        splines=[name for name in changed.splines if name in predictors and name not in changed.categories],
        missing={
            name: codes for name, codes in changed.missing.items() if codes and name in (*predictors, changed.outcome)
        },
    )
    current = dataset()
    st.session_state[f"_description_{current.source}"] = tuple(current.table.columns), tidied


def external_slot() -> Slot:
    """One for each source, so that a second file is never used to judge a model of other data."""
    return Slot.named(f"external {dataset().source}")


def study_inputs() -> tuple[Dataset, Description, Settings, float]:
    current = dataset()
    return current, description(), *experiment.training(current.source)


def study() -> Study:
    """Fitted again only when something that it depends on has changed."""
    _, described, settings, _ = given = study_inputs()
    if not described.outcome:
        raise InputError("Choose the outcome: the column that the model should predict.")
    with progress() as reporter:

        def watch(history: History, done: float) -> None:
            if reporter.is_due():
                text = f"Training: iteration {round(done, 2):,.10g} of at most {settings.iterations:,}"
                reporter.update(done / settings.iterations, text, loss_curve(history))

        return memo()("study", lambda: _run(*given, watch), given)


def _run(data: Dataset, described: Description, settings: Settings, test_share: float, watch: Any) -> Study:
    cohort_of(data, described)
    source = Source(data.title, data.code, datasets.CAPTIONS[data.source], data.is_simulated, data.truth)
    return Study.run(source, data.table, Recipe.of(**asdict(described), **asdict(settings)), test_share, watch=watch)


def _upload_number() -> int:
    upload = Slot.named("data").upload
    return hash(upload.content) if upload else 0


def _generator_arguments(preset: str) -> dict[str, Any]:
    arguments = {"rows": experiment.ROWS.value, "seed": experiment.DATA_SEED.value}
    if experiment.PREVALENCE.value:
        arguments["prevalence"] = experiment.PREVALENCE.value
    terms = experiment.COEFFICIENTS[preset].items()
    if changed := {term: setting.value for term, setting in terms if setting.value != setting.default}:
        arguments["coefficients"] = changed
    if preset == experiment.TWO_FEATURES:
        arguments["overlap"] = experiment.OVERLAP.value
    return arguments
