"""The calls that Ollama and OpenAI-compatible servers take. docs/models.md lists their limits."""

from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np
from django.conf import settings

from brain.embeddings.words import Floats
from foundation.endpoints import CallFailed, Endpoint, Fault

# A character is at most four tokens, so this stays within OpenAI's 8,192. Only a query can be so long.
MOST_CHARACTERS = 2000
WIDEST_HALFVEC = 16_000
PATIENT_SECONDS = 25


def fetch_vectors(texts: Sequence[str], *, seconds: float) -> Floats:
    """One row for each text, at unit length."""
    body = {"model": settings.EMBEDDING_MODEL, "input": [text[:MOST_CHARACTERS] for text in texts]}
    try:
        if settings.EMBEDDING_PROVIDER == "ollama":
            rows = _endpoint().post("/api/embed", body | {"truncate": True}, seconds=seconds)["embeddings"]
        else:
            data = _endpoint().post("/embeddings", body | {"encoding_format": "float"}, seconds=seconds)["data"]
            # Nothing promises their order. Servers that drop zeros from JSON leave out the first index.
            by_index = {row.get("index", 0): row["embedding"] for row in data}
            rows = [by_index[index] for index in range(len(data))]
        vectors = np.array(rows, np.float32)
        count, width = vectors.shape
    except (AttributeError, LookupError, TypeError, ValueError):
        raise CallFailed(Fault.BROKEN, "Its answer held no vectors.") from None
    if width > WIDEST_HALFVEC:
        raise CallFailed(Fault.BROKEN, f"Its vectors are wider than {WIDEST_HALFVEC:,}, which pgvector can't store.")
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if count != len(texts) or not (np.isfinite(lengths).all() and lengths.all()):
        raise CallFailed(Fault.BROKEN, "Its answer lacked a usable vector for some text.")
    return vectors / lengths


def pull_into_ollama(report: Callable[[float], None]) -> None:
    """Reports the share that is done. If that raises, we hang up, which stops Ollama's download."""
    layers: dict[str, tuple[int, int]] = {}
    lines = _endpoint().stream("/api/pull", {"model": settings.EMBEDDING_MODEL}, seconds=PATIENT_SECONDS)
    with closing(lines):
        for line in lines:
            if line.get("status") == "success":
                return
            if line.get("total"):
                layers[line["digest"]] = line.get("completed", 0), line["total"]
            report(sum(done for done, _ in layers.values()) / (sum(size for _, size in layers.values()) or 1))
    # A failure comes as a last line, after the status 200.
    raise CallFailed(Fault.MISSING, "Ollama could not download it. Check the model's name, and Ollama's log.")


def _endpoint() -> Endpoint:
    return Endpoint(settings.EMBEDDING_URL, settings.EMBEDDING_KEY)
