"""Computes the vectors that are owed."""

import logging
import time
from datetime import timedelta

from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Now
from pgvector import HalfVector

from accounts.models import Team
from brain.embeddings.model import Embedder
from brain.embeddings.words import pack
from brain.models import Space, Vector, VectorJob
from brain.text.fingerprints import text_hash

logger = logging.getLogger(__name__)

BATCH = 64
LEASE = timedelta(seconds=30)
HEARTBEAT = "indexing-heartbeat"

_TAKE_JOBS = """
    WITH due AS MATERIALIZED (
        SELECT id FROM brain_vectorjob WHERE space_id = %s AND due_at <= clock_timestamp()
        ORDER BY due_at LIMIT %s FOR UPDATE SKIP LOCKED
    )
    UPDATE brain_vectorjob job SET due_at = clock_timestamp() + make_interval(secs => %s)
    WHERE id = ANY(ARRAY(SELECT id FROM due))
    RETURNING id, fact_id, (SELECT text FROM brain_fact WHERE id = job.fact_id)
"""
_FINISH_JOBS = "DELETE FROM brain_vectorjob WHERE id = ANY(%s) RETURNING id"
_STORE_VECTORS = """
    COPY brain_vector (team_id, space_id, fact_id, model, text_hash, embedding, words) FROM STDIN (FORMAT BINARY)
"""
_OWE_MISSING = """
    INSERT INTO brain_vectorjob (team_id, space_id, fact_id, due_at)
    SELECT team_id, space_id, id, now() FROM brain_fact fact
    WHERE space_id = %s AND state = 'known' AND NOT EXISTS (SELECT FROM brain_vector WHERE fact_id = fact.id)
    ON CONFLICT DO NOTHING
"""


def compute_vectors(embedder: Embedder, *, seconds: float) -> bool:
    """Gives each space that waits one batch in turn. Returns False if time ran out before the work did."""
    deadline = time.monotonic() + seconds
    waiting = Space.objects.filter(Exists(VectorJob.objects.filter(space=OuterRef("id"), due_at__lte=Now())))
    while sum(_index_batch(space, embedder) for space in waiting.all()):
        if time.monotonic() > deadline:
            return False
    return True


def adopt_model(model: str) -> None:
    """Two models' vectors are never compared, so after a change of model every fact is owed a new one."""
    for space in Space.objects.exclude(vector_model=model):
        with transaction.atomic(), connection.cursor() as cursor:
            Team.objects.select_for_update(no_key=True).filter(id=space.team_id).first()
            Vector.objects.filter(space=space).exclude(model=model).delete()
            cursor.execute(_OWE_MISSING, [space.id])
            Space.objects.filter(id=space.id).update(vector_model=model)


def _index_batch(space: Space, embedder: Embedder) -> int:
    with connection.cursor() as cursor:
        cursor.execute(_TAKE_JOBS, [space.id, BATCH, LEASE.seconds])
        jobs = cursor.fetchall()
    if not jobs:
        return 0
    try:
        embeddings = [embedder.embed(text) for _, _, text in jobs]
    except Exception as error:  # whatever a model raises, the other teams still get their turn
        logger.warning("The model failed on %s facts (%s); they will be tried again.", len(jobs), type(error).__name__)
        return 0
    with transaction.atomic(), connection.cursor() as cursor:
        # An edit or a forget deletes the job, so a vector for text that has gone is dropped here.
        cursor.execute(_FINISH_JOBS, [[job for job, _, _ in jobs]])
        still_owed = {job for (job,) in cursor.fetchall()}
        with cursor.copy(_STORE_VECTORS) as copy:
            copy.set_types(["uuid", "int8", "int8", "text", "text", "bytea", "bytea"])
            for (job, fact, text), embedding in zip(jobs, embeddings, strict=True):
                if job in still_owed:
                    vector, words = HalfVector(embedding.vector).to_binary(), pack(embedding.word_vectors)
                    copy.write_row((space.team_id, space.id, fact, embedder.name, text_hash(text), vector, words))
    cache.set(HEARTBEAT, True, LEASE.total_seconds())
    return len(jobs)
