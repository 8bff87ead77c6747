"""The participant flow and the table of characteristics."""

from logitlab.core.table import characteristics, grouped
from logitlab.core.table.cohort import Cohort, Description, Flow
from logitlab.core.table.filters import Filter
from logitlab.core.wording import listed
from logitlab.report import words
from logitlab.report.blocks import Block, Table, Text


def title_of(name: str, description: Description) -> str:
    title, unit = description.labels.get(name) or name, description.units.get(name)
    return f"{title} ({unit})" if unit else title


def flow_table(flow: Flow, description: Description) -> Table:
    rows = [("In the file", flow.in_file)]
    if description.keep:
        kept = listed([rule.statement for rule in map(Filter.of, description.keep, description.keep.values())])
        rows.append((f"Left out by keeping only {kept}", flow.in_file - flow.eligible))
    rows.append(("Left out for a missing or unusable value", flow.eligible - flow.used))
    rows += [
        (f"… missing {description.labels.get(name) or name}", count) for name, count in flow.missing.items() if count
    ]
    rows += [("Used", flow.used), ("… with the event", flow.events)]
    return Table(["Rows", "Number"], [(step, f"{count:,}") for step, count in rows])


def characteristics_table(cohort: Cohort, description: Description) -> list[Block]:
    sizes = cohort.flow.used, cohort.flow.used - cohort.flow.events, cohort.flow.events
    header = [
        f"{group} ({size:,})" for group, size in zip(("All", "Without the event", "With the event"), sizes, strict=True)
    ]
    rows = []
    for row in characteristics(grouped(cohort.columns, {"Without": ~cohort.y, "With": cohort.y})):
        title, groups = title_of(row.column, description), [row.overall, *row.groups.values()]
        if not row.levels:
            rows.append([title, *("{1} ({0} to {2})".format(*map(_trimmed, each.quartiles)) for each in groups)])
        for index, level in enumerate(row.levels):
            cells = [
                f"{each.counts[index]:,} ({each.counts[index] / each.known:.1%})" if each.counts else ""
                for each in groups
            ]
            rows.append([f"{title}: {level}", *cells])
    return [
        Table(["Characteristic", *header], rows),
        Text(f"Median (quartiles), or count (share). The event is {cohort.outcome.statement}.", "note"),
    ]


def _trimmed(value: float) -> str:
    text = words.significant(value)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
