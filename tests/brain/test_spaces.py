from datetime import timedelta

import pytest
from django.utils import timezone

from brain.actions.notebook import write_notes
from brain.tasks import clear_expired, send_alerts
from tests.support.cast import Someone, index
from tests.support.database import every_row


def test_a_prompt_draws_on_the_team_the_groups_the_agent_and_the_person(cast):
    cast.group("Lab", cast.member)
    cast.group("Sales", cast.colleague)
    coder, admin = cast.member.token("propose", agent="Coder"), cast.admin.token("admin", agent="Coder")
    for space in ("team", "Lab", "sales", "agent"):
        admin.add(f"For {space}", space=space)
    cast.member.own_api.add("I prefer short answers", space="personal")
    assert coder.prompt()["text"].splitlines()[1:-1] == [
        "## General",
        "- For team",
        "- For Lab",
        "- For agent",
        "# About the person in this chat, for them alone",
        "## General",
        "- I prefer short answers",
    ]
    assert cast.colleague.api.lines() == ["For team", "For sales"]
    assert (admin.lines(), admin.search("sales")) == (["For team", "For agent"], [])
    assert admin.search("sales", space="all") == ["For sales"]
    assert coder.lines(space="team") == ["For team"]


def test_an_agent_that_is_called_personal_does_not_catch_personal_facts(cast):
    cast.member.token("read", agent="personal")
    assert cast.admin.api.add("I am moving house", space="personal")["space"] == "personal"


def test_nothing_of_a_personal_space_reaches_an_admin(cast, settings, mailoutbox, time_machine):
    settings.SENDS_MAIL = True
    member, admin = cast.member, cast.admin
    source = {"space": "personal", "chat": "c", "chat_title": "Secret title", "quote": "Secret quote"}
    fact = member.own_api.approve(cast.waiting("Secret allergy to nuts", tags=["secret"], **source)).json()
    cast.waiting("Secret allergy to kiwi", topic="Secret topic", **source)
    member.api.rate(fact, "outdated", note="Secret note")
    member.api.prompt(chat="c")
    write_notes()
    index()
    card = cast.waiting("An allergy to nuts", chat="c")
    (chat,) = admin.api.get("/chats").json()["results"]
    calls = ["/audit", "/chats", f"/chats/{chat['id']}/facts", "/proposals", f"/proposals/{card}", "/facts", "/map"]
    calls += ["/facts/to-check", "/facts/past", "/topics", "/tags", "/spaces", "/search?q=allergy&space=all"]
    pages = ["/memory", "/team/audit", f"/chats/{chat['id']}", f"/team/members/{member.membership.id}/remove"]
    seen = [admin.api.call("GET", path).text for path in calls] + [admin.browser.get(path).text for path in pages]
    time_machine.move_to(timezone.now() + timedelta(minutes=5))
    send_alerts()
    seen += [mail.subject + mail.body for mail in mailoutbox]
    assert not [text for text in seen if "secret " in text.lower() or fact["id"] in text]
    assert mailoutbox[0].subject.startswith("1 proposal waits for approval in")
    assert admin.api.get("/status").json().items() >= {"known": 0, "waiting": 1}.items()
    assert cast.colleague.api.propose("Secret allergy to nuts").json()["outcome"] == "pending"
    assert "Secret allergy to kiwi" in member.browser.get("/memory").text


def test_a_suggested_or_moved_personal_fact_leaves_its_past_behind(cast):
    for someone in (cast.member, cast.owner):
        fact = someone.own_api.add("A secret first wording", space="personal")
        fact = someone.own_api.edit(fact, text=f"Tea suits the {someone.membership.role}").json()
        if someone is cast.member:
            shared = cast.admin.api.approve(someone.api.post(f"/facts/{fact['id']}/suggest").json()["id"]).json()
        else:
            shared = someone.api.edit(fact, space="team").json()
        assert shared["text"] in cast.colleague.api.lines()
        assert "secret" not in cast.admin.api.get(f"/facts/{shared['id']}/history").text
    assert cast.owner.api.texts("/facts", space="personal") == []


def test_the_card_can_change_the_space_and_undo_changes_it_back(cast):
    cast.group("Lab", cast.member)
    id = cast.waiting("Goggles are on the hook", space="Lab")
    cast.admin.browser.post(f"/memory/proposals/{id}/approve", {"version": 1, "space": "team"})
    assert cast.colleague.api.lines() == ["Goggles are on the hook"]
    cast.admin.api.post(f"/proposals/{id}/reopen", version=2)
    assert cast.admin.api.get(f"/proposals/{id}").json()["space_name"] == "Lab"


def test_a_chat_is_not_told_what_a_fact_became_in_a_space_that_it_cannot_see(cast):
    cast.group("Board")
    fact = cast.admin.api.add("The budget is open")
    cast.member.api.prompt(chat="c")
    write_notes()
    cast.admin.api.edit(fact, text="The budget is 4 million", space="Board")
    (told,) = cast.member.api.prompt(chat="c")["retractions"]
    assert (told["was"], told["now"]) == ("The budget is open", None)


def test_a_reviewer_is_mailed_and_shown_only_their_groups_proposals(cast, settings, mailoutbox, time_machine):
    settings.SENDS_MAIL = True
    cast.group("Lab", cast.member, reviewers=[cast.colleague])
    cast.waiting("Goggles are on the hook")
    id = cast.waiting("Goggles are on the shelf", space="Lab")
    time_machine.move_to(timezone.now() + timedelta(minutes=5))
    send_alerts()
    (mail,) = [mail for mail in mailoutbox if mail.to == [cast.colleague.person.email]]
    for text in (
        mail.body,
        cast.colleague.browser.get("/memory").text,
        cast.colleague.own_api.get(f"/proposals/{id}").text,
    ):
        assert ("shelf" in text, "the hook" in text) == (True, False)


def test_a_reviewer_cannot_replace_a_pinned_fact_and_an_admins_replacement_keeps_the_pin(cast):
    cast.group("Lab", cast.member, reviewers=[cast.colleague])
    pinned = cast.admin.api.add("Wear goggles", space="Lab", pinned=True)
    id = cast.waiting("Wear a visor", corrects=pinned["id"])
    assert cast.colleague.own_api.approve(id, pinned=False).status_code == 403
    assert cast.admin.api.approve(id).json().items() >= {"pinned": True, "space_name": "Lab"}.items()


def test_a_reviewer_sees_no_chat_title_that_was_given_for_another_space(cast):
    cast.group("Lab", cast.member, reviewers=[cast.colleague])
    cast.waiting("For the team", chat="c", chat_title="Salaries")
    cast.waiting("For the lab", chat="c", space="Lab")
    assert "Salaries" not in cast.colleague.own_api.get("/proposals").text


def test_a_stale_group_page_puts_nobody_back(cast):
    group = cast.group("Lab", cast.member)
    cast.admin.api.patch("/spaces/Lab", people=[])
    addresses = [cast.member.person.email, cast.colleague.person.email]
    form = {"name": "Lab", "address": addresses, "was": ["member", ""], "seat": ["member", "reviewer"]}
    cast.admin.browser.post(f"/spaces/{group}", form)
    assert (
        cast.admin.api.get("/spaces/Lab").json().items()
        >= {"people": addresses[1:], "reviewers": addresses[1:]}.items()
    )


def test_clearing_goes_by_what_was_shown(cast):
    api = cast.admin.api
    group = cast.group("Lab", cast.member)
    api.add("The team's")
    api.add_all(["One", "Two"], space="Lab")
    shown = api.get("/spaces/Lab/contents").json()
    cast.waiting("Three", space="Lab")
    assert api.post("/spaces/Lab/clear", mark=shown["mark"]).json()["code"] == "stale_version"
    assert "This forgets 2 known facts" in cast.admin.browser.get(f"/spaces/{group}/clear").text
    api.post("/spaces/Lab/clear", mark=api.get("/spaces/Lab/contents").json()["mark"])
    assert (cast.member.api.lines(), api.texts("/proposals")) == (["The team's"], ["Three"])
    api.call("DELETE", f"/spaces/Lab?mark={api.get('/spaces/Lab/contents').json()['mark']}")
    assert not [word for word in ('"One"', '"Three"', '"Lab"') if word in every_row()]


@pytest.mark.parametrize(("days", "is_kept"), [(29, True), (31, False)])
def test_a_personal_space_is_deleted_thirty_days_after_its_person_leaves(cast, time_machine, days, is_kept):
    fact = cast.member.own_api.add("I cycle to work", space="personal")
    cast.member.api.prompt()
    write_notes()
    cast.admin.browser.post(f"/team/members/{cast.member.membership.id}/remove")
    time_machine.move_to(timezone.now() + timedelta(days=days))
    clear_expired()
    assert ("cycle" in every_row()) == (fact["id"] in every_row()) == is_kept
    back = Someone("member", "member")
    time_machine.shift(timedelta(days=60))
    clear_expired()
    assert back.api.lines() == ["I cycle to work"] * is_kept


@pytest.mark.parametrize("name", ["STRASSE", "Personal", "all", "", "x" * 81])
def test_a_group_needs_a_name_of_its_own(cast, name):
    cast.group("Straße")
    assert cast.admin.api.post("/spaces", name=name).json()["errors"].keys() == {"name"}


def test_the_list_pages_through_several_spaces_in_topic_order(cast):
    cast.group("Lab", cast.member)
    for n in range(6):
        cast.admin.api.add_all([f"Entry {n}-{m}." for m in range(20)], topic=f"T{n % 3}", space=["team", "Lab"][n % 2])
    seen, address = [], "/memory"
    while address:
        page = cast.member.browser.get(address)
        seen += [row.fact for rows in page.context["groups"] for row in rows]
        address = page.context["more"] and f"/memory?{page.context['more']}"
    assert len(set(seen)) == len(seen) == 120
    assert seen == sorted(seen, key=lambda fact: (fact.topic, -fact.id))


def test_a_paused_agents_withdrawal_of_a_personal_proposal_stays_out_of_the_audit_log(cast):
    id = cast.waiting("I prefer short answers", space="personal")
    cast.admin.api.patch("/spaces/team/recall", paused=True)
    assert cast.member.api.post(f"/proposals/{id}/withdraw").status_code == 200
    assert id not in cast.admin.api.get("/audit").text


def test_a_move_with_new_wording_minds_only_the_twins_where_it_goes(cast):
    api, group = cast.admin.api, cast.group("Sales")
    api.add("Lunch is at noon")
    api.add("Lunch is at two", space=group)
    fact = api.add("Lunch is at one")
    assert api.edit(fact, text="Lunch is at two", space=group).json()["code"] == "duplicate"
    assert api.edit(fact, text="Lunch is at noon", space=group).json()["space"] == group


def test_a_reviewer_undoes_only_their_own_decisions(cast):
    group, reviewer = cast.group("Sales", cast.member, reviewers=[cast.colleague]), cast.colleague.own_api
    for decider, status in ((cast.admin.api, 403), (reviewer, 200)):
        decider.approve(id := cast.waiting(f"Hotels pay in {status} days", space=group))
        assert reviewer.post(f"/proposals/{id}/reopen", version=1).status_code == status
    assert cast.member.api.lines() == ["Hotels pay in 403 days"]
