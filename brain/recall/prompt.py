"""Which facts an agent is given, in which order, and why."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple
from uuid import UUID

from django.db import models

from accounts.actors import Actor
from brain.models import Fact
from brain.recall.filters import EVERYTHING, Only
from brain.recall.search import accept_query, rank, related_to
from brain.recall.similar import spaces_around
from brain.recall.spaces import Access, SpaceState, access_of
from brain.recall.stock import Stock, View, is_in_force, moment_for, stock_for
from brain.text.drafts import Draft
from brain.text.fingerprints import fold_case
from brain.text.prompts import Prompt, PromptFact, assemble
from brain.text.ratings import Tier
from brain.text.settings import MOST_FACTS, Recall, accept_settings, overridden

# A fact is clearly relevant among the first few hits, or with this score.
FIRST_HITS, CLEAR_SCORE = 5, 0.25
# In a full prompt, neither the names of procedures nor the summaries take more than this share of the room.
SHARE = 1 / 4


class Why(models.TextChoices):
    PINNED = "pinned", "It is pinned."
    FITS = "fits", "Everything fits."
    PROFILE = "profile", "It stands in for the team's facts, which don't all fit."
    PROCEDURE = "procedure", "The prompt lists procedures by name."
    RELEVANT = "relevant", "It is relevant to the query."
    RELATED = "related", "It is closely related to a relevant fact."
    SUMMARY = "summary", "It stands in for its topic, whose facts don't all fit."
    INSIGHT = "insight", "Ratings have proved it."
    GENERAL = "general", "It is among the most lately approved, confirmed, fetched or found helpful."
    FADED = "faded", "It has faded, but there was room."


Line = list[tuple[Why, list[PromptFact]]]


class Made(NamedTuple):
    prompt: Prompt
    line: Line  # who stood in line for it, first to last
    view: View
    is_paused: bool = False


@dataclass(frozen=True)
class Effect:
    """The prompt without a query, as it would be with one more fact known."""

    prompt: Prompt
    pushed_out: list[PromptFact]


def prompt_for(actor: Actor, **asked: Any) -> Prompt:
    return make_prompt(access_of(actor), **asked).prompt


def make_prompt(access: Access, *, query: str = "", space: str = "", only: Only = EVERYTHING, **choices: Any) -> Made:
    query = accept_query(query)
    recall = overridden(access.recall, accept_settings(**choices)) if choices else access.recall
    spaces = access.served(space)
    view = View(spaces, only, recall, access.fade_days, moment_for(spaces))
    made = _without_query(view)
    if query and (made.prompt.omitted or recall.min_relevance):
        made = _with_query(view, query)
    return made._replace(is_paused=True) if access.is_paused else made


def effect_on_prompt(access: Access, space: SpaceState, draft: Draft, replaced: set[UUID]) -> Effect:
    """For someone who draws on the team's space and this one, with no settings of their own."""
    spaces = tuple(each for each in spaces_around(access, space) if each.known)
    view = View(spaces, EVERYTHING, Recall(), access.fade_days, moment_for(spaces))
    now, line, *_ = _without_query(view)
    new = view.worded(Fact(id=0, space_id=space.key, topic_key=fold_case(draft.topic), **draft.content))
    ahead = sum(len(facts) for why, facts in line if why not in (Why.FITS, Why.GENERAL, Why.FADED))
    facts = list(chain.from_iterable(facts for _, facts in line))
    facts.insert(ahead, new)
    in_force = stock_for(view).in_force + new.is_counted - len(replaced)
    then = assemble((fact for fact in facts if fact.id not in replaced), in_force=in_force, recall=view.recall)
    staying = {fact.key for fact in then.chosen}
    return Effect(then, [fact for fact in now.chosen if fact.key not in staying and fact.id not in replaced])


@lru_cache(maxsize=512)
def _without_query(view: View) -> Made:
    stock = stock_for(view)
    pinned, insights, general, faded = stock.by_tier.values()
    if view.recall.relevant:
        return _made(view, stock, [(Why.PINNED, pinned)])
    everything = _made(view, stock, [(Why.PINNED, pinned), (Why.FITS, [*insights, *general, *faded])])
    return _full(view, stock, clear=[], relevant=[], dim=[]) if everything.prompt.omitted else everything


def _with_query(view: View, query: str) -> Made:
    stock, recall = stock_for(view), view.recall
    hits = [
        hit
        for hit in rank(view.spaces, query, only=view.only, limit=MOST_FACTS).hits
        if hit.score >= recall.min_relevance and is_in_force(hit.fact, view.moment)
    ]
    if recall.relevant or recall.min_relevance:
        best = [hit.fact for hit in hits if not hit.fact.pinned][: recall.relevant or MOST_FACTS]
        near = related_to(view.spaces, best, only=view.only) if recall.related else []
        related = [fact for fact in near if not fact.pinned and is_in_force(fact, view.moment)][: recall.related]
        line = [(Why.RELEVANT, list(map(view.worded, best))), (Why.RELATED, list(map(view.worded, related)))]
        return _made(view, stock, [(Why.PINNED, stock.by_tier[Tier.PINNED]), *line])
    clear, relevant, dim = [], [], []
    for place, (fact, score, _) in enumerate(hits):
        if place < FIRST_HITS or score >= CLEAR_SCORE:
            clear.append(view.worded(fact))
        elif view.tier_of(fact) == Tier.FADED:
            dim.append(view.worded(fact))
        else:
            relevant.append(view.worded(fact))
    return _full(view, stock, clear=clear, relevant=relevant, dim=dim)


def _full(
    view: View, stock: Stock, *, clear: list[PromptFact], relevant: list[PromptFact], dim: list[PromptFact]
) -> Made:
    """When not everything fits. A summary that goes in may crowd out a topic that then needs its own."""
    pinned, insights, general, faded = stock.by_tier.values()
    needed: list[PromptFact] = []
    while True:
        line = [
            (Why.PINNED, pinned),
            (Why.PROFILE, stock.profiles),
            (Why.RELEVANT, clear[:FIRST_HITS]),
            (Why.PROCEDURE, _within_share(stock.procedures, view.recall)),
            (Why.SUMMARY, _within_share(needed, view.recall)),
            (Why.RELEVANT, [*clear, *relevant]),
            (Why.INSIGHT, insights),
            (Why.GENERAL, general),
            (Why.FADED, [*dim, *faded]),
        ]
        made = _made(view, stock, line)
        if not stock.summaries:
            return made
        left_out = stock.summarised - Counter(fact[:2] for fact in made.prompt.chosen if fact.is_counted)
        more = [summary for summary in stock.summaries if left_out[summary[:2]] and summary not in needed]
        if not more:
            return made
        needed += sorted(more, key=lambda summary: -left_out[summary[:2]])


def _made(view: View, stock: Stock, line: Line) -> Made:
    facts = chain.from_iterable(facts for _, facts in line)
    return Made(assemble(facts, in_force=stock.in_force, recall=view.recall), line, view)


def _within_share(facts: list[PromptFact], recall: Recall) -> list[PromptFact]:
    lengths = accumulate(len(fact.line) for fact in facts[: int(SHARE * recall.max_facts)])
    return facts[: sum(length <= SHARE * recall.max_characters for length in lengths)]
