"""The owner's, the admin's and the member's day in Chromium, on the running product."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PASSWORD, SIZES, axe_faults, choose_password, follow_menu, look
from tests.support.server import Server, await_indexed, new_team

CHARGE = "How much we charge: 40 euros a seat"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def piece(page, text):
    return page.locator("[data-piece]", has_text=text)


def test_a_new_owner_goes_from_the_console_to_an_approved_fact_and_a_second_member(
    tmp_path, embedding_model, open_page
):
    with Server(tmp_path, COMMONBRAIN_OPEN_SIGNUP="true") as server:
        page = open_page(server.link("setup")[0])
        look(page, "setup")
        assert not axe_faults(page)
        for label, value in {
            "Team name": "Oak Lab",
            "Your name": "Test Owner",
            "E-mail": "owner@oak.example",
            "Password": PASSWORD,
        }.items():
            page.get_by_label(label).fill(value)
        button(page, "Create team").click()
        expect(page.get_by_text("Facts appear here once an admin approves them.")).to_be_visible()
        look(page, "empty")

        follow_menu(page, "API tokens")
        page.get_by_label("Agent").fill("Support assistant")
        button(page, "Create token").click()
        agent = server.api(page.get_by_label("New token", exact=True).inner_text())
        look(page, "tokens")
        follow_menu(page, "What the Brain Knows")
        agent.post("/proposals", json={"text": CHARGE})
        button(page, "Approve").click()  # it arrives without a reload
        expect(page.locator("#known")).to_contain_text(CHARGE)

        follow_menu(page, "People and agents")
        page.get_by_role("link", name="Invite people").click()
        page.get_by_label("E-mail addresses").fill("member@oak.example")
        button(page, "Invite").click()
        button(page, "Create a link").click()
        look(page, "invitations")
        newcomer = open_page(f"{server.url}/sign-up", "phone")
        expect(newcomer.get_by_label("Password")).to_be_visible()
        assert not axe_faults(newcomer)
        newcomer.goto(page.get_by_label("Link for member@oak.example", exact=True).inner_text())
        newcomer.get_by_label("Your name").fill("Test Member")
        newcomer.get_by_label("Password").fill(PASSWORD)
        look(newcomer, "join")
        assert not axe_faults(newcomer)
        button(newcomer, "Join the team").click()
        expect(newcomer.get_by_text(CHARGE)).to_be_visible()

        follow_menu(page, "People and agents")
        page.get_by_role("link", name="Remove Test Member").click()
        look(page, "removal")
        button(page, "Remove from the team").click()
        newcomer.reload()
        expect(newcomer.get_by_text("You are not in a team")).to_be_visible()


@pytest.mark.parametrize("size", SIZES)
def test_an_admins_day(server, open_page, size):
    team = new_team()
    admin, agent = server.api(server.token(team)), server.api(server.token(team, "member", "propose", "Helper"))
    for text in (CHARGE, "We ship by rale", "The sky is green"):
        agent.post("/proposals", json={"text": text, "chat": "a", "chat_title": "Planning"})
    page = choose_password(open_page(server.password_link(team), size))
    expect(piece(page, CHARGE)).to_contain_text(re.compile(r"member@.* through Helper, in “Planning”"))
    look(page, "queue")

    button(piece(page, "rale"), "Edit").click()
    page.get_by_label("Fact", exact=True).fill("We ship by rail")
    page.get_by_label("Topic", exact=True).fill("Shipping")
    button(piece(page, CHARGE), "Approve").click()
    expect(page.locator("#known")).to_contain_text(CHARGE)
    look(page, "editing")
    button(page, "Save and approve").click()  # what was typed has outlived the other card's approval
    expect(page.get_by_role("heading", name="Shipping")).to_be_visible()
    button(piece(page, "green"), "Dismiss").click()
    expect(page.get_by_text("Nothing is waiting.")).to_be_visible()

    page.get_by_label("Add something every agent should know").fill("Lunch is at one")
    page.keyboard.press("Enter")
    expect(page.locator("#meter")).to_contain_text("3 of 80 facts")
    button(piece(page, "Lunch"), "Edit").click()
    page.get_by_label("Fact", exact=True).fill("Lunch is at two")
    lunch = admin.get("/search", params={"q": "lunch"}).json()["results"][0]
    admin.patch(f"/facts/{lunch['id']}", json={"version": 1, "text": "Lunch is at noon"})
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Lunch is at noon")
    look(page, "stale")
    button(page, "Save").click()

    button(piece(page, "rail"), "Forget").click()
    expect(page.get_by_text("Forget this? Agents stop using it.")).to_be_visible()
    look(page, "forgetting")
    button(piece(page, "rail"), "Forget").click()
    expect(page.get_by_role("heading", name="Shipping")).to_have_count(0)
    assert agent.get("/prompt").json()["text"].splitlines()[1:-1] == ["## General", f"- {CHARGE}", "- Lunch is at two"]
    page.get_by_role("link", name=CHARGE).click()
    expect(page.get_by_text("Approved by")).to_be_visible()
    look(page, "fact")


@pytest.mark.parametrize("size", SIZES)
def test_a_members_day(server, open_page, size):
    team = new_team()
    admin = server.api(server.token(team))
    server.token(team, "member", "read", "Helper")
    admin.post("/facts", json={"text": CHARGE, "topic": "Money"})
    admin.post("/facts/bulk", json={"facts": [{"text": f"Locker {n} is blue", "topic": "Office"} for n in range(90)]})
    admin.post("/proposals", json={"text": "Not known yet"})
    await_indexed(admin)
    page = choose_password(open_page(server.password_link(team, "member"), size, color_scheme="dark"))
    expect(page.get_by_text(re.compile("Waiting for approval|Not known yet|Forget"))).to_have_count(0)
    expect(piece(page, CHARGE)).to_contain_text("Not in the prompt")
    page.get_by_role("link", name="Show more").click()
    expect(page.locator("[data-piece]")).to_have_count(91)

    search = page.get_by_placeholder("Search what the brain knows")
    search.press_sequentially("pricing")
    expect(page.locator("[data-piece]")).to_have_text([re.compile(f"{CHARGE}.*by meaning", re.DOTALL)])
    page.get_by_text("Words", exact=True).click()
    expect(page.get_by_text("No matches")).to_be_visible()
    search.fill("seats char")
    expect(page.locator("mark")).to_have_text(["charge", "seat"])
    look(page, "search")

    follow_menu(page, "People and agents")
    look(page, "team")
    page.get_by_role("main").get_by_role("link", name="Helper").click()
    expect(page.locator("#prompt")).not_to_contain_text(CHARGE)
    page.get_by_label("Query").fill("what is our pricing?")
    expect(page.locator("#prompt")).to_contain_text(CHARGE)
    look(page, "agent")
    page.get_by_role("link", name="Memory", exact=True).click()
    expect(page.get_by_role("heading", name="What the Brain Knows")).to_be_visible()


def test_reviewing_works_without_javascript(server, open_page):
    team = new_team()
    admin = server.api(server.token(team))
    admin.post("/proposals", json={"text": "We ship by rale"})
    page = choose_password(open_page(server.password_link(team), java_script_enabled=False))
    button(page, "Edit").click()
    page.get_by_label("Fact", exact=True).fill("We ship by rail")
    button(page, "Save and approve").click()
    assert "We ship by rail" in admin.get("/prompt").json()["text"]
    button(page, "Forget").click()
    button(page, "Forget").click()
    expect(page.get_by_text("Facts appear here")).to_be_visible()


def test_the_api_reference_loads_from_this_server_alone(server, open_page):
    page = open_page(f"{server.url}/api/v1/docs")
    expect(page.get_by_text("Propose a fact")).to_be_visible()
    look(page, "reference")
