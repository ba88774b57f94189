from collections import Counter
from functools import partial

from accounts.actions.teams import change_role, change_settings
from accounts.models import Membership
from brain.models import Fact
from foundation.refusals import Refusal
from tests.support.database import at_once


def answers(responses):
    return Counter(response.json().get("code") or response.json().get("outcome", "done") for response in responses)


def test_eight_proposals_at_once_leave_five(committed_cast):
    apis = [committed_cast.member.token("propose") for _ in range(8)]
    responses = at_once(*(partial(api.propose, f"Fact {n}", chat="a") for n, api in enumerate(apis)))
    assert answers(responses) == {"pending": 5, "chat_limit": 3}
    assert {str(fact.uuid) for fact in Fact.objects.all()} == {
        r.json()["id"] for r in responses if r.status_code == 201
    }


def test_the_persons_cap_holds_across_chats_at_once(committed_cast):
    change_settings(committed_cast.owner.actor, name="Oak", waiting_limit=3)
    apis = [committed_cast.member.token("propose") for _ in range(8)]
    responses = at_once(*(partial(api.propose, f"Fact {n}", chat=str(n)) for n, api in enumerate(apis)))
    assert answers(responses) == {"pending": 3, "person_limit": 5}


def test_one_wording_through_every_door_at_once_is_one_row_in_each_team(committed_cast):
    cast, text = committed_cast, "Badges expire after 90 days"
    responses = at_once(
        partial(cast.member.api.propose, text, chat="a"),
        partial(cast.colleague.api.propose, "badges  expire after 90 days.", chat="b"),
        partial(cast.admin.api.post, "/facts", text=text),
        partial(cast.owner.api.post, "/facts/bulk", facts=[{"text": text}]),
        partial(cast.outsider.api.propose, text),
    )
    assert {response.status_code for response in responses} <= {200, 201, 409}
    assert Counter(Fact.objects.values_list("team__slug", flat=True)) == {"oak-lab": 1, "elm-lab": 1}


def test_of_two_admins_on_one_version_one_wins(committed_cast):
    cast = committed_cast
    for n in range(5):
        id, fact = cast.waiting(f"Proposal {n}"), cast.admin.api.add(f"Fact {n}")
        decisions = at_once(partial(cast.admin.api.approve, id), partial(cast.owner.api.dismiss, id))
        edits = at_once(
            partial(cast.admin.api.edit, fact, text=f"A{n}"), partial(cast.owner.api.edit, fact, text=f"B{n}")
        )
        assert answers(decisions) == answers(edits) == {"done": 1, "stale_version": 1}
        (winner,) = [edit.json() for edit in edits if edit.status_code == 200]
        assert cast.member.api.get(f"/facts/{fact['id']}").json()["text"] == winner["text"]


def test_two_owners_who_step_down_at_once_leave_one(committed_cast):
    cast = committed_cast
    second = change_role(cast.owner.actor, cast.admin.membership.id, role="owner")

    def step_down(membership):
        try:
            change_role(cast.owner.actor.in_person(membership), membership.id, role="member")
        except Refusal as refusal:
            return refusal.code
        return "done"

    assert sorted(at_once(partial(step_down, cast.owner.membership), partial(step_down, second))) == [
        "done",
        "last_owner",
    ]
    assert Membership.objects.filter(team=cast.owner.team, role="owner").count() == 1
