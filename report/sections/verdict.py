"""The plain sentences that open an evaluation. They never rest on the training rows' own figures."""

from logitlab.core import Model, minimum_sample_size
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.internal import Bootstrap
from logitlab.report import words
from logitlab.report.blocks import Text
from logitlab.report.study import TEST

GRADES = (
    (0.9, "very well"),
    (0.8, "well"),
    (0.7, "moderately well"),
    (0.6, "poorly"),
    (0.0, "hardly better than chance"),
)
SOUND_SLOPES = (0.9, 1.1)
SOUND_SHIFT = 0.2


def verdict(model: Model, held_out: tuple[str, Evaluation] | None, corrected: Bootstrap | None) -> list[Text]:
    if held_out:
        rows, result = held_out
        sentences = [
            _separation(result.auc, f"{words.with_interval(result.auc, result.auc_ci)} in the {rows.lower()}"),
            _calibration(result, rows.lower()),
        ]
    elif corrected:
        sentences = [
            _separation(corrected.auc, f"{corrected.auc:.3f} (optimism-corrected)"),
            _overfitting(corrected.calibration_slope),
        ]
    else:
        sentences = [
            "There are no test rows and the model cannot be bootstrapped, so there is no fair measure of it yet."
        ]
    return [Text(sentence) for sentence in (*sentences, _enough_data(model))]


def _separation(auc: float, figure: str) -> str:
    if auc < 0.45:
        return f"The model ranks people the wrong way round: AUC {figure}."
    grade = next(grade for least, grade in GRADES if auc >= least)
    return f"The model separates people with and without the event {grade}: AUC {figure}."


def _calibration(result: Evaluation, rows: str) -> str:
    slope, shift = result.calibration_slope, result.calibration_in_the_large
    if slope is None:
        return (
            f"Its calibration slope cannot be measured in the {rows}: the risks are all equal, or separate "
            "them perfectly."
        )
    slopes, shifts = (
        result.calibration_slope_ci or (slope, slope),
        result.calibration_in_the_large_ci or (shift, shift),
    )
    faults = []
    # Test rows are drawn at random from the same people, so in them an error in the average is only chance.
    if rows != TEST.lower() and not shifts[0] <= 0 <= shifts[1] and abs(shift) > SOUND_SHIFT:
        faults.append("too low on average" if shift > 0 else "too high on average")
    if not slopes[0] <= 1 <= slopes[1] and not SOUND_SLOPES[0] <= slope <= SOUND_SLOPES[1]:
        faults.append("too extreme" if slope < 1 else "too close to the average")
    figures = (
        f"{result.mean_predicted:.1%} predicted against {result.observed:.1%} observed, calibration slope "
        f"{words.with_interval(slope, result.calibration_slope_ci, 2)} in the {rows}"
    )
    if faults:
        return f"Its risks should not be taken at face value: they are {' and '.join(faults)}, with {figures}."
    if slopes[1] - slopes[0] > 0.5:
        return f"Its risks show no clear fault, but these rows are too few to be sure: {figures}."
    return f"Its risks can be taken at face value: {figures}."


def _overfitting(slope: float | None) -> str:
    if slope is None:
        return "Its calibration slope cannot be measured: the risks are all equal, or separate the rows perfectly."
    figure = f"calibration slope {words.number(slope, 2)} (optimism-corrected)"
    if SOUND_SLOPES[0] <= slope <= SOUND_SLOPES[1]:
        return f"In people like these its risks can be taken at face value: {figure}."
    return (
        "Its risks should not be taken at face value: they are "
        f"{'too extreme' if slope < 1 else 'too close to the average'}, with {figure}."
    )


def _enough_data(model: Model) -> str:
    needed = minimum_sample_size(model)
    if needed is None:
        return "The predictors explain no more than chance would in the training rows."
    judgement = "enough" if model.rows_used >= needed.n_minimum else "too little"
    return (
        f"There was {judgement} data: {model.rows_used:,} training rows, where Riley's minimum is {needed.n_minimum:,}."
    )
