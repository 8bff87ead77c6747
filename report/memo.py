"""Results that are kept with the thing they were derived from, and so go when it goes."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Holds the latest result under each name. Unlike Streamlit's caches it is never shared between visitors."""

    def __init__(self) -> None:
        self._results: dict[str, tuple[Any, Any]] = {}

    def __call__(self, name: str, compute: Callable[[], T], given: Any = None) -> T:
        """`compute()`, unless its result for an equal `given` is already here."""
        known = self._results.get(name)
        if known is None or known[0] != given:
            known = self._results[name] = given, compute()
        return known[1]
