"""What every kind of embedding model offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from brain.embeddings.words import Floats


class Embedding(NamedTuple):
    vector: Floats  # of the whole text, at unit length
    words: list[str]  # none from a remote model
    word_vectors: Floats


class Embedder(Protocol):
    name: str  # vectors are compared only under one name
    is_remote: bool

    def embed(self, text: str) -> Embedding: ...

    def embed_all(self, texts: Sequence[str], *, patient: bool) -> list[Embedding | None]:
        """None for a text that the model can't take. Only background work is patient."""

    def knows_word(self, word: str) -> bool:
        """Whether the model has a token for all of it, which a misspelling hardly ever does."""
