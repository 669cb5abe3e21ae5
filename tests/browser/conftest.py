import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.running import Service

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("ARDOISE_TEST_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        reason = "no Chromium on PATH; install it, or name one in ARDOISE_TEST_BROWSER"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def service(browser, tmp_path):
    with Service(tmp_path / "data") as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Pages whose script errors and policy violations fail the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"locale": "fr-FR", "timezone_id": "Europe/Paris", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
