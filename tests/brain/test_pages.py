"""The pages without JavaScript. tests/browser drives them with it."""

import re

from accounts.actions.teams import add_member
from tests.support.cast import Someone, index
from tests.support.database import every_row

MARKUP = '<img src=x onerror="alert(1)">'
ADMINS_LABELS = [
    "Waiting for approval",
    ">Approve<",
    ">Edit<",
    ">Dismiss<",
    ">Forget<",
    "Add something every agent should know",
]


def test_an_empty_memory_has_its_labels(cast):
    page = cast.member.browser.get("/memory").text
    assert "<h1>What the Brain Knows</h1>" in page
    assert "Facts people confirmed. Every agent uses them." in page
    assert "Facts appear here once an admin approves them." in page
    assert "Search what the brain knows" in page


def test_only_admins_get_the_admins_labels(cast):
    cast.admin.api.add("Known")
    cast.waiting("Waiting")
    admins, members = (someone.browser.get("/memory").text for someone in (cast.admin, cast.member))
    assert [label for label in ADMINS_LABELS if label in admins and label not in members] == ADMINS_LABELS


def test_users_text_stays_text_on_every_page(cast):
    api = cast.member.token("propose", agent=MARKUP)
    content = {"topic": MARKUP, "details": MARKUP, "tags": [MARKUP]}
    fact = cast.admin.api.add(f"Known {MARKUP}", **content)
    id = api.propose(MARKUP, chat_title=MARKUP, quote=MARKUP, corrects=fact["id"], **content).json()["id"]
    agent = cast.member.team.agents.get(name=MARKUP)
    paths = [
        "/memory",
        f"/memory?q={MARKUP}",
        f"/memory?topic={MARKUP}",
        "/team",
        "/tokens",
        f"/agents/{agent.id}?q={MARKUP}",
    ]
    paths += [f"/memory/facts/{fact['id']}{page}" for page in ("", "/edit", "/forget")]
    paths += [f"/memory/proposals/{id}/edit", f"/team/members/{cast.member.membership.id}/remove"]
    for page in (cast.admin.browser.get(path).text for path in paths):
        assert "&lt;" in page
        assert "<img src=x" not in page


def test_a_fact_that_is_too_long_is_refused_and_stays_in_the_box(cast):
    response = cast.admin.browser.post("/memory/facts", {"text": "x" * 7000})
    assert "the limit is 500" in response.text
    assert "x" * 7000 in response.text
    assert cast.admin.api.texts("/facts") == []


def test_the_page_says_when_it_masked_a_secret(cast):
    response = cast.admin.browser.post("/memory/facts", {"text": "Use a://b:made-up-pw@c"}, follow=True)
    assert "A secret was masked" in response.text
    assert "made-up-pw" not in response.text


def test_the_admin_who_loses_a_race_sees_the_newer_text_and_keeps_what_they_typed(cast):
    id = cast.waiting("Lunch is at one")
    cast.owner.api.approve(id, text="Lunch is at two")
    page = cast.admin.browser.post(f"/memory/proposals/{id}/edit", {"version": 1, "text": "Lunch is at three"}).text
    assert "Lunch is at two" in page
    assert "Lunch is at three</textarea>" in page
    assert 'name="version" value="2"' in page
    assert cast.member.api.texts("/facts") == ["Lunch is at two"]


def test_show_more_walks_every_fact_once_in_topic_order(cast):
    for topic, count in (("b", 70), ("A", 45), ("B", 5), ("c", 1)):
        cast.admin.api.add_all((f"{topic} fact {n} of {count}" for n in range(count)), topic=topic)
    seen, address = [], ["/memory"]
    while address:
        page = cast.member.browser.get(address[0].replace("&amp;", "&")).text
        seen += re.findall(r">(\w fact \d+ of \d+)<", page)
        address = re.findall(r'id="more" class="button" href="([^"]+)"', page)
    assert len(set(seen)) == len(seen) == 121
    assert [text[0].lower() for text in seen] == sorted(text[0].lower() for text in seen)


def test_an_agents_page_links_to_the_memory_and_shows_the_prompt_that_the_api_gives(cast):
    cast.admin.api.add("How much we charge: 40 euros a seat")
    cast.admin.api.add_all(f"Locker {n} is blue" for n in range(90))
    index()
    prompt = cast.member.api.prompt(q="pricing")["text"]
    page = cast.member.browser.get(f"/agents/{cast.member.team.agents.get().id}", {"q": "pricing"}).text
    assert f">{prompt}</pre>" in page
    assert re.search(r'href="/memory">.*Memory</a>', page)


def test_a_form_from_before_a_team_switch_adds_to_neither_team(cast):
    other = Someone("owner", "owner", team="ash-lab").team
    add_member(other, cast.admin.person, "admin")
    cast.admin.browser.post(f"/teams/{other.id}/switch")
    before = every_row()
    response = cast.admin.browser.post("/memory/facts", {"text": "For Oak only", "shown_team": cast.admin.team.id})
    assert response.status_code == 409
    assert every_row() == before


def test_the_spaces_counts_come_along_when_the_list_refreshes(cast):
    cast.member.own_api.add("I like tea", space="personal")
    region = cast.member.browser.get("/memory?space=personal", headers={"HX-Request": "true", "HX-Target": "known"})
    assert re.search(r'id="spaces"[^>]* hx-swap-oob.*Only you <span>1<', region.text, re.DOTALL)


def test_the_menu_marks_ones_own_space_when_that_is_shown(cast):
    page = cast.member.browser.get("/memory?space=personal").text
    assert re.findall(r'href="([^"]*)" aria-current="page"', page) == ["/memory?space=personal&amp;topic="]


def test_a_member_is_shown_where_to_suggest_a_fact(cast):
    assert [">Suggest it<" in each.browser.get("/memory").text for each in (cast.member, cast.admin)] == [True, False]


def test_own_proposals_say_which_wait_for_their_proposer(cast):
    cast.waiting("For the team")
    own = cast.waiting("I like tea", space="personal")
    page = cast.member.browser.get("/memory/proposals/mine").text
    assert re.findall(r'#proposal-([\w-]+)">confirm it', page) == [own]


def test_an_imports_preview_names_the_space_of_a_row_that_has_its_own(cast):
    cast.group("Finance")
    batch = cast.admin.api.imported("text,space\nFor all,\nFor some,Finance\nFor me,personal\n", dry_run="true")
    page = cast.admin.browser.get(f"/imports/{batch['id']}").text
    assert re.findall(r'class="pill space">([^<]*)', page) == ["Finance", "Only you"]
