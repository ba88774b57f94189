import pytest
from django.db import IntegrityError

from accounts.actions.teams import change_settings
from brain.models import Fact
from tests.support.database import every_row


def fill_chat(cast, **fields):
    return [cast.waiting(f"Fact {n}", **fields) for n in range(5)]


def test_a_proposal_waits_and_reaches_nothing_that_a_member_reads(cast):
    id = cast.waiting("Toner is in cabinet 4", topic="Office", status="known", state="known")
    api = cast.colleague.api
    assert api.texts("/facts") == api.search("toner") == api.search("tone") == api.texts("/proposals/mine") == []
    assert api.prompt()["facts"] == []
    assert api.get("/status").json()["known"] == 0
    assert api.get(f"/facts/{id}").status_code == 404
    assert "Toner" not in cast.colleague.browser.get("/memory").text


def test_sixth_proposal_in_a_chat_is_refused(cast):
    fill_chat(cast, chat="a")
    before = every_row()
    refusal = cast.member.api.propose("One more", chat="a", chat_title="New title")
    assert (refusal.status_code, refusal.json()["code"]) == (409, "chat_limit")
    assert "Nothing was saved, and rewording won't help" in refusal.json()["detail"]
    assert every_row() == before


@pytest.mark.parametrize("decision", ["approve", "dismiss", "withdraw"])
def test_a_decision_frees_one_slot(cast, decision):
    first, *_ = fill_chat(cast)
    decider = cast.member if decision == "withdraw" else cast.admin
    assert decider.api.post(f"/proposals/{first}/{decision}", version=1).status_code == 200
    assert [cast.member.api.propose(text).status_code for text in ("Six", "Seven")] == [201, 409]


def test_a_chats_id_counts_within_its_person_whichever_agent_sends_it(cast):
    fill_chat(cast, chat="a")
    assert cast.member.token("propose", agent="Other").propose("Six", chat="a").status_code == 409
    assert cast.member.api.propose("Six", chat="b").status_code == 201
    assert cast.colleague.api.propose("Seven", chat="a").status_code == 201


def test_no_id_means_one_default_chat_for_each_agent(cast):
    fill_chat(cast)
    assert cast.member.token("propose").propose("Six", chat=" ").status_code == 409
    assert cast.member.token("propose", agent="Other").propose("Six").status_code == 201


def test_new_chats_do_not_get_past_the_persons_cap_which_is_a_team_setting(cast):
    for n in range(50):
        cast.waiting(f"Fact {n}", chat=f"chat {n}")
    assert cast.member.api.propose("One more", chat="new").json()["code"] == "person_limit"
    change_settings(cast.admin.actor, name="Oak", waiting_limit=51)
    assert cast.member.api.propose("One more", chat="new").status_code == 201


def test_a_repeat_takes_no_slot_and_is_told_what_became_of_the_first(cast):
    cast.admin.api.add("Known")
    cast.admin.api.forget(cast.admin.api.add("Forgotten"))
    cast.admin.api.edit(cast.admin.api.add("Reworded"), text="Other words")
    cast.admin.api.dismiss(cast.waiting("Dismissed"))
    fill_chat(cast)
    before = every_row()
    repeats = [
        cast.member.api.propose(text, topic="Elsewhere")
        for text in ("- known.", "FACT  0", "dismissed", "forgotten", "reworded")
    ]
    assert [(repeat.status_code, repeat.json()["outcome"]) for repeat in repeats] == [
        (200, "already_known"),
        (200, "already_pending"),
        (200, "dismissed_before"),
        (200, "forgotten_before"),
        (200, "forgotten_before"),
    ]
    assert every_row() == before


def test_the_reason_for_a_dismissal_goes_to_its_first_proposer_only(cast):
    id = cast.waiting("We ship by drone")
    cast.admin.api.dismiss(id, reason="Not yet")
    own, other = (someone.api.propose("We ship by drone").json() for someone in (cast.member, cast.colleague))
    assert (own["id"], own["reason"]) == (id, "Not yet")
    assert (other["outcome"], other["id"], other.get("reason")) == ("dismissed_before", None, None)


def test_a_proposer_sees_their_own_words_and_their_fate_by_chat(cast):
    cast.admin.api.approve(cast.waiting("As proposed", chat="a"), text="As edited")
    cast.waiting("In another chat", chat="b")
    (own,) = cast.member.api.get("/proposals/mine", chat="a").json()["results"]
    assert (own["text"], own["state"]) == ("As proposed", "known")


def test_a_withdrawn_proposal_can_be_made_again(cast):
    cast.member.api.post(f"/proposals/{cast.waiting('We ship by rail')}/withdraw")
    assert cast.colleague.api.propose("We ship by rail").status_code == 201


def test_the_database_itself_refuses_a_twin(cast):
    cast.waiting("We ship by rail")
    fact = Fact.objects.get()
    with pytest.raises(IntegrityError, match="one_fact_per_wording"):
        Fact.objects.create(team=fact.team, space=fact.space, fingerprint=fact.fingerprint, state="known")


def test_a_correction_can_name_its_fact_by_the_short_id_that_a_prompt_gives(cast):
    fact = cast.admin.api.add("Returns go to dock 4")
    assert cast.outsider.api.propose("Returns go to dock 5", corrects=fact["id"][:8]).status_code == 404
    cast.admin.api.approve(cast.waiting("Returns go to dock 5", corrects=fact["id"][:8]))
    assert cast.member.api.lines() == ["Returns go to dock 5"]
