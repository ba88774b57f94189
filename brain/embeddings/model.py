"""The embedding model, run in this process."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.conf import settings

from brain.embeddings.files import ModelFiles, fetch_files, local_files
from brain.embeddings.words import Floats, content_words

logger = logging.getLogger(__name__)

MOST_TOKENS = 256
BATCH = 16
LOOK_AGAIN_SECONDS = 2
FETCH_AGAIN_SECONDS = 60


class Embedding(NamedTuple):
    vector: Floats  # of the whole text, at unit length
    words: list[str]
    word_vectors: Floats


class Embedder:
    def __init__(self, name: str, files: ModelFiles) -> None:
        # Imported here: the scheduler and most commands never embed, and would pay 50 MB each.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.name = name
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # requests and jobs already run side by side
        self._session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        """Texts of one length run together, so nothing is spent on padding."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for position, ids in enumerate(tokens):
            by_length[len(ids)].append(position)
        embeddings = {}
        for same_length in by_length.values():
            for start in range(0, len(same_length), BATCH):
                positions = same_length[start : start + BATCH]
                for position, states in zip(positions, self._run([tokens[at] for at in positions]), strict=True):
                    total = states.sum(axis=0)
                    pieces = [self._tokenizer.id_to_token(token) or "" for token in tokens[position]]
                    embeddings[position] = Embedding(total / np.linalg.norm(total), *content_words(pieces, states))
        return [embeddings[position] for position in range(len(texts))]

    def knows_word(self, word: str) -> bool:
        """Whether the model has a token for all of it, which a misspelling hardly ever does."""
        return self._tokenizer.token_to_id(word) is not None

    def _run(self, tokens: list[list[int]]) -> Floats:
        batch = np.array(tokens)
        given = {"input_ids": batch, "attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
        return self._session.run(None, {name: given[name] for name in self._inputs})[0]


class ModelSlot:
    """Holds the configured model once its files are there, and paces the attempts until then."""

    def __init__(self) -> None:
        self._embedder: Embedder | None = None
        self._loading = threading.Lock()
        self._look_at = self._fetch_at = 0.0

    def get(self) -> Embedder | None:
        if self._embedder is None and settings.EMBEDDING_MODEL:
            with self._loading:
                if self._embedder is None and time.monotonic() >= self._look_at:
                    self._look_at = time.monotonic() + LOOK_AGAIN_SECONDS
                    self._load()
        return self._embedder

    def fetch(self) -> Embedder | None:
        """For workers: a request never waits on a download."""
        if self.get() is None and settings.EMBEDDING_MODEL and time.monotonic() >= self._fetch_at:
            self._fetch_at = time.monotonic() + FETCH_AGAIN_SECONDS
            if fetch_files(settings.EMBEDDING_MODEL):
                self._look_at = 0
        return self.get()

    def _load(self) -> None:
        if files := local_files(settings.EMBEDDING_MODEL):
            try:
                self._embedder = Embedder(settings.EMBEDDING_MODEL, files)
            except Exception:  # the runtime's errors share no narrower base
                self._look_at = time.monotonic() + FETCH_AGAIN_SECONDS
                logger.exception("The model %s could not be loaded.", settings.EMBEDDING_MODEL)


_slot = ModelSlot()


def current_embedder(*, may_fetch: bool = False) -> Embedder | None:
    return _slot.fetch() if may_fetch else _slot.get()
