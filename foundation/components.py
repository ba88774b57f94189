"""The design system's template tags. They are built in, so templates need not load them."""

from datetime import datetime, timedelta

from django import template
from django.template.context import RequestContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince

register = template.Library()

# Strokes on a 20 by 20 grid.
_ICONS = {
    "agent": "M5 7h10a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V9a2 2 0 0 1 2-2zM10 7V3.5M7.5 11v1M12.5 11v1",
    "archive": "M3 4h14v3H3zM4.5 7v9h11V7M8 10.5h4",
    "bell": "M5 13.5V9a5 5 0 0 1 10 0v4.5l1.5 1.5h-13zM8.5 17.5h3",
    "book": "M10 5.5C8.5 4 6 3.7 3 4v11c3-.3 5.5 0 7 1.5 1.5-1.5 4-1.8 7-1.5V4c-3-.3-5.5 0-7 1.5zv11",
    "chat": "M3 4h14v9.5H9L5.5 17v-3.5H3z",
    "check": "M4.5 10.5l3.5 3.5 7.5-8",
    "chevron": "M6 8l4 4 4-4",
    "clock": "M10 17a7 7 0 1 0-.01 0zM10 6v4l2.5 2",
    "code": "M7 6l-4 4 4 4M13 6l4 4-4 4",
    "cross": "M5.5 5.5l9 9M14.5 5.5l-9 9",
    "inbox": "M3 11l2-7h10l2 7v5H3zh4l1 2h4l1-2h4",
    "key": "M9.5 10.5a3.5 3.5 0 1 0-5 5 3.5 3.5 0 0 0 5-5L16 4M13.5 6.5l2.5 2.5",
    "layers": "M10 3l7 4-7 4-7-4zM3 10.5l7 4 7-4M3 13.5l7 4 7-4",
    "lock": "M4.5 9h11v8h-11zM7 9V6a3 3 0 0 1 6 0v3",
    "menu": "M3 5.5h14M3 10h14M3 14.5h14",
    "people": "M7.5 9a2.7 2.7 0 1 0-.01 0zM2.5 16.5c0-6 10-6 10 0M13 3.8a2.7 2.7 0 0 1 0 5M15 12.3c1.6.6 2.5 2 2.5 4.2",
    "pin": "M7 3h6M8 3v5l-3 4h10l-3-4V3M10 12v5.5",
    "plug": "M7 2.5V6M13 2.5V6M5 6h10v3a5 5 0 0 1-10 0zM10 14v3.5",
    "plus": "M10 4v12M4 10h12",
    "quote": "M4 5h5v5c0 3-1.5 4.5-4 5M4 5v5h5M11.5 5h5v5c0 3-1.5 4.5-4 5M11.5 5v5h5",
    "search": "M9 14.5a5.5 5.5 0 1 0-.01 0zM13 13l4 4",
    "sliders": "M3 6.5h7M14 6.5h3M3 13.5h3M10 13.5h7M12 4.5v4M8 11.5v4",
    "spark": "M9 3l1.7 5.3L16 10l-5.3 1.7L9 17l-1.7-5.3L2 10l5.3-1.7zM16 2.5v3M14.5 4h3",
    "transfer": "M6.5 16V4M3.5 7l3-3 3 3M13.5 4v12M10.5 13l3 3 3-3",
    "tag": "M3 3h6.5l7.5 7.5-6.5 6.5L3 9.5zM6.5 6.5h.01",
}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d="{}"/></svg>', _ICONS[name])


@register.simple_tag(takes_context=True)
def form_guard(context: RequestContext) -> SafeString:
    """The CSRF token, and the team that the page was drawn for, in case another tab has switched since."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}"><input type="hidden" name="shown_team" value="{}">',
        context["csrf_token"],
        context["membership"].team_id,
    )


@register.filter
def ago(moment: datetime) -> SafeString:
    recent = timezone.now() - moment < timedelta(minutes=1)
    words = "just now" if recent else f"{timesince(moment, depth=1)} ago"
    return format_html('<time datetime="{}">{}</time>', moment.isoformat(timespec="seconds"), words)


@register.filter
def initial(name: object) -> str:
    return str(name)[:1].upper()


@register.simple_tag(takes_context=True)
def menu_item(context: RequestContext, route: str, icon_name: str, label: str) -> SafeString:
    address = reverse(route)
    current = "page" if context["request"].path == address else "false"
    return format_html(
        '<a class="menu-item" href="{}" aria-current="{}">{}{}</a>', address, current, icon(icon_name), label
    )
