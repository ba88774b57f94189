"""Finds the teams that are owed an alert, and sends each one message for all that is new."""

import html
import re
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.actors import Actor, team_transaction
from accounts.mail import send_team_mail
from accounts.models import OutgoingMail, Role
from brain.alerts.news import News, news_of, shared_facts
from brain.alerts.webhooks import Delivery, deliver
from brain.models import Alert, Fact, State
from brain.recall.reports import needing_a_ruling
from brain.text.fingerprints import text_hash
from foundation.links import public_link
from foundation.refusals import Forbidden

REMIND_AFTER = timedelta(days=3)
LONGEST_RETRY = 3600
# For each channel: how long a first proposal waits for company, and the least time between two messages.
PACE = {
    Alert.Channel.MAIL: (timedelta(seconds=30), timedelta(minutes=15)),
    Alert.Channel.WEBHOOK: (timedelta(seconds=2), timedelta(seconds=30)),
}
_EVERYONE = re.compile(r"@(?=channel|here|all|everyone)", re.IGNORECASE)


def send_alerts() -> None:
    for channel in Alert.Channel:
        for key in owed_alerts(channel).values_list("id", flat=True):
            _send(channel, key)


def owed_alerts(channel: Alert.Channel) -> QuerySet[Alert]:
    now = timezone.now()
    if channel == Alert.Channel.MAIL and not settings.SENDS_MAIL:
        return Alert.objects.none()
    facts, settled = shared_facts(OuterRef("team")), now - PACE[channel][0]
    waiting, to_check = facts.filter(state=State.WAITING), facts.filter(needing_a_ruling(now), state=State.KNOWN)
    new = Exists(waiting.filter(id__gt=OuterRef("told_up_to"), created_at__lt=settled))
    since = Coalesce(OuterRef("checks_told_at"), OuterRef("team__created_at"))
    newly_to_check = Exists(
        to_check.filter(Q(reported_at__range=(since, settled)) | Q(review_at__gt=since, review_at__lte=now))
    )
    overdue = (Exists(waiting) | Exists(to_check)) & (Q(told_at__lt=now - REMIND_AFTER))
    alerts = Alert.objects.filter(new | newly_to_check | overdue, channel=channel, not_before__lte=now)
    return alerts.exclude(team__preferences__webhook_url="") if channel == Alert.Channel.WEBHOOK else alerts


def take_back_unsent(team_id: UUID) -> None:
    """Drops the alerts that wait for the mail server, since they quote facts. What still waits is told anew.

    Call it under the team's lock.
    """
    # An alert ends with this link, and an invitation has none.
    if OutgoingMail.objects.filter(team=team_id, body__contains=reverse("alerts")).delete()[0]:
        Alert.objects.filter(team=team_id, channel=Alert.Channel.MAIL).update(told_up_to=0, checks_told_at=None)


def _send(channel: Alert.Channel, key: int) -> None:
    # Moving `not_before` on takes the alert, so that another worker leaves it, and a dead worker's comes round again.
    if not owed_alerts(channel).filter(id=key).update(not_before=timezone.now() + PACE[channel][1]):
        return
    with suppress(Alert.DoesNotExist, Forbidden):  # the team has just been deleted
        alert = Alert.objects.select_related("team__preferences").get(id=key)
        if channel == Alert.Channel.WEBHOOK:
            _send_to_webhook(alert)
        else:
            _send_by_mail(alert)


def _send_to_webhook(alert: Alert) -> None:
    if news := news_of(alert, shared_facts(alert.team)):
        message_id = text_hash(f"{alert.team_id} {news.up_to} {alert.told_at}")
        _record(alert, news, deliver(alert.team.preferences, _chat_message(news), message_id=message_id))


def _send_by_mail(alert: Alert) -> None:
    """Under the team's lock, so that no fact is erased between being quoted and being queued."""
    with team_transaction(Actor.system(alert.team_id)):
        alert.refresh_from_db(fields=["told_up_to"])
        if news := news_of(alert, shared_facts(alert.team)):
            _mail(alert, news)
            _record(alert, news, Delivery())


def _record(alert: Alert, news: News, delivery: Delivery) -> None:
    now, row = timezone.now(), Alert.objects.filter(id=alert.id)
    if delivery.error:
        wait = min(max(5 * 2 ** min(alert.failures, 10), delivery.retry_after), LONGEST_RETRY)
        row.update(
            failures=min(alert.failures + 1, 1000), last_error=delivery.error, not_before=now + timedelta(seconds=wait)
        )
    else:
        row.update(failures=0, last_error="", told_up_to=news.up_to, checks_told_at=news.as_of, told_at=now)


def _mail(alert: Alert, news: News) -> None:
    """Admins hear of every shared space, and a reviewer of their own groups' proposals."""
    readers = news.team.memberships.filter(mail_when_waiting=True, person__is_active=True, person__is_demo=False)
    _post(news, list(readers.exclude(role=Role.MEMBER).values_list("person__email", flat=True)))
    is_reminder = not alert.told_at or alert.told_at < timezone.now() - REMIND_AFTER
    for reviewer in readers.filter(role=Role.MEMBER, seats__is_reviewer=True).select_related("person").distinct():
        groups = reviewer.seats.filter(is_reviewer=True).values("space")
        theirs = news_of(alert, Fact.objects.filter(space__in=groups, state=State.WAITING, id__lte=news.up_to))
        if theirs and (is_reminder or theirs.up_to > alert.told_up_to):
            _post(theirs, [reviewer.person.email])


def _post(news: News, addresses: list[str]) -> None:
    links = {"queue_link": public_link("memory"), "alerts_link": public_link("alerts")}
    body = render_to_string("brain/waiting.txt", {"news": news, **links})
    send_team_mail(news.team.id, news.headline, body, addresses)


def _chat_message(news: News) -> dict[str, Any]:
    """Slack reads `text` and the three switches, and other receivers can read the rest."""
    lines = [
        f"{news.headline}:",
        *(f"• {fact.text} ({fact.source.proposer})" for fact in news.quoted),
        *(f"• To check: {fact.text}" for fact in news.quoted_checks),
    ]
    # Escaping stops Slack's mentions and links. The word joiner stops the bare mentions that its imitators read.
    text = _EVERYONE.sub("@\u2060", html.escape("\n".join(lines), quote=False))
    return {
        "text": f"{text}\n{public_link('memory')}",
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
        "type": "proposals.waiting",
        "data": {
            "team": news.team.slug,
            "waiting": news.waiting,
            "to_check": news.to_check,
            "proposals": [fact.uuid for fact in news.quoted],
        },
    }
