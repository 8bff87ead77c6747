"""The Score page, in Chromium."""

import io
import re

import pandas as pd
import pytest

from logitlab.core import Model, synthetic
from tests import browser as drive
from tests.browser import bring, choose, csv_of, download, go_to, press, risk_on, text_of, type_in, upload, visit
from tests.oracles import people_matrix, statsmodels_fit

PEOPLE = pd.DataFrame(synthetic.realistic(rows=500, seed=11))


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
