"""Twenty visitors at once on loopback, each with their own data. Run: python -m benchmarks.visitors

A second crowd follows the first, to show whether the server reuses the memory that the first one left.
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
from logitlab.core import fit, split, synthetic
from logitlab.data import to_csv
from tests import browser
from tests.browser import CHROMIUM, QUIET, serving

VISITORS = 20
SECONDS = 120
SESSION_LIFETIME = 125  # Streamlit keeps a closed session for two minutes, in case it reconnects
ROUND = {
    "Evaluate": "Riley",
    "Compare": "the two agree",
    "Score": "95% interval",
    "Learn": "adds up to",
    "Data": "rows can be used",
    "Train": "Training loss",
}


def training_loss(visitor, seed):
    training, _ = split(synthetic.realistic(rows=2000, seed=visitor), 0.2, seed)
    model = fit(training, "diabetes", ["age", "sex", "bmi", "glucose"])
    return f"{-model.log_likelihood / model.rows_used:.6f}"


async def visit(page, url, visitor, everyone_in):
    """Goes round the pages, and checks after each change of seed that the loss shown is this visitor's own."""
    page.set_default_timeout(240_000)
    await page.goto(f"{url}/train?rows=2,000&data_seed={visitor}")
    await page.get_by_text(training_loss(visitor, 0)).wait_for()
    await everyone_in.wait()
    deadline, actions = time.monotonic() + SECONDS, 0
    while time.monotonic() < deadline:
        actions += 1
        await page.get_by_role("spinbutton", name="Seed").fill(str(actions))
        await page.keyboard.press("Enter")
        await page.get_by_text(training_loss(visitor, actions)).wait_for()
        for title, text in ROUND.items():
            await page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
            await page.get_by_text(text).first.wait_for()
            actions += 1
    return actions


async def crowd(url, server):
    peak = 0

    async def watch_memory():
        nonlocal peak
        while True:
            peak = max(peak, server.memory_info().rss)
            await asyncio.sleep(0.2)

    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        pages = [await launched.new_page(viewport={"width": 1200, "height": 700}) for _ in range(VISITORS)]
        watcher, everyone_in = asyncio.create_task(watch_memory()), asyncio.Barrier(VISITORS)
        results = await asyncio.gather(
            *(visit(page, url, visitor, everyone_in) for visitor, page in enumerate(pages)), return_exceptions=True
        )
        watcher.cancel()
        await launched.close()
    finished = [actions for actions in results if isinstance(actions, int)]
    return sum(finished), VISITORS - len(finished), peak


def alone(rows):
    """The server's peak memory after one visitor takes an upload through every page. Linux only."""
    content = to_csv(pd.DataFrame(synthetic.realistic(rows)))
    with serving(stderr=subprocess.DEVNULL) as (url, process), browser.chromium() as launched:
        page = browser.visit(launched.new_page(), f"{url}/data?data=Your+file")
        browser.upload(page, "people.csv", content, "rows can be used")
        for title in ROUND:
            browser.go_to(page, title)
        peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
    row(f"{rows:,} × 5", f"{len(content) / 1e6:.1f} MB", f"{peak * 1024 / 1e6:.0f} MB")


if __name__ == "__main__":
    header("One visitor's upload", "File", "Peak memory")
    for size in (1_000, 100_000, 500_000, 1_000_000):
        alone(size)
    with tempfile.TemporaryFile("w+") as log, serving(stderr=log) as (url, process):
        server = psutil.Process(process.pid)
        header(
            "Crowd", "Pages and changes", "Visitors with an error or a wrong figure", "Peak memory", "After they leave"
        )
        for name in ("First", "Second"):
            actions, failures, peak = asyncio.run(crowd(url, server))
            time.sleep(SESSION_LIFETIME)
            row(name, actions, failures, f"{peak / 1e6:.0f} MB", f"{server.memory_info().rss / 1e6:.0f} MB")
        log.seek(0)
        print(f"\nTracebacks in the server's log: {log.read().count('Traceback')}")
