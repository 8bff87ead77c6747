"""Matching a second file's columns to a model's."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from logitlab.core.table.columns import match
from logitlab.core.wording import quoted
from logitlab.report.blocks import Text
from logitlab.ui.show import show
from logitlab.ui.uploads import Upload
from logitlab.ui.widgets import mirror


def matched(upload: Upload, titles: Mapping[str, str]) -> dict[str, str | None]:
    """For each name that the model needs, the file's column: as chosen, or else by name or label."""
    columns, chosen = list(upload.reading.table.columns), _chosen(upload)
    return {name: chosen.get(name) or match(name, columns) or match(title, columns) for name, title in titles.items()}


def renamed(upload: Upload, mapping: Mapping[str, str | None]) -> pd.DataFrame:
    table = upload.reading.table.copy(deep=False)
    for name, column in mapping.items():
        table[name] = upload.reading.table[column]
    return table


def draw(upload: Upload, titles: Mapping[str, str], key: str) -> None:
    mapping = matched(upload, titles)
    if absent := [name for name, column in mapping.items() if column is None]:
        show(Text(f"The file has no column {quoted(absent)}. Choose what stands for it.", "warning"))
    with st.expander("Match the columns", expanded=bool(absent)), st.container(horizontal=True):
        for name, column in mapping.items():
            mirror(
                st.selectbox,
                titles[name],
                f"{key}_column_{name}",
                column,
                partial(_chosen(upload).__setitem__, name),
                options=list(upload.reading.table.columns),
                index=None,
                required=True,
                width=230,
            )


def _chosen(upload: Upload) -> dict[str, str]:
    return upload.memo("chosen columns", dict)
