"""Changes to the visitor's description of the model. None touches the settings of a column that it does not name."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from logitlab.core.model import USUAL_KNOTS
from logitlab.ui.visit import choose, dataset, describe, project
from logitlab.ui.widgets import show_tab

TAB, CURVES, MISSING_VALUES = "data_tab", "Curves", "Missing values"
USUAL_IMPUTATIONS = 20
# Each imputation is a fit and a copy of the incomplete columns, so large tables start with fewer.
MANY_ROWS, FEW_IMPUTATIONS = 100_000, 5


def set_for(argument: str, name: str, value: Any) -> None:
    """An empty value takes the setting away."""
    choose((f"recipe.{argument}", name), value or None)


def set_category(name: str, is_category: bool, reference: str | None = None) -> None:
    others = {other: level for other, level in project().recipe.categories.items() if other != name}
    describe(categories=others | ({name: reference} if is_category else {}))


def set_outcome(name: str) -> None:
    describe(outcome=name, event=None, non_event=None)


def set_predictors(names: Sequence[str]) -> None:
    """The outcome keeps its place in the draft, to be a predictor again if another is chosen."""
    recipe = project().recipe
    describe(predictors=[*names, *(name for name in recipe.predictors if name == recipe.outcome and name not in names)])


def leave_out(names: Collection[str]) -> None:
    describe(predictors=[name for name in project().recipe.predictors if name not in names])


def add_missing(name: str, values: Iterable[str]) -> None:
    set_for("missing", name, list(dict.fromkeys([*project().recipe.missing.get(name, ()), *values])))


def rename_levels(name: str, names: Mapping[str, str]) -> None:
    """`names` is by the file's own value, which a blank name goes back to."""
    recipe = project().recipe
    kept = {value: level for value, level in {**recipe.rename.get(name, {}), **names}.items() if level.strip()}
    reference = recipe.categories.get(name)
    if reference is not None:
        value = values_behind(name, [reference])[0]
        reference = kept.get(value, value)
    set_category(name, True, reference)
    set_for("rename", name, kept)


def values_behind(name: str, levels: Iterable[str]) -> list[str]:
    """The file's own values for these levels, which may have been named or merged."""
    recipe = project().recipe
    names = recipe.rename.get(name, {}) if name in recipe.categories else {}
    values = []
    for level in levels:
        values += [value for value in names if names[value] == level] + [level] * (level not in names)
    return values


def set_log(name: str, is_logged: bool) -> None:
    describe(logs=[*(other for other in project().recipe.logs if other != name), *[name] * is_logged])


def set_spline(name: str, is_spline: bool) -> None:
    set_for("splines", name, USUAL_KNOTS if is_spline else None)
    if is_spline:
        show_tab(TAB, CURVES)


def impute() -> None:
    describe(imputations=FEW_IMPUTATIONS if len(dataset().table) > MANY_ROWS else USUAL_IMPUTATIONS)
    show_tab(TAB, MISSING_VALUES)
