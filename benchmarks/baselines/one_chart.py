"""The least that a Streamlit app with a table of data and a Plotly chart can load."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

table = pd.DataFrame({"x": [1, 2, 3], "y": [2, 1, 3]})
st.title("One chart")
st.plotly_chart(go.Figure(go.Scatter(x=table["x"], y=table["y"])))
