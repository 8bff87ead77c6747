"""One description of a chart, drawn by both renderers."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from plotly.graph_objects import Figure

from logitlab.core import InputError
from logitlab.report.blocks import Chart
from logitlab.report.charts.parts import chart
from logitlab.report.drawing import (
    Area,
    Axis,
    Band,
    Bars,
    Contours,
    Labels,
    Line,
    Panel,
    Picture,
    Points,
    Replay,
    Rule,
    Surface,
    series,
    width_of,
    wrapped,
)
from tests.shared import ROOT, unavailable

MARKUP = r"_$\frac{$ <a href='x'>%{y}" + "\x07"
X, Z = [0.0, 1.0, 2.0], np.arange(9).reshape(3, 3) / 8


def every_mark(text):
    marks = [
        Surface(X, X, Z, text, 0.5),
        Contours(X, X, Z, text, 0.5),
        Line(X, X, text, steps="middle", dots="last", filled=True),
        Band(X, X, [1, 2, 3]),
        Area(X, [0, 1, 0], text),
        Points(X, X, text, x_interval=(X, [1, 2, 3]), y_interval=(X, [1, 2, 3]), notes=[text] * 3),
        Bars(X, X, text, hatched=True),
        Labels(X, X, [text] * 3),
        Labels([1], [1], [text], boxed=True),
        Rule(x=1),
    ]
    return chart(marks, Axis(text), Axis(labels=[text] * 3, notes=[text] * 3, notes_title=text), text)


def simple(name="a"):
    return chart([Line(X, X, name)], Axis("x"), Axis("y"), "A line")


def test_plotly_accepts_every_mark_and_is_given_no_markup():
    figure = every_mark(MARKUP).figure
    assert len(Figure(figure).data) == 8
    for markup in ("<a", "%{y}", "$", "\\x07"):
        assert markup not in str(figure)


def test_matplotlib_draws_markup_as_the_letters_that_it_is():
    """As mathtext it would not parse, and a label that starts with an underscore would leave the legend."""
    assert ElementTree.fromstring(every_mark(MARKUP).images(["svg"], 2)["svg"]).tag.endswith("svg")
    assert b"<!-- _$x^2$ -->" in simple("_$x^2$").images(["svg"])["svg"]


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_labels_have_their_glyphs():
    from matplotlib.font_manager import get_font_names

    from logitlab.report.drawing.printed import CHINESE

    if not set(CHINESE) & set(get_font_names()):
        unavailable("No Chinese font is installed: see packages.txt.")
    assert simple("年龄").images(["png"]) != simple("性别").images(["png"])


@pytest.mark.parametrize(("name", "columns", "millimetres"), [("a.png", 1, 85), ("a.TIF", 2, 175)])
def test_a_bitmap_is_a_journals_width_at_300_dpi(tmp_path, name, columns, millimetres):
    simple().save(tmp_path / name, columns)
    with Image.open(tmp_path / name) as image:
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
        assert image.width / 300 * 25.4 == pytest.approx(millimetres, abs=0.1)


def test_an_unknown_format_is_refused_by_name(tmp_path):
    with pytest.raises(InputError, match=r"“jpg”.*svg"):
        simple().save(tmp_path / "a.jpg")
    assert not list(tmp_path.iterdir())


def test_threads_draw_the_same_and_leave_matplotlibs_settings_alone():
    import matplotlib

    before = matplotlib.rcParams["font.size"]
    with ThreadPoolExecutor(4) as pool:
        files = set(pool.map(lambda _: simple().images(["png"])["png"], range(4)))
    assert len(files) == 1
    assert Image.open(io.BytesIO(files.pop())).getextrema()[0] == (0, 255)
    assert matplotlib.rcParams["font.size"] == before


def test_heavy_libraries_load_only_when_used():
    libraries = "{'streamlit', 'matplotlib', 'plotly', 'docx', 'xlsxwriter', 'pandas', 'sklearn'}"
    code = f"import sys, logitlab.report; print({libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_a_replay_keeps_its_contours_and_resumes():
    panels = [Panel([Line(X, X), Contours(X, X, Z)], Axis(), Axis()), Panel([Rule(y=0), Line(X, X)], Axis(), Axis())]
    replay = Replay({"1": [[Line(X, X)], [Line(X, X)]]}, "Step ")
    figure = Chart(Picture(panels, 400, replay=replay), "").figure
    play = figure["layout"]["updatemenus"][0]["buttons"][0]["args"][1]
    scrub = figure["layout"]["sliders"][0]["steps"][0]["args"][1]
    assert (play["fromcurrent"], play["frame"]["redraw"], scrub["frame"]["redraw"]) == (True, True, True)
    assert figure["frames"][0]["traces"] == [0, 2]


def test_series_differ_without_colour():
    assert len({series(index).dash for index in range(6)}) == len({series(index).symbol for index in range(6)}) == 6


@pytest.mark.parametrize("text", ["word " * 40, "x" * 200, "空腹血糖" * 20, "one\ntwo " + "long " * 20])
def test_wrapped_text_keeps_to_its_room(text):
    lines = wrapped(text, 20, 3)
    assert len(lines) == 3
    assert max(map(width_of, lines)) <= 20


def test_optional_labels_that_would_touch_are_left_out():
    labels = Labels([0, 10, 1, 1], [0, 0, 0, 1], ["aa", "bb", "cc", "dd"], optional=True)
    assert labels.fitted(letter=1).texts == ["aa", "bb", "dd"]
