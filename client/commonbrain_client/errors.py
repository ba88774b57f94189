from typing import Any


class BrainError(Exception):
    """Its message is for a person, and says what to do next where that is known."""


class Unreachable(BrainError):
    """No whole answer came. A write may or may not have happened."""


class NotSignedIn(BrainError):
    pass


class Problem(BrainError):
    """The server said no. `code` is stable, and `body` has the rest, such as `current` or `errors`."""

    def __init__(self, status: int, code: str, detail: str, body: dict[str, Any]) -> None:
        super().__init__(status, code, detail, body)
        self.status, self.code, self.detail, self.body = status, code, detail, body

    def __str__(self) -> str:
        return self.detail
