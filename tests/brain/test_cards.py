from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.actions.teams import change_settings
from brain import tasks
from brain.models import ReviewVector
from tests.support.cast import index
from tests.support.database import every_row


def card(cast, id):
    return cast.admin.api.get(f"/proposals/{id}").json()


def seen(fact):
    return {"id": fact["id"], "version": fact["version"]}


def test_the_card_has_known_waiting_and_dismissed_facts_and_the_agent_is_told_of_known_ones_only(cast):
    cast.admin.api.add("Badges expire after 90 days")  # it has no vector yet
    cast.outsider.api.add("Badges expire after 10 days")
    cast.colleague.api.propose("Badges expire after 30 days")
    cast.admin.api.dismiss(cast.colleague.api.propose("Badges never expire").json()["id"])
    answer = cast.member.api.propose("Badges expire after 60 days").json()
    assert [(close["text"], close["relation"]) for close in answer["near_matches"]] == [
        ("Badges expire after 90 days", "conflict")
    ]
    similar = card(cast, answer["id"])["similar"]
    assert [other["state"] for other in similar] == ["known", "waiting", "dismissed"]
    assert similar[0]["differences"] == {
        "this": [{"text": "60", "kind": "number"}],
        "other": [{"text": "90", "kind": "number"}],
    }


def test_without_a_model_the_card_compares_words(cast, no_model):
    cast.admin.api.add("Badges expire after 90 days")
    assert card(cast, cast.waiting("Badges expire after 60 days"))["similar"][0]["relation"] == "conflict"


def test_a_proposal_that_came_while_the_model_was_away_gets_its_vector_later(cast):
    cast.waiting("Badges expire after 90 days")
    ReviewVector.objects.all().delete()
    tasks.compute_review_vectors()
    assert card(cast, cast.waiting("Badges expire after 60 days"))["similar"][0]["state"] == "waiting"


def test_other_people_who_said_the_same_count_once_each(cast):
    id = cast.waiting("We don't deploy on Fridays")
    for someone in (cast.member, cast.colleague, cast.colleague):
        someone.api.propose("we don't deploy on fridays.")
    cast.owner.api.propose("We never deploy on Fridays")
    assert card(cast, id)["others_who_said_it"] == 2


def test_a_topic_is_suggested_from_similar_facts(cast):
    cast.admin.api.add("Invoices are due in 30 days", topic="Billing")
    index()
    assert card(cast, cast.waiting("Invoices go out on Mondays"))["suggested_topic"] == "Billing"
    assert card(cast, cast.waiting("Invoices are in euros", topic="billing"))["suggested_topic"] is None


def test_the_card_foretells_the_prompt(cast):
    first = cast.admin.api.add("The first fact")
    cast.admin.api.add_all(f"Locker {n} is blue" for n in range(79))
    id = cast.waiting("We ship by rail", topic="Shipping")
    foretold = card(cast, id)["prompt"]
    assert card(cast, cast.waiting("The newest fact", corrects=first["id"]))["prompt"]["pushes_out"] == []
    cast.admin.api.approve(id)
    prompt = cast.member.api.prompt()
    assert foretold == {
        "facts": 80,
        "characters": len(prompt["text"]),
        "pushes_out": [{"id": first["id"], "text": first["text"]}],
    }
    assert first["id"] not in prompt["facts"]


def test_an_admins_own_addition_gets_the_same_hints_and_can_replace(cast):
    old = cast.admin.api.add("Our courier is Redwing", topic="Shipping")
    preview = cast.admin.api.post("/facts/hints", text="Our courier is now Bluefin").json()
    added = cast.admin.api.add("Our courier is now Bluefin", replaces=[seen(old)])
    assert (added["similar"], added["topic"]) == (preview["similar"], "Shipping")
    assert preview["similar"][0]["relation"] == "conflict"
    assert cast.member.api.texts("/facts") == ["Our courier is now Bluefin"]


def test_replacing_is_bound_to_the_older_facts_version_and_team(cast):
    old, foreign = cast.admin.api.add("Our courier is Redwing"), cast.outsider.api.add("Theirs")
    id = cast.waiting("Our courier is now Bluefin")
    cast.owner.api.edit(old, text="Redwing handles returns")
    before = every_row()
    tries = [[seen(old)], [seen(foreign)], [{"id": id, "version": 1}], [{"id": id}]]
    assert [cast.admin.api.approve(id, replaces=each).status_code for each in tries] == [409, 404, 409, 400]
    assert every_row() == before


def test_keeping_both_overrides_what_the_proposer_meant_to_correct(cast):
    old = cast.admin.api.add("Our courier is Redwing")
    cast.admin.api.approve(cast.waiting("Our courier is now Bluefin", corrects=old["id"]), replaces=[])
    assert len(cast.member.api.texts("/facts")) == 2


def test_undoing_a_merge_puts_both_back_as_they_were(cast):
    old = cast.admin.api.add("We ship on Mondays")
    cast.admin.api.add_all(f"Locker {n} is blue" for n in range(80))
    id, prompt = cast.waiting("We ship on Fridays"), cast.member.api.prompt()
    merged = cast.admin.api.approve(id, text="We ship on Mondays and Fridays", replaces=[seen(old)]).json()
    assert cast.admin.api.post(f"/proposals/{id}/reopen", version=1).status_code == 409
    assert cast.admin.api.post(f"/proposals/{id}/reopen", version=merged["version"]).status_code == 200
    assert cast.admin.api.texts("/proposals") == ["We ship on Fridays"]
    assert cast.member.api.prompt() == prompt
    assert cast.member.api.propose(merged["text"]).status_code == 201


def test_undoing_needs_a_free_slot_and_a_decision_to_undo(cast):
    dismissed, approved = cast.waiting("Dismissed"), cast.waiting("Approved")
    cast.admin.api.dismiss(dismissed)
    cast.admin.api.edit(cast.admin.api.approve(approved).json(), text="Edited since")
    assert cast.admin.api.post(f"/proposals/{approved}/reopen", version=2).json()["code"] == "stale_version"
    for n in range(5):
        cast.waiting(f"Fact {n}")
    assert cast.admin.api.post(f"/proposals/{dismissed}/reopen", version=1).json()["code"] == "chat_limit"


def test_in_bulk_each_proposal_stands_on_its_own_version(cast):
    ids = [cast.waiting(f"Fact {n}") for n in range(3)] + [cast.outsider.api.propose("Theirs").json()["id"]]
    cast.owner.api.dismiss(ids[1])
    chosen = [{"id": id, "version": version} for id, version in zip(ids, (1, 1, 2, 1), strict=True)]
    results = cast.admin.api.post("/proposals/bulk", decision="approve", proposals=chosen).json()["results"]
    assert [result["outcome"] for result in results] == ["known", "stale_version", "stale_version", "not_found"]
    assert cast.member.api.texts("/facts") == ["Fact 0"]


def test_the_queue_filters_by_person_agent_and_topic(cast):
    source = card(cast, cast.waiting("Wanted", topic="Billing"))["source"]
    cast.colleague.token("propose", agent="Other").propose("Unwanted")
    for name, page_name, value in (
        ("person", "person", source["person"]),
        ("agent", "agent", source["agent"]),
        ("topic", "about", "billing"),
    ):
        assert cast.admin.api.texts("/proposals", **{name: value}) == ["Wanted"]
        assert cast.admin.browser.get("/memory", {page_name: value}).text.count('class="proposal"') == 1


def test_the_queue_page_takes_as_many_queries_with_500_waiting_as_with_5(stopped_clock, cast):
    def queries():
        for _ in range(2):
            with CaptureQueriesContext(connection) as captured:
                assert "may conflict" in cast.admin.browser.get("/memory").text
        return len(captured)

    change_settings(cast.owner.actor, name="Oak", waiting_limit=500)
    old, counts = cast.admin.api.add("Badges expire after 900 days"), []
    for numbers in (range(5), range(5, 500)):
        for n in numbers:
            cast.waiting(f"Badges expire after {n} days", chat=str(n), corrects=old["id"])
        counts.append(queries())
    assert counts[0] == counts[1]


def test_a_member_suggests_a_correction_from_the_page_under_the_same_cap(cast):
    old, browser = cast.admin.api.add("Our courier is Redwing"), cast.member.browser
    assert "Our courier is Redwing</textarea>" in browser.get("/memory/proposals/mine", {"corrects": old["id"]}).text
    texts = [f"Our courier is number {n}" for n in range(6)]
    pages = [browser.post("/memory/proposals/mine", {"text": text, "corrects": old["id"]}) for text in texts]
    assert [page.status_code for page in pages] == [302] * 5 + [422]
    assert f"{texts[5]}</textarea>" in pages[5].text
    assert cast.admin.api.get("/proposals").json()["results"][0]["corrects"][0]["id"] == old["id"]
