import copy
from datetime import timedelta

import numpy as np
import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from brain.embeddings import graphs, indexing, model
from brain.embeddings.model import current_embedder
from brain.models import Posting, Term, Vector, VectorJob
from brain.text.fingerprints import text_hash
from tests.support.cast import index


def model_that(before=lambda text: None, *, name=None, widen=1):
    """The real model, with something happening while it works, or passing for another."""
    real = current_embedder()
    other = copy.copy(real)

    def embed(text):
        before(text)
        vector, words, word_vectors = real.embed(text)
        return model.Embedding(np.tile(vector, widen) / widen**0.5, words, np.tile(word_vectors, widen))

    other.embed, other.name = embed, name or real.name
    return other


def fail(text):
    raise OSError("503")


def let_a_minute_pass():
    VectorJob.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    cache.clear()


def test_a_fact_that_the_model_fails_on_is_served_and_gets_its_vector_later(cast):
    api = cast.admin.api
    for text, embedder in (("Fact one", None), ("Fact two", model_that(fail)), ("Fact three", None)):
        api.add(text)
        index(embedder)
    assert len(api.prompt()["facts"]) == len(api.search("fact", mode="keyword")) == 3
    assert api.get("/status").json().items() >= {"unindexed": 1, "similarity": "indexing"}.items()
    let_a_minute_pass()
    assert api.get("/status").json()["similarity"] == "stalled"
    index()
    assert api.get("/status").json().items() >= {"unindexed": 0, "similarity": "ready"}.items()


def test_a_query_that_the_model_fails_on_is_answered_by_keywords(cast, monkeypatch):
    cast.admin.api.add("Toner is in cabinet 4")
    monkeypatch.setattr(model._slot, "_model", model_that(fail))
    answer = cast.member.api.get("/search", q="toner").json()
    assert (answer["mode"], len(answer["results"])) == ("keyword", 1)


def test_a_fact_forgotten_while_it_is_indexed_stays_gone_from_every_table(cast):
    fact = cast.admin.api.add("Lunch comes from a noodle bar")
    index(model_that(lambda text: cast.admin.api.forget(fact)))
    assert [table.objects.count() for table in (Vector, VectorJob, Posting, Term)] == [0, 0, 0, 0]


def test_an_older_job_that_ends_last_does_not_overwrite_the_new_vector(cast):
    api, new = cast.admin.api, "Lunch comes from a bakery"
    fact = api.add("Lunch comes from a noodle bar")

    def edit_and_index(text):
        api.edit(fact, text=new)
        assert (api.search("bakery"), api.search("noodle")) == ([new], [])
        index()

    index(model_that(edit_and_index))
    assert Vector.objects.get().text_hash == text_hash(new)


def test_two_models_vectors_are_never_compared(cast, monkeypatch):
    api = cast.admin.api
    api.add("How much we charge: 40 euros a seat")
    index()
    for other in (model_that(name="wide", widen=2), model_that(name="also wide", widen=2)):
        monkeypatch.setattr(model._slot, "_model", other)
        assert (api.search("pricing"), len(api.search("charge"))) == ([], 1)
        indexing.adopt_model(other.name)
        assert api.get("/status").json()["unindexed"] == 1
        index(other)
        assert len(api.search("pricing")) == 1


def test_teams_take_turns(cast, monkeypatch):
    monkeypatch.setattr(indexing, "BATCH", 2)
    cast.admin.api.add_all(f"Large {n}" for n in range(8))
    cast.outsider.api.add("Small")
    embedded = []
    index(model_that(embedded.append))
    assert "Small" in embedded[:3]


@pytest.fixture
def large_and_small(committed_cast, monkeypatch):
    monkeypatch.setattr(graphs, "LARGE_SPACE", 500)
    committed_cast.admin.api.add_all(f"Invoice {n} is due in {n % 90} days" for n in range(1000))
    committed_cast.outsider.api.add_all(f"The heron nests in tree {n}" for n in range(12))
    index()
    graphs.tend_graphs(current_embedder().name)
    yield committed_cast
    graphs.tend_graphs("another model")


def graph_names():
    with connection.cursor() as cursor:
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexdef LIKE '%hnsw%'")
        return [name for (name,) in cursor.fetchall()]


def test_a_large_space_is_searched_by_its_graph_and_a_small_one_beside_it_exactly(stopped_clock, large_and_small):
    cast = large_and_small
    query = current_embedder().embed("overdue invoices").vector
    rows = Vector.objects.filter(team=cast.outsider.team).select_related("fact")
    exact = [row.fact.text for row in sorted(rows, key=lambda row: -query @ row.embedding)]
    assert cast.outsider.api.search("overdue invoices", mode="vector", limit=10) == exact[:10]

    assert len(cast.member.api.search("overdue invoices", limit=100)) == 100
    with CaptureQueriesContext(connection) as queries:
        cast.member.api.search("invoices due")
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements WHERE statement LIKE '%::halfvec(384)%'")
        cursor.execute(f"EXPLAIN (GENERIC_PLAN) {cursor.fetchall()[-1][0]}")
        plan = "\n".join(line for (line,) in cursor.fetchall())
    assert len(queries) == 3  # the token with its spaces, the terms and the candidates
    assert f"Index Scan using {graph_names()[0]}" in plan
    assert "Seq Scan" not in plan


def test_a_deleted_teams_graph_is_dropped(large_and_small):
    assert len(graph_names()) == 1
    large_and_small.owner.team.delete()
    graphs.tend_graphs(current_embedder().name)
    assert graph_names() == []
    assert Vector.objects.count() == 12
