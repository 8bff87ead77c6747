import streamlit as st

from logitlab.ui import frame, navigation, session
from logitlab.ui.panels import experiments, lesson_terms, playground, theory
from logitlab.ui.show import open_tab

navigation.enter()
frame.heading("Learn")

lesson, titles = lesson_terms.choose(session.study())

STEPS = {
    "1 Score": theory.score,
    "2 Loss": theory.loss,
    "3 Gradient": theory.gradient,
    "4 Descend": playground.descend,
    "5 Race": playground.race,
    "6 Experiments": experiments.draw,
}
with open_tab("learn_tab", list(STEPS)) as step:
    st.fragment(STEPS[step])(lesson, titles)
    if following := dict(zip(STEPS, list(STEPS)[1:], strict=False)).get(step):
        st.button(f"Next step: {following[2:]}", on_click=st.session_state.update, args=({"learn_tab": following},))

navigation.lead_to("train")
