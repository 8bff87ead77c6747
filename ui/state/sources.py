"""Where the data can come from, and the model that each source opens with."""

from logitlab.core import Recipe, synthetic

REALISTIC, TUTORIAL, TWO_FEATURES, NHANES, UPLOAD = ("Realistic", "Tutorial", "Two features", "NHANES", "Your file")
SOURCES = (REALISTIC, TUTORIAL, TWO_FEATURES, NHANES, UPLOAD)
# The true coefficients of each simulated population.
PRESETS = {REALISTIC: synthetic.REALISTIC, TUTORIAL: synthetic.TUTORIAL, TWO_FEATURES: synthetic.TWO_FEATURES}
CAPTIONS = {
    REALISTIC: "Simulated people, shaped like adults in the United States. The true coefficients are known.",
    TUTORIAL: (
        "A simulated population from the classic worked example, in which 88% have diabetes. Its risks are "
        "not real ones."
    ),
    TWO_FEATURES: "Two simulated exam scores and a pass mark, for seeing the decision boundary.",
    NHANES: (
        "Real adults from NHANES 2017-18, collected by the US National Center for Health Statistics, "
        "unweighted. Diabetes means diagnosed, or HbA1c of 6.5% or more."
    ),
    UPLOAD: (
        "Your file stays in the server's memory, for this browser tab alone, until 30 minutes after you leave. "
        "It is never written to disk or shown to anyone else."
    ),
}
# column: (label, unit)
NAMES = {
    "age": ("Age", "years"),
    "sex": ("Sex", ""),
    "bmi": ("BMI", "kg/m²"),
    "glucose": ("Fasting glucose", "mg/dL"),
    "waist": ("Waist", "cm"),
    "systolic_bp": ("Systolic blood pressure", "mmHg"),
    "hdl": ("HDL cholesterol", "mg/dL"),
    "ethnicity": ("Ethnicity", ""),
    "smoker": ("Current smoker", ""),
    "diabetes": ("Diabetes", ""),
    "Age": ("Age", "years"),
    "Gender": ("Gender (1 is male)", ""),
    "BMI": ("BMI", "kg/m²"),
    "Glucose_Level": ("Glucose level", "mg/dL"),
    "Diabetes": ("Diabetes", ""),
    "score_1": ("First score", "points"),
    "score_2": ("Second score", "points"),
    "passed": ("Passed", ""),
}
# source: (outcome, predictors)
_MODELS = {
    REALISTIC: ("diabetes", ["age", "sex", "bmi", "glucose"]),
    TUTORIAL: ("Diabetes", ["Age", "Gender", "BMI", "Glucose_Level"]),
    TWO_FEATURES: ("passed", ["score_1", "score_2"]),
    NHANES: ("diabetes", ["age", "sex", "bmi", "systolic_bp", "hdl"]),
}
_SPARE_COLUMNS = {NHANES: ["waist", "ethnicity", "smoker"]}


def starting_recipe(source: str) -> Recipe:
    if source == UPLOAD:
        return Recipe()
    outcome, predictors = _MODELS[source]
    names = {column: NAMES[column] for column in (outcome, *predictors, *_SPARE_COLUMNS.get(source, ()))}
    return Recipe.of(
        outcome=outcome,
        predictors=predictors,
        labels={column: label for column, (label, _) in names.items()},
        units={column: unit for column, (_, unit) in names.items() if unit},
    )
