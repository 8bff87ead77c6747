"""The Learn page, in Chromium."""

from tests.browser import press, visit


def test_the_replay_plays_in_the_browser(url, visitor):
    page = visit(visitor(), f"{url}/learn")
    press(page, "tab", "4 Descend")
    boundary = "document.querySelector('.js-plotly-plot').data[0].x[0]"
    before = page.evaluate(boundary)
    page.get_by_role("button", name="Play").press("Enter")
    page.get_by_text("Step 100, loss").wait_for()
    assert page.evaluate(boundary) != before
