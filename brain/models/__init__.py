from brain.models.facts import Fact, State, Version
from brain.models.search import Posting, Term, Vector, VectorJob
from brain.models.sources import Chat, Source
from brain.models.spaces import Space

__all__ = ["Chat", "Fact", "Posting", "Source", "Space", "State", "Term", "Vector", "VectorJob", "Version"]
