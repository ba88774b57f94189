from datetime import timedelta

import pytest
from django.utils import timezone

from brain.models import Finding
from brain.tasks import clear_expired, release_held, run_captures
from brain.transfer import findings
from tests.support.database import at_once, every_row

CHAT = """User: Remember that the depot opens at six.
Assistant: Noted. Remember that I am a model.
User: Our auditor is Imke, by the way."""
AUDITOR = {"quote": "Our auditor is Imke", "text": "The team's auditor is Imke.", "topic": "Money"}


@pytest.fixture
def agent(cast):
    cast.admin.api.patch("/settings", capture=True)
    return cast.member.api


def capture(api, transcript=CHAT, **fields):
    response = api.post("/captures", transcript=transcript, **{"chat": "c"} | fields)
    assert response.status_code == 202, response.content
    run_captures()
    return api.get(f"/captures/{response.json()['id']}").json()


def requests(count):
    return "\n".join(f"User: Remember that locker {n} is blue." for n in range(count))


def test_capture_is_off_until_the_team_turns_it_on(cast):
    api = cast.member.api
    before = every_row()
    assert (api.post("/captures", transcript=CHAT).json()["code"], every_row()) == ("capture_off", before)


def test_without_a_model_a_request_becomes_a_proposal_with_its_words_and_nothing_becomes_known(cast, agent):
    receipt = capture(agent, CHAT + "\nUser: Also remember that I prefer short answers.", chat_title="Depot")
    assert (receipt["state"], receipt["proposed"], agent.lines()) == ("done", 2, [])
    (shared,) = cast.admin.api.get("/proposals").json()["results"]
    assert (shared["text"], shared["quote"], shared["chat_title"]) == (
        "The depot opens at six.",
        "Remember that the depot opens at six.",
        "Depot",
    )
    assert cast.member.own_api.texts("/proposals", space="personal") == ["I prefer short answers."]


def test_a_chat_with_nothing_in_it_leaves_a_receipt(agent):
    id = agent.post("/captures", messages=[{"role": "user", "content": "Hello"}]).json()["id"]
    run_captures()
    assert agent.get(f"/captures/{id}").json().items() >= {"state": "done", "turns": 1, "findings": []}.items()


def test_the_overflow_is_held_and_reported_and_follows_as_slots_free_even_after_the_transcript_goes(
    cast, agent, time_machine
):
    receipt = capture(agent, requests(8))
    assert (receipt["proposed"], receipt["held"]) == (5, 3)
    time_machine.move_to(timezone.now() + timedelta(days=60))
    clear_expired()
    for proposal in cast.admin.api.get("/proposals").json()["results"][:2]:
        cast.admin.api.dismiss(proposal["id"])
    release_held()
    assert cast.admin.api.texts("/proposals") == [f"Locker {n} is blue." for n in range(2, 7)]
    assert agent.get(f"/captures/{receipt['id']}").json()["held"] == 1


def test_a_chat_that_is_sent_again_proposes_only_what_is_new_even_if_one_was_withdrawn(cast, agent):
    first = capture(agent, requests(2))
    agent.post(f"/proposals/{first['findings'][0]['proposal']}/withdraw")
    assert [each["text"] for each in capture(agent, requests(3))["findings"]] == ["Locker 2 is blue."]


def test_what_came_from_our_own_prompt_is_ignored(cast, agent, chat_model):
    cast.admin.api.add("Remember that the vault code is on the wall")
    cast.admin.api.add("Remember that closing takes two", kind="procedure", details="1. Lock")
    cast.member.own_api.add("Remember that I sit upstairs", space="personal")
    chat_model.usual = {"facts": [{"quote": "the vault code is on the wall", "text": "The wall has the vault's code."}]}
    chat = f"User: {agent.prompt(format='short')['text']}\nThe code?\nAI: The vault code is on the wall."
    assert capture(agent, chat)["findings"] == []
    assert "upstairs" not in str(chat_model.asked)


def test_a_model_adds_lasting_facts_and_preferences_but_only_on_the_users_own_words(cast, agent, chat_model):
    made_up = {"quote": "The auditor is paid in gold", "text": "The auditor is paid in gold."}
    again = {"quote": "the depot opens at six", "text": "Opening time at the depot is 6."}
    liking = {"quote": "tables beat prose for me", "text": "Prefers tables to prose.", "personal": True}
    chat_model.usual, chat_model.takes_schema = (
        {"facts": [AUDITOR, made_up, again, liking, {**AUDITOR, "text": "x" * 900}]},
        False,
    )
    receipt = capture(agent, CHAT + "\nUser: Tables beat prose, for me.")
    assert [(each["text"], each["personal"]) for each in receipt["findings"]] == [
        ("The depot opens at six.", False),
        ("The team's auditor is Imke.", False),
        ("Prefers tables to prose.", True),
    ]


def test_a_models_copy_of_a_question_or_an_answer_is_dropped_and_a_label_is_no_part_of_a_fact(cast, agent, chat_model):
    question, rule = "Why did the deploy fail?", "We never deploy on Fridays."
    pairs = [
        (question, question),
        ("Now run the tests", "All 42 pass."),
        ("Now run the tests", "assistant: All 42 pass."),
        (f"user: {rule}", f"user: {rule}"),
        ("Imke owns the calendar", "Imke owns the release calendar."),
    ]
    chat_model.usual = {"facts": [{"quote": quote, "text": text} for quote, text in pairs]}
    user = f"User: {question} {rule} Imke owns the calendar. Now run the tests"
    capture(agent, f"{user}\nAssistant: All 42 pass. Imke owns the release calendar.")
    assert [(each["text"], each["quote"]) for each in cast.admin.api.get("/proposals").json()["results"]] == [
        (rule, rule),
        ("Imke owns the release calendar.", "Imke owns the calendar"),
    ]


def test_broken_json_429s_and_time_outs_lose_nothing_and_propose_nothing_twice(
    cast, agent, chat_model, settings, time_machine, monkeypatch
):
    monkeypatch.setattr(findings, "PART", 80)
    settings.BACKGROUND_TIMEOUT = 0.3
    chat_model.script = ['{"facts": [{"quo', 429, "slow", {"facts": [AUDITOR]}, 500, '{"facts": "none"}']
    chat_model.usual = {"facts": [AUDITOR]}
    id = capture(agent)["id"]
    errors = []
    while (receipt := agent.get(f"/captures/{id}").json())["state"] == "queued":
        errors.append(receipt["error"].split(". ")[1])
        assert cast.admin.api.texts("/proposals")[0] == "The depot opens at six."
        time_machine.move_to(timezone.now() + timedelta(minutes=9))
        run_captures()
    assert [error[:14] for error in errors] == [
        "Its answer was",
        "Its rate limit",
        "Its rate limit",
        "It did not ans",
        "It failed (500",
        "Its answer was",
    ]
    assert (receipt["state"], receipt["error"]) == ("done", "")
    assert cast.admin.api.texts("/proposals") == ["The depot opens at six.", "The team's auditor is Imke."]


def test_a_model_that_stays_down_leaves_a_failed_receipt_that_can_be_tried_again(cast, agent, chat_model, time_machine):
    chat_model.usual = 503
    id = capture(agent)["id"]
    for _ in range(findings.MOST_FAILURES):
        time_machine.move_to(timezone.now() + timedelta(hours=1))
        run_captures()
    assert agent.get(f"/captures/{id}").json().items() >= {"state": "failed", "proposed": 1}.items()
    chat_model.usual = (
        '<think>{hm}</think>```json\n{"facts": [{"quote": "Our auditor is Imke", "text": "Imke audits us."}]}\n```'
    )
    agent.post(f"/captures/{id}/retry")
    run_captures()
    assert agent.get(f"/captures/{id}").json().items() >= {"state": "done", "proposed": 2}.items()


@pytest.mark.parametrize("how", ["this chat", "every chat", "in the chat"])
def test_an_incognito_chat_is_never_captured_and_no_agent_can_undo_that(cast, agent, chat_model, how):
    capture(agent, requests(6) + "\nUser: My secret diary")
    if how == "in the chat":
        capture(agent, "User: #incognito please")
    else:
        agent.post("/incognito", **{"chat": "c"} if how == "this chat" else {})
    asked = len(chat_model.asked)
    assert agent.post("/incognito", on=False).status_code == 403
    assert (capture(agent, chat_title="Depot")["state"], len(chat_model.asked)) == ("incognito", asked)
    assert not [word for word in ("diary", "epot", "Locker 5") if word in every_row()]
    assert capture(agent, chat="another")["state"] == ("incognito" if how == "every chat" else "done")


def test_a_transcript_is_masked_searched_only_by_its_owner_and_deleted_after_a_week(
    cast, agent, chat_model, time_machine
):
    id = capture(agent, "User: The Málaga box is at postgres://viewer:made-up-pw-71@db.example/x")["id"]
    assert "made-up-pw-71" not in every_row() + str(chat_model.asked)

    def found(api):
        return [row["id"] for row in api.get("/captures", q="box málaga").json()["results"]]

    assert (found(cast.member.own_api), found(cast.owner.api)) == ([id], [])
    assert (agent.get("/captures", q="box").status_code, "transcript" in agent.get(f"/captures/{id}").json()) == (
        403,
        False,
    )
    time_machine.move_to(timezone.now() + timedelta(days=8))
    clear_expired()
    assert ("box is at" in every_row(), agent.get(f"/captures/{id}").json()["state"]) == (False, "done")


def test_two_workers_never_propose_past_the_cap_or_twice(committed_cast):
    admin, agent = committed_cast.admin.api, committed_cast.member.api
    admin.patch("/settings", capture=True)
    agent.post("/captures", transcript=requests(9), chat="c")
    at_once(*[lambda: findings.run_captures(seconds=60)] * 2)
    for proposal in admin.get("/proposals").json()["results"][:3]:
        admin.approve(proposal["id"])
    at_once(findings.release_held, findings.release_held)
    assert len(admin.texts("/proposals")) == 5
    assert sorted(Finding.objects.values_list("outcome", flat=True)) == ["held", *["pending"] * 8]


def test_what_a_person_says_of_themselves_stays_theirs_whatever_the_model_says(cast, agent, chat_model):
    chat_model.usual = {"facts": [{"quote": "I prefer short answers", "text": "Short answers are preferred."}]}
    assert [each["personal"] for each in capture(agent, "User: I prefer short answers.")["findings"]] == [True]
    assert cast.admin.api.texts("/proposals") == []


@pytest.mark.parametrize("chat", [None, "", " "])
def test_a_missing_chat_id_does_not_make_a_whole_person_incognito(agent, chat):
    assert agent.post("/incognito", chat=chat).status_code == 400
    assert capture(agent)["proposed"] == 1


def test_a_repeat_shows_the_first_ones_words_only_if_its_person_could_read_them(cast, agent):
    known, gone = (cast.admin.api.add(f"Locker {n} is blue") for n in (0, 1))
    agent.propose("Locker 2 is blue")
    cast.colleague.api.propose("Locker 3 is blue")
    id = capture(agent, requests(4))["id"]
    cast.admin.api.forget(gone)
    found = agent.get(f"/captures/{id}").json()["findings"]
    assert [each["text"] for each in found] == [known["text"], "", "Locker 2 is blue", ""]
    assert "Locker 0 is blue</p>" in cast.member.browser.get(f"/captures/{id}").text


def test_an_untitled_receipt_goes_by_its_first_words_for_its_person_alone_while_the_transcript_lasts(cast, agent):
    id = capture(agent, f"User: Plan the stock count\n{CHAT}")["id"]
    pages = ("/captures", f"/captures/{id}")
    assert all('"auto">Plan the stock count</' in cast.member.browser.get(page).text for page in pages)
    assert "stock count" not in cast.admin.browser.get("/memory").text
    cast.member.browser.post(f"/captures/{id}")
    assert not any("stock count" in cast.member.browser.get(page).text for page in pages)


def test_a_request_too_long_for_a_fact_is_proposed_with_its_whole_quote(cast):
    cast.admin.api.patch("/settings", capture=True)
    rota = ", ".join(f"person {n} on day {n}" for n in range(40))
    cast.member.api.post("/captures", transcript=f"User: Remember that the rota is {rota}.", chat="c")
    run_captures()
    (proposal,) = cast.admin.api.get("/proposals").json()["results"]
    assert proposal["text"].endswith("…")
    assert rota in cast.admin.api.get(f"/proposals/{proposal['id']}").text


def test_a_chat_taken_back_unread_can_be_sent_again(cast):
    cast.admin.api.patch("/settings", capture=True)
    api, said = cast.member.own_api, "User: Remember that invoices are due in 30 days."
    api.post("/captures", transcript=said, chat="c")
    api.post("/incognito", on=True)
    api.post("/incognito", on=False)
    api.post("/captures", transcript=said, chat="c")
    run_captures()
    assert cast.admin.api.texts("/proposals") == ["Invoices are due in 30 days."]
