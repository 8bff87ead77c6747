"""Putting blocks, progress and downloads on a page."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure as PlotlyFigure

from logitlab.data import to_csv
from logitlab.report.blocks import Block, Chart, Figure, SideBySide, Table, Text
from logitlab.report.escape import for_markdown

PATIENCE = 0.4  # seconds before progress appears, and between its updates
HEAD_START = 0.025


class _Prepared(PlotlyFigure):
    """Plotly checks every property of a figure, which takes longer than our fits. The tests check them instead."""

    def __init__(self, figure: Figure) -> None:
        self._prepared = figure

    def to_dict(self) -> Figure:
        return self._prepared


def show(*blocks: Block) -> None:
    for block in blocks:
        match block:
            case Text(text, "code"):
                st.code(text, wrap_lines=True)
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
                st.plotly_chart(
                    _Prepared(figure), height=figure["layout"]["height"], config={"displayModeBar": False}, alt=alt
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


@contextmanager
def open_tab(key: str, titles: Sequence[str]) -> Iterator[str]:
    """Tabs of which only the open one is computed. Gives its title, and draws inside it."""
    tabs = st.tabs(titles, key=key, on_change="rerun")
    title, tab = next(((title, tab) for title, tab in zip(titles, tabs, strict=True) if tab.open), (titles[0], tabs[0]))
    with tab:
        yield title


class Reporter:
    """Progress that stays unseen for quick work. Each update is also where a moved slider interrupts the work."""

    def __init__(self) -> None:
        self.slot, self.due = st.empty(), time.monotonic() + PATIENCE

    def is_due(self) -> bool:
        return time.monotonic() >= self.due

    def update(self, share: float, text: str, *detail: Block) -> None:
        if self.is_due():
            with self.slot.container():
                st.progress(min(share, 1.0), text)
                show(*detail)
            self.due = time.monotonic() + PATIENCE


@contextmanager
def progress() -> Iterator[Reporter]:
    reporter = Reporter()
    yield reporter
    reporter.slot.empty()


def preview(table: pd.DataFrame, alt: str, rows_in_view: int = 8) -> None:
    st.dataframe(table.iloc[:100, :100], hide_index=True, height=35 * min(len(table), rows_in_view) + 38, alt=alt)


def download_csv(
    label: str, name: str, table: Callable[[], pd.DataFrame], separator: str = ",", decimal: str = "."
) -> None:
    download(label, name, lambda: to_csv(table(), separator, decimal), "text/csv")


def download(label: str, name: str, content: Callable[[], str | bytes], mime: str) -> None:
    """The content is made only if the button is pressed."""
    st.download_button(label, content, name, mime, on_click="ignore", icon=":material/download:")
