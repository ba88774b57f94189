"""The tools' arguments and answers."""

import json
from contextlib import suppress
from typing import Annotated, Any, NotRequired
from uuid import UUID

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator
from typing_extensions import TypedDict

from brain.recall.search import MOST_RESULTS, Mode
from brain.text.drafts import TEXT_LIMIT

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


class RecallArguments(Arguments):
    query: str = Field("", validation_alias=_QUERY, description="What the chat is about, such as the user's message.")
    chat: Chat = ""


class SearchArguments(Arguments):
    query: str = Field(validation_alias=_QUERY, description="Words, a name, a code or a whole question.")
    limit: int = Field(10, description=f"From 1 to {MOST_RESULTS}.")
    mode: str = Field(Mode.HYBRID.value, json_schema_extra={"enum": list(Mode.values)})
    chat: Chat = ""


class FetchArguments(Arguments):
    id: str = Field(description="A fact's id, from `search`.")
    chat: Chat = ""


class ProposeArguments(Arguments):
    text: str = Field(description=f"One statement that makes sense alone, in {TEXT_LIMIT} characters at most.")
    topic: str = Field("", description="A short heading. Reuse one from `recall` where it fits.")
    details: str = Field("", description="Background for those who fetch the fact. It is never in a prompt.")
    tags: Annotated[list[str], BeforeValidator(_as_list)] = []
    quote: str = Field("", description="The user's own words that the fact came from, for the admin.")
    corrects: Annotated[UUID | None, WithJsonSchema({"type": "string"})] = Field(
        default_factory=lambda: None, description="The id of a known fact that this one should replace, from `search`."
    )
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
    proposals: NotRequired[list[Fate]]
    retractions: NotRequired[list[str]]


class Found(TypedDict):
    id: str
    title: str
    text: str
    url: str


class Searched(TypedDict):
    mode: str
    results: list[Found]
    retractions: NotRequired[list[str]]


class Fetched(Found):
    metadata: dict[str, str]
    retractions: NotRequired[list[str]]


class Proposed(TypedDict):
    outcome: str
    detail: str
    id: NotRequired[str]
    retractions: NotRequired[list[str]]
