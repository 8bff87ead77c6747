"""Reading and replacing one choice, named by its path: "evaluate.folds", or ("recipe.labels", column) in a mapping."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from logitlab.core import Recipe

Path = str | tuple[str, ...]


def value_at(root: Any, path: Path) -> Any:
    """None where a mapping has no such key."""
    for step in _steps(path):
        root = (root or {}).get(step) if root is None or isinstance(root, Mapping) else getattr(root, step)
    return root


def with_value(root: Any, path: Path, value: Any) -> Any:
    """None takes a key out of a mapping."""
    return _replaced(root, _steps(path), value)


def _steps(path: Path) -> list[str]:
    dotted, *keys = (path,) if isinstance(path, str) else path
    return [*dotted.split("."), *keys]


def _replaced(root: Any, steps: list[str], value: Any) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if root is None or isinstance(root, Mapping):
        changed = {**(root or {}), step: _replaced((root or {}).get(step), rest, value)}
        if changed[step] is None:
            del changed[step]
        return changed
    change = {step: _replaced(getattr(root, step), rest, value)}
    return root.changed(**change) if isinstance(root, Recipe) else replace(root, **change)
