"""A model, and perhaps a patient, as the parameters of an address."""

import json
import math
from typing import Any

from logitlab.core import InputError, Model
from logitlab.core.model import Category, Date, Predictor
from logitlab.core.table import day_of
from logitlab.ui.score.answers import Answer
from logitlab.ui.score.form import remember

LONGEST_PATIENT = 30_000
DAMAGED_PATIENT = "The link is damaged or cut short, so the patient's values could not be read. Ask the sender again."


def query_of(model: Model, patient: dict[str, Any] | None) -> dict[str, str]:
    query = {"model": model.to_link()}
    if patient is not None:
        values = (patient[each.name] for each in model.inputs)
        finite = [None if isinstance(each, float) and not math.isfinite(each) else each for each in values]
        query["patient"] = json.dumps(finite, separators=(",", ":"))
    return query


def model_in(code: str) -> Model | str:
    """The model, or why the link cannot be read."""
    try:
        return Model.from_link(code)
    except InputError as problem:
        return str(problem)


def take_patient(model: Model, text: str) -> None:
    """Whatever cannot be read is left blank, so that it is asked for and not guessed."""
    try:
        given = json.loads(text[:LONGEST_PATIENT], parse_int=float)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, list) or len(given) != len(model.inputs):
        remember({each.name: Answer(each) for each in model.inputs}, is_damaged=True)
        return
    values = list(map(_value, model.inputs, given))
    answers = {each.name: Answer(each, value) for each, value in zip(model.inputs, values, strict=True)}
    remember(answers, is_damaged=values != given)


def _value(predictor: Predictor, value: Any) -> Any:
    if isinstance(predictor, Category):
        return value if value in predictor.levels else None
    if isinstance(predictor, Date):
        return predictor.show(value) if isinstance(value, str) and not math.isnan(day_of(value)) else None
    return value if type(value) is float and math.isfinite(value) else None
