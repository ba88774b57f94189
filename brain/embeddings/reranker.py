"""The cross-encoder of thorough search, which reads the query and a fact together."""

from collections.abc import Sequence

from brain.embeddings.onnx import ModelSlot, OnnxModel


class Reranker(OnnxModel):
    def logits(self, query: str, texts: Sequence[str]) -> list[float]:
        return [
            float(self.run(pair)[-1]) for pair in (self.tokenizer.encode_batch([(query, text)])[0] for text in texts)
        ]


_slot = ModelSlot("RERANKER_MODEL", Reranker)


def current_reranker() -> Reranker | None:
    """Neither fetched nor loaded until a search first asks for it."""
    return _slot.get()
