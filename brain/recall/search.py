"""The one ranking behind every door, and behind the prompt."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db import models

from accounts.actors import Actor
from brain.embeddings.model import Embedder, Embedding, current_embedder
from brain.embeddings.onnx import unless_it_fails
from brain.embeddings.reranker import Reranker, current_reranker
from brain.models import Vector
from brain.recall.candidates import FACT_COLUMNS, Candidate, Nearest, Worded, fetch_candidates
from brain.recall.filters import EVERYTHING, Only, accept_filters, known_facts_in
from brain.recall.keywords import Keywords, weigh_keywords
from brain.recall.scoring import RELEVANT, hybrid_scores, thorough_scores
from brain.recall.spaces import Access, Spaces, access_of
from brain.text.entries import brevity
from foundation.refusals import Invalid
from foundation.text.intake import Intake

QUERY_LIMIT = 10_000
DEFAULT_RESULTS, MOST_RESULTS = 25, 100
# How many candidates hybrid search takes of each kind at least, and how many postings a search may read.
BY_VECTOR, BY_KEYWORD = 25, 10
HYBRID_POSTINGS, KEYWORD_POSTINGS = 250, 50_000
# Thorough search has the cross-encoder read the best of a longer list.
RERANKED, SHORTLISTED = 30, 40
CLOSELY_RELATED = 0.5


class Mode(models.TextChoices):
    HYBRID = "hybrid", "Words and meaning"
    KEYWORD = "keyword", "Words"
    VECTOR = "vector", "Meaning"
    THOROUGH = "thorough", "Thorough"
    NAME = "name", "Everything about a name"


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


def search_facts(actor: Actor, **asked: Any) -> Results:
    return search_with(access_of(actor), **asked)


def search_with(
    access: Access,
    *,
    query: str,
    mode: str = Mode.HYBRID,
    limit: int = DEFAULT_RESULTS,
    space: str = "",
    only: Only = EVERYTHING,
) -> Results:
    if mode not in Mode.values:
        raise Invalid("mode", f"Choose one of: {', '.join(Mode.values)}.")
    if not 1 <= limit <= MOST_RESULTS:
        raise Invalid("limit", f"Give a number from 1 to {MOST_RESULTS}.")
    spaces = access.served(space)
    return rank(spaces, accept_query(query), only=only, mode=mode, limit=limit)


def related_to(spaces: Spaces, facts: Sequence[Candidate], *, only: Only) -> list[Candidate]:
    """Other facts that are close to the first few of these, the closest first."""
    keys = [fact.id for fact in facts]
    near = [
        other
        for model, vector in Vector.objects.filter(fact__in=keys[:5]).values_list("model", "embedding")
        for other in fetch_candidates(spaces, only, Worded(), Nearest(model, np.asarray(vector), len(keys) + 10))
        if other.id not in keys and (other.cosine or 0) >= CLOSELY_RELATED
    ]
    closest = sorted(near, key=lambda other: (-(other.cosine or 0), other.id))
    return list({other.id: other for other in closest}.values())


def accept_query(query: str) -> str:
    return Intake().line("q", query, limit=QUERY_LIMIT)


def rank(spaces: Spaces, query: str, *, only: Only, mode: str = Mode.HYBRID, limit: int) -> Results:
    """Without a model that it needs, a mode gives way to the best one that can run."""
    embedder = current_embedder()
    if not query:
        return Results(mode if embedder else Mode.KEYWORD, [])
    if mode == Mode.NAME:
        return Results(mode, _by_name(spaces, only._replace(name_terms=accept_filters(about=query).name_terms), limit))
    if embedder and mode != Mode.KEYWORD and (embedding := unless_it_fails(embedder.embed, query)):
        if mode == Mode.VECTOR:
            return Results(
                mode, _best(_by_vector(spaces, only, Nearest(embedder.name, embedding.vector, limit)), limit)
            )
        reranker = current_reranker() if mode == Mode.THOROUGH else None
        wanted = max(limit, SHORTLISTED) if reranker else limit
        hits = _best(_by_both(spaces, only, query, embedder, embedding, wanted), wanted)
        if reranker and (reranked := unless_it_fails(_rerank, reranker, query, hits)) is not None:
            return Results(mode, _best(reranked, limit))
        return Results(Mode.HYBRID, hits[:limit])
    keywords = weigh_keywords(spaces, query, is_word=embedder.knows_word if embedder else lambda word: False)
    return Results(Mode.KEYWORD, _best(_by_keyword(spaces, only, keywords, limit), limit))


def _best(hits: list[Hit], limit: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.fact.id))[:limit]


def _rerank(reranker: Reranker, query: str, hits: list[Hit]) -> list[Hit]:
    logits = reranker.logits(query, [hit.fact.text for hit in hits[:RERANKED]])
    scores = thorough_scores([hit.score for hit in hits], logits)
    return [hit._replace(score=score) for hit, score in zip(hits, scores, strict=True)]


def _by_name(spaces: Spaces, only: Only, limit: int) -> list[Hit]:
    newest = known_facts_in(spaces, only).order_by("-id").values_list(*FACT_COLUMNS)[:limit]
    return [Hit(Candidate(*row), 1, list(only.name_terms)) for row in newest]


def _by_keyword(spaces: Spaces, only: Only, keywords: Keywords, limit: int) -> list[Hit]:
    hits = []
    for fact in fetch_candidates(spaces, only, Worded(keywords.found, 2 * limit, 2 * limit, KEYWORD_POSTINGS), None):
        share, terms = keywords.held_by(fact.terms)
        hits.append(Hit(fact, share * brevity(fact.terms), terms))
    return hits


def _by_vector(spaces: Spaces, only: Only, nearest: Nearest) -> list[Hit]:
    return [Hit(fact, fact.cosine or 0, []) for fact in fetch_candidates(spaces, only, Worded(), nearest)]


def _by_both(spaces: Spaces, only: Only, query: str, embedder: Embedder, embedding: Embedding, limit: int) -> list[Hit]:
    keywords = weigh_keywords(spaces, query, is_word=embedder.knows_word)
    worded = Worded(keywords.found, max(limit, BY_KEYWORD), max(limit // 3, BY_KEYWORD), HYBRID_POSTINGS)
    facts = fetch_candidates(spaces, only, worded, Nearest(embedder.name, embedding.vector, max(limit, BY_VECTOR)))
    held = [keywords.held_by(fact.terms) for fact in facts]
    scores = hybrid_scores(facts, [share for share, _ in held], embedding, keywords)
    return [Hit(fact, score, terms) for fact, score, (_, terms) in zip(facts, scores, held, strict=True) if score]
