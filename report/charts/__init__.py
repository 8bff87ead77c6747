"""Figures, as plain Plotly dictionaries. They know nothing of Streamlit, so the report uses them too."""
