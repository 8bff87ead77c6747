"""Choices to JSON and back. What comes back may be from any file or link, and is checked against the annotations."""

import json
import math
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from logitlab.core import InputError, Model, Recipe

# As a field's metadata: it lives in the server's memory alone, and may be of any immutable type.
PRIVATE = {"private": True}


def to_json(value: Any) -> Any:
    if isinstance(value, Recipe):
        return value.arguments()
    if isinstance(value, Model):
        return json.loads(value.to_json())
    if hasattr(value, "from_dict"):
        return value.to_dict()
    if is_dataclass(value):
        return {each.name: to_json(getattr(value, each.name)) for each in _saved_fields(value)}
    if isinstance(value, Mapping):
        return {key: to_json(each) for key, each in value.items()}
    return [to_json(each) for each in value] if isinstance(value, tuple) else value


def from_json(kind: Any, value: Any, where: str) -> Any:
    """A value of type `kind`. A field that is absent keeps its default, and one that is unknown is ignored."""
    try:
        return _read(kind, value, where)
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"{where} cannot be {value!r:.60}.") from None


def frozen(value: Any) -> Any:
    """With lists as tuples, as widgets and JSON give the one and choices hold the other."""
    if isinstance(value, dict):
        return {key: frozen(each) for key, each in value.items()}
    return tuple(frozen(each) for each in value) if type(value) in (list, tuple) else value


@cache
def annotations(kind: Any) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def _saved_fields(kind: Any) -> list[Field]:
    return [each for each in fields(kind) if not each.metadata.get("private")]


def _read(kind: Any, value: Any, where: str) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        read = from_json(parts[0], value, where)
        return _provided(all(read in allowed for allowed in parts[1:]), read)
    if origin is Literal:
        return _provided(value in parts, value)
    if origin in (Union, UnionType):
        return _read_union(parts, value, where)
    if origin is tuple:
        items = _provided(isinstance(value, list), value)
        kinds = parts[:1] * len(items) if parts[-1] is ... else parts
        return tuple(from_json(each, item, where) for each, item in zip(kinds, items, strict=True))
    if origin in (Mapping, dict):
        return {from_json(parts[0], key, where): from_json(parts[1], item, where) for key, item in value.items()}
    if kind is Any:
        return frozen(value)
    if kind is float:
        return float(_provided(type(value) in (int, float) and math.isfinite(value), value))
    if kind in (str, int, bool, NoneType):
        return _provided(type(value) is kind, value)
    return _read_object(kind, _provided(isinstance(value, dict), value), where)


def _read_object(kind: Any, value: dict[str, Any], where: str) -> Any:
    if kind is Recipe:
        return Recipe.of(**value)
    if kind is Model:
        return Model.from_json(json.dumps(value))
    if hasattr(kind, "from_dict"):
        return kind.from_dict(value)
    names = [each.name for each in _saved_fields(kind) if each.name in value]
    return kind(**{name: from_json(annotations(kind)[name], value[name], f"{where}.{name}") for name in names})


def _read_union(kinds: tuple[Any, ...], value: Any, where: str) -> Any:
    if value is None and NoneType in kinds:
        return None
    *others, last = (kind for kind in kinds if kind is not NoneType)
    for kind in others:
        try:
            return from_json(kind, value, where)
        except InputError:
            continue
    return from_json(last, value, where)


def _provided(is_valid: bool, value: Any) -> Any:
    if not is_valid:
        raise ValueError
    return value
