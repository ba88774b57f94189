"""The tools' arguments and answers."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, NotRequired

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator
from typing_extensions import TypedDict

from brain.recall.filters import accept_filters
from brain.recall.search import MOST_RESULTS, Mode
from brain.text.drafts import KINDS, TEXT_LIMIT
from brain.text.ratings import Rating
from brain.text.settings import MOST_CHARACTERS, MOST_FACTS, PRESETS, Format

Chat = Annotated[str, Field(description="This chat's id, if a hook or `recall` has given you one.")]
_QUERY = AliasChoices("query", "q")


def _as_list(value: Any) -> Any:
    """Models often send a list as a string."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(value), list):
                return parsed
        return [value]
    return value


class Arguments(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """Models fill in optional arguments with null or an empty string."""
        return {name: value for name, value in given.items() if value not in (None, "")}


class Filtered(Arguments):
    space: str = Field("", description="Only this space: team, personal, agent, or a group's name.")
    topic: str = Field("", description="Only this topic.")
    tag: str = Field("", description="Only facts with this tag.")

    def asked(self) -> dict[str, Any]:
        """Less what is empty or 0, so that the team's and the agent's settings hold."""
        given = {name: value for name, value in self if (value or name == "limit") and name not in ("topic", "tag")}
        return {"only": accept_filters(topic=self.topic, tag=self.tag), **given}


class RecallArguments(Filtered):
    query: str = Field("", validation_alias=_QUERY, description="What the chat is about, such as the user's message.")
    max_facts: int = Field(0, description=f"Fewer facts than {MOST_FACTS}.")
    max_characters: int = Field(0, description=f"Fewer characters than {MOST_CHARACTERS}.")
    min_relevance: float = Field(0, description="Only facts this relevant to the query; 0.25 is a clear match.")
    preset: str = Field(
        "", json_schema_extra={"enum": ["", *PRESETS]}, description="focused: just a few relevant facts."
    )
    format: str = Field("", json_schema_extra={"enum": ["", *Format.values]}, description="index: ids and first words.")
    chat: Chat = ""


class SearchArguments(Filtered):
    query: str = Field(validation_alias=_QUERY, description="Words, a name, a code or a whole question.")
    limit: int = Field(10, description=f"From 1 to {MOST_RESULTS}.")
    mode: str = Field(
        Mode.HYBRID.value,
        json_schema_extra={"enum": list(Mode.values)},
        description="name: everything about one name or code.",
    )
    chat: Chat = ""


class FetchArguments(Arguments):
    id: str = Field(description="A fact's id, from `search` or `recall`, or a procedure's name.")
    chat: Chat = ""


class RateArguments(FetchArguments):
    rating: Annotated[str, BeforeValidator(lambda value: str(value).lower())] = Field(
        json_schema_extra={"enum": [*Rating.values]}
    )
    note: str = Field("", description="Why, in a sentence, for the admin.")
    correction: str = Field("", description="What it should say instead. This becomes a proposal.")


class ProposeArguments(Arguments):
    text: str = Field(description=f"One statement that makes sense alone, in {TEXT_LIMIT} characters at most.")
    topic: str = Field("", description="A short heading. Reuse one from `recall` where it fits.")
    details: str = Field("", description="Background for those who fetch the fact. It is never in a prompt.")
    tags: Annotated[list[str], BeforeValidator(_as_list)] = []
    space: str = Field(
        "",
        description="Who it is for: team (the default), personal (the user's own preferences), "
        "agent (you alone), or a group's name.",
    )
    kind: str = Field(
        "fact",
        json_schema_extra={"enum": [*KINDS]},
        description="For a procedure, `text` is its name and `details` its steps. "
        "A summary is of its topic, a profile of the team.",
    )
    ends_at: Annotated[datetime | None, WithJsonSchema({"type": "string"})] = Field(
        default_factory=lambda: None, description="If it holds only until a known date: that date, as YYYY-MM-DD."
    )
    quote: str = Field("", description="The user's own words that the fact came from, for the admin.")
    corrects: str = Field("", description="The id of a known fact that this one should replace, from `search`.")
    chat: Chat = ""
    chat_title: str = Field("", description="A few words on what this chat is about, for the admin.")


class Fate(TypedDict):
    id: str
    state: str
    reason: NotRequired[str]


class Recalled(TypedDict):
    text: str
    omitted: int
    chat: NotRequired[str]
    groups: NotRequired[list[str]]
    paused: NotRequired[bool]
    proposals: NotRequired[list[Fate]]
    retractions: NotRequired[list[str]]


class Found(TypedDict):
    id: str
    title: str
    text: str
    url: str
    warning: NotRequired[str]


class Searched(TypedDict):
    mode: str
    results: list[Found]
    paused: NotRequired[bool]
    retractions: NotRequired[list[str]]


class Fetched(Found):
    metadata: dict[str, str]
    retractions: NotRequired[list[str]]


class Rated(TypedDict):
    detail: str
    verdict: str
    retractions: NotRequired[list[str]]


class Proposed(TypedDict):
    outcome: str
    detail: str
    id: NotRequired[str]
    retractions: NotRequired[list[str]]
