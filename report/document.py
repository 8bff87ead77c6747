"""A report as a title and a run of blocks, with its tables and figures numbered. Each format is written from this."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from logitlab.core.wording import listed
from logitlab.report.blocks import Block, Chart, Table, Text, flattened


class Blank(str):
    """What only the author can know. It is marked wherever it is shown, and never filled in."""

    @property
    def shown(self) -> str:
        return f"[Author: {self}]"


class Paragraph(NamedTuple):
    sentences: Sequence[str]  # any of which may be a Blank


class Heading(NamedTuple):
    text: str
    level: int = 1


Piece = Heading | Paragraph | Text | Table | Chart


@dataclass
class Numbering:
    """Gives each captioned table and figure its number, and remembers it for the text that cites it."""

    labels: dict[str, list[str]] = field(default_factory=dict)  # by the block's name
    counts: Counter[str] = field(default_factory=Counter)

    def number(self, blocks: Iterable[Block]) -> list[Piece]:
        pieces: list[Piece] = []
        for block in flattened(blocks):
            if isinstance(block, Text):
                pieces.append(Heading(block.text, 3) if block.tone == "heading" else block)
            elif isinstance(block, Table) or not block.picture.shows_people:
                pieces.append(self._numbered(block) if block.caption else block)
        return pieces

    def cite(self, *names: str) -> str:
        """Such as "Table 2 and Figure 1". Empty if none of them is in the report."""
        return listed(label for name in names for label in self.labels.get(name, []))

    def _numbered(self, block: Table | Chart) -> Table | Chart:
        kind = "Table" if isinstance(block, Table) else "Figure"
        self.counts[kind] += 1
        label = f"{kind} {self.counts[kind]}"
        self.labels.setdefault(block.name, []).append(label)
        file_name = re.sub(r"[^a-z0-9]+", "-", f"{label} {block.name}".lower()).strip("-")
        return block.captioned(f"{label}. {block.caption.removesuffix('.')}.", file_name)


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    pieces: Sequence[Piece]

    @property
    def tables(self) -> list[Table]:
        return [piece for piece in self.pieces if isinstance(piece, Table) and piece.name]

    @property
    def figures(self) -> list[Chart]:
        return [piece for piece in self.pieces if isinstance(piece, Chart) and piece.name]

    @property
    def chapters(self) -> dict[str, list[Piece]]:
        """The pieces under each main heading."""
        chapters: dict[str, list[Piece]] = {}
        for piece in self.pieces:
            if isinstance(piece, Heading) and piece.level == 1:
                current = chapters.setdefault(piece.text, [])
            else:
                current.append(piece)
        return chapters
