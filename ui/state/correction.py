"""When a file takes another's place: a corrected one keeps the set-up, and an unrelated one starts clean."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import Any

from logitlab.core import InputError, Recipe, quoted
from logitlab.core.table import as_labels, parse_formula
from logitlab.ui.state.datasets import suggested_recipe
from logitlab.ui.state.files import FIRST, FileRecord, Upload
from logitlab.ui.state.project import Analysis, Project
from logitlab.ui.state.sources import UPLOAD

# What to change in a recipe, and the sentence that says so.
Amendment = tuple[dict[str, Any], str]


def is_related(project: Project, slot: str, before: FileRecord, after: FileRecord) -> bool:
    """Whether it has most of the earlier file's columns, or the outcome and most of those that the model used."""
    recipe = project.recipe
    if _share_in(after, before.columns) >= 0.75:
        return True
    used = [name for name in (recipe.outcome, *recipe.predictors) if name in before.columns]
    return slot == FIRST and recipe.outcome in after.columns and _share_in(after, used) > 0.5


def started_clean(project: Project, slot: str, upload: Upload) -> Project:
    if slot == FIRST:
        return project.with_analysis(replace(Analysis.starting(UPLOAD), recipe=suggested_recipe(upload)))
    parts = {each.name: getattr(project, each.name) for each in fields(project)}
    for name, choices in parts.items():
        for each in fields(choices) if is_dataclass(choices) else ():
            if each.metadata.get("slot") == slot:
                default = each.default if each.default_factory is MISSING else each.default_factory()
                project = project.with_choice(f"{name}.{each.name}", default)
    return project


def corrected(project: Project, before: FileRecord, upload: Upload) -> tuple[Project, list[str]]:
    """The project for a corrected first file, and a sentence for each thing that no longer applies."""
    recipe, sentences = project.recipe, []
    for amend in (_stated_by_the_file, _lost_columns, _lost_outcome_values, _lost_levels, _lost_filter_values):
        for changes, sentence in amend(recipe, before, upload):
            # Changes to a mapping name only the columns that they are about.
            merged = {name: _merged(getattr(recipe, name), change) for name, change in changes.items()}
            recipe = recipe.changed(**merged)
            sentences += [sentence] if sentence else []
    if added := [name for name in upload.record.columns if name not in before.columns]:
        sentences.append(f"New, and not yet in the model: {quoted(added)}.")
    hold_out = project.train.hold_out
    if hold_out and hold_out.column not in upload.table:
        project = project.with_choice("train.hold_out", None)
        sentences.append(f"“{hold_out.column}” is gone, so it no longer names the test rows.")
    return replace(project, recipe=recipe), sentences


_GONE: Any = object()


def _merged(current: Any, change: Any) -> Any:
    if not isinstance(change, Mapping):
        return change
    return {name: value for name, value in {**current, **change}.items() if value is not _GONE}


def _share_in(record: FileRecord, names: Iterable[str]) -> float:
    found = [name in record.columns for name in names]
    return sum(found) / max(len(found), 1)


def _stated_by_the_file(recipe: Recipe, before: FileRecord, upload: Upload) -> Iterator[Amendment]:
    """A unit that the file states anew replaces any other. A label does so unless the visitor wrote their own."""
    after = upload.record
    for name in after.columns:
        unit, stated = recipe.units.get(name), after.units.get(name)
        if stated != before.units.get(name) and stated != unit and (stated or unit == before.units.get(name)):
            now = f"is now in {stated}" if stated else "now has no unit"
            yield {"units": {name: stated or _GONE}}, f"“{name}” was in {unit}, and {now}." if unit else ""
        if recipe.labels.get(name) == before.labels.get(name) != after.labels.get(name):
            yield {"labels": {name: after.labels.get(name, _GONE)}}, ""


def _lost_columns(recipe: Recipe, _: FileRecord, upload: Upload) -> Iterator[Amendment]:
    available = _with_derived(set(upload.record.columns), recipe.derive)
    if lost := [name for name in recipe.derive if name not in available]:
        yield {"derive": dict.fromkeys(lost, _GONE)}, f"{quoted(lost)} can no longer be worked out."
    if recipe.outcome and recipe.outcome not in available:
        yield dict.fromkeys(("outcome", "event", "non_event")), f"The outcome “{recipe.outcome}” is gone: choose one."
    if lost := [name for name in recipe.predictors if name not in available]:
        kept = [name for name in recipe.predictors if name in available]
        yield {"predictors": kept}, f"No longer in the file, so left out of the model: {quoted(lost)}."
    if lost := [name for name in recipe.keep if name not in available]:
        yield {"keep": dict.fromkeys(lost, _GONE)}, f"Rows are no longer filtered by {quoted(lost)}, now gone."
    if recipe.cluster and recipe.cluster not in available:
        yield {"cluster": None}, f"“{recipe.cluster}” is gone, so each row now counts as a separate patient."


def _with_derived(columns: set[str], derive: Mapping[str, str]) -> set[str]:
    def is_possible(formula: str) -> bool:
        try:
            return columns.issuperset(parse_formula(formula).columns)
        except InputError:
            return False

    while found := {name for name, formula in derive.items() if name not in columns and is_possible(formula)}:
        columns = columns | found
    return columns


def _lost_outcome_values(recipe: Recipe, _: FileRecord, upload: Upload) -> Iterator[Amendment]:
    for argument in ("event", "non_event"):
        values = getattr(recipe, argument) or ()
        if lost := _absent(upload, recipe.outcome, values):
            kept = [value for value in values if value not in lost]
            yield {argument: kept or None}, f"The outcome “{recipe.outcome}” no longer has {quoted(lost)}."


def _lost_levels(recipe: Recipe, _: FileRecord, upload: Upload) -> Iterator[Amendment]:
    for name, reference in recipe.categories.items():
        names = recipe.rename.get(name, {})
        lost = _absent(upload, name, names)
        kept = {value: level for value, level in names.items() if value not in lost}
        if lost:
            yield {"rename": {name: kept}}, f"“{name}” no longer has {quoted(lost)}, which you had named."
        if reference and reference not in kept.values() and _absent(upload, name, [reference]):
            yield {"categories": {name: None}}, f"“{name}” no longer has its reference level, “{reference}”."


def _lost_filter_values(recipe: Recipe, _: FileRecord, upload: Upload) -> Iterator[Amendment]:
    for name, rule in recipe.keep.items():
        if not isinstance(rule, Mapping) and (lost := _absent(upload, name, rule)):
            kept = [value for value in rule if value not in lost]
            effect = "the filter keeps its other values" if kept else "rows are no longer filtered by it"
            yield {"keep": {name: kept or _GONE}}, f"“{name}” no longer has {quoted(lost)}, so {effect}."


def _absent(upload: Upload, column: str, values: Iterable[str]) -> list[str]:
    if not values or column not in upload.table:
        return []
    present = set(as_labels(upload.table[column]).levels)
    return [value for value in values if value not in present]
