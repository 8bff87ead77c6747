"""Matching another file's columns to a model's."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from logitlab.core.table.columns import match
from logitlab.core.wording import quoted
from logitlab.report.blocks import Text
from logitlab.ui.state import Upload
from logitlab.ui.widgets.binding import bind
from logitlab.ui.widgets.show import show


def matched_columns(upload: Upload, titles: Mapping[str, str], chosen: Mapping[str, str]) -> dict[str, str | None]:
    """For each name that the model needs, the file's column: as chosen, or else by name or label."""
    columns = list(upload.table.columns)
    return {
        name: chosen[name] if chosen.get(name) in columns else match(name, columns) or match(title, columns)
        for name, title in titles.items()
    }


def renamed_table(upload: Upload, mapping: Mapping[str, str | None]) -> pd.DataFrame:
    table = upload.table.copy(deep=False)
    for name, column in mapping.items():
        table[name] = upload.table[column]
    return table


def match_columns(upload: Upload, titles: Mapping[str, str], mapping: Mapping[str, str | None], path: str) -> None:
    if absent := [name for name, column in mapping.items() if column is None]:
        show(Text(f"The file has no column {quoted(absent)}. Choose what stands for it.", "warning"))
    with st.expander("Match the columns", expanded=bool(absent)), st.container(horizontal=True):
        for name, column in mapping.items():
            columns = list(upload.table.columns)
            bind(
                st.selectbox, titles[name], (path, name), column, options=columns, index=None, required=True, width=230
            )
