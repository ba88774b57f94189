from collections.abc import Collection

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from brain.text.terms import matching_spans

register = template.Library()


@register.filter
def marked(text: str, terms: Collection[str]) -> SafeString:
    """`text`, escaped, with the words that a search matched marked."""
    parts, done = [], 0
    for start, end in matching_spans(text, terms):
        parts += [escape(text[done:start]), format_html("<mark>{}</mark>", text[start:end])]
        done = end
    return mark_safe("".join([*parts, escape(text[done:])]))


@register.filter
def action_words(action: str) -> str:
    return action.removeprefix("fact.").replace("_", " ").capitalize()
