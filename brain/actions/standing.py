"""Keeps what a fact's reports add up to on its row, where the prompt reads it. Call inside `writing`."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from brain.models import Fact, Report
from brain.text.ratings import Voice, judge


def rejudge(fact: Fact) -> None:
    now = timezone.now()
    voices = [Voice(*row) for row in fact.reports.filter(is_open=True).values_list(*Voice._fields)]
    judgement = judge(voices, now, pinned=fact.pinned)
    objections = [voice.created_at for voice in voices if not (voice.is_helpful or voice.is_ruling)]
    _store(
        [fact],
        verdict=judgement.verdict,
        proved_until=judgement.proved_until,
        lapses_at=judgement.lapses_at,
        dead_since=(fact.dead_since or now) if judgement.leaves_prompt else None,
        reported_at=max(objections, default=None),
    )


def freshen(fact: Fact) -> None:
    """Someone confirmed it, fetched it or found it helpful."""
    _store([fact], standing=timezone.now().timestamp())


def start_afresh(facts: Sequence[Fact]) -> None:
    """A person has just vouched for new wording, of which the reports so far say nothing."""
    Report.objects.filter(fact__in=facts).update(is_open=False)
    cleared = dict.fromkeys(["proved_until", "lapses_at", "dead_since", "reported_at"])
    _store(facts, standing=timezone.now().timestamp(), verdict="", **cleared)


def _store(facts: Sequence[Fact], **values: Any) -> None:
    Fact.objects.filter(id__in=[fact.id for fact in facts]).update(**values)
    for fact in facts:
        vars(fact).update(values)
