from datetime import timedelta

import pytest
from django.utils import timezone

from brain import tasks
from brain.actions.notebook import write_notes
from brain.models import Gap

ANNOUNCEMENT = "are shown to admins without your name"


def switch(cast, on):
    cast.admin.api.call("PATCH", "/settings", {"gaps": on})


def gaps(cast):
    write_notes()
    return cast.admin.api.get("/gaps").json()["results"]


@pytest.fixture
def asking(cast):
    cast.admin.api.add("Toner is in cabinet 4")
    switch(cast, True)
    return cast.member.api


def test_gaps_are_off_until_a_team_turns_them_on_and_then_members_are_told(cast):
    cast.member.api.search("parental leave")
    assert ANNOUNCEMENT not in cast.member.browser.get("/memory").text
    switch(cast, True)
    assert gaps(cast) == []
    assert ANNOUNCEMENT in cast.member.browser.get("/memory").text
    assert cast.member.api.get("/status").json()["gaps"]


def test_unanswered_searches_are_grouped_by_meaning_and_counted_without_the_asker(cast, asking):
    for query in ("parental leave", "Parental leave.", "how long is parental leave?", "guest parking"):
        asking.search(query)
    cast.colleague.browser.post("/memory/gaps/note", {"q": "parental leave"})
    assert [(group["times"], len(group["wordings"])) for group in gaps(cast)] == [(4, 2), (1, 1)]
    assert {field.name for field in Gap._meta.fields} == {"id", "team", "day", "fingerprint", "text", "times"}


def test_hooks_prompts_keystrokes_and_answered_searches_are_no_gaps(cast, asking):
    asking.search("parental leave", hook=True)
    asking.prompt(q="parental leave")
    asking.search("toner")
    cast.member.browser.get("/memory", {"q": "parental le"})
    cast.outsider.api.search("parental leave")
    assert gaps(cast) == []


def test_a_gap_is_masked_and_is_closed_by_its_answer(cast, asking):
    asking.search("guest parking a://b:made-up-pw@c")
    (group,) = gaps(cast)
    assert group["wordings"] == ["guest parking a://b:[masked]@c"]
    assert cast.admin.api.post("/gaps/answer", gaps=group["ids"], text="").status_code == 400
    cast.outsider.api.post("/gaps/dismiss", gaps=group["ids"])
    assert gaps(cast) == [group]
    cast.admin.api.post("/gaps/answer", gaps=group["ids"], text="Guests park behind the depot")
    assert (asking.search("guest parking"), gaps(cast)) == (["Guests park behind the depot"], [])


def test_gaps_go_after_30_days_or_when_turned_off(cast, asking):
    asking.search("parental leave")
    write_notes()
    Gap.objects.update(day=timezone.now().date() - timedelta(days=30))
    asking.search("guest parking")
    assert len(gaps(cast)) == 1
    tasks.clear_expired()
    assert Gap.objects.count() == 1
    switch(cast, False)
    assert Gap.objects.count() == 0
