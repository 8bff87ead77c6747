"""Memory for one large upload, and twenty visitors at once on loopback. Run: python -m benchmarks.visitors

Each of the twenty uploads their own file, changes the model, goes round the pages and reloads. Linux only.
"""

import asyncio
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pandas as pd
import psutil
from playwright.async_api import async_playwright

from benchmarks.timing import header, row
from logitlab.core import evaluate, fit, synthetic
from logitlab.data import to_csv
from tests import browser
from tests.browser import CHROMIUM, QUIET, serving

VISITORS = 20
UPLOADS = (1_000, 100_000, 1_000_000)
PAGES = ["Train", "Compare", "Evaluate", "Score", "Report", "Learn", "Home", "Data"]
PREDICTORS = ["age", "sex", "bmi", "glucose"]
IS_DRAWN = """title => document.querySelector('h1')?.textContent.startsWith(title)
    && document.querySelector('[data-test-script-state=notRunning]') && !document.querySelector('[data-stale=true]')"""


def own_figures(table, predictors):
    """Words on the Train page that no other visitor should see."""
    model = fit(table, "diabetes", predictors)
    auc = evaluate(model, table).auc
    return re.compile(rf"AUC {auc:.2f} .* Fitted on {model.rows_used:,} rows, {model.events:,} with")


async def open_page(page, title):
    await page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
    await page.wait_for_function(IS_DRAWN, arg=title, polling=250)
    if await page.get_by_test_id("stException").count():
        raise RuntimeError(f"{title} shows an error")


async def visit(page, url, visitor, everyone_in):
    """Gives the number of pages and changes. It fails unless the figures shown are this visitor's own."""
    table = pd.DataFrame(synthetic.realistic(rows=2000 + visitor, seed=visitor))
    left_out = PREDICTORS[visitor % len(PREDICTORS)]
    expected = own_figures(table, [name for name in PREDICTORS if name != left_out])
    page.set_default_timeout(240_000)
    await page.goto(f"{url}/data?data=Your+file")
    await page.locator("input[type=file]").wait_for(state="attached")
    await everyone_in.wait()
    file = {"name": f"ward {visitor}.csv", "mimeType": "text/csv", "buffer": to_csv(table)}
    await page.locator("input[type=file]").set_input_files(file)
    await page.get_by_role("button", name=f"Remove {left_out}").click()
    await page.get_by_text(re.compile(f"Model: diabetes from (?!.*{left_out})")).wait_for()
    titles = ["Train", PAGES[1 + visitor % 5], "Train"]
    for title in titles:
        await open_page(page, title)
    await page.get_by_text(expected).wait_for()
    await page.reload()
    await page.get_by_text(expected).wait_for()
    return len(titles) + 4


async def crowd(url):
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        pages = [await launched.new_page(viewport={"width": 1200, "height": 700}) for _ in range(VISITORS)]
        everyone_in = asyncio.Barrier(VISITORS)
        results = await asyncio.gather(
            *(visit(page, url, visitor, everyone_in) for visitor, page in enumerate(pages)), return_exceptions=True
        )
        await launched.close()
    return [actions for actions in results if isinstance(actions, int)]


def peak_memory(process):
    kilobytes = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
    return f"{kilobytes * 1024 / 1e6:.0f} MB"


def alone(rows):
    """The server's peak memory after one visitor takes an upload through every page, and reloads."""
    content = to_csv(pd.DataFrame(synthetic.realistic(rows)))
    with serving(stderr=subprocess.DEVNULL) as (url, process), browser.chromium() as launched:
        page = browser.visit(launched.new_page(), f"{url}/data?data=Your+file")
        browser.upload(page, "people.csv", content, "rows can be used")
        for title in PAGES:
            browser.go_to(page, title)
        browser.reload(page)
        row(f"{rows:,} × 5", f"{len(content) / 1e6:.1f} MB", peak_memory(process))


if __name__ == "__main__":
    header("One visitor's upload", "File", "Peak memory")
    for size in UPLOADS:
        alone(size)
    with tempfile.TemporaryFile("w+") as log, serving(stderr=log) as (url, process):
        start, finished = time.monotonic(), asyncio.run(crowd(url))
        seconds, busy = time.monotonic() - start, sum(psutil.Process(process.pid).cpu_times()[:2])
        header("Visitors", "Pages and changes", "With an error or a wrong figure", "Server's CPU time", "Peak memory")
        row(VISITORS, sum(finished), VISITORS - len(finished), f"{busy:.0f} s of {seconds:.0f} s", peak_memory(process))
        log.seek(0)
        print(f"\nTracebacks in the server's log: {log.read().count('Traceback')}")
