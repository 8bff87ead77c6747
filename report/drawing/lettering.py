"""Fitting users' text into the room that a chart has for it. Room is counted in Latin letters."""

import textwrap
import unicodedata


def width_of(text: str) -> int:
    """A Chinese character takes the room of two letters."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def printable(text: str) -> str:
    """Without control characters, which XML cannot hold. Line breaks stay."""
    if text.isprintable():
        return text
    return "".join(
        " " if each != "\n" and (unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff") else each
        for each in text
    )


def shortened(text: str, room: int) -> str:
    """Cut in the middle, since similar names tend to differ at an end."""
    if width_of(text) <= room:
        return text
    kept = max(4, _characters(text, room))
    return text[: kept // 2] + "…" + text[1 - kept // 2 :]


def wrapped(text: str, room: int, most_lines: int = 2) -> list[str]:
    """Its own line breaks are kept. What would run past the last line is shortened."""
    parts = [" ".join(part.split()) for part in printable(text).split("\n")]
    lines = [line for part in parts for line in textwrap.wrap(part, _characters(part, room)) or [""]]
    if len(lines) <= most_lines:
        return lines
    if len(parts) == most_lines:
        return [shortened(part, room) for part in parts]
    return [*lines[: most_lines - 1], shortened(" ".join(lines[most_lines - 1 :]), room)]


def _characters(text: str, room: int) -> int:
    return max(1, room * len(text) // width_of(text)) if text else room
