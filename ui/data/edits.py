"""Changes to one column in the visitor's description of the model."""

from typing import Any

from logitlab.ui.visit import describe, project


def set_for(argument: str, name: str, value: Any) -> None:
    describe(**{argument: {**getattr(project().recipe, argument), name: value}})


def set_category(name: str, is_category: bool) -> None:
    others = {other: level for other, level in project().recipe.categories.items() if other != name}
    describe(categories=others | ({name: None} if is_category else {}))


def rename_levels(name: str, names: dict[str, str]) -> None:
    """A blank name goes back to the file's own value."""
    described = project().recipe
    kept = {value: level for value, level in (dict(described.rename.get(name, {})) | names).items() if level.strip()}
    categories = {name: None, **described.categories}
    describe(categories=categories, rename={**described.rename, name: kept})
