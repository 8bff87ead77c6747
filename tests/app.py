"""Driving the app through AppTest."""

import html
import json
import re

import pandas as pd
from plotly.graph_objects import Figure
from streamlit.testing.v1 import AppTest

from logitlab.core import synthetic
from logitlab.ui.visit import STORE
from tests.shared import ROOT

PAGES = ["home", "data", "train", "compare", "evaluate", "score", "report", "learn"]
PEOPLE = pd.DataFrame(synthetic.realistic(rows=400, seed=2))
UPLOAD = {"data": "Your file"}


def start(page, files=None, choices=None, **query):
    """`files` maps a slot ("first", "second", "batch") to a table or bytes; `choices` maps a path to its value."""
    app = AppTest.from_file(str(ROOT / "streamlit_app.py"), default_timeout=120)
    app.query_params.update(query)
    if files or choices:
        run(app)
    for slot, content in (files or {}).items():
        give_file(app, slot, content)
    for path, value in (choices or {}).items():
        workspace_of(app).choose(path, value)
    return go(app, page)


def workspace_of(app):
    return STORE.get(app.session_state["_visit"].secret)


def project_of(app):
    return workspace_of(app).project


def study_of(app):
    return workspace_of(app).study()


def give_file(app, slot, content, name="patients.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    workspace_of(app).receive(slot, name, content)


def go(app, page, tab=None):
    """A page's tabs are named PAGE_tab."""
    app.switch_page(f"pages/{page}.py")
    if tab:
        workspace_of(app).choose(("views", f"{page}_tab"), tab)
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
        if not element.proto.body.startswith(("<style>", "<script>"))
    ]
    texts += [f"{metric.label} {metric.value}" for metric in app.metric]
    return re.sub(" +", " ", "\n".join(texts))


def check_figures(app):
    """The app skips Plotly's own checks, to be quick."""
    for chart in app.get("plotly_chart"):
        assert Figure(json.loads(chart.proto.spec)).data
        assert chart.proto.alt
