"""Progress that stays unseen for quick work. Each update is also where a moved control interrupts the work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from logitlab.report import Block, for_markdown
from logitlab.ui.widgets.show import show

PATIENCE = 0.4  # seconds before progress appears, and between its updates


class Reporter:
    def __init__(self) -> None:
        self.slot, self.due = st.empty(), time.monotonic() + PATIENCE

    def is_due(self) -> bool:
        return time.monotonic() >= self.due

    def update(self, share: float, text: str, *detail: Block) -> None:
        if self.is_due():
            with self.slot.container():
                st.progress(min(max(share, 0.0), 1.0), for_markdown(text))
                show(*detail)
            self.due = time.monotonic() + PATIENCE


@contextmanager
def progress() -> Iterator[Reporter]:
    reporter = Reporter()
    try:
        yield reporter
    except Exception:  # an interruption is not one, and leaves the page to the next run
        reporter.slot.empty()
        raise
    reporter.slot.empty()
