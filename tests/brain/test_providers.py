"""Indexing, search and hints with a model behind Ollama or an OpenAI-compatible server."""

import socket

import pytest
from django.db import connection
from django.utils import timezone

from brain import tasks
from brain.embeddings import graphs, indexing, tending
from brain.embeddings.state import model_state, own_row
from brain.models import ReviewVector, Vector, VectorJob
from tests.support.cast import index
from tests.support.database import every_row
from tests.support.model_server import KEY

PRICE, TONER = "How much we charge: 40 euros a seat", "Toner is in cabinet 4"


def work():
    """What the worker does when everything that it has put off comes due."""
    own_row().exclude(due_at=None).update(due_at=timezone.now())
    VectorJob.objects.exclude(due_at=None).update(due_at=timezone.now())
    tending.tend_model()
    if embedder := tasks.current_embedder():
        index(embedder)


def status(cast, *names):
    answer = cast.member.api.get("/status").json()
    return tuple(answer[name] for name in names)


@pytest.fixture
def api(cast, provider):
    cast.admin.api.add_all([PRICE, TONER, "E4417 means the label printer is out of ribbon"])
    work()
    provider.calls.clear()
    return cast.admin.api


def test_it_searches_by_meaning_finds_nothing_for_strangers_and_puts_a_code_first(cast, api):
    api.add_all(f"Error E{n} means the printer has a fault" for n in range(4400, 4417))
    work()
    assert status(cast, "similarity", "unindexed", "model") == ("ready", 0, "lantern")
    assert api.search("pricing") == [PRICE]
    assert api.search("giraffe migration") == []
    assert api.search("E4417")[0].startswith("E4417")
    assert api.get("/search", q="ink " * 2400).json()["mode"] == "hybrid"


def test_hints_show_the_fact_that_a_proposal_changes_and_no_stranger(cast, api):
    card = api.get(f"/proposals/{cast.waiting('Toner is in cabinet 9')}").json()
    assert [(other["text"], other["relation"]) for other in card["similar"]] == [(TONER, "conflict")]


def test_nothing_is_sent_unless_the_provider_is_chosen(cast, provider, settings, no_model):
    settings.EMBEDDING_PROVIDER, settings.EMBEDDING_URL = "onnx", ""
    cast.admin.api.add(TONER)
    work()
    assert (cast.admin.api.search("toner"), provider.calls) == ([TONER], [])


def test_batches_keep_to_the_setting_and_shrink_for_a_server_that_takes_less(cast, api, provider, settings):
    settings.EMBEDDING_BATCH, provider.largest_batch = 20, 8
    api.add_all(f"Locker {n} is blue" for n in range(50))
    work()
    assert max(map(len, provider.calls)) == 20
    assert status(cast, "similarity", "unindexed") == ("ready", 0)


@pytest.mark.parametrize("code", [400, 403, 422, 500])
def test_a_refused_fact_holds_up_no_other_and_is_given_up_until_a_retry(cast, api, provider, code):
    provider.refuses_with = code
    api.add_all(["Rat poison is locked away", *(f"Locker {n} is blue" for n in range(9))])
    work()
    assert status(cast, "similarity", "unindexed", "refused") == ("indexing", 1, 0)
    for _ in range(indexing.MOST_FAILURES - 1):
        work()
    provider.calls.clear()
    work()
    assert (provider.calls, status(cast, "similarity", "refused")) == ([], ("refused", 1))
    assert cast.outsider.api.get("/status").json()["similarity"] == "ready"
    assert api.search("rat") == api.search("poison") == ["Rat poison is locked away"]
    assert api.get("/search", q="pricing").json()["mode"] == "hybrid"

    provider.refuses_with = None
    tending.ask_to_retry()
    work()
    assert status(cast, "similarity", "unindexed") == ("ready", 0)


@pytest.mark.parametrize(
    ("fault", "state"),
    [
        *(({"status": code}, "failing") for code in (400, 401, 429, 500, 503)),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, "failing"),
        ({"status": 404}, "model_missing"),
        ({"reply": "<html>"}, "failing"),
        ({"reply": "[]"}, "failing"),
        ({"reply": '{"embeddings": [], "data": []}'}, "failing"),
        ({"reply": '{"embeddings": [[null, 1]], "data": [{"index": 0, "embedding": [0, 0]}]}'}, "failing"),
    ],
)
def test_a_servers_fault_blames_no_fact_leaks_no_key_and_passes_by_itself(cast, api, provider, caplog, fault, state):
    well = {name: getattr(provider, name) for name in fault}
    vars(provider).update(fault)
    api.add_all(["Lunch is at noon", "The lift is slow"])
    for _ in range(indexing.MOST_FAILURES):
        work()
    assert status(cast, "similarity", "unindexed", "refused") == (state, 2, 0)
    assert api.search("lunch") == ["Lunch is at noon"]
    assert KEY not in f"{caplog.text}{every_row()}{model_state().cause}{api.get('/status').text}"
    assert "Lunch" not in caplog.text
    vars(provider).update(well)
    work()
    assert status(cast, "similarity", "unindexed") == ("ready", 0)


def test_a_server_that_asks_for_a_rest_gets_it(api, provider):
    provider.status, provider.headers = 429, {"Retry-After": "600"}
    api.search("pricing")
    assert not tending.tend_model()
    assert len(provider.calls) == 1
    assert round((model_state().due_at - timezone.now()).total_seconds() / 60) == 10


def test_after_one_time_out_no_search_prompt_or_proposal_waits_for_the_server(cast, api, provider, settings):
    api.add_all(f"Locker {n} is blue" for n in range(90))
    settings.EMBEDDING_TIMEOUT = 0.2
    provider.flowing.clear()
    assert [api.get("/search", q="toner").json()["mode"] for _ in range(3)] == ["keyword"] * 3
    assert TONER in api.prompt(q="toner")["text"]
    cast.waiting("Lunch is at noon")
    assert provider.calls == [["toner"]]
    assert status(cast, "similarity", "cause") == ("unreachable", "It did not answer within 0.2 s.")


def test_a_server_that_is_not_listening_is_unreachable(cast, provider, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMBEDDING_URL = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert status(cast, "similarity") == ("connecting",)
        work()
        assert status(cast, "similarity") == ("unreachable",)


def test_a_write_under_the_teams_lock_leaves_its_call_to_the_worker(cast, api, provider):
    proposal = cast.waiting("Lunch is at noon")
    cast.waiting("Rat poison is locked away")
    ReviewVector.objects.all().delete()
    tasks.reviewing._remembered.clear()
    provider.calls.clear()
    assert api.dismiss(proposal).status_code == 200
    assert provider.calls == []
    tasks.compute_review_vectors()
    provider.calls.clear()
    tasks.compute_review_vectors()
    assert (ReviewVector.objects.exclude(embedding=None).count(), provider.calls) == (1, [])
    assert api.get("/proposals").status_code == cast.admin.browser.get("/memory").status_code == 200


@pytest.mark.parametrize("change", [{"widen": 2}, {"lean": -0.1}])
def test_other_weights_behind_the_same_name_index_everything_again(cast, api, provider, change):
    before = Vector.objects.earliest("fact").model
    tending.ask_to_retry()
    work()
    assert Vector.objects.earliest("fact").model == before

    vars(provider).update(change)
    assert TONER in api.search("toner")
    tending.ask_to_retry()
    tending.tend_model()
    assert status(cast, "similarity", "unindexed") == ("indexing", 3)
    assert (api.search("pricing"), api.search("charge")) == ([], [PRICE])
    work()
    assert api.search("pricing") == [PRICE]


def test_vectors_too_wide_for_a_graph_are_scanned(committed_cast, provider, monkeypatch):
    monkeypatch.setattr(graphs, "LARGE_SPACE", 2)
    provider.widen = 11
    committed_cast.admin.api.add_all([PRICE, TONER])
    tasks.tend_model()
    tasks.compute_vectors()
    with connection.cursor() as cursor:
        cursor.execute("SELECT indexname FROM pg_indexes WHERE indexdef LIKE '%hnsw%'")
        assert cursor.fetchall() == []
    assert len(Vector.objects.earliest("fact").embedding) == 4224
    assert committed_cast.admin.api.search("pricing") == [PRICE]
