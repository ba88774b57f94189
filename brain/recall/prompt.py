"""Which facts an agent is given."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from accounts.actors import Actor
from brain.recall.facts import known_facts_in
from brain.recall.search import accept_query, rank
from brain.recall.spaces import Spaces, known_in, visible_spaces
from brain.text.drafts import Draft
from brain.text.fingerprints import fold_case
from brain.text.prompts import MOST_FACTS, Prompt, PromptFact, assemble

# More than can go in, so that short facts can use the room that long ones leave.
STANDING_CANDIDATES = 2 * MOST_FACTS


@dataclass(frozen=True)
class Effect:
    """The prompt without a query, as it would be with one more fact known."""

    prompt: Prompt
    pushed_out: list[PromptFact]


def prompt_for(actor: Actor, *, query: str = "") -> Prompt:
    query = accept_query(query)
    spaces = visible_spaces(actor)
    standing, prompt = _by_standing(spaces)
    if not query or not prompt.omitted:
        return prompt
    relevant = [
        PromptFact(fact.topic_key, fact.key, fact.uuid, fact.version, fact.topic, fact.text)
        for fact, *_ in rank(spaces, query, limit=MOST_FACTS).hits
    ]
    return assemble([*relevant, *standing], known=known_in(spaces))


def effect_on_prompt(spaces: Spaces, draft: Draft, replaced: set[UUID]) -> Effect:
    standing, now = _by_standing(spaces)
    new = PromptFact(fold_case(draft.topic), 0, UUID(int=0), 1, draft.topic, draft.text)
    kept = [fact for fact in standing if fact.id not in replaced] if replaced else standing
    then = assemble([new, *kept], known=known_in(spaces) + 1 - len(replaced))
    staying = {fact.key for fact in then.chosen}
    return Effect(then, [fact for fact in now.chosen if fact.key not in staying and fact.id not in replaced])


@lru_cache(maxsize=512)
def _by_standing(spaces: Spaces) -> tuple[list[PromptFact], Prompt]:
    best = known_facts_in(spaces).order_by("-standing", "-id")[:STANDING_CANDIDATES]
    facts = [PromptFact(*row) for row in best.values_list("topic_key", "id", "uuid", "version", "topic", "text")]
    return facts, assemble(facts, known=known_in(spaces))
