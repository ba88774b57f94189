from brain.models.facts import Fact, State, Version
from brain.models.gaps import Gap
from brain.models.preferences import Alert, Preferences
from brain.models.receipts import Receipt
from brain.models.search import Posting, ReviewVector, Term, Vector, VectorJob
from brain.models.sources import Chat, Echo, Source
from brain.models.spaces import Space

__all__ = [
    "Alert",
    "Chat",
    "Echo",
    "Fact",
    "Gap",
    "Posting",
    "Preferences",
    "Receipt",
    "ReviewVector",
    "Source",
    "Space",
    "State",
    "Term",
    "Vector",
    "VectorJob",
    "Version",
]
