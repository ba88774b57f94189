from typing import Any

from django import forms

from brain.models import Fact
from brain.models.sources import REASON_LIMIT
from brain.text.drafts import DEFAULT_TOPIC, DETAILS_LIMIT, TEXT_LIMIT, TOPIC_LIMIT
from foundation.forms import text_field


class AddForm(forms.Form):
    text = text_field(
        "Add something every agent should know",
        rows=1,
        placeholder="Add something every agent should know",
        data_limit=TEXT_LIMIT,
        data_one_line=True,
    )
    topic = text_field(
        "Topic (optional)", required=False, placeholder="Topic (optional)", list="topics", autocomplete="off"
    )


class VersionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class EditForm(VersionForm):
    text = text_field("Fact", rows=2, autofocus=True, data_limit=TEXT_LIMIT, data_one_line=True)
    topic = text_field("Topic", required=False, placeholder=DEFAULT_TOPIC, list="topics", data_limit=TOPIC_LIMIT)
    tags = text_field("Tags", required=False, placeholder="With commas between")
    details = text_field(
        "Details",
        rows=2,
        required=False,
        help_text="Searched and fetched, never in a prompt.",
        data_limit=DETAILS_LIMIT,
    )

    def __init__(self, data: Any, *, id: object, fact: Fact) -> None:
        initial = {**fact.content, "tags": ", ".join(fact.tags), "version": fact.version}
        super().__init__(data, initial=initial, auto_id=f"%s-{id}")

    def clean_tags(self) -> list[str]:
        return [self.cleaned_data["tags"]]

    def rebase(self, fact: Fact) -> None:
        """After the newer text has been shown, saving again is a decision on that text."""
        self.data = {**{name: self.data.get(name) for name in self.fields}, "version": fact.version}


class DismissForm(VersionForm):
    reason = text_field("Reason", required=False, data_limit=REASON_LIMIT)
