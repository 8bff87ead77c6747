import streamlit as st

from logitlab.ui import experiment, frame, navigation, session
from logitlab.ui.datasets import CAPTIONS
from logitlab.ui.panels import describe, generator, overview
from logitlab.ui.show import preview
from logitlab.ui.uploads import Slot

navigation.enter()
frame.heading("Data")

experiment.SOURCE.draw()
source = experiment.SOURCE.value
st.caption(CAPTIONS[source])
dataset = session.dataset()

with st.container():
    if source == experiment.UPLOAD:
        Slot.named("data").draw("A spreadsheet with one row for each patient")
        if not dataset.is_upload:
            st.caption("Until a file is read, the other pages keep the data named above.")
            st.stop()
        preview(dataset.table, "The first rows of the file, as read", rows_in_view=4)

controls, results = st.columns([1, 2], gap="large")
with controls:
    if dataset.is_simulated:
        generator.draw(source)
    with st.expander("Outcome and predictors") if dataset.is_simulated else st.container():
        describe.draw(dataset)
with results:
    overview.draw(dataset)

navigation.lead_to("train")
