"""Finds the teams that are owed an alert, and sends each one message for all that is new."""

import html
import re
from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.models import Role, Team
from brain.alerts.webhooks import Delivery, deliver
from brain.models import Alert, Fact, State
from foundation.links import public_link

MOST_QUOTED = 10
REMIND_AFTER = timedelta(days=3)
LONGEST_RETRY = 3600
# For each channel: how long a first proposal waits for company, and the least time between two messages.
PACE = {
    Alert.Channel.MAIL: (timedelta(seconds=30), timedelta(minutes=15)),
    Alert.Channel.WEBHOOK: (timedelta(seconds=2), timedelta(seconds=30)),
}
_EVERYONE = re.compile(r"@(?=channel|here|all|everyone)", re.IGNORECASE)


class News(NamedTuple):
    team: Team
    waiting: int
    oldest: Fact
    newest: Fact
    quoted: list[Fact]

    @property
    def headline(self) -> str:
        waiting = "1 proposal waits" if self.waiting == 1 else f"{self.waiting:,} proposals wait"
        return f"{waiting} for approval in {self.team.name}"


def send_alerts() -> None:
    for channel in Alert.Channel:
        for key in _owed(channel).values_list("id", flat=True):
            _send(channel, key)


def _owed(channel: Alert.Channel) -> QuerySet[Alert]:
    now = timezone.now()
    if channel == Alert.Channel.MAIL and not settings.SENDS_MAIL:
        return Alert.objects.none()
    waiting = Fact.objects.filter(space__team=OuterRef("team"), state=State.WAITING)
    new = Exists(waiting.filter(id__gt=OuterRef("told_up_to"), created_at__lt=now - PACE[channel][0]))
    alerts = Alert.objects.filter(
        new | (Exists(waiting) & Q(told_at__lt=now - REMIND_AFTER)), channel=channel, not_before__lte=now
    )
    return alerts.exclude(team__preferences__webhook_url="") if channel == Alert.Channel.WEBHOOK else alerts


def _send(channel: Alert.Channel, key: int) -> None:
    # Moving `not_before` on takes the alert, so that another worker leaves it, and a dead worker's comes round again.
    if not _owed(channel).filter(id=key).update(not_before=timezone.now() + PACE[channel][1]):
        return
    alert = Alert.objects.select_related("team__preferences").get(id=key)
    news = _news(alert)
    if news is None:
        return
    if channel == Alert.Channel.WEBHOOK:
        message_id = f"{news.newest.uuid.hex}-{int(alert.told_at.timestamp()) if alert.told_at else 0}"
        _record(alert, news, deliver(alert.team.preferences, _chat_message(news), message_id=message_id))
    else:
        with transaction.atomic():
            _mail(news)
            _record(alert, news, Delivery())


def _news(alert: Alert) -> News | None:
    waiting = (
        Fact.objects.filter(space__team=alert.team, state=State.WAITING).select_related("source__person").order_by("id")
    )
    oldest, newest = waiting.first(), waiting.last()
    if oldest is None or newest is None:
        return None
    waiting = waiting.filter(id__lte=newest.id)
    quoted = list(waiting.filter(id__gt=alert.told_up_to)[:MOST_QUOTED]) or list(waiting[:MOST_QUOTED])
    return News(alert.team, waiting.count(), oldest, newest, quoted)


def _record(alert: Alert, news: News, delivery: Delivery) -> None:
    now, row = timezone.now(), Alert.objects.filter(id=alert.id)
    if delivery.error:
        wait = min(max(5 * 2 ** min(alert.failures, 10), delivery.retry_after), LONGEST_RETRY)
        row.update(
            failures=min(alert.failures + 1, 1000), last_error=delivery.error, not_before=now + timedelta(seconds=wait)
        )
    else:
        row.update(failures=0, last_error="", told_up_to=news.newest.id, told_at=now)


def _mail(news: News) -> None:
    admins = news.team.memberships.exclude(role=Role.MEMBER).filter(
        mail_when_waiting=True, person__is_active=True, person__is_demo=False
    )
    links = {"queue_link": public_link("memory"), "alerts_link": public_link("alerts")}
    send_mail(
        news.headline,
        render_to_string("brain/waiting.txt", {"news": news, **links}),
        None,
        list(admins.values_list("person__email", flat=True)),
    )


def _chat_message(news: News) -> dict[str, Any]:
    """Slack reads `text` and the three switches, and other receivers can read the rest."""
    lines = [
        f"{news.headline}:",
        *(f"• {fact.text} ({fact.source.person or 'a former member'})" for fact in news.quoted),
    ]
    # Escaping stops Slack's mentions and links. The word joiner stops the bare mentions that its imitators read.
    text = _EVERYONE.sub("@\u2060", html.escape("\n".join(lines), quote=False))
    return {
        "text": f"{text}\n{public_link('memory')}",
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
        "type": "proposals.waiting",
        "data": {"team": news.team.slug, "waiting": news.waiting, "proposals": [fact.uuid for fact in news.quoted]},
    }
