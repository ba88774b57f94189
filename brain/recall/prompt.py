"""Which facts an agent is given."""

from functools import lru_cache

from accounts.actors import Actor
from brain.recall.facts import known_facts_in
from brain.recall.search import accept_query, rank
from brain.recall.spaces import Spaces, known_in, visible_spaces
from brain.text.prompts import MOST_FACTS, Prompt, PromptFact, assemble

# More than can go in, so that short facts can use the room that long ones leave.
STANDING_CANDIDATES = 2 * MOST_FACTS


def prompt_for(actor: Actor, *, query: str = "") -> Prompt:
    query = accept_query(query)
    spaces = visible_spaces(actor)
    standing, prompt = _by_standing(spaces)
    if not query or not prompt.omitted:
        return prompt
    relevant = [
        PromptFact(fact.topic_key, fact.key, fact.uuid, fact.topic, fact.text)
        for fact, *_ in rank(spaces, query, limit=MOST_FACTS).hits
    ]
    return assemble([*relevant, *standing], known=known_in(spaces))


@lru_cache(maxsize=512)
def _by_standing(spaces: Spaces) -> tuple[list[PromptFact], Prompt]:
    best = known_facts_in(spaces).order_by("-standing", "-id")[:STANDING_CANDIDATES]
    facts = [PromptFact(*row) for row in best.values_list("topic_key", "id", "uuid", "topic", "text")]
    return facts, assemble(facts, known=known_in(spaces))
