"""One visitor's results. Each is kept under the function that made it and all that the function was given."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    def __init__(self) -> None:
        self._results: dict[Any, list[tuple[tuple[Any, ...], Any]]] = {}

    def __call__(self, function: Callable[..., T], *arguments: Any, keep: int = 1, progress: Any = None) -> T:
        """`function(*arguments)`, unless it is one of that function's last `keep` results.

        `progress`, if given, is passed on by that name, and is the one argument that may not affect the result.
        """
        if getattr(function, "__closure__", None) and not hasattr(function, "__wrapped__"):
            raise TypeError("A closure has inputs that the cache cannot see. Pass them as arguments.")
        name = getattr(function, "__code__", function)
        given = (getattr(function, "__self__", None), *arguments)
        known = self._results.get(name, [])
        for earlier, result in known:
            if _is_same(earlier, given):
                return result
        # The oldest goes first, so that two large results are not held at once.
        earlier = result = None  # type: ignore[assignment]
        known = self._results[name] = known[: keep - 1]
        result = function(*arguments, progress=progress) if progress else function(*arguments)
        self._results[name] = [(given, result), *known]
        return result


def _is_same(first: Any, second: Any) -> bool:
    """Equal, except that a table or an array is only ever the same as itself."""
    if first is second:
        return True
    if (hasattr(first, "shape") and first.shape) or (hasattr(second, "shape") and second.shape):
        return False
    if isinstance(first, dict) and isinstance(second, dict):
        return _is_same(list(first.items()), list(second.items()))
    if isinstance(first, tuple | list) and isinstance(second, tuple | list):
        return len(first) == len(second) and all(map(_is_same, first, second))
    return bool(first == second)
