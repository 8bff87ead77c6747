import streamlit as st

from logitlab.report.blocks import SideBySide, Text
from logitlab.report.charts.training import loss_curve
from logitlab.report.sections import model as about_model
from logitlab.report.sections.performance import confusion_table
from logitlab.ui import experiment, frame, navigation, session
from logitlab.ui.panels import trained
from logitlab.ui.show import let_it_paint, open_tab, show

navigation.enter()
frame.heading("Train")

controls, results = st.columns([1, 3], gap="large")
with controls:
    for control in experiment.training_controls(session.dataset().source).values():
        control.draw()

with results:
    study = session.study()
    trained.headline(study)
    frame.flag(study)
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
            show(Text(f"{rows}, calling a risk of 50% or more an event.", "note"), confusion_table(result.confusion()))
            trained.predictions(study)
        else:
            st.markdown("This link opens the same data and training settings.")
            st.code(navigation.url_of("train", experiment.as_query()), language=None, wrap_lines=True)
            st.caption(
                "It holds neither an uploaded file nor your choice of columns. To send the fitted model, "
                "use Share on the Score page."
            )

navigation.lead_to("evaluate")
