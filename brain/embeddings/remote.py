"""An embedding model behind Ollama or an OpenAI-compatible server."""

import time
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from django.conf import settings

from brain.embeddings.centre import UNRELATED, leans
from brain.embeddings.embedder import Embedding
from brain.embeddings.providers import PATIENT_SECONDS, fetch_vectors
from brain.embeddings.state import model_state, note_failure, own_row
from brain.embeddings.words import Floats
from foundation.endpoints import CallFailed, Fault

_NO_WORDS = np.empty((0, 0), np.float32)
# One model's answers vary a little with the hardware and the batch.
SAME_MODEL = 0.98


class RemoteEmbedder:
    is_remote = True

    def __init__(self, centre: bytes) -> None:
        # A server may put other weights behind the same name. Their centre gives them away.
        self.name = f"{settings.EMBEDDING_MODEL}#{zlib.crc32(centre):08x}"
        self._centre = np.frombuffer(centre, np.float32)

    def embed(self, text: str) -> Embedding:
        (embedding,) = self.embed_all([text], patient=False)
        if embedding is None:
            raise CallFailed(Fault.REJECTED, "It refused the text.")
        return embedding

    def embed_all(self, texts: Sequence[str], *, patient: bool) -> list[Embedding | None]:
        seconds = PATIENT_SECONDS if patient else settings.EMBEDDING_TIMEOUT * min(len(texts), 3)
        try:
            return [None if vector is None else self._centred(vector) for vector in _vectors(texts, seconds)]
        except CallFailed as failure:
            note_failure(own_row().filter(trouble=""), failure)
            forget_remote()
            raise

    def knows_word(self, word: str) -> bool:
        return False

    def _centred(self, vector: Floats) -> Embedding:
        if vector.shape != self._centre.shape:
            raise CallFailed(Fault.BROKEN, "Its vectors have changed width, so every fact will be indexed again.")
        centred = vector - self._centre if leans(self._centre) else vector
        return Embedding(centred / (np.linalg.norm(centred) or 1), [], _NO_WORDS)


def current_remote() -> RemoteEmbedder | None:
    """None until a worker has reached it, and while it is in trouble."""
    return _during(int(time.monotonic()))


@lru_cache(maxsize=1)
def _during(second: int) -> RemoteEmbedder | None:
    state = model_state()
    return RemoteEmbedder(bytes(state.centre)) if state.centre and not state.trouble else None


def forget_remote() -> None:
    _during.cache_clear()


def measure_centre(stored: bytes) -> bytes:
    """The stored centre is kept while the model is the same, and with it every vector."""
    vectors = [vector for vector in _vectors(UNRELATED, PATIENT_SECONDS) if vector is not None]
    if len(vectors) < len(UNRELATED):
        raise CallFailed(Fault.BROKEN, "It refuses even ordinary texts.")
    new, old = np.mean(vectors, axis=0, dtype=np.float32), np.frombuffer(stored, np.float32)
    is_same = new.shape == old.shape and new @ old >= SAME_MODEL * np.linalg.norm(new) * np.linalg.norm(old)
    return stored if is_same else new.tobytes()


def _vectors(texts: Sequence[str], seconds: float) -> list[Floats | None]:
    size = settings.EMBEDDING_BATCH
    return [vector for start in range(0, len(texts), size) for vector in _halving(texts[start : start + size], seconds)]


def _halving(texts: Sequence[str], seconds: float) -> list[Floats | None]:
    """One bad text fails its whole call, as does a batch that is too large, so a failed call is made in halves."""
    try:
        return list(fetch_vectors(texts, seconds=seconds))
    except CallFailed as failure:
        if failure.fault in (Fault.UNREACHABLE, Fault.BUSY):
            raise
    # The status doesn't say whose fault it was: Ollama gives 400 for some of its own, llama.cpp 500 for a long text.
    # If a harmless text fails too, it is the server's.
    fetch_vectors(UNRELATED[:1], seconds=seconds)
    half = len(texts) // 2
    return _halving(texts[:half], seconds) + _halving(texts[half:], seconds) if half else [None]
