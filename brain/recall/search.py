"""The one ranking behind every door, and behind the prompt."""

from typing import NamedTuple

from django.db import models

from accounts.actors import Actor
from brain.embeddings.model import Embedder, Embedding, current_embedder
from brain.embeddings.onnx import unless_it_fails
from brain.embeddings.reranker import Reranker, current_reranker
from brain.recall.candidates import Candidate, Nearest, Worded, fetch_candidates
from brain.recall.keywords import Keywords, weigh_keywords
from brain.recall.scoring import RELEVANT, hybrid_scores, thorough_scores
from brain.recall.spaces import Spaces, visible_spaces
from brain.text.entries import brevity
from foundation.refusals import Invalid
from foundation.text.intake import Intake

QUERY_LIMIT = 10_000
DEFAULT_RESULTS, MOST_RESULTS = 25, 100
# How many candidates hybrid search takes of each kind at least, and how many postings a search may read.
BY_VECTOR, BY_KEYWORD = 25, 10
HYBRID_POSTINGS, KEYWORD_POSTINGS = 250, 50_000
RERANKED = 20


class Mode(models.TextChoices):
    HYBRID = "hybrid", "Words and meaning"
    KEYWORD = "keyword", "Words"
    VECTOR = "vector", "Meaning"
    THOROUGH = "thorough", "Thorough"


class Hit(NamedTuple):
    fact: Candidate
    score: float
    terms: list[str]

    @property
    def matched(self) -> list[str]:
        by_meaning = not self.terms or (self.fact.cosine or 0) >= RELEVANT
        return ["keyword"] * bool(self.terms) + ["vector"] * by_meaning


class Results(NamedTuple):
    mode: str  # the one that ran
    hits: list[Hit]


def search_facts(actor: Actor, *, query: str, mode: str = Mode.HYBRID, limit: int = DEFAULT_RESULTS) -> Results:
    if mode not in Mode.values:
        raise Invalid("mode", f"Choose one of: {', '.join(Mode.values)}.")
    if not 1 <= limit <= MOST_RESULTS:
        raise Invalid("limit", f"Give a number from 1 to {MOST_RESULTS}.")
    return rank(visible_spaces(actor), accept_query(query), mode=mode, limit=limit)


def accept_query(query: str) -> str:
    return Intake().line("q", query, limit=QUERY_LIMIT)


def rank(spaces: Spaces, query: str, *, mode: str = Mode.HYBRID, limit: int) -> Results:
    """Without a model that it needs, a mode gives way to the best one that can run."""
    embedder = current_embedder()
    if not query:
        return Results(mode if embedder else Mode.KEYWORD, [])
    if embedder and mode != Mode.KEYWORD and (embedding := unless_it_fails(embedder.embed, query)):
        if mode == Mode.VECTOR:
            return Results(mode, _best(_by_vector(spaces, Nearest(embedder.name, embedding.vector, limit)), limit))
        reranker = current_reranker() if mode == Mode.THOROUGH else None
        wanted = max(limit, RERANKED) if reranker else limit
        hits = _best(_by_both(spaces, query, embedder, embedding, wanted), wanted)
        if reranker and (reranked := unless_it_fails(_rerank, reranker, query, hits)) is not None:
            return Results(mode, _best(reranked, limit))
        return Results(Mode.HYBRID, hits[:limit])
    keywords = weigh_keywords(spaces, query, is_word=embedder.knows_word if embedder else lambda word: False)
    return Results(Mode.KEYWORD, _best(_by_keyword(spaces, keywords, limit), limit))


def _best(hits: list[Hit], limit: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.fact.key))[:limit]


def _rerank(reranker: Reranker, query: str, hits: list[Hit]) -> list[Hit]:
    logits = reranker.logits(query, [hit.fact.text for hit in hits[:RERANKED]])
    scores = thorough_scores([hit.score for hit in hits], logits)
    return [hit._replace(score=score) for hit, score in zip(hits, scores, strict=True)]


def _by_keyword(spaces: Spaces, keywords: Keywords, limit: int) -> list[Hit]:
    hits = []
    for fact in fetch_candidates(spaces, Worded(keywords.found, 2 * limit, 2 * limit, KEYWORD_POSTINGS), None):
        share, terms = keywords.held_by(fact.entry)
        hits.append(Hit(fact, share * brevity(fact.entry), terms))
    return hits


def _by_vector(spaces: Spaces, nearest: Nearest) -> list[Hit]:
    return [Hit(fact, fact.cosine or 0, []) for fact in fetch_candidates(spaces, Worded(), nearest)]


def _by_both(spaces: Spaces, query: str, embedder: Embedder, embedding: Embedding, limit: int) -> list[Hit]:
    keywords = weigh_keywords(spaces, query, is_word=embedder.knows_word)
    worded = Worded(keywords.found, max(limit, BY_KEYWORD), BY_KEYWORD, HYBRID_POSTINGS)
    facts = fetch_candidates(spaces, worded, Nearest(embedder.name, embedding.vector, max(limit, BY_VECTOR)))
    held = [keywords.held_by(fact.entry) for fact in facts]
    scores = hybrid_scores(facts, [share for share, _ in held], embedding, keywords)
    return [Hit(fact, score, terms) for fact, score, (_, terms) in zip(facts, scores, held, strict=True) if score]
