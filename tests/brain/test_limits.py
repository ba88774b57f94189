import pytest

from accounts import rates


@pytest.fixture
def five_a_minute(cast, settings, monkeypatch):
    settings.CALLS_PER_MINUTE = 5
    clock = [1000.0]
    monkeypatch.setattr(rates, "time", type("Clock", (), {"monotonic": staticmethod(lambda: clock[0])}))
    return clock


def statuses(api, count):
    return [api.get("/prompt").status_code for _ in range(count)]


def test_a_token_past_its_rate_gets_429_until_it_has_waited_and_others_go_on(cast, five_a_minute):
    assert statuses(cast.member.api, 5) == [200] * 5
    refused = cast.member.api.propose("Lunch is at one")
    assert (refused.status_code, refused.json()["code"], refused["Retry-After"]) == (429, "rate_limit", "12")
    assert cast.admin.api.texts("/proposals") == []
    five_a_minute[0] += 12
    assert statuses(cast.member.api, 2) == [200, 429]


def test_more_tokens_give_a_person_no_more_than_twice_that_pages_included(cast, five_a_minute):
    tokens = [cast.member.token("read") for _ in range(3)]
    assert [statuses(api, 4).count(200) for api in tokens] == [4, 4, 2]
    refused = cast.member.browser.get("/memory")
    assert (refused.status_code, "10 calls a minute" in refused.text, refused["Retry-After"]) == (429, True, "6")


def test_an_export_counts_as_many_calls(cast, five_a_minute, settings):
    settings.CALLS_PER_MINUTE = 120
    assert [cast.member.api.get("/export").status_code for _ in range(3)] == [200, 200, 429]


def test_only_the_api_reference_may_have_inline_styles_and_nothing_inline_scripts(cast):
    page, reference = (cast.admin.browser.get(path)["Content-Security-Policy"] for path in ("/memory", "/api/v1/docs"))
    assert ("unsafe" in page, page.startswith("default-src 'none'; script-src 'self';")) == (False, True)
    assert reference.replace("style-src 'self' 'unsafe-inline'", "style-src 'self'") == page
