"""The shapes of requests. Limits and cleaning are the actions' own, and appear here only as documentation."""

from rest_framework import serializers

from brain.actions.curating import MOST_IN_BULK
from brain.models.sources import CHAT_TITLE_LIMIT, QUOTE_LIMIT, REASON_LIMIT
from brain.recall.search import DEFAULT_RESULTS, MOST_RESULTS, Mode
from brain.text.drafts import DEFAULT_TOPIC, DETAILS_LIMIT, MOST_TAGS, TEXT_LIMIT, TOPIC_LIMIT


class Text(serializers.CharField):
    """Any string, as it came. Null stands for none, as many clients send it."""

    def __init__(self, help_text: str, *, required: bool = False) -> None:
        super().__init__(help_text=help_text, required=required, allow_blank=True, allow_null=not required)
        self.validators = []

    def validate_empty_values(self, data: object) -> tuple[bool, object]:
        if data is None and self.allow_null:
            raise serializers.SkipField
        return super().validate_empty_values(data)


class FactInput(serializers.Serializer):
    text = Text(f"What a prompt carries: 1 to {TEXT_LIMIT} characters.", required=True)
    topic = Text(f"Up to {TOPIC_LIMIT} characters; {DEFAULT_TOPIC} by default.")
    details = Text(f"Up to {DETAILS_LIMIT:,} characters. Searched and fetched, never in a prompt.")
    tags = serializers.ListField(child=Text("A tag.", required=True), required=False, max_length=MOST_TAGS)


class EditInput(FactInput):
    version = serializers.IntegerField(help_text="The version that you saw.")
    text = Text(f"New wording, of 1 to {TEXT_LIMIT} characters.")


class ProposalInput(FactInput):
    chat = Text("Your id for the conversation. Without one, your default chat with this agent.")
    chat_title = Text(f"Shown to admins. Up to {CHAT_TITLE_LIMIT} characters.")
    quote = Text(f"The words that the fact came from, shown to admins. Up to {QUOTE_LIMIT:,} characters.")
    corrects = serializers.UUIDField(required=False, allow_null=True, help_text="A known fact that approval replaces.")


class DismissalInput(serializers.Serializer):
    version = serializers.IntegerField(help_text="The version that you saw.")
    reason = Text(f"Told to the proposer. Up to {REASON_LIMIT} characters.")


class ForgetInput(serializers.Serializer):
    version = serializers.IntegerField(required=False, help_text="Refuse if the fact is no longer at this version.")


class BulkInput(serializers.Serializer):
    """Entries are checked one by one later, so that a bad one does not hold up the rest."""

    facts = serializers.JSONField(help_text=f"Up to {MOST_IN_BULK:,} facts, each as in POST /facts.")

    def validate_facts(self, facts: object) -> object:
        if not isinstance(facts, list):
            raise serializers.ValidationError("Expected a list of facts.")
        return facts


class TopicInput(serializers.Serializer):
    topic = Text("Only this topic, in any letter case.")


class ChatInput(serializers.Serializer):
    chat = Text("Only this chat's.")


class PromptInput(serializers.Serializer):
    q = Text("When not every fact fits, those most relevant to this go in.")


class SearchInput(serializers.Serializer):
    q = Text("What to search for.", required=True)
    mode = serializers.ChoiceField(Mode.values, default=Mode.HYBRID.value)
    limit = serializers.IntegerField(default=DEFAULT_RESULTS, help_text=f"From 1 to {MOST_RESULTS}.")
