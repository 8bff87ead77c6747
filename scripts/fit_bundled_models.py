"""Fit the bundled models on NHANES 2015-16 and test them on 2017-18.

Run: python scripts/fit_bundled_models.py FOLDER, where FOLDER holds nhanes_2015_2016.csv and nhanes_2017_2018.csv.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from logitlab.core import evaluate, fit
from logitlab.data import read_table
from logitlab.data.bundled_models import FOLDER

LABELS = {
    "diabetes": "Diabetes",
    "age": "Age",
    "sex": "Sex",
    "bmi": "BMI",
    "glucose": "Fasting glucose",
    "family_history": "Parent or sibling with diabetes",
}
UNITS = {"age": "years", "bmi": "kg/m²", "glucose": "mg/dL"}
# file: (title, whom it is for, what it predicts, arguments of `fit`)
MODELS: dict[str, tuple[str, str, str, dict[str, Any]]] = {
    "nhanes_core": (
        "Diabetes, with fasting glucose",
        "US adults",
        "diabetes now (diagnosed, or HbA1c of 6.5% or more)",
        {"predictors": ["age", "sex", "bmi", "glucose"], "splines": ["age", "bmi", "glucose"]},
    ),
    "nhanes_undiagnosed": (
        "Undiagnosed diabetes, without a blood test",
        "US adults never diagnosed with diabetes",
        "undiagnosed diabetes now (HbA1c of 6.5% or more)",
        {"predictors": ["age", "sex", "bmi", "family_history"], "keep": {"diagnosed": ["No"]}},
    ),
}


def model_files(folder: Path) -> dict[str, str]:
    earlier, later = (read_table(folder / f"nhanes_{years}.csv") for years in ("2015_2016", "2017_2018"))
    files = {}
    for name, (title, whom, what, arguments) in MODELS.items():
        model = fit(earlier, "diabetes", labels=LABELS, units=UNITS, **arguments)
        result = evaluate(model, later)
        about = (
            f"Predicts {what}, not future diabetes. Built on {model.rows_used:,} {whom} in NHANES 2015-16 "
            f"(National Center for Health Statistics), unweighted. On {result.rows:,} in the 2017-18 survey: "
            f"AUC {result.auc:.3f}, calibration slope {result.calibration_slope:.2f}, "
            f"observed over expected {result.observed_over_expected:.2f}."
        )
        if "glucose" in arguments["predictors"]:
            about += " Risk also rises at low glucose, which treatment for diabetes can cause."
        files[name] = replace(model, title=title, about=about).to_json()
    return files


if __name__ == "__main__":
    for name, text in model_files(Path(sys.argv[1])).items():
        (FOLDER / f"{name}.json").write_text(text)
