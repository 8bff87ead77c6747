"""The Train page, in Chromium."""

from tests.browser import text_of


def test_a_long_run_shows_progress_and_a_slider_interrupts_it(url, visitor):
    page = visitor()
    page.goto(f"{url}/train?rows=20,000&rate=0.00001&iterations=2,000,000")
    page.get_by_text("Training: iteration").wait_for()
    page.get_by_test_id("stPlotlyChart").wait_for()
    page.get_by_role("slider", name="Iterations").press("Home")
    page.get_by_text("Not converged after 1 iteration.").wait_for(timeout=10_000)
    assert "Training: iteration" not in text_of(page)
