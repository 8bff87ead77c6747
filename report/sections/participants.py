"""Which rows a study used, and who they are."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from logitlab.core import Array, InputError, listed, plural
from logitlab.core.model import Category, levels_of
from logitlab.core.table import Cohort, Column, Description, Flow, Labels, Outcome, grouped, read_columns
from logitlab.core.table import Table as Rows
from logitlab.core.table import characteristics as characterise
from logitlab.core.validation import Evaluation
from logitlab.report.blocks import Block, Chart, Table
from logitlab.report.charts.flow import Step, flow_diagram
from logitlab.report.charts.parts import EVENT_NAMES
from logitlab.report.sections.characteristics import BY_SHAPE, characteristics_table, title_of
from logitlab.report.study import Study

MOST_REASONS = 6  # in a box of the diagram


class DataSet(NamedTuple):
    table: Rows
    used: Array  # for each of its rows
    y: Array  # for each row used


def flow(study: Study) -> list[Block]:
    model, whole = study.model, study.flow
    branches = []
    if study.test is not None:
        held = study.on_test
        branches = [f"Training rows\n{_size(model.rows_used, model.events)}"]
        branches += [f"Test rows\n{_size(held.rows, held.events) if held else 'none could be scored'}"]
        if unscored := whole.used - model.rows_used - (held.rows if held else 0):
            branches[1] += f"\n({unscored:,} more could not be scored)"
    return [flow_chart(whole, study.recipe, branches).captioned("Flow of rows through the study", "flow")]


def flow_chart(flow: Flow, description: Description, branches: Sequence[str] = ()) -> Chart:
    steps = [Step(f"In the file\n{plural(flow.in_file, 'row')}")]
    if flow.eligible < flow.in_file:
        kept = listed(rule.statement for rule in description.filters)
        steps.append(
            Step(
                f"Eligible\n{plural(flow.eligible, 'row')}",
                f"Not eligible: {flow.in_file - flow.eligible:,}\nKept only {kept}",
            )
        )
    reasons = sorted(_reasons(flow, description).items(), key=lambda reason: -reason[1])
    lines = [
        f"Left out: {flow.eligible - flow.used:,}",
        *(f"{title} missing: {rows:,}" for title, rows in reasons[:MOST_REASONS]),
    ]
    if len(reasons) > MOST_REASONS:
        lines.append(f"and {plural(len(reasons) - MOST_REASONS, 'other column')}")
    if (counted := sum(rows for _, rows in reasons)) != flow.eligible - flow.used:
        lines.append(
            "(some lack several)" if counted > flow.eligible - flow.used else "The rest have an unusable value"
        )
    steps.append(
        Step(f"Analysed\n{_size(flow.used, flow.events)}", "\n".join(lines) if flow.used < flow.eligible else "")
    )
    return flow_diagram(steps, branches)


def flow_table(flow: Flow, description: Description) -> Table:
    rows = [("In the file", flow.in_file)]
    if description.keep:
        kept = listed(rule.statement for rule in description.filters)
        rows.append((f"Left out by keeping only {kept}", flow.in_file - flow.eligible))
    rows.append(("Left out for a missing or unusable value", flow.eligible - flow.used))
    rows += [(f"… missing {title}", count) for title, count in _reasons(flow, description).items()]
    rows += [("Used", flow.used), ("… with the event", flow.events)]
    return Table(["Rows", "Number"], [(step, f"{count:,}") for step, count in rows])


def characteristics(
    study: Study, columns: Sequence[str] | None = None, summary: str = BY_SHAPE, tests: bool = False
) -> list[Block]:
    """By outcome. `columns` are the predictors, unless others are chosen."""
    cohort = study.cohort
    values = _columns(study, DataSet(study.table, cohort.rows.used, cohort.y), columns)
    return _by_outcome(values, cohort.y, cohort.outcome, study.recipe, summary, tests)


def by_outcome(
    cohort: Cohort,
    description: Description,
    columns: Mapping[str, Column] | None = None,
    summary: str = BY_SHAPE,
    tests: bool = False,
) -> list[Block]:
    """The same, before any model has been fitted."""
    return _by_outcome(columns or cohort.columns, cohort.y, cohort.outcome, description, summary, tests)


def external_characteristics(
    study: Study,
    external: tuple[Rows, Evaluation],
    columns: Sequence[str] | None = None,
    summary: str = BY_SHAPE,
    tests: bool = False,
) -> list[Block]:
    """The same, of the file that tests a model developed elsewhere."""
    table, result = external
    values = _columns(study, DataSet(table, result.used, result.y), columns, is_external=True)
    return _by_outcome(values, result.y, study.model.outcome, study.recipe, summary, tests)


def _by_outcome(
    columns: Mapping[str, Column], y: Array, outcome: Outcome, description: Description, summary: str, tests: bool
) -> list[Block]:
    members = dict(zip(EVENT_NAMES, (~y, y), strict=True))
    sizes = {group: int(rows.sum()) for group, rows in members.items()}
    found = characterise(grouped(columns, members))
    table = characteristics_table(found, sizes, _titles(description, columns), summary, tests)
    caption = f"Characteristics of the rows analysed. The event is {outcome.phrase}"
    return [table.captioned(caption, "characteristics")] if columns else []


def data_sets(
    study: Study,
    external: tuple[Rows, Evaluation] | None = None,
    columns: Sequence[str] | None = None,
    summary: str = BY_SHAPE,
    tests: bool = False,
) -> list[Block]:
    """The development rows beside the test rows and the external file, if there are any."""
    judged = {"Test": study.on_test and (study.test, study.on_test), "External": external}
    sets = {name: DataSet(each[0], each[1].used, each[1].y) for name, each in judged.items() if each}
    if not sets:
        return []
    own = study.training_cohort.rows
    sets = {"Development": DataSet(study.training, own.used, own.y), **sets}
    outcome = study.model.outcome
    groups = {
        name: {outcome.name: Labels(each.y.view(np.int8), ("No", "Yes"))}
        | _columns(study, each, columns, name == "External")
        for name, each in sets.items()
    }
    titles = _titles(study.recipe, groups["Development"]) | {outcome.name: outcome.phrase}
    sizes = {name: len(each.y) for name, each in sets.items()}
    table = characteristics_table(characterise(groups), sizes, titles, summary, tests, with_overall=False)
    return [table.captioned("Characteristics of the rows analysed in each data set", "data-sets")]


def _columns(study: Study, rows: DataSet, names: Sequence[str] | None, is_external: bool = False) -> dict[str, Column]:
    """Those that can be read. Another file's predictors are taken as the model reads them, in its own levels."""
    categories = {each.name for each in study.model.inputs if isinstance(each, Category)}
    columns: dict[str, Column] = {}
    for name in study.recipe.predictors if names is None else names:
        with suppress(InputError):
            if is_external and name in categories:
                columns[name] = levels_of(study.model, rows.table, name)[rows.used]
            else:
                columns[name] = read_columns(rows.table, [name], study.recipe)[name][rows.used]
    return columns


def _titles(description: Description, columns: Mapping[str, Column]) -> dict[str, str]:
    return {name: title_of(name, description) for name in columns}


def _reasons(flow: Flow, description: Description) -> dict[str, int]:
    """By column's title, the rows left out that lack it. A value that was imputed cost no row."""
    lacks_only_outcome = flow.eligible - flow.used == flow.missing.get(description.outcome)
    names = [description.outcome] if lacks_only_outcome else flow.missing
    return {description.title_of(name): flow.missing[name] for name in names if flow.missing.get(name)}


def _size(rows: int, events: int) -> str:
    return f"{plural(rows, 'row')}, {plural(events, 'event')}"
