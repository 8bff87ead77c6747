"""The least that a Streamlit page can do in answer to a slider."""

import streamlit as st

st.title(f"Value {st.slider('Value', 0, 100)}")
