"""What the Train page shows of a study."""

import numpy as np
import pandas as pd
import streamlit as st

from logitlab.core.teaching.lesson import representative_rows
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report import words
from logitlab.report.blocks import Text
from logitlab.report.charts import risk
from logitlab.report.escape import for_markdown
from logitlab.report.study import TEST, TRAINING, Study
from logitlab.ui.visit import cached
from logitlab.ui.widgets import (
    download_csv,
    predictor_pair,
    preview,
    show,
)

PEOPLE_DRAWN = 400
ROWS_LISTED = 100


def judged_on(study: Study) -> tuple[str, Evaluation]:
    return (TEST, study.on_test) if study.on_test else (TRAINING, study.on_training)


def headline(study: Study) -> None:
    model, (rows, result) = study.model, judged_on(study)
    accuracy, baseline = result.confusion().accuracy.value or 0.0, result.majority_accuracy(model.prevalence or 0)
    state = "Converged" if model.converged else "Not converged"
    detail = (
        f"On the {result.rows:,} {rows.lower()} it is right for {accuracy:.1%}, against {baseline:.1%} for "
        f"always guessing the majority. The event is {model.outcome.statement}."
    )
    st.markdown(f"**{state} after {words.count(model.iterations, 'iteration')}.** {for_markdown(detail)}")
    kind = rows.split()[0]
    loss = "Mean cross-entropy: lower is better."
    figures = [
        (
            f"{kind} accuracy",
            words.number(accuracy),
            "The share classed rightly, calling a risk of 50% or more an event.",
        ),
        ("Majority baseline", words.number(baseline), "The accuracy of always guessing the commoner outcome."),
        (
            f"{kind} AUC",
            words.number(None if result.one_class else result.auc),
            "How often an event outranks a non-event. 0.5 is chance.",
        ),
        ("Training loss", words.number(-model.log_likelihood / model.rows_used, 6), loss),
        *([("Test loss", words.number(result.log_loss, 6), loss)] if rows == TEST else []),
    ]
    with st.container(horizontal=True, gap="medium"):
        for label, value, meaning in figures:
            st.metric(label, value, help=meaning, width="content")
    with st.container():
        if result.one_class:
            show(Text(result.one_class, "note"))
        if rows == TRAINING:
            show(Text("With no test rows these figures flatter the model. Evaluate corrects for that.", "note"))


def boundary(study: Study) -> None:
    model, sample = study.model, study.sample
    rows = cached(representative_rows, sample.y, PEOPLE_DRAWN)
    values = {name: column[rows] for name, column in sample.values.items()}
    if len(model.predictors) == 1:
        show(risk.with_crowd(model, model.predictors[0], values[model.predictors[0].name], sample.y[rows]))
        return
    across, up = predictor_pair(model, "boundary")
    show(risk.risk_map(model, model.typical, across, up, 0.5, (values[across.name], values[up.name], sample.y[rows])))
    held = " Other predictors are held at typical values." * (len(model.predictors) > 2)
    show(Text(f"{len(rows):,} of the training rows.{held}", "note"))


def predictions(study: Study) -> None:
    rows, result = judged_on(study)
    table = study.test if rows == TEST else study.training
    outcome = np.array([" or ".join(study.model.outcome.other), " or ".join(study.model.outcome.event)], dtype=object)

    def listing(most: int | None = None) -> pd.DataFrame:
        risks = result.risks[:most]
        columns = {
            "Row": table.index[result.used][:most] + 1,
            "Actual": outcome[result.y[:most] * 1],
            "Predicted": outcome[(risks >= 0.5) * 1],
            "Probability": risks,
        }
        return pd.DataFrame(columns)

    preview(listing(ROWS_LISTED), f"Actual and predicted outcomes for the {rows.lower()}")
    download_csv(f"All {result.rows:,} {rows.lower()}", "predictions.csv", listing)
