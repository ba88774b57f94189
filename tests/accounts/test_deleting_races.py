"""Deleting a team, a person or an agent while agents and the worker write."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.utils import timezone

from accounts.actions import invitations
from accounts.models import Agent, Usage
from accounts.usage import note_call
from brain import tasks
from brain.actions import deleting
from brain.actions.notebook import write_notes
from brain.models import Fact, Receipt
from brain.recall.spaces import actor_for_token
from commonbrain.embedded.supervisor import wait_until
from tests.support import oauth
from tests.support.cast import index
from tests.support.database import at_once, every_row


def deletion_of(what, cast):
    """The call, and the id that no row may hold afterwards."""
    if what == "team":
        return partial(deleting.delete_team, cast.owner.actor, typed="oak-lab"), cast.owner.team.id
    if what == "person":
        return partial(deleting.delete_person, cast.admin.person, typed=cast.admin.person.email), cast.admin.person.id
    agent = Agent.objects.get()
    mark = deleting.preview_agent(cast.owner.actor, agent.id).mark
    return partial(deleting.delete_agent, cast.owner.actor, agent.id, mark=mark), f'"agent_id": "{agent.id}"'


def interrupt(call, *, before, by):
    """Just before the call's first statement with these words, `by` runs on a thread until it ends or has to wait."""
    started = []

    def has_to_wait():
        return connection.connection.execute("SELECT bool_or(NOT granted) FROM pg_locks").fetchone()[0]

    def pause(execute, sql, *rest):
        if before in sql and not started:
            started.append(pool.submit(at_once, by))
            assert wait_until(lambda: started[0].done() or has_to_wait(), seconds=10)
        return execute(sql, *rest)

    with ThreadPoolExecutor(1) as pool, connection.execute_wrapper(pause):
        result = call()
    started[0].result()
    return result


def note_two_chats(api):
    """Leaves receipts to be written, for a chat that has a row and for one that has none."""
    api.add("Our courier is Redwing")
    api.prompt(chat="old")
    write_notes()
    api.prompt(chat="old")
    api.prompt(chat="new")


@pytest.mark.parametrize("what", ["team", "person"])
def test_writes_at_the_same_moment_are_saved_or_refused_and_no_row_is_left(committed_cast, settings, what):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"
    apis = [committed_cast.admin.token("admin") for _ in range(2)]
    note_two_chats(apis[0])
    committed_cast.waiting("It waits")
    Fact.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    delete, trace = deletion_of(what, committed_cast)

    proposed, added, *_ = at_once(
        partial(apis[0].propose, "A proposal", chat="old"),
        partial(apis[1].post, "/facts/bulk", facts=[{"text": "Added in bulk"}]),
        delete,
        index,
        write_notes,
        tasks.send_alerts,
    )

    assert {proposed.status_code, added.status_code} <= {200, 201, 401, 403, 404}
    assert str(trace) not in every_row()


@pytest.mark.parametrize(("what", "write"), [("team", "approve"), ("person", "rate")])
@pytest.mark.parametrize("before", ["accounts_usage", 'FROM "brain_use"'])
def test_a_request_that_a_deletion_overtakes_is_answered(committed_cast, what, write, before):
    api, waiting = committed_cast.admin.token("admin"), committed_cast.waiting("It waits")
    fact = committed_cast.owner.api.add("Our courier is Redwing")
    delete, trace = deletion_of(what, committed_cast)
    call = partial(api.approve, waiting) if write == "approve" else partial(api.rate, fact, "helpful")

    assert interrupt(call, before=before, by=delete).status_code in (200, 403, 404)
    assert str(trace) not in every_row()


@pytest.mark.parametrize(("what", "before"), [("team", "brain_vectorjob"), ("person", "brain_import")])
def test_receipts_neither_deadlock_with_a_deletion_nor_outlive_it(committed_cast, what, before):
    note_two_chats(committed_cast.admin.api)
    committed_cast.outsider.api.add("Tea is at four")
    committed_cast.outsider.api.prompt(chat="elsewhere")
    delete, trace = deletion_of(what, committed_cast)

    interrupt(delete, before=before, by=write_notes)

    assert Receipt.objects.filter(team=committed_cast.outsider.team).exists()
    assert str(trace) not in every_row()


@pytest.mark.parametrize("what", ["team", "agent"])
def test_a_first_call_does_not_fail_a_deletion(committed_cast, what):
    caller = actor_for_token(committed_cast.admin.api.token)
    Usage.objects.all().delete()
    delete, _ = deletion_of(what, committed_cast)

    interrupt(delete, before='DELETE FROM "accounts_agent"', by=partial(note_call, caller))

    assert not Usage.objects.exists()


@pytest.mark.parametrize("who", ["a guest joins", "a client refreshes"])
def test_someone_who_is_coming_in_does_not_deadlock_with_a_deletion(committed_cast, who):
    if who == "a guest joins":
        key = invitations.link_to(invitations.renew_team_link(committed_cast.owner.actor)).rpartition("/")[2]
        call = partial(invitations.join, committed_cast.outsider.person, key)
        before = 'INSERT INTO "accounts_membership"'
    else:
        call = partial(oauth.refresh, oauth.sign_in(committed_cast.admin))
        before = 'FROM "oauth2_provider_refreshtoken" WHERE "oauth2_provider_refreshtoken"."id"'
    delete, trace = deletion_of("team", committed_cast)

    interrupt(call, before=before, by=delete)

    assert not re.search(f"{trace}|token_checksum", every_row())


@pytest.mark.parametrize("before", ['SELECT "brain_alert"."id", "brain_alert"."team_id"', "accounts_outgoingmail"])
def test_an_alert_that_a_deletion_overtakes_is_dropped(committed_cast, settings, before):
    settings.SENDS_MAIL, settings.EMAIL_BACKEND = True, "accounts.mail.OutboxBackend"
    committed_cast.waiting("It waits")
    Fact.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    delete, trace = deletion_of("team", committed_cast)

    interrupt(tasks.send_alerts, before=before, by=delete)

    assert str(trace) not in every_row()


def test_receipts_of_a_deleted_agent_are_written_with_the_rest(committed_cast):
    note_two_chats(committed_cast.admin.api)
    deletion_of("agent", committed_cast)[0]()
    write_notes()
    assert Receipt.objects.count() == 2
