"""The one ranking behind every door, and behind the prompt."""

import logging
from typing import NamedTuple

from django.db import models

from accounts.actors import Actor
from brain.embeddings.model import Embedder, Embedding, current_embedder
from brain.recall.candidates import Candidate, Nearest, fetch_candidates
from brain.recall.keywords import Keywords, weigh_keywords
from brain.recall.scoring import RELEVANT, hybrid_scores
from brain.recall.spaces import Spaces, visible_spaces
from brain.text.entries import brevity
from foundation.refusals import Invalid
from foundation.text.intake import Intake

logger = logging.getLogger(__name__)

QUERY_LIMIT = 10_000
DEFAULT_RESULTS, MOST_RESULTS = 25, 100
# How many candidates hybrid search takes beyond the results asked for, and how many postings a search may read.
MORE_BY_VECTOR, MORE_BY_KEYWORD = 30, 10
HYBRID_POSTINGS, KEYWORD_POSTINGS = 1500, 50_000


class Mode(models.TextChoices):
    HYBRID = "hybrid", "Words and meaning"
    KEYWORD = "keyword", "Words"
    VECTOR = "vector", "Meaning"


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
    embedder = current_embedder()
    if not query:
        return Results(mode if embedder else Mode.KEYWORD, [])
    embedding = _embed(embedder, query) if embedder and mode != Mode.KEYWORD else None
    if embedder and embedding and mode == Mode.VECTOR:
        hits = _by_vector(spaces, Nearest(embedder.name, embedding.vector, limit + MORE_BY_VECTOR))
    else:
        keywords = weigh_keywords(spaces, query, is_word=embedder.knows_word if embedder else lambda word: False)
        if embedder and embedding:
            hits = _by_both(spaces, keywords, embedder.name, embedding, limit)
        else:
            mode, hits = Mode.KEYWORD, _by_keyword(spaces, keywords, limit)
    hits.sort(key=lambda hit: (-hit.score, hit.fact.key))
    return Results(mode, hits[:limit])


def _embed(embedder: Embedder, query: str) -> Embedding | None:
    try:
        return embedder.embed([query])[0]
    except Exception as error:  # whatever a model raises, keywords still answer
        logger.warning("The model failed on a query (%s).", type(error).__name__)
        return None


def _by_keyword(spaces: Spaces, keywords: Keywords, limit: int) -> list[Hit]:
    hits = []
    for fact in fetch_candidates(spaces, keywords.found, best=2 * limit, postings=KEYWORD_POSTINGS, nearest=None):
        share, terms = keywords.held_by(fact.entry)
        hits.append(Hit(fact, share * brevity(fact.entry), terms))
    return hits


def _by_vector(spaces: Spaces, nearest: Nearest) -> list[Hit]:
    return [
        Hit(fact, fact.cosine or 0, []) for fact in fetch_candidates(spaces, [], best=0, postings=0, nearest=nearest)
    ]


def _by_both(spaces: Spaces, keywords: Keywords, model: str, query: Embedding, limit: int) -> list[Hit]:
    nearest = Nearest(model, query.vector, limit + MORE_BY_VECTOR)
    facts = fetch_candidates(
        spaces, keywords.found, best=limit + MORE_BY_KEYWORD, postings=HYBRID_POSTINGS, nearest=nearest
    )
    held = [keywords.held_by(fact.entry) for fact in facts]
    scores = hybrid_scores(facts, [share for share, _ in held], query, keywords)
    return [Hit(fact, score, terms) for fact, score, (_, terms) in zip(facts, scores, held, strict=True) if score]
