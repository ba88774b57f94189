"""An embedding model that runs in this process."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from django.conf import settings

from brain.embeddings.centre import UNRELATED, leans
from brain.embeddings.embedder import Embedding
from brain.embeddings.files import ModelFiles
from brain.embeddings.onnx import OnnxModel, unless_it_fails
from brain.embeddings.words import WORD_MARKS, Floats, content_words


class LocalEmbedder(OnnxModel):
    is_remote = False

    def __init__(self, name: str, files: ModelFiles) -> None:
        super().__init__(name, files)
        self._mark = next((mark for mark in WORD_MARKS if self.tokenizer.token_to_id(f"{mark}a") is not None), "")
        self._centre: Floats | None = None
        if name != settings.BUILT_IN_MODEL:
            # Other weights may be put in the same folder.
            self.name = f"{name}#{Path(files.weights).stat().st_size}"
            means = np.array([self.run(self.tokenizer.encode(text)).mean(axis=0) for text in UNRELATED])
            if leans((means / np.linalg.norm(means, axis=1, keepdims=True)).mean(axis=0)):
                self._centre = means.mean(axis=0)

    def embed(self, text: str) -> Embedding:
        encoding = self.tokenizer.encode(text)
        states = self.run(encoding)
        if self._centre is not None:
            states -= self._centre
        total = states.sum(axis=0)
        pieces = [self.tokenizer.id_to_token(token) or "" for token in encoding.ids]
        return Embedding(total / np.sqrt(total @ total), *content_words(pieces, states, self._mark))

    def embed_all(self, texts: Sequence[str], *, patient: bool) -> list[Embedding | None]:
        return [unless_it_fails(self.embed, text) for text in texts]

    def knows_word(self, word: str) -> bool:
        return self.tokenizer.token_to_id(self._mark + word) is not None
