import os
import shutil
from datetime import UTC, datetime
from random import Random

import pytest
from playwright.sync_api import expect, sync_playwright

from ardoise.config import Config
from ardoise.services.maintenance import startup
from tests.browser.engines.drivers import missing
from tests.reuse import work_done_once  # noqa: F401
from tests.running import Service, ThreadedService

# The first is Chromium without its windows, and takes half the time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
# By default Chromium builds a new frame and compositor for each page, which is a quarter of its work here.
KEEPING_FRAMES = "--enable-features=RenderDocument:level/crashed-frame"
# A busy machine can take several seconds over a page. No test is about speed.
PATIENCE_MS = 15_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium_path():
    path = os.environ.get("ARDOISE_TEST_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        missing("no Chromium on PATH; install it, or name one in ARDOISE_TEST_BROWSER")
    return path


@pytest.fixture(scope="session")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=[KEEPING_FRAMES])


@pytest.fixture(scope="session")
def unvisited_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unvisited")
    startup.open_data(Config(folder), datetime.now(UTC)).close()
    return folder


@pytest.fixture
def folder(browser, unvisited_folder, tmp_path):
    return shutil.copytree(unvisited_folder, tmp_path / "data")


@pytest.fixture
def service(request, folder):
    is_process = request.node.get_closest_marker("process")
    with Service(folder) if is_process else ThreadedService(folder, rng=Random(1)) as running:
        yield running


@pytest.fixture
def open_page(browser):
    """Pages whose script errors and policy violations fail the test.

    Playwright's routes miss what a service worker fetches, so a test that wants the worker asks for it,
    with `service_workers="allow"`.
    """
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_page(url, **options):
        usual = {"locale": "fr-FR", "timezone_id": "Europe/Paris", "service_workers": "block"}
        context = browser.new_context(**usual | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
