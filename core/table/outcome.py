"""The outcome: which column, and which of its values are the event."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.table.columns import Labels, key_of, text_of
from logitlab.core.wording import listed

YES = {"yes", "y", "true", "t", "positive", "pos", "present"}
# Beside 2, a 1 is "yes" in some files and "no" in others, so only these make it obvious.
NOT_ONE = {"0", "-1"}


@dataclass(frozen=True)
class Outcome:
    name: str
    event: tuple[str, ...]
    other: tuple[str, ...]
    label: str = ""
    missing: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, name: str, labels: Labels, event: Collection[Any] | None, label: str, missing: tuple[str, ...]
    ) -> "Outcome":
        counts = labels.counts()
        found = tally(counts)
        if len(counts) < 2:
            raise InputError(f"The outcome “{name}” needs two values in the rows used, but it has {found or 'none'}.")
        wanted = {key_of(value): text_of(value) for value in (obvious_event(counts) if event is None else event)}
        if not wanted:
            raise InputError(f"Say which values of “{name}” are the event. It has {found}.")
        other = tuple(level for level in counts if key_of(level) not in wanted)
        if len(other) in (0, len(counts)):
            chosen = listed([*wanted.values()])
            raise InputError(f"With {chosen} as the event, “{name}” has only one class. It has {found}.")
        wanted |= {key_of(level): level for level in counts if level not in other}
        return cls(name, tuple(wanted.values()), other, label, missing)

    @property
    def title(self) -> str:
        return self.label or self.name

    @property
    def statement(self) -> str:
        return f"{self.title} = {' or '.join(self.event)}"

    @property
    def is_plain(self) -> bool:
        """Whether the event is simply the yes of a yes-or-no column."""
        return list(self.event) == obvious_event(self.event + self.other)

    def events_in(self, labels: Labels) -> Array:
        """Whether each row has the event. A value that is neither it nor a known alternative is refused."""
        if self.is_plain and (event := obvious_event(labels.counts())):
            return labels.is_in(event)  # yes in one file is 1 in another
        known = {key_of(value) for value in (*self.event, *self.other)}
        if unknown := {level: count for level, count in labels.counts().items() if key_of(level) not in known}:
            raise InputError(
                f"The outcome has values the model has not seen: {tally(unknown)}. Say which values are the "
                f"event; the model's event is {self.statement}."
            )
        return labels.is_in(self.event)


def obvious_event(levels: Collection[str]) -> list[str]:
    """The level that plainly means yes, of exactly two; otherwise none."""
    keys = {key_of(level): level for level in levels}
    yes = YES | {"1"} if NOT_ONE & keys.keys() else YES
    events = [level for key, level in keys.items() if key in yes]
    return events if len(keys) == 2 and len(events) == 1 else []


def tally(counts: dict[str, int]) -> str:
    return listed([f"{level} ({count:,} row{'s' * (count > 1)})" for level, count in counts.items()])
