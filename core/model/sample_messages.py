"""What is said about a table whose values do not suit a model."""

from logitlab.core.messages import NOTE, message
from logitlab.core.wording import listed, plural, quoted


@message("unreadable-values")
def unreadable_values(*, column: str, values: list[str], rows: list[int], levels: list[str]) -> str:
    return f"Left out: {unreadable_rows(column, values, rows, levels)}."


def unreadable_rows(column: str, values: list[str], rows: list[int], levels: list[str]) -> str:
    """`levels` is empty for a number."""
    found = listed(f"“{value}” ({plural(count, 'row')})" for value, count in zip(values, rows, strict=False))
    expected = f"not one of {listed(levels)}" if levels else "not a number"
    return f"{plural(sum(rows), 'row')} where “{column}” is {expected}{': ' * bool(found)}{found}"


@message("impossible-values")
def impossible_values(*, column: str, rows: int, reason: str) -> str:
    return f"Left out: {plural(rows, 'row')} where {reason}."


@message("out-of-range", NOTE)
def out_of_range(*, column: str, rows: int) -> str:
    return f"“{column}” is outside the range that the model has seen in {plural(rows, 'row')}, included as usual."


@message("far-out-of-range")
def far_out_of_range(*, column: str, rows: int) -> str:
    return (
        f"“{column}” is far outside the range that the model has seen in {plural(rows, 'row')}. They are included, "
        "since leaving out the sickest would bias the result: check that the values are real."
    )


@message("mostly-out-of-range")
def mostly_out_of_range(*, column: str) -> str:
    return (
        f"Most values of “{column}” are outside the range that the model has seen. Check that it is in the model's "
        "unit, and that these are the people whom the model is for."
    )


@message("other-unit")
def other_unit(*, column: str, unit: str, likely: str, has_range: bool = True) -> str:
    if not has_range:
        return f"The equation needs “{column}” in {unit}, and its values look like {likely}. Say which unit it is in."
    guess = f"It looks like {likely}, not {unit}." if likely else "It may be in another unit."
    return f"Most values of “{column}” are outside the range that the model has seen. {guess} Say which unit it is in."


@message("other-coding")
def other_coding(*, column: str, expected: list[str], found: list[str]) -> str:
    return (
        f"“{column}” is {listed(found)} here, and was {listed(expected)} when the model was made. Say which value "
        "stands for which."
    )


@message("filter-skipped")
def filter_skipped(*, column: str, statement: str) -> str:
    return (
        f"The model is for people with {statement}, but this table has no column “{column}”, so every row is taken "
        "to be one of them. Match that column, or the model may be judged on the wrong people."
    )


@message("filter-values")
def filter_values(*, column: str, values: list[str], rows: int, statement: str) -> str:
    return (
        f"Left out as not having {statement}: {plural(rows, 'row')} with {quoted(values) or 'values'}, which the "
        "development data did not have."
    )
