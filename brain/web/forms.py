from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django import forms
from django.utils import timezone

from brain.actions.versions import Seen
from brain.models import Fact, State
from brain.models.reports import NOTE_LIMIT
from brain.recall.spaces import Access, Spaces, SpaceState
from brain.text.drafts import DEFAULT_TOPIC, DETAILS_LIMIT, PROCEDURE_NAME_LIMIT, TEXT_LIMIT, TOPIC_LIMIT, Kind
from brain.text.ratings import Rating
from brain.text.settings import FADE_DAYS, Format, Recall, overridden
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


def space_field(spaces: Spaces) -> forms.CharField:
    choices = [(space.handle, f"{space.name} (agent)" if space.kind == "agent" else space.name) for space in spaces]
    return forms.CharField(label="Who it is for", required=False, widget=forms.Select(choices=choices))


def _day_field(label: str, help_text: str) -> forms.DateTimeField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateTimeField(label=label, required=False, help_text=help_text, widget=widget)


class AddForm(forms.Form):
    text = _fact_field("", rows=1)
    topic = text_field(
        "Topic (optional)", required=False, placeholder="Topic (optional)", list="topics", autocomplete="off"
    )
    space = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any = None, *, space: SpaceState | None = None, **options: Any) -> None:
        super().__init__(data, initial={"space": space and space.handle}, **options)
        label = "Add something every agent should know"
        if space and space.kind != "team":
            label = (
                "Add something only your agents should know" if space.is_personal else f"Add something for {space.name}"
            )
        self.fields["text"].label = self.fields["text"].widget.attrs["placeholder"] = label


class SuggestionForm(forms.Form):
    text = _fact_field("What should every agent know?")
    topic = text_field("Topic (optional)", required=False, list="topics", autocomplete="off")
    corrects = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, *, spaces: Spaces, **options: Any) -> None:
        super().__init__(data, **options)
        if spaces[1:]:
            self.fields["space"] = space_field(spaces)


class VersionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class CountForm(forms.Form):
    shown = forms.IntegerField(required=False)


class RestoreForm(VersionForm):
    to = forms.IntegerField(required=False)


class ContentForm(forms.Form):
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
    ends_at = _day_field("End date", "From this day, it is out of the prompt.")
    review_at = _day_field("Review date", "On this day, it comes back for a check.")
    pinned = forms.BooleanField(label="Pin it into every prompt", required=False)

    def __init__(self, data: Any, *, kind: str, spaces: Spaces, may_pin: bool, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["space"] = space_field(spaces)
        self.fields["text"].label = "Name" if kind == Kind.PROCEDURE else Kind(kind).label
        if kind == Kind.PROCEDURE:
            self.fields["text"].widget.attrs |= {"rows": 1, "data-limit": PROCEDURE_NAME_LIMIT}
            self.fields["details"] = text_field("Steps", rows=8, data_limit=DETAILS_LIMIT)
        if not may_pin:
            del self.fields["pinned"]

    def clean_tags(self) -> list[str]:
        return [self.cleaned_data["tags"]]

    def clean(self) -> None:
        """A day that was left as it was shown keeps its time."""
        for name in ("ends_at", "review_at"):
            before: datetime | None = self.initial.get(name)
            if before and (now := self.cleaned_data.get(name)) and timezone.localdate(before) == now.date():
                self.cleaned_data[name] = before


class EditForm(ContentForm, VersionForm):
    def __init__(self, data: Any, *, fact: Fact, access: Access, content: dict[str, Any] | None = None) -> None:
        content, here = content or fact.content, access.by_key[fact.space_id]
        super().__init__(
            data,
            kind=fact.kind,
            spaces=access.reviewed if fact.state == State.WAITING else access.kept,
            may_pin=here in access.kept,
            initial={**content, "tags": ", ".join(content["tags"]), "version": fact.version, "space": here.handle},
            auto_id=f"%s-{fact.uuid}",
        )

    def rebase(self, fact: Fact) -> None:
        """After the newer text has been shown, saving again is a decision on that text."""
        self.data = {**{name: self.data.get(name) for name in self.fields}, "version": fact.version}


class RatingForm(VersionForm):
    rating = forms.ChoiceField(choices=Rating.choices)
    note = text_field("What is wrong with it? (optional)", required=False, data_limit=NOTE_LIMIT, autocomplete="off")
    correction = text_field("What should it say instead? (optional)", rows=2, required=False)


class GroupForm(forms.Form):
    name = text_field("Name", placeholder="A project or a department", autocomplete="off")


class RenamingForm(forms.Form):
    old = text_field("Name now")
    new = text_field("New name", required=False)


def _number(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, help_text=help_text)


class RecallForm(forms.Form):
    max_facts = _number("Facts at most")
    max_characters = _number("Characters at most")
    relevant = _number("Only so many relevant facts", "0 fills the prompt with the best of the rest.")
    related = _number("And closely related ones", "Beside those relevant facts.")
    min_relevance = forms.FloatField(
        label="Minimum relevance", required=False, help_text="From 0 to 1. A clear match has 0.25 or more."
    )
    format = forms.TypedChoiceField(choices=[("", "Inherited"), *Format.choices], required=False, empty_value=None)
    fade_days = _number("Days until a fact fades", "If nobody has confirmed it, fetched it or found it helpful.")

    def __init__(self, data: Any, *, initial: dict[str, Any], inherited: dict[str, Any] | None) -> None:
        """`inherited` is the team's choices, for an agent."""
        super().__init__(data, initial=initial)
        defaults = overridden(Recall(), inherited or {})._asdict() | {"fade_days": FADE_DAYS}
        for name, field in self.fields.items():
            field.widget.attrs["placeholder"] = defaults[name]
        formats: Any = self.fields["format"]
        if inherited is None:
            formats.choices = Format.choices
        else:
            formats.choices = [("", f"As the team: {defaults['format']}"), *Format.choices]
            del self.fields["fade_days"]


class WebhookForm(forms.Form):
    webhook_url = text_field(
        "Webhook address", required=False, placeholder="https://hooks.slack.com/services/...", autocomplete="off"
    )
