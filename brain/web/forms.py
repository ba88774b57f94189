from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms

from brain.actions.versions import Seen
from brain.models import Fact
from brain.text.drafts import DEFAULT_TOPIC, DETAILS_LIMIT, TEXT_LIMIT, TOPIC_LIMIT
from foundation.forms import text_field
from foundation.refusals import Invalid


def seen_in(values: Iterable[str]) -> list[Seen]:
    """A page names a fact as it saw it by "id:version"."""
    try:
        return [Seen(UUID(id), int(version)) for id, version in (value.split(":") for value in values if value)]
    except ValueError:
        raise Invalid("form", "It has been tampered with. Reload the page.") from None


def ids_in(query: Any, *names: str) -> dict[str, UUID]:
    try:
        return {name: UUID(query[name]) for name in names if query.get(name)}
    except ValueError:
        raise Invalid("address", "It holds something that is not an id.") from None


def _fact_field(label: str, **attrs: Any) -> forms.CharField:
    return text_field(label, rows=attrs.pop("rows", 2), data_limit=TEXT_LIMIT, data_one_line=True, **attrs)


class AddForm(forms.Form):
    text = _fact_field(
        "Add something every agent should know", rows=1, placeholder="Add something every agent should know"
    )
    topic = text_field(
        "Topic (optional)", required=False, placeholder="Topic (optional)", list="topics", autocomplete="off"
    )


class SuggestionForm(forms.Form):
    text = _fact_field("What should every agent know?")
    topic = text_field("Topic (optional)", required=False, list="topics", autocomplete="off")
    corrects = forms.UUIDField(required=False, widget=forms.HiddenInput)


class VersionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class RestoreForm(VersionForm):
    to = forms.IntegerField(required=False)


class EditForm(VersionForm):
    text = _fact_field("Fact", autofocus=True)
    topic = text_field("Topic", required=False, placeholder=DEFAULT_TOPIC, list="topics", data_limit=TOPIC_LIMIT)
    tags = text_field("Tags", required=False, placeholder="With commas between")
    details = text_field(
        "Details",
        rows=2,
        required=False,
        help_text="Searched and fetched, never in a prompt.",
        data_limit=DETAILS_LIMIT,
    )

    def __init__(self, data: Any, *, fact: Fact, content: dict[str, Any] | None = None) -> None:
        content = content or fact.content
        initial = {**content, "tags": ", ".join(content["tags"]), "version": fact.version}
        super().__init__(data, initial=initial, auto_id=f"%s-{fact.uuid}")

    def clean_tags(self) -> list[str]:
        return [self.cleaned_data["tags"]]

    def rebase(self, fact: Fact) -> None:
        """After the newer text has been shown, saving again is a decision on that text."""
        self.data = {**{name: self.data.get(name) for name in self.fields}, "version": fact.version}


class WebhookForm(forms.Form):
    webhook_url = text_field(
        "Webhook address", required=False, placeholder="https://hooks.slack.com/services/...", autocomplete="off"
    )
