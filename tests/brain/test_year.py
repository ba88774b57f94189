"""A year of a team's life. The prompt has room for three facts, so that each change of order shows."""

from datetime import UTC, datetime, timedelta

import pytest

from brain.actions.notebook import write_notes
from brain.tasks import clear_expired, send_alerts
from brain.text.fingerprints import CONTESTED_NOTE
from tests.support.cast import index

START = datetime(2031, 1, 6, 9, 20, tzinfo=UTC)
FACTS = {
    "motto": "Safety comes before speed",
    "courier": "Our courier is Redwing",
    "toner": "Toner is in cabinet 4",
    "lunch": "Lunch comes from a bakery",
    "permit": "The crane permit covers the north yard",
    "sale": "The winter sale gives a tenth off",
}


@pytest.fixture
def day(db, time_machine):
    def move_to(number, **more):
        time_machine.move_to(START + timedelta(days=number, **more))
        clear_expired()

    move_to(0)
    return move_to


def test_a_year(day, cast, settings, mailoutbox):
    settings.SENDS_MAIL = True
    admin, agent, other_agent = cast.admin.api, cast.member.api, cast.colleague.api
    dates = {"permit": {"review_at": "2031-07-01"}, "sale": {"ends_at": "2031-01-20T18:30:00+09:00"}}
    facts = {name: admin.add(text, pinned=name == "motto", **dates.get(name, {})) for name, text in FACTS.items()}
    admin.patch("/spaces/team/recall", max_facts=3)
    index()

    def served(**query):
        lines = [line.removesuffix(CONTESTED_NOTE) for line in agent.lines(**query)]
        return {name for name, text in FACTS.items() if text in lines}

    def state(name):
        fact = agent.fact(facts[name])
        return fact["tier"], fact["verdict"]

    def to_check():
        return [name for name, text in FACTS.items() if text in admin.texts("/facts/to-check")]

    # The pin, then the newest. An end date holds to the minute.
    day(14, minutes=9)
    assert served() == {"motto", "sale", "permit"}
    day(14, minutes=11)
    assert (served(), agent.prompt()["omitted"]) == ({"motto", "permit", "lunch"}, 2)
    assert "sale" not in served(q="winter sale")
    assert agent.get("/search", q="winter sale").json()["results"][0]["warning"] == "This ended on 2031-01-20."

    # Two helpful reports prove a fact, and it goes ahead of newer ones for as long as they weigh one together.
    day(20)
    agent.rate(facts["courier"], "helpful")
    assert state("courier") == ("general", "tentative")
    other_agent.rate(facts["courier"], "helpful")
    day(40)
    for name in ("lunch", "permit"):
        admin.post(f"/facts/{facts[name]['id']}/confirm", version=1)
    assert (state("courier"), served()) == (("insight", "preferred"), {"motto", "courier", "permit"})
    day(50, hours=2)
    assert (state("courier"), served()) == (("general", "preferred"), {"motto", "lunch", "permit"})
    assert [row["weight"] for row in admin.get(f"/facts/{facts['courier']['id']}/ratings").json()["results"]] == [
        0.499
    ] * 2

    # Being served is counted, and stops nothing from fading. A query brings a faded fact back.
    for number in (60, 75, 89):
        day(number)
        assert "toner" in served(q="where is the toner", chat=f"chat {number}")
        write_notes()
    assert (state("toner")[0], agent.fact(facts["toner"])["used"]) == ("general", 3)
    day(91)
    assert (state("toner")[0], state("motto")[0]) == ("faded", "pinned")
    assert ("toner" in served(), "toner" in served(q="toner")) == (False, True)
    admin.patch("/spaces/team/recall", fade_days=120)
    assert state("toner")[0] == "general"
    admin.patch("/spaces/team/recall", fade_days=None)
    agent.get(f"/facts/{facts['toner']['id']}")
    assert (state("toner")[0], "toner" in served()) == ("general", True)

    # Reports lapse. A negative one reaches the admins, whose ruling settles it.
    day(111)
    assert state("courier") == ("faded", None)
    agent.rate(facts["toner"], "helpful")
    other_agent.rate(facts["toner"], "outdated", note="It moved")
    assert FACTS["toner"] + CONTESTED_NOTE in agent.lines()
    day(111, minutes=2)
    send_alerts()
    assert (to_check(), mailoutbox[-1].subject) == (["toner"], "1 fact needs a check in oak-lab")
    admin.post(f"/facts/{facts['toner']['id']}/confirm", version=1)
    assert (to_check(), state("toner")[1], FACTS["toner"] in agent.lines()) == ([], "tentative", True)

    # Two people take a fact out, and time does not bring it back.
    day(150)
    for someone in (cast.member, cast.colleague):
        someone.rate_on_page(facts["lunch"], "outdated")
    assert ("lunch" in served(q="lunch"), to_check()) == (False, ["lunch"])

    # A review date brings a fact back to the admins.
    day(175)
    assert to_check() == ["lunch"]
    day(177)
    send_alerts()
    assert (to_check(), "due for review" in mailoutbox[-1].body) == (["lunch", "permit"], True)
    assert admin.post(f"/facts/{facts['permit']['id']}/confirm", version=1).json()["review_at"] is None

    # All has faded, the prompt is still filled, and nothing was deleted.
    day(365)
    assert {state(name)[0] for name in FACTS} == {"pinned", "faded"}
    assert (served(), state("lunch")[1], to_check()) == ({"motto", "permit", "toner"}, "dead_end", ["lunch"])
    assert all(text in agent.search(text) for text in FACTS.values())
    whys = {row["text"]: row["why"] for row in agent.get("/prompt/explain").json()["results"]}
    assert whys == {FACTS["courier"]: "faded", FACTS["lunch"]: "dead_end", FACTS["sale"]: "ended"}


def test_a_faded_fact_that_is_only_loosely_relevant_is_last_in_line(day, cast):
    api = cast.admin.api
    api.add_all(f"Invoice {n} went to the archive in the cellar" for n in range(20))
    day(100)
    api.add_all(f"Locker {n} is blue" for n in range(80))
    index()
    assert len(api.search("billing paperwork", limit=20)) > 10
    assert sum("Invoice" in line for line in api.lines(q="billing paperwork")) == 5
    assert sum("Invoice" in line for line in api.lines(q="invoice archive")) == 20


def test_a_date_is_shown_in_the_readers_time_zone(cast):
    fact = cast.admin.api.add("The lease runs out", ends_at="2036-03-01T00:30:00+09:00")
    assert fact["ends_at"] == "2036-02-29T15:30:00Z"
    cast.admin.browser.cookies["commonbrain_zone"] = "Asia/Tokyo"
    assert "1 March 2036" in cast.admin.browser.get(f"/memory/facts/{fact['id']}").text
    edit = {"version": 1, "text": "The lease ends", "ends_at": "2036-03-01"}
    cast.admin.browser.post(f"/memory/facts/{fact['id']}/edit", edit)
    assert cast.admin.api.fact(fact).items() >= {"version": 2, "ends_at": fact["ends_at"]}.items()
