from brain.models.batches import Change, Import, ImportRow, Upkeep
from brain.models.captures import Capture, Finding
from brain.models.embedding import ModelState
from brain.models.facts import Fact, State, Version
from brain.models.gaps import Gap
from brain.models.preferences import Alert, Preferences
from brain.models.receipts import Receipt
from brain.models.reports import Report, Use
from brain.models.search import Posting, ReviewVector, Term, Vector, VectorJob
from brain.models.sources import Chat, Echo, Source
from brain.models.spaces import Seat, Space, SpaceKind

__all__ = [
    "Alert",
    "Capture",
    "Change",
    "Chat",
    "Echo",
    "Fact",
    "Finding",
    "Gap",
    "Import",
    "ImportRow",
    "ModelState",
    "Posting",
    "Preferences",
    "Receipt",
    "Report",
    "ReviewVector",
    "Seat",
    "Source",
    "Space",
    "SpaceKind",
    "State",
    "Term",
    "Upkeep",
    "Use",
    "Vector",
    "VectorJob",
    "Version",
]
