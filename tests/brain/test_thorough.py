import pytest

from benchmarks.reranker import export_reranker
from brain.embeddings import reranker
from brain.embeddings.onnx import ModelSlot
from brain.recall.search import RERANKED
from tests.support.cast import index

FACTS = [
    "Visitors may ask who the fire warden is",
    "The fire warden's vest hangs by the door",
    "Imke is in charge of evacuating the building if it burns",
    "Toner is in cabinet 4",
]


@pytest.fixture
def reranker_in(settings, monkeypatch):
    def use(folder):
        settings.RERANKER_MODEL = str(folder)
        monkeypatch.setattr(reranker, "_slot", ModelSlot("RERANKER_MODEL", reranker.Reranker))

    return use


def test_the_cross_encoder_reorders_the_best_of_hybrid_search_and_keeps_the_rest(cast, reranker_in, tmp_path):
    reranker_in(export_reranker(tmp_path))
    cast.admin.api.add_all([*FACTS, *(f"Fire drill {n} took place in the building" for n in range(45))])
    index()
    api, query = cast.member.api, "who is in charge when the building is on fire?"
    answer = api.get("/search", q=query, mode="thorough", limit=100).json()
    texts, scores = [hit["text"] for hit in answer["results"]], [hit["score"] for hit in answer["results"]]
    hybrid = api.search(query, limit=100)
    assert (answer["mode"], texts[0]) == ("thorough", FACTS[2])
    assert texts != hybrid
    assert (set(texts[:RERANKED]), texts[RERANKED:]) == (set(hybrid[:RERANKED]), hybrid[RERANKED:])
    assert scores == sorted(scores, reverse=True)
    assert api.search(query, mode="thorough", limit=1) == texts[:1]
    assert api.search("qzxv wkjp", mode="thorough") == []


def test_a_rare_code_stays_first(cast, reranker_in, tmp_path):
    reranker_in(export_reranker(tmp_path))
    wanted = "E4417 means the label printer is out of ribbon"
    cast.admin.api.add_all([wanted, *(f"Error E{4418 + n} means error code {n} failed" for n in range(200))])
    index()
    for query in ("E4417", "what does error code E4417 mean?"):
        answer = cast.member.api.get("/search", q=query, mode="thorough").json()
        assert (answer["mode"], answer["results"][0]["text"]) == ("thorough", wanted)


def test_until_the_cross_encoder_is_there_thorough_search_is_hybrid_and_says_so(cast, reranker_in, tmp_path):
    reranker_in(tmp_path)
    cast.admin.api.add_all(FACTS)
    assert cast.member.api.get("/search", q="toner", mode="thorough").json()["mode"] == "hybrid"
    assert "not installed yet" in cast.member.browser.get("/memory", {"q": "toner", "mode": "thorough"}).text
