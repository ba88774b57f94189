"""The cross-encoder of thorough search, which reads the query and a fact together."""

import threading
import time
from collections.abc import Sequence
from functools import lru_cache

from django.conf import settings

from brain.embeddings.files import fetch_files
from brain.embeddings.onnx import ModelSlot, OnnxModel


class Reranker(OnnxModel):
    def logits(self, query: str, texts: Sequence[str]) -> list[float]:
        return [
            float(self.run(pair)[-1]) for pair in (self.tokenizer.encode_batch([(query, text)])[0] for text in texts)
        ]


_slot = ModelSlot("RERANKER_MODEL", Reranker)


def current_reranker() -> Reranker | None:
    """Neither fetched nor loaded until a search first asks for it."""
    reranker = _slot.get()
    if reranker is None and settings.RERANKER_MODEL:
        _fetch_once_in(int(time.monotonic() / 60))
    return reranker


@lru_cache(maxsize=1)
def _fetch_once_in(minute: int) -> None:
    threading.Thread(target=fetch_files, args=[settings.RERANKER_MODEL], daemon=True).start()
