"""A place to upload a table. A file that cannot be read leaves the one before it in place."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from logitlab.data import ENCODINGS, MISSING_TEXTS, SEPARATORS, FileError, Reading, ReadOptions, read_file, sheet_names
from logitlab.report.blocks import Text
from logitlab.report.escape import for_markdown
from logitlab.report.memo import Memo
from logitlab.ui.show import error, show
from logitlab.ui.widgets import mirror

AUTOMATIC = "Automatic"


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    options: ReadOptions
    reading: Reading
    memo: Memo = field(default_factory=Memo)


@dataclass
class Slot:
    key: str
    upload: Upload | None = None
    refused: tuple[str, bytes, ReadOptions] | None = None
    reason: str = ""
    settled_by: str | None = None  # the option that would let the refused file be read
    arrivals: int = 0

    @classmethod
    def named(cls, key: str) -> "Slot":
        return st.session_state.setdefault(f"_slot_{key}", cls(key))

    def read(self, name: str, content: bytes, options: ReadOptions) -> None:
        try:
            self.upload, self.refused = Upload(name, content, options, read_file(content, options)), None
        except FileError as refusal:
            self.refused, self.reason, self.settled_by = ((name, content, options), str(refusal), refusal.option)

    def draw(self, label: str) -> None:
        key = f"{self.key}_file_{self.arrivals}"
        st.file_uploader(label, key=key, on_change=self._receive, args=(key,), help="CSV, TSV or Excel, up to 200 MB.")
        if self.refused:
            error(f"{self.refused[0]} could not be read. {self.reason}")
            if self.upload:
                st.button(
                    for_markdown(f"Go on with {self.upload.name}"), on_click=setattr, args=(self, "refused", None)
                )
        elif self.upload:
            rows, columns = self.upload.reading.table.shape
            show(
                Text(
                    " ".join(
                        [
                            f"Read {self.upload.name}: {rows:,} rows and {columns:,} columns.",
                            *self.upload.reading.decisions,
                        ]
                    ),
                    "note",
                )
            )
        if self.refused or self.upload:
            with st.expander("Change how the file is read", expanded=bool(self.refused and self.settled_by)):
                self._draw_options()
            st.button(
                "Remove the file",
                key=f"{self.key}_remove",
                on_click=self._remove,
                type="tertiary",
                icon=":material/delete:",
            )

    def _remove(self) -> None:
        self.upload = self.refused = None

    def _receive(self, key: str) -> None:
        if file := st.session_state[key]:
            self.read(file.name, file.getvalue(), ReadOptions())
            self.arrivals += 1  # a fresh uploader, so that the file is held once and only here

    def _draw_options(self) -> None:
        read = None if self.refused else self.upload
        name, content, options = (read.name, read.content, read.options) if read else self.refused  # type: ignore[misc]
        decided, sheets = (read.reading.options, read.reading.sheets) if read else (ReadOptions(), sheet_names(content))

        def change(option: str, value: Any) -> None:
            # What was said of one sheet's rows does not hold for another's.
            self.read(name, content, replace(ReadOptions() if option == "sheet" else options, **{option: value}))

        def menu(label: str, option: str, choices: dict[str, Any]) -> None:
            titles = {value: title for title, value in choices.items()}
            found = getattr(decided, option)
            is_open = getattr(options, option) is None and found is not None
            automatic = f"{AUTOMATIC}: {titles.get(found, found)}" if is_open else AUTOMATIC
            current = titles.get(getattr(options, option), automatic)
            key = f"{self.key}_{option}"
            mirror(
                st.selectbox,
                label,
                key,
                current,
                lambda title: change(option, choices.get(title)),
                options=[automatic, *choices],
                width=230,
            )

        with st.container(horizontal=True):
            if sheets:
                menu("Sheet", "sheet", {sheet: sheet for sheet in sheets})
            else:
                menu("Encoding", "encoding", ENCODINGS)
                menu("Separator", "separator", SEPARATORS)
            menu("Decimal mark", "decimal", {"Point (1.5)": ".", "Comma (1,5)": ","})
            menu("Column names are in", "header_row", {"No row": 0} | {f"Row {row}": row for row in range(1, 101)})
            menu("Units under the names", "units_row", {"Yes": True, "No": False})
            menu("Totals in the last row", "totals_row", {"Yes": True, "No": False})
        mirror(
            st.multiselect,
            "Texts that mean missing",
            f"{self.key}_missing",
            list(options.missing_texts),
            lambda texts: change("missing", tuple(texts)),
            options=list(dict.fromkeys([*MISSING_TEXTS, *options.missing_texts])),
            accept_new_options=True,
        )
        label = "Merge labels that differ only in case or spacing"
        mirror(st.toggle, label, f"{self.key}_merge", options.merge_labels, lambda merge: change("merge_labels", merge))
