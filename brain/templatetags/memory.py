from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache

from django import template
from django.template.context import RequestContext
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from brain.models import Capture, Report
from brain.recall.cards import Card
from brain.recall.spaces import SpaceState
from brain.text.differences import differing_words, edited_words
from brain.text.fingerprints import text_hash
from brain.text.ratings import LAPSES_AFTER, weight_of
from brain.text.terms import matching_spans
from brain.transfer.rows import excerpt_of

register = template.Library()


@register.filter
def marked(text: str, terms: Collection[str]) -> SafeString:
    """With the words that a search matched marked."""
    return _with_marks(text, ((start, end, "match") for start, end in matching_spans(text, terms)))


@register.filter
@lru_cache(maxsize=1024)
def against(text: str, other: str) -> SafeString:
    """With the words, numbers, dates and negations that `other` lacks marked."""
    return _with_marks(text, differing_words(text, other))


@register.filter
def edited_from(text: str, other: str) -> SafeString:
    return _with_marks(text, edited_words(text, other))


@register.filter
def action_words(action: str) -> str:
    return action.removeprefix("fact.").replace("_", " ").replace(".", " ").capitalize()


@register.filter
def tally(capture: Capture) -> list[tuple[str, int]]:
    labels = {"pending": "proposed", "held": "held"}
    return list(Counter(labels.get(each.outcome, "seen before") for each in capture.findings.all()).items())


@register.filter
def receipt_name(capture: Capture, opening: str | None) -> str:
    """An untitled one goes by its first words. They are not stored as its title, which admins are shown."""
    return capture.title or excerpt_of((opening or "").partition(": ")[2]) or str(capture.chat)


@register.filter
def weight(report: Report) -> str:
    now = timezone.now()
    has_lapsed = now - report.created_at >= LAPSES_AFTER and not report.is_ruling
    return "lapsed" if has_lapsed else f"weight {1 if report.is_ruling else weight_of(report.created_at, now):.0%}"


@register.simple_tag(takes_context=True)
def spaces_for(context: RequestContext, card: Card) -> list[SpaceState]:
    """Where a card can be approved. Someone else's proposal has no place in the reviewer's own space."""
    is_own = card.fact.source.person_id == context["actor"].person_id
    return [space for space in context["access"].reviewed if is_own or not space.is_personal]


@register.simple_tag(takes_context=True)
def space_with_key(context: RequestContext, key: int | None) -> SpaceState | None:
    """If the reader can see it."""
    return context["access"].by_key.get(key)


@register.filter
def signature(card: Card) -> str:
    """Changes when the card would look different."""
    return text_hash(
        repr(
            (
                card.fact.version,
                card.echoes,
                card.hints.similar,
                card.hints.effect.pushed_out,
                card.hints.effect.prompt.etag,
            )
        )
    )


def _with_marks(text: str, spans: Iterable[tuple[int, int, str]]) -> SafeString:
    parts, done = [], 0
    for start, end, kind in spans:
        parts += [escape(text[done:start]), format_html('<mark class="{}">{}</mark>', kind, text[start:end])]
        done = end
    return mark_safe("".join([*parts, escape(text[done:])]))
