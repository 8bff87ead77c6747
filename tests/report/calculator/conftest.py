import pytest

from logitlab.report import write_calculator


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a model's offline calculator. The test fails on any error in it, or any request that it makes."""
    troubles, contexts = [], []

    def open_calculator(model, width=1366, height=768, **options):
        path = tmp_path / f"calculator-{len(contexts)}.html"
        write_calculator(model, path)
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("console", troubles.append)
        page.on("dialog", troubles.append)
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_calculator
    for context in contexts:
        context.close()
    assert not troubles
