import unicodedata

import pytest

from tests.support.cast import index

MODES = ["hybrid", "keyword", "vector"]
OFFICE = [
    "How much we charge: 40 euros a seat",
    "Toner is in cabinet 4",
    "Invoices go out on the first working day of the month",
    "Deployments happen on Tuesdays",
    "Our courier is Redwing",
    "IT lends laptops to visitors",
]


@pytest.fixture
def knowing(cast):
    def add(*texts, indexed=True):
        cast.admin.api.add_all(texts)
        if indexed:
            index()
        return cast.member.api

    return add


@pytest.mark.parametrize("mode", ["hybrid", "vector"])
def test_a_fact_is_found_by_its_meaning(knowing, mode):
    answer = knowing(*OFFICE).get("/search", q="pricing", mode=mode).json()
    assert (answer["mode"], answer["results"][0]["text"], answer["results"][0]["matched"]) == (
        mode,
        OFFICE[0],
        ["vector"],
    )


@pytest.mark.parametrize("query", ["migration of arctic terns", "qzxv wkjp", "what is the"])
def test_a_query_that_nothing_answers_has_no_matches(knowing, query):
    assert knowing(*OFFICE).search(query) == []


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
@pytest.mark.parametrize(
    ("query", "position"),
    [
        ("invioces", 2),
        ("couriar", 4),
        ("chrage", 0),
        ("deploymnets", 3),
        ("redw", 4),
        ("deployme", 3),
        ("cab", 1),
        ("IT", 5),
        ("it", 5),
    ],
)
def test_typos_and_half_typed_words_find_the_fact(knowing, mode, query, position):
    assert knowing(*OFFICE).search(query, mode=mode)[0] == OFFICE[position]


@pytest.mark.parametrize("mode", ["hybrid", "keyword"])
def test_names_codes_and_scripts_each_find_their_own_fact_first(knowing, mode):
    crashes = "Report v1.2.3 crashes to triage@harbor.example"
    expected = {
        "盘点": "仓库每周三盘点库存",
        "請求書": "請求書は月末に送付する",
        "C": "Firmware is written in C",
        "C++": "Firmware is written in C++",
        "C#": "Firmware is written in C#",
        "triage": crashes,
        "harbor.example": crashes,
        "1.2.3": crashes,
        "1.2.30": "Report v1.2.30 crashes",
        "PROJ-1234": "PROJ-1234 is the billing rewrite",
        "PROJ-123": "PROJ-123 is the billing rewrite",
        "Málaga": "The office is in Málaga",
        unicodedata.normalize("NFD", "Málaga"): "The office is in Málaga",
        "malaga": "The office is in Málaga",
    }
    api = knowing(*set(expected.values()))
    assert {query: api.search(query, mode=mode)[0] for query in expected} == expected


@pytest.mark.parametrize("mode", MODES)
def test_no_query_is_an_error_and_none_is_a_wildcard(knowing, mode):
    api = knowing(*OFFICE)
    for query in [
        '"late fee" OR "grace period"',
        "it's (draft",
        "a:b & !",
        "100%",
        "%",
        "_",
        "\\",
        "",
        "\x00",
        "|",
        "[SEP]",
        "x" * 9999,
        "ﷺ",
    ]:
        found = api.search(query, mode=mode)
        assert mode != "keyword" or found in ([], [OFFICE[5]])
    assert api.post("/search", q="Dock \ud83d", mode=mode).status_code == 200


@pytest.mark.parametrize("query", ["E4417", "what does error E4417 mean?"])
def test_a_rare_code_is_first_however_far_its_vector_lies(knowing, query):
    wanted = "E4417 means the label printer is out of ribbon"
    assert (
        knowing(wanted, *(f"Error E{4418 + n} means error code {n} failed" for n in range(200))).search(query)[0]
        == wanted
    )


def test_in_keyword_mode_any_word_can_match_and_rare_words_count_for_more(knowing):
    api = knowing("The stapler is upstairs", *(f"Office {n} has a printer" for n in range(10)), indexed=False)
    found = api.search("Where does the office keep its stapler?", mode="keyword")
    assert (found[0], len(found)) == ("The stapler is upstairs", 11)


@pytest.mark.parametrize("query", ["walrus", "narwhal", "logistics"])
def test_details_tags_and_topic_are_searched(cast, query):
    cast.admin.api.add("We ship by rail", details="Ask for the walrus desk", tags=["narwhal"], topic="Logistics")
    index()
    assert cast.member.api.search(query) == ["We ship by rail"]


def test_a_fact_with_no_vector_yet_is_found_by_its_words_among_those_that_have_one(knowing):
    knowing(*OFFICE)
    assert (
        knowing("The stapler is upstairs", indexed=False).search("where is the stapler kept")[0]
        == "The stapler is upstairs"
    )


@pytest.mark.parametrize("mode", MODES)
def test_without_a_model_search_uses_keywords_and_says_so(cast, no_model, mode):
    cast.admin.api.add("Toner is in cabinet 4")
    answer = cast.member.api.get("/search", q="toner", mode=mode).json()
    assert (answer["mode"], len(answer["results"])) == ("keyword", 1)
    assert cast.member.api.get("/status").json()["similarity"] == "model_missing"
    assert "keywords only" in cast.member.browser.get("/memory").text


def test_results_are_25_by_default_and_100_at_most_best_first(knowing):
    api = knowing(*(f"Locker {n} is blue" for n in range(120)))
    scores = [hit["score"] for hit in api.get("/search", q="locker 7", limit=100).json()["results"]]
    assert (len(api.search("locker")), len(scores)) == (25, 100)
    assert scores == sorted(scores, reverse=True)
    assert api.get("/search", q="locker", limit=101).json()["errors"].keys() == {"limit"}


@pytest.mark.parametrize("each", [130, 300])
def test_the_fact_with_every_word_is_found_however_common_they_are(cast, each):
    api = cast.admin.api
    old = api.add("Marta handles Seaview", details="She sends each hotel invoice herself.")["text"]
    api.add_all([text for n in range(each) for text in (f"Hotel {n} has a lobby", f"Invoice {n} was paid")])
    index()
    unindexed = api.add("Every hotel invoice goes to Tomas for a second look")["text"]
    found = api.search("hotel invoice", limit=100)
    assert found[0] == unindexed
    assert old in found
