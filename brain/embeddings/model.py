"""The embedding model."""

from typing import NamedTuple

import numpy as np

from brain.embeddings.onnx import ModelSlot, OnnxModel
from brain.embeddings.words import Floats, content_words


class Embedding(NamedTuple):
    vector: Floats  # of the whole text, at unit length
    words: list[str]
    word_vectors: Floats


class Embedder(OnnxModel):
    def embed(self, text: str) -> Embedding:
        encoding = self.tokenizer.encode(text)
        states = self.run(encoding)
        total = states.sum(axis=0)
        pieces = [self.tokenizer.id_to_token(token) or "" for token in encoding.ids]
        return Embedding(total / np.sqrt(total @ total), *content_words(pieces, states))

    def knows_word(self, word: str) -> bool:
        """Whether the model has a token for all of it, which a misspelling hardly ever does."""
        return self.tokenizer.token_to_id(word) is not None


_slot = ModelSlot("EMBEDDING_MODEL", Embedder)


def current_embedder() -> Embedder | None:
    return _slot.get()
