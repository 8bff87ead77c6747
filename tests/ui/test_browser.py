"""Journeys through the real app in Chromium."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from logitlab.core import Model, synthetic
from tests import browser as drive
from tests.browser import choose, download, go_to, press, text_of, type_in, upload, visit
from tests.oracles import people_matrix, statsmodels_fit
from tests.shared import ROOT, unavailable

PEOPLE = pd.DataFrame(synthetic.realistic(rows=500, seed=11))
TITLES = ["Data", "Train", "Evaluate", "Compare", "Score", "Learn", "Home"]


@pytest.fixture(scope="module")
def browser():
    if not drive.CHROMIUM:
        unavailable("Chromium is not on the PATH, and CHROMIUM is not set")
    with drive.chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(browser, scratch):
    (scratch / "temp").mkdir()
    environment = os.environ | {"TMPDIR": str(scratch / "temp")}
    with (scratch / "log").open("w") as log, drive.serving(stderr=log, env=environment) as (address, _):
        yield address
    assert "Traceback" not in (scratch / "log").read_text()


@pytest.fixture
def visitor(browser):
    """Makes a page in a browser context of its own."""
    yield lambda: browser.new_context(viewport={"width": 1440, "height": 1000}).new_page()
    for context in browser.contexts:
        context.close()


def csv_of(table):
    return table.to_csv(index=False).encode()


def risk_on(page):
    return page.locator(".ll-risk").inner_text().splitlines()[0]


def bring(page, url, table, name="patients.csv"):
    upload(visit(page, f"{url}/data?data=Your+file"), name, csv_of(table), "rows can be used")
    return page


def test_a_newcomers_journey(url, visitor):
    page = visit(visitor(), url)
    go_to(page, "Data")
    press(page, "radio", "Tutorial")
    go_to(page, "Train")
    assert re.search(r"0\.885\s+Majority baseline\s+0\.870.*1\.41949725", text_of(page), re.DOTALL)
    go_to(page, "Compare")
    assert "the two agree" in text_of(page)
    go_to(page, "Data")
    press(page, "radio", "NHANES")
    go_to(page, "Score")
    before = risk_on(page)
    type_in(page, "Age", "75")
    assert float(risk_on(page).partition("%")[0]) > float(before.partition("%")[0])
    assert "NHANES 2017-18 adults, 5,014 rows" in text_of(page)


def test_the_address_bar_carries_the_experiment(url, visitor):
    teacher = visit(visitor(), f"{url}/data")
    type_in(teacher, "Seed", "42")
    go_to(teacher, "Train")
    teacher.get_by_role("slider", name="L2 penalty").press("ArrowRight")
    teacher.wait_for_url(re.compile("l2="))
    drive.settle(teacher)
    assert "data_seed=42" in teacher.url
    shown = text_of(teacher)
    assert text_of(visit(visitor(), teacher.url)) == shown
    go_to(teacher, "Evaluate")
    for _ in range(4):  # Streamlit adds entries of its own to the history
        if "/train" not in teacher.url:
            teacher.go_back()
            drive.settle(teacher)
    assert text_of(teacher) == shown


def test_a_long_run_shows_progress_and_a_slider_interrupts_it(url, visitor):
    page = visitor()
    page.goto(f"{url}/train?rows=20,000&rate=0.00001&iterations=2,000,000")
    page.get_by_text("Training: iteration").wait_for()
    page.get_by_test_id("stPlotlyChart").wait_for()
    page.get_by_role("slider", name="Iterations").press("Home")
    page.get_by_text("Not converged after 1 iteration.").wait_for(timeout=10_000)
    assert "Training: iteration" not in text_of(page)


def test_the_replay_plays_in_the_browser(url, visitor):
    page = visit(visitor(), f"{url}/learn")
    press(page, "tab", "4 Descend")
    boundary = "document.querySelector('.js-plotly-plot').data[0].x[0]"
    before = page.evaluate(boundary)
    page.get_by_role("button", name="Play").press("Enter")
    page.get_by_text("Step 100, loss").wait_for()
    assert page.evaluate(boundary) != before


def test_a_researchers_link_outlives_the_server(browser, visitor):
    expected = statsmodels_fit(people_matrix(PEOPLE), PEOPLE["diabetes"].to_numpy()).predict([1, 67, 1, 31, 128])[0]
    port = drive.free_port()
    with drive.serving(port=port) as (url, _):
        sender = bring(visitor(), url, PEOPLE)
        go_to(sender, "Score")
        for label, value in (("age", "67"), ("bmi", "31"), ("glucose", "128")):
            type_in(sender, label, value)
        press(sender, "radio", re.compile("^Male"))
        press(sender, "tab", "Share")
        assert "patient" not in sender.get_by_test_id("stCode").inner_text() + sender.url
        sender.get_by_text("Put this patient's values in the link").click()
        sender.get_by_text("&patient=").wait_for()
        link, shown = sender.get_by_test_id("stCode").inner_text().strip(), risk_on(sender)
        model_file = download(sender, "Model file")
    with drive.serving(port=port):
        reader = visit(visitor(), link)
        assert risk_on(reader) == shown
        assert shown.startswith(f"{expected:.1%}")
        assert "This is the sender's model" in text_of(reader)

        choose(reader, "Model", "A model file")
        upload(reader, "model.json", model_file, "This model came from your file")
        upload(reader, "cut.json", model_file[:500], "cut short")
        assert risk_on(reader) == shown
        press(reader, "tab", "Many patients")
        upload(reader, "many.csv", csv_of(PEOPLE), "Scored 500 of 500")
        scored = pd.read_csv(io.BytesIO(download(reader, "Download with risks")))
        assert scored["risk"].to_numpy() == pytest.approx(Model.from_json(model_file).predict(PEOPLE).risk)


def test_an_upload_reaches_no_other_visitor_nor_the_disk_nor_the_log(url, visitor, scratch):
    untouched = (scratch / "temp").stat().st_mtime_ns
    large = pd.DataFrame(synthetic.realistic(rows=80_000)).assign(ward="secret-ward")
    first, second = bring(visitor(), url, large, "first.csv"), bring(visitor(), url, PEOPLE, "second.csv")
    for page, own, other in (
        (first, "first.csv, 80,000 rows", "second"),
        (second, "second.csv, 500 rows", "first.csv"),
    ):
        go_to(page, "Train")
        assert own in text_of(page)
        assert other not in text_of(page)
    assert "Realistic" in text_of(visit(visitor(), first.url))
    assert (scratch / "temp").stat().st_mtime_ns == untouched
    assert "secret-ward" not in (scratch / "log").read_text()


def test_markup_in_names_and_levels_stays_text(url, visitor, tmp_path):
    """Every address points back at our own server, and is watched for."""
    bait = f"{url}/bait"
    levels = [f"![a]({bait})", f'<a href="{bait}">b</a>', f'=HYPERLINK("{bait}")']
    table = PEOPLE.assign(sex=np.resize(levels, 500), diabetes=PEOPLE["diabetes"].map({0: f"no {bait}", 1: "Yes"}))
    table.columns = [
        f"![x]({bait})",
        f"<img src={bait}>",
        f"[y]({bait}) $a$ :red[b]",
        f"<a href='{bait}'>z</a>",
        f"{bait} outcome",
    ]
    page, requests = visitor(), []
    page.context.on("request", lambda request: requests.append(request.url))
    bring(page, url, table, f"![f]({bait.replace('/', '-')}).csv")
    for title in TITLES:
        go_to(page, title)
        for tab in page.get_by_role("tab").all_inner_texts() or [None]:
            if tab:
                press(page, "tab", tab)
            assert page.locator("[href*=bait], [src*=bait], svg a").count() == 0, (title, tab)
            assert f"![x]({bait})" in text_of(page)
    go_to(page, "Evaluate")
    (tmp_path / "report.html").write_bytes(download(page, "Download the report"))
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator(".chart:has(.main-svg)").count() == page.locator(".chart").count() >= 6
    assert page.locator("a, img").count() == 0
    assert [each for each in requests if "bait" in each or not each.startswith((url, "file:", "blob:", "data:"))] == []


def test_the_installed_command_starts_with_its_theme_and_data(browser, visitor, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes((ROOT / name).read_bytes())
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source], check=True)
    environment = os.environ | {"PYTHONPATH": str(target)}
    launcher = subprocess.check_output(
        [sys.executable, "-c", "import logitlab.launcher as it; print(it.__file__)"],
        cwd=tmp_path,
        env=environment,
        text=True,
    )
    assert Path(launcher.strip()).is_relative_to(target)
    with drive.serving([target / "bin/logitlab"], cwd=tmp_path, env=environment) as (url, _):
        page = visit(visitor(), f"{url}/score?data=NHANES")
        assert "5,014 rows" in text_of(page)
        assert page.locator("h1").evaluate("title => getComputedStyle(title).fontSize") == "32px"
        choose(page, "Model", "Bundled: Diabetes, with")
        assert "AUC 0.933" in text_of(page)
