"""An HNSW index for each large space.

One shared index would filter by space after searching, and lose a small team's facts behind a large
team's. An index for every space would slow each plan and insert. So small spaces are scanned exactly.
"""

from django.db import connection
from django.db.models import Exists, OuterRef
from psycopg import sql

from brain.models import Space, Vector, VectorJob

LARGE_SPACE = 2000
WIDEST_GRAPH = 4000  # pgvector's limit for HNSW over halfvec; wider vectors are scanned exactly
_PREFIX = "vector_graph_"
_LOCK = "hashtext('vector graphs')"


def indexed_vector(width: int) -> str:
    """The expression that the index is built on. A query must spell it the same way to use the index."""
    return f"(embedding::halfvec({width}))"


def graph_condition(space_id: int, model: str) -> str:
    return f"space_id = {space_id} AND model = {sql.quote(model)}"


def tend_graphs(model: str) -> None:
    """Builds the indexes that are due, and drops those of other models, deleted spaces and broken builds."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock({_LOCK})")
        if not cursor.fetchone()[0]:
            return
        try:
            Space.objects.exclude(graph_model__in=["", model]).update(graph_model="")
            wanted = {f"{_PREFIX}{key}" for key in Space.objects.filter(graph_model=model).values_list("id", flat=True)}
            cursor.execute("SELECT indexname FROM pg_indexes WHERE starts_with(indexname, %s)", [_PREFIX])
            for (name,) in cursor.fetchall():
                if name not in wanted:
                    cursor.execute(f"DROP INDEX CONCURRENTLY {name}")
            # Building in one go is several times faster than adding rows to an index, so a load finishes first.
            loading = Exists(VectorJob.objects.filter(team=OuterRef("team"), space=OuterRef("id")).exclude(due_at=None))
            due = list(Space.objects.filter(~loading, known__gte=LARGE_SPACE, graph_model="", vector_model=model))
            if due and 0 < (width := _width(due, model)) <= WIDEST_GRAPH:
                for space in due:
                    _build(space, model, width)
        finally:
            cursor.execute(f"SELECT pg_advisory_unlock({_LOCK})")


def _width(spaces: list[Space], model: str) -> int:
    vectors = Vector.objects.filter(space__in=spaces, model=model).values_list("embedding", flat=True)
    return sum(len(vector) for vector in vectors[:1])


def _build(space: Space, model: str, width: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE INDEX CONCURRENTLY {_PREFIX}{space.id} ON brain_vector "
            f"USING hnsw ({indexed_vector(width)} halfvec_ip_ops) WHERE {graph_condition(space.id, model)}"
        )
        cursor.execute("ANALYZE brain_vector")
    Space.objects.filter(id=space.id).update(graph_model=model)
