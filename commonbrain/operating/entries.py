"""Finds the spaces whose search entries disagree with their facts, and makes those entries again."""

from collections.abc import Iterator
from itertools import islice

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from accounts.actors import Actor, team_transaction
from brain.actions.changes import BATCH
from brain.embeddings.filing import drop_vectors, file_words, owe_vectors
from brain.models import Fact, Posting, Space, State, Term, Vector, VectorJob
from brain.text.entries import entry_for
from brain.text.fingerprints import text_hash
from foundation.sql import snapshot

# Sums of hashes compare two large sets without sorting or holding either.
_WORDS_AGREE = """
    WITH wanted AS (
        SELECT sum(hashtextextended(term, id)) AS pairs
        FROM brain_fact, string_to_table(terms, ' ') term
        WHERE space_id = %(space)s AND state = 'known' AND term NOT IN ('', '|')
    ), filed AS (
        SELECT sum(hashtextextended(term, fact_id)) AS pairs, sum(hashtextextended(term, 0)) AS terms
        FROM brain_posting WHERE space_id = %(space)s
    ), counted AS (
        SELECT sum(hashtextextended(term, 0)::numeric * facts) AS terms FROM brain_term WHERE space_id = %(space)s
    )
    SELECT (wanted.pairs, counted.terms) IS NOT DISTINCT FROM (filed.pairs, filed.terms) FROM wanted, filed, counted
"""


def disagreeing_spaces() -> list[Space]:
    with snapshot():
        return [space for space in Space.objects.select_related("team").order_by("id") if not _agrees(space)]


def refile(space: Space) -> None:
    """Searches see the old entries until it commits. Sound vectors are kept."""
    with team_transaction(Actor.system(space.team_id)):
        Posting.objects.filter(space=space).delete()
        Term.objects.filter(space=space).delete()
        for strays in _strays(space):
            strays.delete()
        known = 0
        for facts in _known_in(space):
            stale = [fact for fact in facts if fact.terms != entry_for(fact.draft)]
            for fact in stale:
                fact.terms = entry_for(fact.draft)
            Fact.objects.bulk_update(stale, ["terms"])
            file_words(facts)
            lacking = [fact for fact in facts if _lacks_vector(fact)]
            drop_vectors(lacking)
            owe_vectors(lacking)
            known += len(facts)
        Space.objects.filter(id=space.id).update(known=known, revision=F("revision") + 1)


def _agrees(space: Space) -> bool:
    known = 0
    for facts in _known_in(space):
        if any(fact.terms != entry_for(fact.draft) or _lacks_vector(fact) for fact in facts):
            return False
        known += len(facts)
    with connection.cursor() as cursor:
        cursor.execute(_WORDS_AGREE, {"space": space.id})
        return cursor.fetchone()[0] and known == space.known and not any(rows.exists() for rows in _strays(space))


def _known_in(space: Space) -> Iterator[list[Fact]]:
    its_own = Q(fact=OuterRef("id"), space=space)
    facts = (
        Fact.objects.filter(space=space, state=State.KNOWN)
        .annotate(vector_hash=Subquery(Vector.objects.filter(its_own).values("text_hash")[:1]))
        .annotate(is_owed=Exists(VectorJob.objects.filter(its_own)))
        .iterator(BATCH)
    )
    while batch := list[Fact](islice(facts, BATCH)):
        yield batch


def _lacks_vector(fact: Fact) -> bool:
    vector_hash, is_owed = vars(fact)["vector_hash"], vars(fact)["is_owed"]
    return vector_hash != text_hash(fact.text) if vector_hash else not is_owed


def _strays(space: Space) -> tuple[QuerySet[VectorJob], QuerySet[Vector]]:
    is_known = Exists(Fact.objects.filter(id=OuterRef("fact"), space=space, state=State.KNOWN))
    return VectorJob.objects.filter(~is_known, space=space), Vector.objects.filter(~is_known, space=space)
