"""Changes to one column in the visitor's description of the model."""

from typing import Any

from logitlab.ui import session


def set_for(argument: str, name: str, value: Any) -> None:
    session.describe(**{argument: {**getattr(session.description(), argument), name: value}})


def set_category(name: str, is_category: bool) -> None:
    others = {other: level for other, level in session.description().categories.items() if other != name}
    session.describe(categories=others | ({name: None} if is_category else {}))


def rename_levels(name: str, names: dict[str, str]) -> None:
    """A blank name goes back to the file's own value."""
    described = session.description()
    kept = {value: level for value, level in (dict(described.rename.get(name, {})) | names).items() if level.strip()}
    categories = {name: None, **described.categories}
    session.describe(categories=categories, rename={**described.rename, name: kept})
