"""Putting blocks and downloads on a page."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from logitlab.data import to_csv
from logitlab.report import Block, Chart, SideBySide, Table, Text, for_markdown
from logitlab.ui import workarounds

HEAD_START = 0.025


def show(*blocks: Block) -> None:
    for block in blocks:
        match block:
            case Text(text, "code" | "formula" as tone):
                st.code(text, "python" if tone == "code" else None, wrap_lines=True)
            case Text(text, tone):
                writers: dict[str, Callable[[str], object]] = {
                    "plain": st.markdown,
                    "heading": lambda heading: st.subheader(heading, anchor=False),
                    "note": st.caption,
                    "warning": lambda warning: st.warning(warning, icon=":material/warning:"),
                }
                writers[tone](for_markdown(text))
            case Table():
                st.html(block.to_html())
            case Chart(figure, alt):
                workarounds.plotly_chart(
                    figure, height=figure["layout"]["height"], config={"displayModeBar": False}, alt=alt
                )
            case SideBySide():
                for column, side in zip(st.columns(2, gap="medium"), block, strict=True):
                    with column:
                        show(*side)


def let_it_paint() -> None:
    """Call after a headline. A browser that gets it together with a chart shows neither until both are drawn."""
    time.sleep(HEAD_START)


def error(message: object) -> None:
    st.error(for_markdown(str(message)), icon=":material/error:")


def preview(table: pd.DataFrame, alt: str, rows_in_view: int = 8, **options: Any) -> None:
    height = 35 * min(len(table), rows_in_view) + 38
    st.dataframe(table.iloc[:100, :100], hide_index=True, height=height, alt=alt, **options)


def download_csv(
    label: str, name: str, table: Callable[[], pd.DataFrame], separator: str = ",", decimal: str = "."
) -> None:
    download(label, name, lambda: to_csv(table(), separator, decimal), "text/csv")


def download(label: str, name: str, content: Callable[[], str | bytes], mime: str, **options: Any) -> None:
    """The content is made only if the button is pressed, outside any run, so it cannot ask for the project.

    It is that of the latest run, even if the click itself commits a typed value. Buttons with one label need a `key`.
    """
    options = {"key": f"download {label}", "icon": ":material/download:"} | options
    st.download_button(label, content, name, mime, on_click="ignore", **options)
