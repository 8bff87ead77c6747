"""The Home page."""

import streamlit as st

from logitlab.ui import shell

ROUTES = {
    "I want to see how it works": ["learn", "train", "compare"],
    "I have data, or a patient": ["data", "evaluate", "score"],
}


def draw() -> None:
    st.title("Logit Lab", anchor=False)
    st.markdown(
        "Logistic regression, written from scratch in NumPy. Watch it learn on simulated patients, or bring a "
        "spreadsheet and leave with a validated risk model and a calculator to share."
    )
    shell.status()

    for column, (wish, names) in zip(st.columns(2, gap="medium"), ROUTES.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.subheader(wish, anchor=False)
            for name in names:
                shell.link(name)

    st.caption("For teaching and research. A risk from a model is not a diagnosis.")
