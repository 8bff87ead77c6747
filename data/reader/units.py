"""Recognise a unit where a file writes one: in a row of units, after a column's name or after a number."""

import re

_SYMBOL = (
    r"(?:[kmµμunpcdf]?(?:g|l|m|s|mol|eq|pa|i?u|kat|gy|v|hz|j)|mcg|mm ?hg|cm ?h2o|bpm|lbs?|oz|in|inch(?:es)?|ft|k?cal"
    r"|y|yrs?|mo|wks?|d|hr?s?|mins?|sec|(?:year|month|week|day|hour|minute|second|unit|point|cell|beat|breath)s?|copies"
    r"|(?:kilo|milli|centi)?(?:gram|met(?:er|re)|lit(?:er|re))s?|pounds?|pack[- ]?years?|岁|歳|年|月|天|公斤|千克|厘米)"
)
_FACTOR = rf"(?:(?:[0-9.]+ ?)?{_SYMBOL}(?:\^?[23]|[²³])?)"
_POWER = r"(?:[x×*]? ?10(?:[\^e*]?[0-9]+|[³⁶⁹¹²]+))"
_UNIT = rf"%|‰|[°º] ?[cf]?|[℃℉]|(?![0-9]){_FACTOR}|(?:{_POWER}|(?![0-9]){_FACTOR})?(?: ?(?:/|per ) ?{_FACTOR})+"
UNIT = re.compile(_UNIT, re.IGNORECASE)
BRACKETED = re.compile(r"[(\[（]\s*([^()\[\]（）]*?)\s*[)\]）]")
AFTER_NAME = re.compile(rf".+?(?:{BRACKETED.pattern}|, ([^,]+))\s*\*?")
AFTER_NUMBER = r"^(?P<number>[+-]?[0-9.,' ]*[0-9]) ?(?P<unit>[^0-9.,' ].*)$"


def is_unit(text: str) -> bool:
    return len(text) < 40 and bool(UNIT.fullmatch(unbracketed(text)))


def unbracketed(text: str) -> str:
    inside = BRACKETED.fullmatch(text)
    return inside[1] if inside else text


def unit_in_name(name: str) -> str | None:
    """The unit of "Age (years)", "glucose [mmol/L]" or "Weight, kg". "Weight (baseline)" has none."""
    ending = AFTER_NAME.fullmatch(name[-200:])
    unit = ending and (ending[1] or ending[2])
    return unit if unit and is_unit(unit) else None


def same_unit(first: str, second: str) -> bool:
    """Whatever the case, and "year" is "years"."""
    return len({re.sub("(?<=..)s$", "", unit.casefold()) for unit in (first, second)}) == 1
