"""Name the columns, from the header and the rows next to it: group names above, units or more names below."""

import re
import unicodedata
from collections.abc import Sequence

from logitlab.data.reader.header import Head, is_remark
from logitlab.data.reader.log import Log
from logitlab.data.reader.numerals import is_number
from logitlab.data.reader.options import DASHES
from logitlab.data.reader.patterns import Row, is_vouched_for, over_numbers
from logitlab.data.reader.units import is_unit, unbracketed


def completes_header(above: Row, header: Row) -> bool:
    """Whether the row above a header holds group names, without which some names are blank or repeated."""
    is_title = not any(above[1:]) or is_remark(above) or any(map(is_number, above))
    unnamed = any(group and not name for group, name in zip(above[1:], header[1:], strict=True))
    names = list(filter(None, header))
    return not is_title and (unnamed or len(set(names)) < len(names) or bool(above[0] and not header[0]))


def with_groups(groups: Row, header: Row) -> Row:
    """A blank name takes the cell above it, and a repeated one takes its group: "Follow-up SBP"."""
    names, group = [], ""
    for above, name in zip(groups, header, strict=True):
        group = above or group
        names.append(f"{group} {name}".strip() if name and header.count(name) > 1 else name or above)
    return names


def holds_units(head: Head, log: Log) -> bool:
    """Whether the row under the header gives units or more of the names. If in doubt, it is a patient."""
    if len(head.rows) < 3:
        return False
    header, row, patterns = head.rows[0], head.rows[1], head.below(1)
    if any(map(is_number, row)):
        return False
    if set(row) <= {"", *DASHES}:
        return not any(cell in DASHES for other in head.rows[2:] for cell in other)
    if all(re.fullmatch("[-=:+]*", cell) for cell in row):
        return True  # a ruled line
    if is_vouched_for(["" if is_unit(cell) or cell == "0/1" else cell for cell in row], patterns):
        return False
    measured = over_numbers(row, patterns)
    words = head.words(measured)
    describes = len(set(words)) == len(measured) >= 3
    completes = any(cell in words and not name for name, cell in zip(header, row, strict=True))
    if any(map(is_unit, words)) or head.names_units(row) or describes or completes:
        return True
    if words:
        text = f"Row {head.row_numbers[1]:,} has words where the others have numbers, but is kept as a patient."
        log.ask(text, "units_row", True, "Read it as units")
    return False


def join_split_names(header: Row, below: Row) -> tuple[Row, Row]:
    """Names and units. Where "BP" spans two cells with "sys" and "dia" below, they are names, not units."""
    names, units = list(header), list(below)
    owner = 0
    for position, name in enumerate(header):
        if name:
            owner = position
        elif below[position].strip("-"):
            for part in (owner, position):
                names[part], units[part] = f"{header[owner]} {below[part]}".strip(), ""
    return names, units


def units_and_labels(cells: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Sort the cells under the names into units and descriptions. Codes, such as 1=yes, are neither."""
    units, labels = {}, {}
    describes = 2 * sum(" " in cell and not is_unit(cell) for cell in cells.values()) > len(cells)
    for name, cell in cells.items():
        if not is_unit(cell) and re.search("=|^0/1$|^[-:+]+$", cell):
            continue
        if is_unit(cell) or not (describes or " " in cell):
            units[name] = unbracketed(cell)
        else:
            labels[name] = cell
    return units, labels


def unique_names(cells: Sequence[str], log: Log) -> list[str]:
    tidy = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    taken = set(tidy)
    names: dict[str, None] = {}
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"column_{position}"
        copy = 1
        while name in names or (name != given and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        if not given:
            log.tell(f'Column {position} has no name and is called "{name}".')
        elif name != given:
            log.tell(f'The name "{given}" is repeated; column {position} is called "{name}".')
        names[name] = None
    return list(names)
