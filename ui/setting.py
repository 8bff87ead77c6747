"""A setting that is kept in the URL, and whose value any page can read without drawing its widget."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

BOUND: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    default: Any
    help: str | None

    @property
    def chosen(self) -> Any:
        return st.session_state.get(self.key, self.default)

    @property
    def value(self) -> Any:
        return self.chosen

    def choose(self, chosen: Any) -> None:
        st.session_state[self.key] = chosen

    def parse(self, text: str) -> Any:
        """The choice that a URL's text stands for, or None if it is not a valid one."""
        raise NotImplementedError

    def draw(self) -> None:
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

    def draw(self) -> None:
        options, shared = list(self.options), {"key": self.key, "help": self.help, **BOUND}
        if self.style == "slider":
            st.select_slider(self.label, options, self.default, **shared)
        elif self.style == "menu":
            st.selectbox(self.label, options, options.index(self.default), **shared)
        else:
            st.segmented_control(self.label, options, default=self.default, required=True, wrap=True, **shared)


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

    def draw(self) -> None:
        widget: Any = st.number_input if self.is_typed else st.slider
        digits = f"%.{max(0, -math.floor(math.log10(self.step)))}f" if isinstance(self.step, float) else "%d"
        widget(
            self.label,
            self.low,
            self.high,
            self.default,
            self.step,
            digits,
            key=self.key,
            help=self.help,
            **BOUND,
        )


@dataclass(frozen=True)
class Switch(Setting):
    def parse(self, text: str) -> bool | None:
        return {"true": True, "false": False}.get(text.lower())

    def draw(self) -> None:
        st.toggle(self.label, self.default, key=self.key, help=self.help, **BOUND)
