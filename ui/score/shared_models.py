"""Models that come from elsewhere: bundled with the app, opened from a file, or carried by a link."""

import json
from functools import lru_cache
from typing import Any

from logitlab.core import InputError, Model
from logitlab.data import bundled_model_files

CURRENT, FILE, RECALIBRATED = "current", "file", "recalibrated"
BUNDLED = "bundled:"


def bundled() -> dict[str, Model | str]:
    """By file name: the model, or why its file cannot be read."""
    return {name: _read_bundled(content) for name, content in bundled_model_files().items()}


def from_link(code: str) -> Model | str:
    """The model, or why the link cannot be read."""
    try:
        return Model.from_link(code)
    except InputError as problem:
        return str(problem)


def link_query(model: Model, patient: dict[str, Any] | None) -> dict[str, str]:
    query = {"model": model.to_link()}
    if patient is not None:
        query["patient"] = json.dumps(
            [patient[predictor.name] for predictor in model.predictors], separators=(",", ":")
        )
    return query


@lru_cache(maxsize=256)
def _read_bundled(content: bytes) -> Model | str:
    try:
        return Model.from_json(content)
    except InputError as problem:
        return str(problem)
