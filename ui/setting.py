"""A setting that is kept in the URL, and whose value any page can read without drawing its widget."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from logitlab.ui.widgets import mirror


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    default: Any
    help: str | None

    @property
    def chosen(self) -> Any:
        return st.session_state.get(f"_chosen_{self.key}", self.default)

    @property
    def value(self) -> Any:
        return self.chosen

    def choose(self, chosen: Any) -> None:
        st.session_state[f"_chosen_{self.key}"] = chosen

    def parse(self, text: str) -> Any:
        """The choice that a URL's text stands for, or None if it is not a valid one."""
        raise NotImplementedError

    def draw(self) -> None:
        bound = partial(self._widget(), help=self.help, bind="query-params")
        mirror(bound, self.label, self.key, self.chosen, self.choose)
        if st.session_state[self.key] != self.chosen:
            st.rerun()  # the Back button reset the widget, but it should change only the page

    def _widget(self) -> Callable[..., Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Choice(Setting):
    options: Mapping[str, Any]
    style: str = "slider"  # or "menu", "buttons"

    @property
    def value(self) -> Any:
        return self.options[self.chosen]

    def parse(self, text: str) -> str | None:
        return text if text in self.options else None

    def _widget(self) -> Callable[..., Any]:
        options = list(self.options)
        if self.style == "slider":
            return partial(st.select_slider, options=options, value=self.default)
        if self.style == "menu":
            return partial(st.selectbox, options=options, index=options.index(self.default))
        return partial(st.segmented_control, options=options, default=self.default, required=True, wrap=True)


@dataclass(frozen=True)
class Amount(Setting):
    low: float
    high: float
    step: float
    is_typed: bool = False

    def parse(self, text: str) -> float | None:
        try:
            amount = type(self.default)(text)
        except ValueError:
            return None
        return amount if self.low <= amount <= self.high else None

    def _widget(self) -> Callable[..., Any]:
        widget: Any = st.number_input if self.is_typed else st.slider
        digits = f"%.{max(0, -math.floor(math.log10(self.step)))}f" if isinstance(self.step, float) else "%d"
        return partial(
            widget, min_value=self.low, max_value=self.high, value=self.default, step=self.step, format=digits
        )


@dataclass(frozen=True)
class Switch(Setting):
    def parse(self, text: str) -> bool | None:
        return {"true": True, "false": False}.get(text.lower())

    def _widget(self) -> Callable[..., Any]:
        return partial(st.toggle, value=self.default)
