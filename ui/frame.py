"""What the pages have in common: the title, the data and model in use, and the model's warnings."""

import streamlit as st

from logitlab.core import Model
from logitlab.core.model.fitting import PENALTY_NOTE
from logitlab.core.wording import listed
from logitlab.report.blocks import Text
from logitlab.report.escape import for_markdown
from logitlab.report.study import Study
from logitlab.report.words import SOLVERS
from logitlab.ui import experiment, session
from logitlab.ui.checking import open_findings
from logitlab.ui.show import show


def heading(title: str) -> None:
    st.title(title, anchor=False)
    status()


def status() -> None:
    dataset, described = session.dataset(), session.description()
    names = [described.labels.get(name) or name for name in (described.outcome, *described.predictors)]
    solver = SOLVERS[experiment.training(dataset.source).settings.solver]
    model = f"{names[0]} from {listed(names[1:], most=6)} · {solver}" if names[0] and names[1:] else "not described yet"
    data = f"{dataset.title}, {len(dataset.table):,} rows"
    if dataset.source != experiment.SOURCE.value:
        data += " (no file is loaded; a reload clears an upload)"
    st.caption(f"**Data:** {for_markdown(data)} &emsp; **Model:** {for_markdown(model)}")


def notes(model: Model) -> None:
    show(
        *(Text(note, "note" if note.startswith((PENALTY_NOTE, "Recalibrated")) else "warning") for note in model.notes)
    )


def flag(study: Study) -> None:
    """Always one element, so that what follows keeps its place on the page when a warning comes or goes."""
    with st.container():
        notes(study.model)
        if doubts := [each for each in open_findings(session.dataset(), session.description()) if each.remedy]:
            about = listed([f"“{each.column}”" if each.column else "repeated rows" for each in doubts])
            show(Text(f"This model may mislead: the Data page has open checks on {about}.", "warning"))
        if not study.model.converged:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    "Fit to convergence",
                    type="primary",
                    on_click=experiment.fit_to_convergence,
                    args=(session.dataset().source,),
                )
                st.caption("This model has not converged, so it shows no intervals or p-values.")
