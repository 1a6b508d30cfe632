"""A real Chromium, a real server and axe-core. Every test here is slow."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.serving import Served

AXE = "axe-core@4.14.1"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which no other test must meet
def browser():
    if not (program := next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)):
        pytest.fail("These tests need Chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """An error in a script, or anything that the content security policy stops, fails the test."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield context.new_page()
    assert not faults


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """`serve(folder or "example:salon", ...)` starts a server, which lasts for the module."""
    started = []

    def serve(*businesses):
        started.append(Served(tmp_path_factory.mktemp("data"), *businesses))
        return started[-1]

    yield serve
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    """`axe(page)` fails on a serious or critical finding in the page or any of its frames."""
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([shutil.which("npm") or "npm", "install", "--silent", "--prefix", folder, AXE], check=True)
    source = (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")

    def axe(page):
        for frame in page.frames:
            frame.evaluate(source)
            violations = frame.evaluate("axe.run({iframes: false}).then((results) => results.violations)")
            serious = [v for v in violations if v["impact"] in ("serious", "critical")]
            assert not [(v["id"], [node["html"] for node in v["nodes"]]) for v in serious]

    return axe
