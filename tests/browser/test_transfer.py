"""Import, export, capture and upkeep in Chromium."""

import os
import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from brain.transfer.importing import STEP
from tests.support.browser import choose_password, follow_menu, look
from tests.support.server import await_indexed, new_team

NOTES = "# Yard\n- Salt is kept by the gate.\n- Vans are washed on Fridays.\n- salt is kept by the gate\n"


class Visit:
    def __init__(self, page, api, theme):
        self.page, self.api, self.theme = page, api, theme
        self.earlier = {fact["id"] for fact in api.get("/facts").json()["results"]}

    def known(self):
        """Since the visit began."""
        return {fact["text"] for fact in self.api.get("/facts").json()["results"] if fact["id"] not in self.earlier}

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def see(self, text, picture=None):
        expect(self.page.get_by_text(text).first).to_be_visible()
        if picture:
            look(self.page, f"{picture}-{self.theme}")

    def drop(self, name, text):
        files = self.page.evaluate_handle(
            "([name, text]) => { const all = new DataTransfer(); all.items.add(new File([text], name)); return all; }",
            [name, text],
        )
        self.page.dispatch_event("body", "drop", {"dataTransfer": files})


@contextmanager
def worker_paused(server):
    """Or it could finish before the page has shown any progress."""
    [worker] = [pid for pid, command in server.children().items() if "commonbrain worker" in command]
    os.kill(worker, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(worker, signal.SIGCONT)


@pytest.fixture(scope="module", params=[("desktop", "light"), ("phone", "dark")], ids="-".join)
def owner(request, server, chromium):
    """Signed in once, because a token and a link each cost a start of Django."""
    slug = new_team()
    api = server.api(server.token(slug))
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(server.password_link(slug))
        return api, choose_password(page).context.storage_state(), *request.param


@pytest.fixture
def visit(owner, server, open_page):
    api, signed_in, size, theme = owner
    return Visit(open_page(f"{server.url}/memory", size, color_scheme=theme, storage_state=signed_in), api, theme)


def test_dropped_file_is_previewed_added_downloaded_undone_and_sent_for_review(visit, server):
    page = visit.page
    follow_menu(page, "Import and export")
    visit.see("Drop files here", "imports")
    visit.drop("MEMORY.md", NOTES)
    visit.see("This repeats line 2.", "import-preview")
    assert visit.known() == set()
    visit.press("Add them as known")
    visit.see("2 added")
    report = page.url

    page.get_by_role("link", name="All imports").click()
    with page.expect_download() as download:
        visit.press("Markdown")
    assert "- Vans are washed on Fridays." in download.value.path().read_text()

    page.goto(report)
    page.get_by_text("Undo…").click()
    visit.press("Undo the import")
    visit.see("the file can be imported again")
    assert visit.known() == set()

    page.get_by_role("link", name="All imports").click()
    visit.drop("bins.txt", "".join(f"- Bin {number} is blue.\n" for number in range(STEP + 1)))
    visit.see(f"{STEP + 1:,} new facts")
    with worker_paused(server):
        visit.press("Send them for review")
        visit.see(f"{STEP:,} of {STEP + 1:,}", "import-progress")
    visit.see(f"{STEP + 1:,} wait for approval")
    assert visit.known() == set()


def test_pasted_chat_and_upkeep_end_as_proposals_for_a_person(visit):
    page = visit.page
    follow_menu(page, "Capture")
    visit.press("Turn on capture")
    requests = "".join(f"User: Remember that bay {number} is shut.\nAssistant: Noted.\n" for number in range(6))
    page.get_by_label("Paste a chat").fill(requests)
    visit.press("Capture")
    visit.see("5 proposed")
    visit.see("1 held", "capture")
    assert visit.known() == set()

    older, newer = (f"Badges expire after {days} days." for days in (90, 60))
    visit.api.post("/facts/bulk", json={"facts": [{"text": older}, {"text": newer}]})
    await_indexed(visit.api)
    follow_menu(page, "Upkeep")
    visit.press("Run it now")
    visit.see("Proposed changes", "upkeep")
    assert visit.known() == {older, newer}
    page.get_by_role("button", name="the newer").click()
    visit.see("Its history can undo it.")
    assert visit.known() == {newer}
