import streamlit as st

from logitlab.ui import navigation
from logitlab.ui.panels import calculator, chooser

navigation.enter()
st.title("Score", anchor=False)

if model := chooser.choose():
    calculator.draw(model)

navigation.lead_to("learn")
