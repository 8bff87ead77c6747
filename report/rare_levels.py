"""A level that only a few people have may be their name, so a report gives it a number instead."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from logitlab.core import Message, Model
from logitlab.core.model import Category, Design, Predictor
from logitlab.core.table import Labels, Table, anonymous, as_labels, column_names, pick_columns, read_columns
from logitlab.report.blocks import Text
from logitlab.report.memo import Memo
from logitlab.report.privacy import SMALLEST_GROUP, is_small
from logitlab.report.study import Study

StandIns = Mapping[str, Mapping[str, str]]  # column -> rare level -> what it is called instead


def rare_values(table: Table, column: str) -> list[str]:
    """In their natural order, as the table has them."""
    return [value for value, rows in as_labels(pick_columns(table, [column])[0]).counts().items() if is_small(rows)]


def stand_ins(study: Study) -> StandIns:
    """None for a model made elsewhere, whose rows are not at hand."""

    def compute() -> StandIns:
        cohort = study.training_cohort
        columns = {name: each for name, each in (cohort.sources | cohort.columns).items() if isinstance(each, Labels)}
        found = {name: _numbered(columns[name], study) for name in study.recipe.inputs if name in columns}
        return {name: levels for name, levels in found.items() if levels}

    return study.memo("rare levels", compute) if study.is_development else {}


def unnamed(study: Study) -> Study:
    """The same fit to the same rows, with the stand-ins for names. It is for whatever describes the model's terms."""
    names = stand_ins(study)

    def compute() -> Study:
        model, changes = unnamed_model(study.model, names), _references_and_filters(study, names)
        model = replace(model, procedure=model.procedure and replace(model.procedure, **changes))
        table, training = (_unnamed_table(each, study, names) for each in (study.table, study.training))
        recipe = replace(study.recipe, **changes)
        return replace(study, table=table, training=training, recipe=recipe, model=model, memo=Memo())

    return study.memo("unnamed", compute) if names else study


def unnamed_model(model: Model, names: StandIns) -> Model:
    def renamed(each: Predictor) -> Predictor:
        if not (isinstance(each, Category) and (own := names.get(each.name))):
            return each
        levels = tuple(own.get(level, level) for level in each.levels)
        return replace(each, levels=levels, typical=own.get(each.typical, each.typical), aliases=())

    old = model.design
    design = Design.of(map(renamed, old.predictors), old.logs, old.knots, old.interactions)
    return replace(model, design=design, sources=tuple(map(renamed, model.sources)))


def exported(findings: Iterable[Message], study: Study) -> list[Text]:
    """Each said once, with no person's value and no name that only a few rows have."""
    found = (_unnamed_finding(_without_rare_strays(anonymous(each)), stand_ins(study)) for each in findings)
    return list(dict.fromkeys(Text(each.text, each.severity) for each in found if each))


def _without_rare_strays(finding: Message) -> Message:
    """A value that the model cannot read is still counted."""
    if finding.code != "unreadable-values":
        return finding
    values, rows = finding.arguments["values"], finding.arguments["rows"]
    named = {value: count for value, count in zip(values, rows, strict=False) if not is_small(count)}
    counts = [*named.values(), sum(rows) - sum(named.values())]
    return replace(finding, arguments={**finding.arguments, "values": list(named), "rows": counts})


def _unnamed_finding(finding: Message, names: StandIns) -> Message | None:
    """None if it would say whether the few people of a rare level had the event."""
    own = names.get(finding.arguments.get("column", ""), {})
    if finding.code == "one-sided-levels" and own.keys() & set(finding.arguments["values"]):
        return None
    terms = {f"{column}={level}": f"{column}={new}" for column in names for level, new in names[column].items()}

    def hidden(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [*map(hidden, value)]
        if not isinstance(value, str):
            return value
        return own.get(value) or _term_renamed(value, terms)

    return replace(finding, arguments={name: hidden(value) for name, value in finding.arguments.items()})


def note_on(names: StandIns) -> str:
    if not names:
        return ""
    return (
        f"A level with under {SMALLEST_GROUP} rows could identify its people, so it is called a rare level and given "
        "a number. The model file has its name."
    )


def _term_renamed(term: str, terms: Mapping[str, str]) -> str:
    """Alone, or on either side of an interaction."""
    for old, new in terms.items():
        term = f":{term}:".replace(f":{old}:", f":{new}:")[1:-1]
    return term


def _numbered(column: Labels, study: Study) -> dict[str, str]:
    """A level that a formula quotes is the user's own word, and the formula needs it."""
    formulas = " ".join(study.recipe.derive.values()).replace("'", '"')
    rare = [level for level, rows in column.counts().items() if is_small(rows) and f'"{level}"' not in formulas]
    return {level: f"Rare level {number}" for number, level in enumerate(rare, 1)}


def _references_and_filters(study: Study, names: StandIns) -> dict[str, Any]:
    """Those of the recipe, in terms of the renamed columns."""
    recipe = study.recipe

    def level(name: str, value: Any) -> Any:
        value = recipe.rename.get(name, {}).get(value, value)
        return names[name].get(value, value)

    return {
        "categories": {name: level(name, each) if name in names else each for name, each in recipe.categories.items()},
        "keep": {
            name: [level(name, value) for value in rule] if name in names and not isinstance(rule, Mapping) else rule
            for name, rule in recipe.keep.items()
        },
    }


def _unnamed_table(table: Table, study: Study, names: StandIns) -> Table:
    """Each column keeps its order of levels, which the weights follow."""
    columns = {name: table[name] for name in column_names(table)}
    for name, own in names.items():
        labels = as_labels(read_columns(table, [name], study.recipe)[name])
        order = list(labels.counts())
        codes = labels.per_row([order.index(level) if level in order else -1 for level in labels.levels], -1)
        columns[name] = Labels(codes, tuple(own.get(each, each) for each in order), is_ordered=True, is_renamed=True)
    return columns
