"""Where an upload goes, watched from inside a real server."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest

from logitlab.core import synthetic
from tests import browser as drive
from tests.browser import bring, csv_of, go_to, press, upload
from tests.shared import ROOT


def marked(mark, rows=2000):
    return pd.DataFrame(synthetic.realistic(rows=rows)).assign(**{mark: "x"})


@contextmanager
def watched(log, **environment):
    """Gives the address, and a function that counts the copies of a marked file, and the files in Streamlit's store."""
    command = [sys.executable, "-m", "tests.ui.watched_server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        log.open("w") as errors,
        drive.serving(command, cwd=ROOT, stderr=errors, env=os.environ | environment, **pipes) as (url, process),
    ):

        def held(mark):
            print(mark, file=process.stdin, flush=True)
            return next([*map(int, line.split())] for line in process.stdout if line[:1].isdigit())

        yield url, held


@pytest.mark.parametrize("spools", [False, True], ids=["as shipped", "without the workaround"])
def test_an_upload_never_reaches_the_disk(visitor, tmp_path, spools):
    with watched(tmp_path / "log", SPOOL="1" * spools) as (url, _):
        bring(visitor(), url, marked("ward", rows=80_000))
    assert ("Opened to write" in (tmp_path / "log").read_text()) == spools


def test_a_replaced_removed_or_forgotten_file_is_gone_from_memory(visitor, tmp_path):
    with watched(tmp_path / "log") as (url, held):
        page = bring(visitor(), url, marked("first_mark"))
        for title in ("Train", "Evaluate", "Score", "Report", "Data"):
            go_to(page, title)
        drive.reload(page)
        copies, in_streamlits_store = held("first_mark")
        assert copies > 0
        assert in_streamlits_store == 0
        upload(page, "second.csv", csv_of(marked("second_mark")), "Read second.csv")
        assert held("first_mark") == [0, 0]
        press(page, "button", "Remove the file")
        assert held("second_mark") == [0, 0]
        upload(page, "third.csv", csv_of(marked("third_mark")), "Read third.csv")
        press(page, "button", "Project")
        press(page, "button", "Forget my data")
        assert held("third_mark") == [0, 0]
