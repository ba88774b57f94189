"""Computes the vectors that are owed."""

import time
from uuid import UUID

from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now
from pgvector import HalfVector

from accounts.models import Team
from brain.embeddings.model import Embedder
from brain.embeddings.state import LEASE
from brain.embeddings.words import pack
from brain.models import Space, Vector, VectorJob
from brain.text.fingerprints import text_hash
from foundation.endpoints import CallFailed

BATCH = 64
# A fact that fails while others don't gets a few tries, in case that was chance. Then it counts as refused.
MOST_FAILURES, TRY_AGAIN_SECONDS = 3, 4
HEARTBEAT = "indexing-heartbeat"

# The newest first, so that one approved fact does not wait behind a large import.
_TAKE_JOBS = """
    WITH due AS MATERIALIZED (
        SELECT id FROM brain_vectorjob WHERE team_id = %s AND due_at <= clock_timestamp()
        ORDER BY due_at DESC LIMIT %s FOR UPDATE SKIP LOCKED
    )
    UPDATE brain_vectorjob job SET due_at = clock_timestamp() + make_interval(secs => %s)
    WHERE id = ANY(ARRAY(SELECT id FROM due))
    RETURNING id, space_id, fact_id, (SELECT text FROM brain_fact WHERE id = job.fact_id)
"""
_FINISH_JOBS = """
    DELETE FROM brain_vectorjob job
    WHERE id = ANY(%s) AND (SELECT vector_model FROM brain_space WHERE id = job.space_id) IN ('', %s) RETURNING id
"""
_FAIL_JOBS = f"""
    UPDATE brain_vectorjob SET failures = failures + 1,
        due_at = CASE WHEN failures + 1 < {MOST_FAILURES} THEN clock_timestamp() + make_interval(secs => %s) END
    WHERE id = ANY(%s)
"""
_STORE_VECTORS = """
    COPY brain_vector (team_id, space_id, fact_id, model, text_hash, embedding, words) FROM STDIN (FORMAT BINARY)
"""
_OWE_MISSING = """
    INSERT INTO brain_vectorjob (team_id, space_id, fact_id, due_at)
    SELECT team_id, space_id, id, now() FROM brain_fact fact
    WHERE space_id = ANY(%s) AND state = 'known' AND NOT EXISTS (SELECT FROM brain_vector WHERE fact_id = fact.id)
    ON CONFLICT (fact_id) DO UPDATE SET failures = 0, due_at = now() WHERE brain_vectorjob.failures > 0
"""


def compute_vectors(embedder: Embedder, *, seconds: float) -> bool:
    """Gives each team that waits one batch in turn. Returns False if it stopped before the work was done."""
    deadline = time.monotonic() + seconds
    waiting = Team.objects.filter(Exists(VectorJob.objects.filter(team=OuterRef("id"), due_at__lte=Now())))
    try:
        while sum(_index_batch(team, embedder) for team in waiting.values_list("id", flat=True)):
            if time.monotonic() > deadline:
                return False
    except CallFailed:
        return False
    return True


def adopt_model(model: str) -> None:
    """Two models' vectors are never compared, so after a change of model every fact is owed a new one."""
    behind = Space.objects.exclude(vector_model=model)
    for team in behind.values_list("team", flat=True).distinct():
        with transaction.atomic(), connection.cursor() as cursor:
            Team.objects.select_for_update(no_key=True).filter(id=team).first()
            spaces = list(behind.filter(team=team).values_list("id", flat=True))
            Vector.objects.filter(space__in=spaces).exclude(model=model).delete()
            cursor.execute(_OWE_MISSING, [spaces])
            Space.objects.filter(id__in=spaces).update(vector_model=model)


def _index_batch(team: UUID, embedder: Embedder) -> int:
    with connection.cursor() as cursor:
        cursor.execute(_TAKE_JOBS, [team, BATCH, LEASE.seconds])
        jobs = {job: rest for job, *rest in cursor.fetchall()}
    if not jobs:
        return 0
    try:
        embeddings = dict(
            zip(jobs, embedder.embed_all([text for *_, text in jobs.values()], patient=True), strict=True)
        )
    except CallFailed:
        VectorJob.objects.filter(id__in=jobs).update(due_at=Now())
        raise
    done = {job: embedding for job, embedding in embeddings.items() if embedding}
    with transaction.atomic(), connection.cursor() as cursor:
        # An edit or a forget deletes the job, so a vector for text that has gone is dropped here.
        cursor.execute(_FINISH_JOBS, [list(done), embedder.name])
        still_owed = cursor.fetchall()
        with cursor.copy(_STORE_VECTORS) as copy:
            copy.set_types(["uuid", "int8", "int8", "text", "text", "bytea", "bytea"])
            for (job,) in still_owed:
                space, fact, text = jobs[job]
                vector, words = HalfVector(done[job].vector).to_binary(), pack(done[job].word_vectors)
                copy.write_row((team, space, fact, embedder.name, text_hash(text), vector, words))
    if failed := [job for job in jobs if job not in done]:
        with connection.cursor() as cursor:
            cursor.execute(_FAIL_JOBS, [TRY_AGAIN_SECONDS, failed])
    cache.set(HEARTBEAT, True, LEASE.total_seconds())
    return len(jobs)
