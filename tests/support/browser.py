import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.server import ROOT

SIZES = {"desktop": {"width": 1280, "height": 860}, "phone": {"width": 390, "height": 844}}
PASSWORD = "a long enough phrase"

expect.set_options(timeout=15_000)  # so that a busy machine never decides a test


@pytest.fixture(scope="module")
def chromium():
    """Per module, because Playwright's event loop makes Django refuse queries for as long as it runs."""
    program = next(
        filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"))),
        None,
    )
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens a page in a browser profile of its own. A script error or a call to another host fails the test."""
    contexts, faults = [], []

    def open_(url, size="desktop", **options):
        contexts.append(chromium.new_context(viewport=SIZES[size], has_touch=size == "phone", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on(
            "request",
            lambda sent: (
                sent.url.startswith(("http://127.0.0.1", "http://localhost", "data:")) or faults.append(sent.url)
            ),
        )
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not faults


def choose_password(page):
    """On the page that a reset link opens. It signs the person in."""
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Change Password").click()
    page.wait_for_url("**/memory")
    return page


def follow_menu(page, name):
    if (button := page.get_by_role("button", name="Menu")).is_visible():
        button.click()
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()


def look(page, name):
    """Checks that nothing sticks out sideways, and with SCREENSHOTS=1 leaves a picture in screenshots/."""
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if os.environ.get("SCREENSHOTS"):
        page.screenshot(path=ROOT / "screenshots" / f"{name}-{width}.png", full_page=True, caret="initial")


def axe_faults(page):
    """Each rule that the page breaks, with up to two places."""
    violations = Axe().run(page).response["violations"]
    return {each["id"]: [node["html"] for node in each["nodes"]][:2] for each in violations}
