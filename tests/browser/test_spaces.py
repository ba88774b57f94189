"""Groups, personal facts, pins, ratings and recall settings in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import SIZES, choose_password, follow_menu, look
from tests.support.server import new_team


@pytest.fixture
def team(server, open_page):
    class Team:
        slug = new_team()
        admin, agent = server.api(server.token(slug)), server.api(server.token(slug, "member", "propose", "Helper"))

        def prompt(self):
            return self.agent.get("/prompt").json()["text"]

        def sign_in(self, role="owner"):
            return choose_password(open_page(server.password_link(self.slug, role)))

    return Team()


def look_every_way(page, name):
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        for size in SIZES.values():
            page.set_viewport_size(size)
            look(page, f"{name}-{theme}")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_reviewer_decides_for_their_group_and_clearing_it_spares_their_own_facts(team):
    admin, member = team.sign_in(), team.sign_in("member")
    follow_menu(admin, "Spaces")
    admin.get_by_label("Name").fill("Sales")
    look_every_way(admin, "spaces")
    press(admin, "Make the group")
    admin.get_by_role("combobox", name="member").select_option("reviewer")
    press(admin, "Save")
    expect(admin.get_by_text("Saved.")).to_be_visible()
    look_every_way(admin, "group")

    for text, space in (("Demos are on Fridays", "Sales"), ("Lunch is at one", "team")):
        team.agent.post("/proposals", json={"text": text, "space": space})
    member.reload()
    expect(member.get_by_role("article")).to_have_count(1)
    look_every_way(member, "reviewer")
    press(member, "Approve")
    expect(member.locator("#known")).to_contain_text("Demos are on Fridays")
    follow_menu(member, "Only for you")
    member.get_by_label("Add something only your agents should know").fill("I prefer short answers")
    member.keyboard.press("Enter")
    expect(member.locator("#known")).to_contain_text("I prefer short answers")
    look_every_way(member, "personal")
    assert "Demos" in team.prompt()

    admin.get_by_role("link", name="Clear…").click()
    expect(admin.get_by_text("This forgets 1 known fact")).to_be_visible()
    look_every_way(admin, "clear")
    press(admin, "Forget 1")
    expect(admin.get_by_text("Forgot 1.")).to_be_visible()
    assert "Demos" not in team.prompt()
    assert "short answers" in team.prompt()


def test_an_admin_settles_a_report_pins_renames_and_pauses(team):
    toner = team.admin.post("/facts", json={"text": "Toner is in cabinet 4", "topic": "Office"}).json()
    team.admin.post("/facts", json={"text": "Lunch is at one"})
    team.agent.post(f"/facts/{toner['id']}/ratings", json={"rating": "outdated", "note": "The cabinet is empty"})
    page = team.sign_in()
    expect(page.locator("#checks")).to_contain_text("The cabinet is empty")
    look_every_way(page, "still-true")
    press(page, "Still true")
    expect(page.locator("#checks")).to_be_hidden()
    page.get_by_role("link", name=toner["text"]).click()
    press(page, "Pin")
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    look_every_way(page, "ratings")

    follow_menu(page, "Topics and tags")
    page.get_by_text("Rename Office").click()
    page.get_by_label("New name for Office").fill("Supplies")
    look_every_way(page, "topics")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Supplies", exact=True)).to_be_visible()

    follow_menu(page, "Recall settings")
    page.get_by_label("Facts at most").fill("1")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    look_every_way(page, "recall")
    assert "## Supplies\n- Toner is in cabinet 4\nEnd" in team.prompt()
    assert "Lunch" not in team.prompt()
    press(page, "Pause")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert team.prompt() == ""
    press(page, "Resume")

    follow_menu(page, "Helper")
    page.get_by_text("What is out, and why").click()
    expect(page.locator("#prompt").get_by_role("listitem")).to_contain_text(["Lunch is at one"])
    look_every_way(page, "why")
