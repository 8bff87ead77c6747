"""A visitor's files: what a project records of each, and what is held in memory."""

import threading
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import pandas as pd

from logitlab.core import InputError
from logitlab.core.table import ColumnFacts, survey
from logitlab.data import Reading, ReadOptions, read_file

# The slots: the data that the model is fitted to, the data that it is validated on, and patients to score.
FIRST, SECOND, BATCH = "first", "second", "batch"
# Read one at a time, so that each one's check of the free memory counts the one before.
_ONE_LARGE_FILE = threading.Lock()


def about_file(slot: str) -> dict[str, str]:
    """As the metadata of a field of choices: it returns to its default when an unrelated file comes to this slot."""
    return {"slot": slot}


@dataclass(frozen=True)
class FileRecord:
    name: str
    fingerprint: str
    options: ReadOptions = field(default_factory=ReadOptions)
    columns: tuple[str, ...] = ()
    # As the file itself states them.
    units: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions
    reading: Reading = field(repr=False)

    @classmethod
    def read(cls, name: str, content: bytes, options: ReadOptions) -> "Upload":
        with _ONE_LARGE_FILE if len(content) > 2**20 else nullcontext():
            return cls(name, content, options, read_file(content, options))

    @property
    def table(self) -> pd.DataFrame:
        return self.reading.table

    @cached_property
    def facts(self) -> dict[str, ColumnFacts]:
        return survey(self.table)

    @cached_property
    def record(self) -> FileRecord:
        reading, columns = self.reading, tuple(self.table.columns)
        return FileRecord(self.name, fingerprint(self.content), self.options, columns, reading.units, reading.labels)


class Refused(NamedTuple):
    """A file that could not be read, held in case another way of reading it settles the matter."""

    name: str
    content: bytes
    options: ReadOptions
    reason: str
    settled_by: str | None  # a field of ReadOptions


class FileNeeded(InputError):
    """There is no first file: none was given, or the server no longer has it."""


def fingerprint(content: bytes) -> str:
    return sha256(content).hexdigest()
