"""Undo, and the menu that saves, opens and forgets a project."""

import streamlit as st

from logitlab.ui import visit
from logitlab.ui.shell import tab
from logitlab.ui.state import Project
from logitlab.ui.widgets import download, take_file


def draw() -> None:
    workspace = visit.workspace()
    st.button(
        "Undo",
        key="undo",
        icon=":material/undo:",
        type="tertiary",
        disabled=not workspace.can_undo,
        on_click=lambda: visit.workspace().undo(),
    )
    menu = st.popover("Project", icon=":material/folder_open:", type="tertiary", key="project_menu", on_change="rerun")
    if menu.open:
        with menu:
            _contents(workspace.project)


def _contents(project: Project) -> None:
    download("Save the project", "project.json", project.to_json, "application/json")
    st.caption("Every choice and seed, and a fingerprint of each file. No rows, and no patient's values.")
    take_file("Open a project", "project", _open, "A project file (.json)", most_megabytes=10)
    st.button("Forget my data", icon=":material/delete:", on_click=_forget)
    st.caption("Clears your files and choices from the server and from this tab, at once.")


def _open(_: str, content: bytes) -> None:
    visit.workspace().open(Project.from_json(content))
    st.session_state["project_menu"] = False


def _forget() -> None:
    tab.forget()
    st.session_state["project_menu"] = False
