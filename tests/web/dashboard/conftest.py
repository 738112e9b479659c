import contextlib
import os
import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from tests.support.paths import ROOT
from tests.support.sites import eventually
from web.app import create_app
from whydown.service.server import build_services
from whydown.settings import Settings

AXE = ROOT / ".tools/node_modules/axe-core/axe.min.js"
expect.set_options(timeout=30_000)


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright runs, no other test could start an event loop in this thread."""
    if not (chromium := shutil.which("chromium")):
        missing("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture(scope="session")
def axe():
    if not AXE.exists():
        missing("axe-core is not installed; run `npm install --prefix .tools axe-core`")
    return AXE.read_text()


@pytest.fixture
def open_page(browser, engine, signatures):
    """Gives a function that opens a tab on the database that `site` feeds. A script error or a blocked load fails."""
    complaints = []
    with contextlib.ExitStack() as stack:

        def start(path="/", settings=None, **options):
            app = create_app(build_services(Settings(**settings or {}), engine, signatures))
            address = stack.enter_context(_listening(app))
            context = browser.new_context(
                base_url=address, permissions=["clipboard-read", "clipboard-write"], **options
            )
            page = stack.enter_context(context).new_page()
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("console", lambda entry: "Content Security Policy" in entry.text and complaints.append(entry.text))
            page.on("request", lambda request: request.url.startswith(address) or complaints.append(request.url))
            page.goto(path)
            return page

        yield start
    assert not complaints


@pytest.fixture
def samples(site):
    """Loads the samples, and gives their incidents by workload."""
    site.http.post("/samples", follow_redirects=False)
    return {incident["workload"]: incident for incident in site.incidents()}


@contextlib.contextmanager
def _listening(app):
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
