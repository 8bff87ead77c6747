"""The model file: versioned JSON, described in docs/model-format.md. Reading trusts nothing in it."""

import hashlib
import json
import math
from dataclasses import asdict, fields, is_dataclass
from itertools import pairwise
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model.fitting import MOST_TERMS
from logitlab.core.model.model import METHODS, Model
from logitlab.core.model.predictors import MOST_LEVELS, Category, Numeric, Predictor
from logitlab.core.regression.settings import SOLVER_DEFAULTS

FORMAT = "logit-lab-model"
FORMAT_VERSION = 1
MOST_BYTES = 10_000_000
LONGEST_TEXT = 5_000
KINDS = {"number": Numeric, "category": Category}

Document = dict[str, Any]


def write_model(model: Model) -> str:
    document = to_document(model)
    document["checksum"] = _checksum(document)
    lines = (f" {json.dumps(name)}: {json.dumps(value, allow_nan=False)}" for name, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_model(text: str | bytes) -> Model:
    document = parse(text)
    model = from_document(document)
    if document.pop("checksum", None) != _checksum(document):
        raise InputError("The model file has been edited since it was saved: its checksum does not match.")
    return model


def parse(text: str | bytes) -> Document:
    if len(text) > MOST_BYTES:
        raise InputError(f"This is too large to be a model: the limit is {MOST_BYTES // 1_000_000} MB.")
    try:
        document = json.loads(text)
    except RecursionError:
        raise InputError("This is not a Logit Lab model: it is nested too deeply.") from None
    except ValueError:
        raise InputError("This is not a whole Logit Lab model: it is cut short, or is not JSON.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This is not a Logit Lab model.")
    version = document.get("version")
    _require(type(version) is int and version >= 1, "it has no valid version")
    if document["version"] > FORMAT_VERSION:
        raise InputError(
            f"This model was saved in format {version}, by a newer Logit Lab; this one reads up to format "
            f"{FORMAT_VERSION}. Upgrade Logit Lab to open it."
        )
    return document


def to_document(model: Model) -> Document:
    document = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(model)}
    document["weights"] = model.weights.tolist()
    document["covariance"] = None if model.covariance is None else model.covariance.tolist()
    document["predictors"] = [
        {"kind": "category" if isinstance(predictor, Category) else "number", **asdict(predictor)}
        for predictor in model.predictors
    ]
    return document


def from_document(document: Document) -> Model:
    model: Model = _read(Model, document, "the model")
    _require(0 < len(model.predictors) <= MOST_TERMS, "it has no predictors, or too many")
    for predictor in model.predictors:
        _require(_is_sound(predictor), f"the levels, range or knots of “{predictor.name}” are not valid")
    size, flow = len(model.terms), model.flow
    _require(len({each.name for each in model.predictors}) == len(model.predictors), "a predictor is repeated")
    _require(size <= MOST_TERMS + 1 and model.weights.shape == (size,), "the weights do not match the predictors")
    _require(
        all(0 < place < size and not model.weights[place] for place in model.dropped), "a dropped term is not valid"
    )
    _require(model.method in METHODS and model.solver in SOLVER_DEFAULTS, "its method or solver is unknown")
    _require(0 < flow.events < flow.used <= flow.eligible <= flow.in_file, "its counts of rows do not add up")
    _require(bool(model.outcome.event), "its outcome has no event")
    if model.covariance is not None:
        _require(model.covariance.shape == (size, size), "the covariance does not match the weights")
        _require(model.converged and not model.l2, "it has a covariance that its fit cannot have")
        _require(_is_covariance(model.covariance), "the covariance is not symmetric and positive semi-definite")
    return model


def correlations(covariance: Array) -> tuple[Array, Array]:
    """The standard errors, and the correlation matrix, in which a dropped term stands alone."""
    se = np.sqrt(covariance.diagonal())
    divisor = np.where(se > 0, se, 1.0)
    return se, covariance / divisor / divisor[:, None] + np.diag(se == 0)


def _checksum(document: Document) -> str:
    """Of the content, not the bytes, so that a change of line ends or spacing does no harm."""
    try:
        return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:16]
    except RecursionError:
        return ""


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise InputError(f"The model is damaged: {otherwise}.")


def _read(kind: Any, value: Any, name: str) -> Any:
    """A JSON value as the type that a field of the model declares."""
    invalid = f"“{name}” is missing or not valid"
    options = get_args(kind)
    if kind == Predictor:
        _require(isinstance(value, dict) and value.get("kind") in [*KINDS], invalid)
        return _read(KINDS[value["kind"]], value, name)
    if NoneType in options or isinstance(kind, UnionType):
        return None if value is None else _read(options[0], value, name)
    if kind == Array:
        return read_array(value, name)
    if isinstance(kind, type) and is_dataclass(kind):
        _require(isinstance(value, dict), invalid)
        return kind(**{each.name: _read(each.type, value.get(each.name), each.name) for each in fields(kind)})
    if get_origin(kind) is tuple:
        _require(isinstance(value, list) and (options[-1] is ... or len(value) == len(options)), invalid)
        return tuple(_read(options[0], item, name) for item in value)
    if get_origin(kind) is dict:
        _require(isinstance(value, dict), invalid)
        return {_read(str, key, name): _read(options[1], item, name) for key, item in value.items()}
    _require(type(value) is kind or (kind is float and type(value) is int), invalid)
    if kind is str:
        _require(len(value) <= LONGEST_TEXT and value.encode(errors="replace").decode() == value, invalid)
    elif kind is not bool:
        _require(abs(value) < (1e100 if kind is float else 1e15), f"“{name}” is not a finite number")
    return kind(value)


def read_array(value: Any, name: str) -> Array:
    _require(isinstance(value, list), f"“{name}” is missing or not valid")
    rows = value if value and isinstance(value[0], list) else [value]
    _require(all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows), f"“{name}” is ragged")
    are_numbers = all(type(cell) in (int, float) and abs(cell) < 1e100 for row in rows for cell in row)
    _require(are_numbers, f"“{name}” holds something that is not a finite number")
    return np.array(value, dtype=float)


def _is_sound(predictor: Predictor) -> bool:
    if isinstance(predictor, Category):
        levels = predictor.levels
        return len(set(levels)) == len(levels) <= MOST_LEVELS and all(levels) and predictor.typical in levels
    marks, knots, width = (
        (predictor.low, *predictor.quartiles, predictor.high),
        predictor.knots,
        predictor.high - predictor.low,
    )
    return (
        all(lower <= upper for lower, upper in pairwise(marks))
        and len(knots) in (0, 4)
        and all(upper - lower > 1e-100 for lower, upper in pairwise(knots))
        and (1e-100 < predictor.grain <= 10 * width or (predictor.is_binary and math.isclose(predictor.grain, width)))
    )


def _is_covariance(matrix: Array) -> bool:
    if (matrix.diagonal() < 0).any():
        return False
    with np.errstate(over="ignore"):
        _, correlation = correlations(matrix)
    is_symmetric = (np.abs(correlation) < 2).all() and np.allclose(correlation, correlation.T, rtol=0, atol=1e-9)
    return bool(is_symmetric and np.linalg.eigvalsh(correlation)[0] > -1e-7)
