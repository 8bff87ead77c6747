"""The Train page, in Chromium."""

from tests.browser import choose, text_of, visit


def test_a_long_run_shows_progress_and_a_slider_interrupts_it(url, visitor):
    page = visitor()
    page.goto(f"{url}/train?rows=20,000&rate=0.00001&iterations=2,000,000")
    page.get_by_text("Training: iteration").wait_for()
    page.get_by_test_id("stPlotlyChart").wait_for()
    page.get_by_role("slider", name="Iterations").press("Home")
    page.get_by_text("Not converged after 1 iteration.").wait_for(timeout=10_000)
    assert "Training: iteration" not in text_of(page)


def test_a_slow_run_whose_curve_stands_still_ends_in_a_result(url, visitor):
    page = visit(visitor(), f"{url}/train?rows=100,000&solver=Stochastic+descent&passes=2")
    assert "after 2 iterations" in text_of(page)


def test_tuning_shows_progress_and_another_choice_interrupts_it(url, visitor):
    page = visitor()
    page.goto(f'{url}/train?rows=1,000,000&solver=Newton\'s+method&recipe={{"penalty":"lasso","folds":20}}')
    page.get_by_text("tuning the penalty").wait_for(timeout=60_000)
    choose(page, "Selection and shrinkage", "None")
    assert "Converged after" in text_of(page)
