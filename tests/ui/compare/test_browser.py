"""The Compare page in Chromium."""

import pandas as pd

from logitlab.core import fit, synthetic
from tests.browser import bring, press, reload, settle, text_of, upload, visit

TAB = "With other models"


def click(page, text):
    page.get_by_text(text, exact=True).first.click()
    settle(page)


def type_into(page, label, text):
    page.get_by_role("textbox", name=label).first.fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_an_equation_half_typed_outlives_a_reload_and_can_be_corrected(url, visitor):
    page = visit(visitor(), f"{url}/compare?data=NHANES")
    press(page, "tab", TAB)
    click(page, "Published equation")
    type_into(page, "Intercept", "-3")
    page.get_by_role("combobox", name="Predictors").click()
    page.get_by_role("option", name="age", exact=True).click()
    page.keyboard.press("Escape")
    settle(page)
    reload(page)
    type_into(page, "Coefficient", "0.05")
    # The click itself commits the name.
    page.get_by_role("textbox", name="Name").fill("Smith *2020*")
    press(page, "button", "Add this equation")
    assert "“Smith *2020*” is badly calibrated" in text_of(page)

    click(page, "Smith *2020*")
    press(page, "button", "Correct the equation")
    type_into(page, "Intercept", "-4.3")
    press(page, "button", "Save the correction")
    assert "“Smith *2020*” is judged as it stands" in text_of(page)
    assert "too high on average" not in text_of(page)


def test_machine_learning_can_be_stopped(url, visitor):
    page = bring(visitor(), url, pd.DataFrame(synthetic.realistic(rows=20_000)))
    visit(page, f"{url}/compare")
    press(page, "tab", TAB)
    page.get_by_role("button", name="Would machine learning do better?").click()
    page.get_by_text("Training gradient boosting").wait_for()
    press(page, "button", "Leave machine learning out")
    assert "boosting" not in text_of(page)
    assert "Would machine learning do better?" in text_of(page)


def test_a_model_file_is_added_and_a_cut_one_is_refused(url, visitor):
    saved = fit(synthetic.realistic(seed=9), "diabetes", ["age", "bmi"]).to_json().encode()
    page = visit(visitor(), f"{url}/compare")
    press(page, "tab", TAB)
    click(page, "Model file")
    upload(page, "theirs.json", saved[:200], "could not be opened")
    upload(page, "theirs.json", saved, "judged as it stands")
    assert "“Current model” discriminates better than “theirs”" in text_of(page)
