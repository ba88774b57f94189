"""Prompts made without a database."""

from uuid import UUID

from brain.text import prompts
from brain.text.fingerprints import fold_case
from brain.text.settings import Recall


def worded(key, text, topic, kind="fact", is_personal=False, format="full", is_doubted=False):
    line = prompts.line_for(UUID(int=key), text, kind=kind, format=format, is_doubted=is_doubted)
    place = prompts.place_of(kind, fold_case(topic), is_personal=is_personal)
    return prompts.PromptFact(*place, key, UUID(int=key), 1, topic, text, line, is_personal)


def assemble(facts, *, known, **recall):
    return prompts.assemble(facts, in_force=known, recall=Recall(**recall))
