"""Driving the app through AppTest."""

import html
import json
import re

from plotly.graph_objects import Figure
from streamlit.testing.v1 import AppTest

from logitlab.data import ReadOptions
from logitlab.ui.uploads import Slot
from tests.shared import ROOT

TAB_KEYS = {
    "data": "data_tab",
    "train": "train_tab",
    "evaluate": "evaluate_tab",
    "score": "score_tab",
    "learn": "learn_tab",
}
PAGES = ["home", "data", "train", "evaluate", "compare", "score", "learn"]


def start(page, files=None, **query):
    """`files` maps an upload slot to a table or bytes."""
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120)
    app.query_params.update(query)
    for key, content in (files or {}).items():
        give_file(app, key, content)
    return go(app, page)


def give_file(app, key, content, name="patients.csv"):
    if f"_slot_{key}" not in app.session_state:
        app.session_state[f"_slot_{key}"] = Slot(key)
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    app.session_state[f"_slot_{key}"].read(name, content, ReadOptions())


def go(app, page, tab=None):
    app.switch_page(f"pages/{page}.py")
    if tab:
        app.session_state[TAB_KEYS[page]] = tab
    return run(app)


def run(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception  # the traceback is in the captured log
    return app


def every_view(app):
    """Opens each tab of each page in turn."""
    for page in PAGES:
        for tab in [tab.label for tab in go(app, page).tabs] or [None]:
            yield page, tab, go(app, page, tab)


def widget(widgets, label):
    return next(each for each in widgets if plain(each.label).startswith(label))


def click(app, label):
    return run(widget(app.button, label).click())


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def text_of(app):
    kinds = ("markdown", "caption", "warning", "error", "info", "code")
    texts = [plain(element.value) for kind in kinds for element in app.get(kind)]
    texts += [
        html.unescape(re.sub("<[^>]+>", " ", element.proto.body))
        for element in app.get("html")
        if "<style>" not in element.proto.body
    ]
    texts += [f"{metric.label} {metric.value}" for metric in app.metric]
    return re.sub(" +", " ", "\n".join(texts))


def check_figures(app):
    """The app skips Plotly's own checks, to be quick."""
    for chart in app.get("plotly_chart"):
        assert Figure(json.loads(chart.proto.spec)).data
        assert chart.proto.alt


def study_of(app):
    return app.session_state["_memo"]._results["study"][1]
