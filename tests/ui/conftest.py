"""One server for all of the browser tests."""

import pytest

from tests import browser as drive


@pytest.fixture(scope="session")
def scratch(tmp_path_factory):
    """Holds the server's log."""
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="session")
def url(browser, scratch):
    with (scratch / "log").open("w") as log, drive.serving(stderr=log) as (address, _):
        yield address


@pytest.fixture
def visitor(browser, scratch):
    """Makes a page in a browser context of its own. The test fails if the shared server logs a traceback."""
    log = scratch / "log"
    logged = len(log.read_text()) if log.exists() else 0

    def new_page(width=1366, height=768, **options):
        return browser.new_context(viewport={"width": width, "height": height}, **options).new_page()

    yield new_page
    for context in browser.contexts:
        context.close()
    assert not log.exists() or "Traceback" not in log.read_text()[logged:], log.read_text()[logged:]
