"""Puts facts into search and takes them out, in the transaction that changes them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db import connection

from brain.models import Fact, Term, Vector, VectorJob
from brain.text.entries import weights
from foundation.waking import wake_on_commit

_ADD_POSTINGS = "COPY brain_posting (team_id, space_id, term, fact_id, weight) FROM STDIN (FORMAT BINARY)"
_REMOVE_POSTINGS = """
    DELETE FROM brain_posting WHERE ctid = ANY(ARRAY(
        SELECT (SELECT ctid FROM brain_posting WHERE term = gone.term AND fact_id = gone.fact AND space_id = space.id)
        FROM unnest(%s::text[], %s::int8[]) gone (term, fact), (SELECT %s::int8 AS id) space
    ))
"""
_COUNT_TERMS = """
    INSERT INTO brain_term (team_id, space_id, term, facts)
    SELECT %s, %s, * FROM unnest(string_to_array(%s, ' '), string_to_array(%s, ' ')::int[])
    ON CONFLICT (space_id, term) DO UPDATE SET facts = brain_term.facts + excluded.facts
"""
_OWE_VECTORS = """
    INSERT INTO brain_vectorjob (team_id, space_id, fact_id, due_at)
    SELECT %s, %s, unnest(%s::bigint[]), now() + make_interval(secs => %s)
"""


def file_words(facts: Sequence[Fact]) -> None:
    """Their words find them from this commit on. Here and below, all the facts are of one space."""
    if not facts:
        return
    team, space = facts[0].team_id, facts[0].space_id
    postings = sorted((term, fact.id, weight) for fact in facts for term, weight in weights(fact.terms).items())
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(_ADD_POSTINGS) as copy:
        copy.set_types(["uuid", "int8", "text", "int8", "int2"])
        for term, key, weight in postings:
            copy.write_row((team, space, term, key, round(1000 * weight)))
    _count_terms(team, space, Counter(term for term, _, _ in postings))


def unfile_words(facts: Sequence[Fact]) -> None:
    if not facts:
        return
    team, space = facts[0].team_id, facts[0].space_id
    postings = [(term, fact.id) for fact in facts for term in weights(fact.terms)]
    counts = Counter(term for term, _ in postings)
    with connection.cursor() as cursor:
        cursor.execute(_REMOVE_POSTINGS, [[term for term, _ in postings], [key for _, key in postings], space])
    _count_terms(team, space, {term: -count for term, count in counts.items()})
    Term.objects.filter(space=space, term__in=counts, facts=0).delete()


def owe_vectors(facts: Sequence[Fact], *, after_seconds: int = 0) -> None:
    if facts:
        with connection.cursor() as cursor:
            cursor.execute(
                _OWE_VECTORS, [facts[0].team_id, facts[0].space_id, [fact.id for fact in facts], after_seconds]
            )
        wake_on_commit("brain.compute_vectors")


def drop_vectors(facts: Sequence[Fact]) -> None:
    # The job first: a worker that is storing its vector holds that row, so the second delete sees the vector.
    VectorJob.objects.filter(fact__in=facts).delete()
    Vector.objects.filter(fact__in=facts).delete()


def _count_terms(team: UUID, space: int, changes: Mapping[str, int]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_TERMS, [team, space, " ".join(changes), " ".join(map(str, changes.values()))])
