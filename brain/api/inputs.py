"""The shapes of requests. Limits and cleaning are the actions' own, and appear here only as documentation."""

from typing import Any

from rest_framework import serializers

from brain.actions.curating import MOST_IN_BULK
from brain.actions.reviewing import DECISIONS, MOST_AT_ONCE
from brain.actions.versions import MOST_REPLACED, Seen
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT, REASON_LIMIT
from brain.recall.history import AUDIT_KINDS, PAST_STATES
from brain.recall.search import DEFAULT_RESULTS, MOST_RESULTS, Mode
from brain.text.drafts import DEFAULT_TOPIC, DETAILS_LIMIT, KINDS, MOST_TAGS, PIN_LIMIT, TEXT_LIMIT, TOPIC_LIMIT
from brain.text.settings import PRESETS, RANGES, Format


class Text(serializers.CharField):
    """Any string, as it came. Null stands for none, as many clients send it."""

    def __init__(self, help_text: str, *, required: bool = False) -> None:
        super().__init__(help_text=help_text, required=required, allow_blank=True, allow_null=not required)
        self.validators = []

    def validate_empty_values(self, data: object) -> tuple[bool, object]:
        if data is None and self.allow_null:
            raise serializers.SkipField
        return super().validate_empty_values(data)


class Moment(serializers.DateTimeField):
    def __init__(self, help_text: str) -> None:
        refusals = {"invalid": "Give a date such as 2026-03-31, or a time such as 2026-03-31T17:00:00Z."}
        super().__init__(help_text=help_text, required=False, allow_null=True, error_messages=refusals)


class SpaceInput(serializers.Serializer):
    space = Text("`team`, `personal`, `agent` (the caller's), `agent:NAME`, a group's name, or an id.")


class ContentInput(SpaceInput):
    text = Text(f"What a prompt carries: 1 to {TEXT_LIMIT} characters.", required=True)
    topic = Text(f"Up to {TOPIC_LIMIT} characters; {DEFAULT_TOPIC} by default.")
    details = Text(f"Up to {DETAILS_LIMIT:,} characters. Searched and fetched, never in a prompt.")
    tags = serializers.ListField(child=Text("A tag.", required=True), required=False, max_length=MOST_TAGS)
    ends_at = Moment("When it leaves the prompt.")
    review_at = Moment("When admins are asked about it.")


class KindInput(serializers.Serializer):
    kind = serializers.ChoiceField(
        KINDS, required=False, help_text="A procedure's name is `text`, its steps `details`."
    )


class PinInput(serializers.Serializer):
    pinned = serializers.BooleanField(required=False, help_text=f"Up to {PIN_LIMIT:,} characters a space.")


class FactInput(ContentInput, KindInput, PinInput):
    pass


class VersionInput(serializers.Serializer):
    version = serializers.IntegerField(help_text="The version that you saw.")


class SeenInput(VersionInput):
    id = serializers.UUIDField()

    def to_internal_value(self, data: object) -> Seen:
        return Seen(**super().to_internal_value(data))


class ReplacingInput(serializers.Serializer):
    replaces = serializers.ListField(
        child=SeenInput(), required=False, max_length=MOST_REPLACED, help_text="Known facts to forget in its favour."
    )


class EditInput(ContentInput, PinInput, VersionInput):
    text = Text(f"New wording, of 1 to {TEXT_LIMIT} characters.")


class AdditionInput(FactInput, ReplacingInput):
    pass


class ApprovalInput(EditInput, ReplacingInput):
    pass


class RestoreInput(VersionInput):
    to = serializers.IntegerField(required=False, min_value=1, max_value=2**31 - 1, help_text="An earlier version.")


class DecisionsInput(serializers.Serializer):
    decision = serializers.ChoiceField(list(DECISIONS))
    proposals = serializers.ListField(child=SeenInput(), max_length=MOST_AT_ONCE)
    reason = Text("For a dismissal.")


class ProposalInput(ContentInput, KindInput):
    chat = Text("Your id for the conversation. Without one, your default chat with this agent.")
    chat_title = Text(f"Shown to admins. Up to {CHAT_TITLE_LIMIT} characters.")
    quote = Text(f"The words that the fact came from, shown to admins. Up to {QUOTE_LIMIT:,} characters.")
    corrects = Text("A known fact that approval replaces: its id, its short id, or a procedure's name.")


class DismissalInput(VersionInput):
    reason = Text(f"Told to the proposer. Up to {REASON_LIMIT} characters.")


class ForgetInput(serializers.Serializer):
    version = serializers.IntegerField(required=False, help_text="Refuse if the fact is no longer at this version.")


class BulkInput(SpaceInput):
    """Entries are checked one by one later, so that a bad one does not hold up the rest."""

    facts = serializers.JSONField(help_text=f"Up to {MOST_IN_BULK:,} facts, each as in POST /facts.")

    def validate_facts(self, facts: object) -> object:
        if not isinstance(facts, list):
            raise serializers.ValidationError("Expected a list of facts.")
        return facts


class TopicInput(serializers.Serializer):
    topic = Text("Only this topic, in any letter case.")


class FilterInput(SpaceInput, TopicInput, KindInput):
    tag = Text("Only facts with this tag, or with all of several that have commas between.")
    about = Text("Only facts that hold this name or code.")
    pinned = serializers.BooleanField(required=False, help_text="Only pinned facts.")


class ChatInput(serializers.Serializer):
    chat = Text("Only this chat's.")


class WhoInput(serializers.Serializer):
    person = serializers.UUIDField(required=False)
    agent = serializers.UUIDField(required=False)


class QueueInput(WhoInput, TopicInput, SpaceInput):
    batch = serializers.UUIDField(required=False, help_text="Only this import's.")


class OriginInput(WhoInput):
    chat = serializers.UUIDField(required=False, help_text="From a proposal's `source`, or from /chats.")


class AuditInput(WhoInput):
    kind = serializers.ChoiceField(list(AUDIT_KINDS), required=False)


class PastInput(SpaceInput):
    state = serializers.ChoiceField([state.value for state in PAST_STATES], default=PAST_STATES[0].value)


class SettingsInput(serializers.Serializer):
    webhook_url = Text("An https address, or an empty string for none.")
    mail_me = serializers.BooleanField(required=False, help_text="Whether you are mailed about waiting proposals.")
    gaps = serializers.BooleanField(required=False, help_text="Turning them off deletes them.")
    capture = serializers.BooleanField(required=False, help_text="Whether conversations may be sent in.")
    upkeep = serializers.BooleanField(required=False, help_text="Whether upkeep runs each week.")


class GapsInput(serializers.Serializer):
    gaps = serializers.ListField(child=serializers.UUIDField(), max_length=5000, help_text="A group's `ids`.")


class AnswerInput(FactInput, GapsInput):
    pass


class ServingInput(serializers.Serializer):
    chat = Text("Your id for the conversation. With one, you are told when a fact that it was given no longer holds.")


def _setting(field: type[serializers.IntegerField | serializers.FloatField], name: str, meaning: str) -> Any:
    return field(required=False, allow_null=True, help_text="{} From {:,} to {:,}.".format(meaning, *RANGES[name]))


class RecallInput(serializers.Serializer):
    max_facts = _setting(serializers.IntegerField, "max_facts", "Facts at most.")
    max_characters = _setting(serializers.IntegerField, "max_characters", "Characters at most.")
    min_relevance = _setting(serializers.FloatField, "min_relevance", "With a query, only facts with this `score`.")
    relevant = _setting(serializers.IntegerField, "relevant", "Only so many relevant facts; 0 fills the prompt.")
    related = _setting(serializers.IntegerField, "related", "And so many that are closely related to those.")
    format = serializers.ChoiceField(Format.values, required=False, allow_null=True)
    preset = serializers.ChoiceField(list(PRESETS), required=False, help_text="Five and two, in 1,500 characters.")


class RecallSettingsInput(RecallInput):
    paused = serializers.BooleanField(required=False, allow_null=True)
    fade_days = _setting(serializers.IntegerField, "fade_days", "For the team: days until a fact fades.")


class PromptInput(ServingInput, FilterInput, RecallInput):
    q = Text("When not every fact fits, those most relevant to this go in.")


class ExplainInput(FilterInput, RecallInput):
    q = Text("As for the prompt.")
    agent = serializers.UUIDField(required=False, help_text="For an admin: another agent than the token's own.")


class SearchInput(ServingInput, FilterInput):
    q = Text("What to search for.", required=True)
    hook = serializers.BooleanField(
        default=False, help_text="True if nobody asked for this search, so it is never a gap."
    )
    mode = serializers.ChoiceField(Mode.values, default=Mode.HYBRID.value)
    limit = serializers.IntegerField(default=DEFAULT_RESULTS, help_text=f"From 1 to {MOST_RESULTS}.")


class FetchInput(ServingInput):
    id = Text("An id, its first eight characters as a prompt gives them, or a procedure's name.", required=True)
