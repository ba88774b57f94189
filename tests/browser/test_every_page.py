"""Every page of a lived-in team whose every text is markup, checked by axe in both themes and at both widths."""

import pytest

from tests.support.browser import axe_faults, choose_password
from tests.support.server import await_indexed, eventually, new_team

MARKUP = '"><img src=x onerror=alert(1)>'
PLAIN_PAGES = """
    memory memory?view=graph memory?view=list&q=cap memory?space=personal memory/new memory/new?kind=procedure
    memory/topics memory/proposals/mine memory/past memory/gaps memory/upkeep spaces spaces/team/recall spaces/personal
    imports captures chats team team/audit team/alerts team/settings team/invitations teams/new connect tokens account
    account/delete account/second-factor team/delete password/change nothing-here
"""


def lived_in(server, team):
    """The addresses of its pages."""
    api, agent = (server.api(server.token(team, scope=scope, agent=MARKUP)) for scope in ("admin", "propose"))

    def made(client, path, **body):
        return client.post(path, json=body).raise_for_status().json()

    content = {"topic": MARKUP, "tags": [MARKUP], "details": MARKUP}
    api.patch("/settings", json={"capture": True, "gaps": True})
    group = made(api, "/spaces", name=MARKUP, reviewers=[f"owner@{team}.example"])["id"]
    fact, _ = (
        made(api, "/facts", text=f"The cap is {cap}% {MARKUP}", space=group, **content)["id"] for cap in (10, 15)
    )
    api.delete(f"/facts/{made(api, '/facts', text=f'Gone {MARKUP}')['id']}")
    source = {"chat": "c", "chat_title": MARKUP}
    proposal = made(
        agent, "/proposals", text=f"The cap is 20% {MARKUP}", quote=MARKUP, space=group, **source, **content
    )["id"]
    made(agent, f"/facts/{fact}/ratings", rating="outdated", note=MARKUP)
    capture = made(agent, "/captures", transcript=f"User: Remember that we say {MARKUP} a lot.", **source)["id"]
    batch = api.post("/imports", files={"file": ("<img src=x>.md", f"- Use `{MARKUP}` here")}, data={"review": "true"})
    await_indexed(api)
    agent.get("/prompt", params={"chat": "c"})
    agent.get("/search", params={"q": "<img src=zebra xylophone>", "mode": "vector"})
    made(api, "/upkeep")
    eventually(lambda: api.get("/upkeep").json()["changes"] and api.get(f"/captures/{capture}").json()["proposed"])
    ids = api.get(f"/proposals/{proposal}").json()["source"]
    return [
        *PLAIN_PAGES.split(),
        *(f"memory/facts/{fact}{part}" for part in ("", "/edit", "/forget", "/erase", "/ratings")),
        *(f"spaces/{group}{part}" for part in ("", "/clear?how=delete")),
        *(f"agents/{ids['agent']}?show={show}" for show in ("text", "in")),
        f"agents/{ids['agent']}/delete",
        f"memory/topics?space={group}",
        f"memory/proposals/{proposal}/edit",
        f"memory/forget?agent={ids['agent']}",
        f"chats/{ids['chat']}",
        f"captures/{capture}",
        f"imports/{batch.json()['id']}",
    ]


@pytest.fixture(scope="module")
def team_and_pages(server):
    team = new_team()
    return team, lived_in(server, team)


@pytest.mark.parametrize(("size", "theme"), [("desktop", "light"), ("phone", "dark")])
def test_users_text_stays_text_on_every_page(server, team_and_pages, open_page, size, theme):
    team, addresses = team_and_pages
    page, faults = open_page(f"{server.url}/sign-in", size, color_scheme=theme), {}

    def check(name):
        assert not page.locator("img[src=x]").count(), name
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], name
        if found := axe_faults(page):
            faults[name] = found

    check("sign-in")
    page.goto(server.password_link(team))
    check("reset")
    choose_password(page)
    for address in addresses:
        assert page.goto(f"{server.url}/{address}").status == (404 if address == "nothing-here" else 200), address
        if "graph" in address:
            page.locator("#legend label").first.wait_for()
        check(address)
    assert not faults
