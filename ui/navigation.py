"""The pages, and the router that every run goes through."""

from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import streamlit as st

from logitlab.core import InputError
from logitlab.data import FileError
from logitlab.report.blocks import TABLE_STYLE
from logitlab.ui import experiment, housekeeping, shared_models
from logitlab.ui.show import error

FOLDER = Path(__file__).parents[1] / "pages"
STYLE = Path(__file__).with_name("style.css").read_text() + TABLE_STYLE


class PageInfo(NamedTuple):
    title: str
    icon: str
    purpose: str


PAGES = {
    "home": PageInfo("Home", "home", "What Logit Lab is."),
    "data": PageInfo("Data", "table", "Simulate patients, use a real survey, or bring your own spreadsheet."),
    "train": PageInfo("Train", "tune", "Fit the model and watch it follow the sliders."),
    "evaluate": PageInfo("Evaluate", "fact_check", "Find out whether it can be trusted, and download a report."),
    "compare": PageInfo("Compare", "balance", "Check it against scikit-learn on the same rows."),
    "score": PageInfo("Score", "person", "Work out a patient's risk, ask what if, and share the calculator."),
    "learn": PageInfo("Learn", "school", "See how the method works, step by step, on your data."),
}


def route() -> None:
    st.set_page_config(page_title="Logit Lab", page_icon="📈", layout="wide")
    housekeeping.start()
    if "_started" not in st.session_state:
        st.session_state["_started"] = True
        experiment.adopt_url()
        shared_models.adopt_link()
    pages = [_page(name) for name in PAGES]
    # The default page answers at / alone, so a hidden twin answers at /home.
    current = st.navigation([*pages, st.Page(FOLDER / "home.py", visibility="hidden")], position="top")
    experiment.complete_url()
    shared_models.keep_link_in_url()
    shared_models.drop_if_outdated()
    st.html(f"<style>{STYLE}</style>")
    st.session_state["_routed"] = True
    try:
        current.run()
    except (InputError, FileError) as problem:
        error(problem)
        if current.url_path != "data":
            link("data", "Put it right on the Data page")


def enter() -> None:
    """Every page's first call. Streamlit runs a page directly, without the router, if it is the first one asked for."""
    if not st.session_state.pop("_routed", False):
        route()
        st.stop()


def _page(name: str) -> Any:
    page, is_home = PAGES[name], name == "home"
    return st.Page(
        FOLDER / f"{name}.py",
        title=page.title,
        icon=f":material/{page.icon}:",
        url_path="start" if is_home else name,
        default=is_home,
    )


def link(name: str, label: str | None = None) -> None:
    page = PAGES[name]
    st.page_link(
        FOLDER / f"{name}.py", label=label or f"**{page.title}**: {page.purpose}", icon=f":material/{page.icon}:"
    )


def lead_to(name: str) -> None:
    with st.container(border=True):
        link(name, f"**Next, {PAGES[name].title}:** {PAGES[name].purpose}")


def url_of(name: str, query: dict[str, str]) -> str:
    """Called from a page other than the home page, whose own name ends the address."""
    here = urlsplit(st.context.url or "http://localhost:8501/")
    return here._replace(path=f"{here.path.rpartition('/')[0]}/{name}", query=urlencode(query)).geturl()


def is_local() -> bool:
    return urlsplit(url_of("", {})).hostname in ("localhost", "127.0.0.1")
