"""The ways a read or a write says no. Each door renders these in its own form."""

from typing import Any


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, *, code: str | None = None, **context: Any) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.context = context

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.context["retry_after"])} if "retry_after" in self.context else {}


class Invalid(Refusal):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(f"{field}: {cause}", errors={field: [cause]})
        self.field = field
        self.cause = cause


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Also the answer for what belongs to someone else, so that an id tells nothing."""

    status = 404
    code = "not_found"

    def __init__(self, noun: str, advice: str = "") -> None:
        super().__init__(f"There is no such {noun}. {advice}".strip())


class TooOften(Refusal):
    status = 429
    code = "rate_limit"


class Conflict(Refusal):
    status = 409
    code = "conflict"
