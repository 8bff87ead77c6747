"""The visitor whose page is being drawn: their project, and the ways to change it and to compute from it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from logitlab.ui import workarounds
from logitlab.ui.state import Dataset, Path, Project, Store, Workspace, with_address

T = TypeVar("T")
STORE = Store(workarounds.is_connected)


@dataclass
class Visit:
    """One connection. It holds only the secret, so that an ended session keeps no file alive."""

    secret: str
    query: dict[str, str]  # of the address that it began with
    name: str = field(default_factory=lambda: secrets.token_hex(8))
    is_resumed: bool = False
    runs: int = 0


def current() -> Visit:
    visit = st.session_state.get("_visit")
    if visit is None or STORE.get(visit.secret) is None:
        query = st.query_params.to_dict()
        project, notices = with_address(Project(), query)
        fresh = Workspace(project)
        fresh.notices = notices
        visit = st.session_state["_visit"] = Visit(STORE.add(fresh, workarounds.session_id()), query)
    return visit


def workspace() -> Workspace:
    return STORE.get(current().secret) or Workspace()


def project() -> Project:
    return workspace().project


def choose(path: Path, value: Any) -> None:
    """Changes one choice: `choose("evaluate.folds", 5)`, or `choose(("recipe.labels", column), "Age")`."""
    workspace().choose(path, value)


def describe(**arguments: Any) -> None:
    """Changes the recipe, by the arguments of `fit`."""
    workspace().describe(**arguments)


def dataset() -> Dataset:
    return workspace().dataset()


def cached(function: Callable[..., T], *arguments: Any, keep: int = 1, progress: Any = None) -> T:
    """`function(*arguments)`, computed again only for other arguments. It must read nothing but them."""
    return workspace().cached(function, *arguments, keep=keep, progress=progress)
