"""Scores candidates, from 0 to 1. docs/performance.md says how these weights were chosen."""

import numpy as np

from brain.embeddings.model import Embedding
from brain.embeddings.words import word_similarity
from brain.recall.candidates import Candidate
from brain.recall.keywords import WHOLE_QUERY, Keywords

SENTENCE, QUERY_WORDS, FACT_WORDS = 0.2, 0.6, 0.2
RELEVANT = 0.3
# A long fact dilutes its vector, so close words also make it relevant. Their similarities run this much higher.
WORDS_RUN_HIGHER = 0.15
# Without word vectors, the keywords that a fact holds tell it apart from others on its subject.
KEYWORDS = 0.3
HYBRID_IN_LOGITS = 20


def hybrid_scores(
    candidates: list[Candidate], shares: list[float], query: Embedding, keywords: Keywords
) -> list[float]:
    """`shares` is how much of the query's keywords each candidate holds. A stranger scores 0."""
    held = np.array(shares)
    # A fact with no vector yet gets what its words make likely.
    cosine = 0.25 + 0.6 * held
    meaning, closeness = cosine.copy(), cosine.copy()
    embedded = [position for position, candidate in enumerate(candidates) if candidate.cosine is not None]
    cosine[embedded] = [candidates[position].cosine for position in embedded]
    if not query.words:
        meaning, closeness = (cosine + KEYWORDS * held) / (1 + KEYWORDS), cosine
    elif embedded:
        rarity = np.array([keywords.rarity(word) for word in query.words], np.float32)
        asked, said = word_similarity(query.word_vectors, rarity, [fact.words for fact in candidates if fact.words])
        meaning[embedded] = SENTENCE * cosine[embedded] + QUERY_WORDS * asked + FACT_WORDS * said
        closeness[embedded] = np.maximum(cosine[embedded], asked - WORDS_RUN_HIGHER)
    score = (np.clip(meaning, 0.01, 1) + (held >= WHOLE_QUERY)) / 2
    return np.where(closeness.clip(0) + held / 2 >= RELEVANT, score, 0).tolist()


def thorough_scores(hybrid: list[float], logits: list[float]) -> list[float]:
    """Blends in the cross-encoder for the first facts, which it has read. They stay ahead of the rest."""
    blended = np.array(logits) + HYBRID_IN_LOGITS * np.array(hybrid[: len(logits)])
    return [*(0.5 + 0.5 / (1 + np.exp(-blended / 5))).tolist(), *(score / 2 for score in hybrid[len(logits) :])]
