"""The embedding model that the settings choose. No other ever takes its place."""

from brain.embeddings.embedder import Embedder, Embedding
from brain.embeddings.local import LocalEmbedder
from brain.embeddings.onnx import ModelSlot
from brain.embeddings.remote import current_remote
from brain.embeddings.state import is_remote

__all__ = ["Embedder", "Embedding", "current_embedder", "local_slot"]

_slot = ModelSlot("EMBEDDING_MODEL", LocalEmbedder)


def current_embedder() -> Embedder | None:
    """None while it is turned off, missing or in trouble."""
    return current_remote() if is_remote() else _slot.get()


def local_slot() -> ModelSlot[LocalEmbedder]:
    return _slot
