"""Widgets whose value lives somewhere else in the session."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from logitlab.report.escape import for_markdown


def mirror(
    widget: Callable[..., Any], label: str, key: str, current: Any, store: Callable[[Any], object], **options: Any
) -> None:
    """Draw a widget that shows `current` and hands each change to `store` before the page runs again."""
    if key not in st.session_state or st.session_state[key] != current:
        st.session_state[key] = current
    widget(for_markdown(label), key=key, on_change=lambda: store(st.session_state[key]), **options)
