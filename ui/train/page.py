"""The Train page."""

import streamlit as st

from logitlab.report.blocks import SideBySide, Text
from logitlab.report.charts.training import loss_curve
from logitlab.report.sections import training as about_model
from logitlab.report.sections.performance import confusion_table
from logitlab.ui import shell
from logitlab.ui.state import (
    experiment_of,
)
from logitlab.ui.train import solver, trained
from logitlab.ui.visit import project
from logitlab.ui.widgets import (
    let_it_paint,
    open_tab,
    show,
)


def draw() -> None:
    shell.heading("Train")

    controls, results = st.columns([1, 3], gap="large")
    with controls:
        solver.draw()

    with results:
        study = shell.study()
        trained.headline(study)
        shell.flag(study)
        let_it_paint()
        with open_tab("train_tab", ["Loss and weights", "Boundary", "Confusion matrix", "Share"]) as tab:
            if tab == "Loss and weights":
                detail = about_model.against_truth(study)
                show(SideBySide([loss_curve(study.history)], detail) if detail else loss_curve(study.history))
                show(*about_model.weights_table(study))
            elif tab == "Boundary":
                trained.boundary(study)
            elif tab == "Confusion matrix":
                rows, result = trained.judged_on(study)
                show(
                    Text(f"{rows}, calling a risk of 50% or more an event.", "note"),
                    confusion_table(result.confusion()),
                )
                trained.predictions(study)
            else:
                st.markdown("This link opens the same data, model and training settings.")
                st.code(shell.url_of("train", experiment_of(project())), language=None, wrap_lines=True)
                st.caption(
                    "It holds nothing from an uploaded file. To send the fitted model, use Share on the Score page."
                )
