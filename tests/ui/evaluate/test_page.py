"""The Evaluate page."""

import pandas as pd

from logitlab.core import synthetic
from tests.app import (
    click,
    go,
    run,
    start,
    text_of,
    widget,
)


def test_external_validation_with_a_renamed_column_and_recalibration():
    later = pd.DataFrame(synthetic.realistic(rows=3000, seed=9, prevalence=0.4))
    app = go(
        start("evaluate", {"second": later.rename(columns={"glucose": "fpg", "age": " AGE "})}),
        "evaluate",
        "External validation",
    )
    assert "no column “glucose”" in text_of(app)
    run(widget(app.selectbox, "Fasting glucose").select("fpg"))
    assert "too low on average" in text_of(app)
    go(app, "evaluate", "External validation")
    click(app, "Recalibrate the intercept")
    assert "recalibrating an earlier model on 3,000 rows" in text_of(go(app, "score"))
    run(widget(go(app, "train").select_slider, "L2").set_value("1"))
    assert "An L2 penalty" in text_of(go(app, "score"))  # it is redone from the new model
    click(go(app, "evaluate", "External validation"), "Remove")
    assert "external file" not in text_of(app)
