"""Choosing a model, running another one in this process, and what the operator can do about it."""

import threading
from datetime import timedelta

import environ
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.utils import timezone

from accounts.models import Person
from benchmarks.reranker import export_reranker
from brain.embeddings import tending
from brain.embeddings.model import current_embedder
from brain.embeddings.state import own_row
from commonbrain import model_settings
from tests.support.cast import index
from tests.support.server import eventually

REMOTE = {"PROVIDER": "openai", "MODEL": "lantern", "URL": "https://models.example/v1/"}
only_ollama = pytest.mark.parametrize("provider", ["ollama"], indirect=True)


def chosen(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(f"COMMONBRAIN_EMBEDDING_{name}", value)
    return model_settings.read_embedding(environ.Env(), local_model="built in")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, ("onnx", "built in", "")),
        ({"KEY": "made-up"}, ("onnx", "built in", "")),
        (REMOTE, ("openai", "lantern", "https://models.example/v1")),
        (REMOTE | {"PROVIDER": "none"}, ("none", "", "")),
    ],
)
def test_only_the_provider_variable_chooses_a_remote_model(monkeypatch, variables, expected):
    assert chosen(monkeypatch, variables)[:3] == expected


@pytest.mark.parametrize(
    "mistake",
    [
        {"PROVIDER": "cloud"},
        {"PROVIDER": ""},
        {"MODEL": ""},
        {"URL": ""},
        {"URL": "https://me:made-up@models.example"},
        {"KEY": "made-up\nkey"},
        {"BATCH": "0"},
        {"TIMEOUT": "0.0"},
    ],
)
def test_a_wrong_setting_is_named_and_its_value_is_not(monkeypatch, mistake):
    with pytest.raises(ImproperlyConfigured, match=f"COMMONBRAIN_EMBEDDING_{next(iter(mistake))}") as error:
        chosen(monkeypatch, REMOTE | mistake)
    assert "made-up" not in str(error.value)


def test_a_multilingual_model_finds_facts_across_languages(cast, use_local_model, tmp_path):
    facts = ["Rechnungen werden am Monatsende verschickt", "仓库每周三盘点库存", "The office is closed on Fridays"]
    api = cast.admin.api
    api.add_all(facts)
    index()
    use_local_model(export_reranker(tmp_path, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"))
    assert api.get("/status").json()["detail"].startswith("Indexing 3 facts")
    assert api.search("office") == facts[2:]
    index()
    assert current_embedder().embed("The invoice für Málaga, 仓库库存").words == [
        "invoice",
        "für",
        "málaga",
        "仓库",
        "库存",
    ]
    queries = ["when do we send invoices?", "warehouse inventory", "¿cuándo cierra la oficina?"]
    assert [api.search(query)[0] for query in queries] == facts
    assert api.search("giraffe migration") == []
    card = api.get(f"/proposals/{cast.waiting('Invoices are sent at the end of the month')}").json()
    assert [other["text"] for other in card["similar"]] == facts[:1]


def test_files_that_are_no_model_count_as_failing(cast, use_local_model, tmp_path):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("not this")
    use_local_model(tmp_path)
    answer = cast.member.api.get("/status")
    assert answer.json()["similarity"] == "failing"
    assert str(tmp_path) not in answer.text


def test_with_no_provider_the_page_says_that_it_is_turned_off(cast, use_local_model):
    use_local_model("")
    assert not tending.tend_model()
    assert "turned off" in cast.member.browser.get("/memory/similarity").text


def test_only_the_operator_sees_the_cause_and_can_retry(cast, provider):
    Person.objects.filter(id=cast.member.person.id).update(is_operator=True)
    provider.status = 401
    tending.tend_model()
    provider.status = 200
    for someone, operates in ((cast.owner, False), (cast.member, True)):
        page = someone.browser.get("/memory/similarity").text
        assert "are failing" in page
        assert ("Retry" in page) == ("did not accept the key" in page) == operates
        assert someone.browser.post("/memory/similarity", {"action": "retry"}).status_code == (302 if operates else 403)
        assert tending.tend_model() == operates
    assert cast.member.api.get("/status").json()["similarity"] == "ready"


def test_a_request_that_no_worker_takes_up_is_reported(cast, provider):
    tending.ask_to_retry()
    own_row().update(due_at=timezone.now() - timedelta(minutes=1))
    assert cast.member.api.get("/status").json()["similarity"] == "stalled"


@only_ollama
def test_ollama_pulls_a_model_only_when_asked_with_progress_and_can_be_stopped(committed_cast, provider):
    def status():
        answer = committed_cast.member.api.get("/status").json()
        return answer["similarity"], answer["install_percent"]

    def tend():
        tending.tend_model()
        connection.close()

    provider.status = 404
    tending.tend_model()
    assert status() == ("model_missing", None)

    provider.flowing.clear()
    tending.ask_to_install()
    (worker := threading.Thread(target=tend)).start()
    eventually(lambda: status() == ("installing", 40))
    assert not tending.tend_model()
    tending.cancel_install()
    worker.join()
    eventually(provider.hung_up.is_set)
    assert status() == ("model_missing", None)

    provider.flowing.set()
    tending.ask_to_install()
    tending.tend_model()
    assert status() == ("ready", None)


@only_ollama
def test_a_pull_that_ends_in_an_error_says_so(cast, provider):
    provider.status, provider.pull_ends = 404, {"error": "no such manifest"}
    tending.ask_to_install()
    tending.tend_model()
    assert "could not download" in cast.member.api.get("/status").json()["cause"]
