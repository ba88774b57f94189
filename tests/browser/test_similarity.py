"""The notice under the search box, on a real `serve` with two web processes."""

from playwright.sync_api import expect

from tests.support.browser import SIZES, choose_password, look
from tests.support.model_server import KEY, Hub, ModelServer
from tests.support.server import eventually

MAKE_OPERATOR = "from accounts.models import Person; Person.objects.update(is_operator=True)"


def operators_page(server, open_page):
    api = server.api(server.token("oak"))
    api.post("/facts", json={"text": "Toner is in cabinet 4"})
    server.ask("shell", "-v0", "-c", MAKE_OPERATOR)
    return api, choose_password(open_page(server.password_link("oak")))


def shows(page, words, name):
    expect(page.locator("#similarity")).to_contain_text(words, timeout=60_000)
    for size in ("phone", "desktop"):
        page.set_viewport_size(SIZES[size])
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            look(page, f"similarity-{name}-{scheme}")


def press(page, name):
    page.locator("#similarity").get_by_role("button", name=name).click()


def test_the_operator_installs_the_model_cancels_and_installs_it_again(new_server, tmp_path, open_page):
    with Hub() as hub:
        hub.status = 403
        environment = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": hub.url}
        environment |= {"COMMONBRAIN_EMBEDDING_MODEL": "oak/lantern", "COMMONBRAIN_WEB_PROCESSES": "2"}
        with new_server(tmp_path, **environment) as server:
            api, page = operators_page(server, open_page)
            shows(page, "Hugging Face answered 403", "missing")
            hub.status = 200
            hub.flowing.clear()
            press(page, "Install model")
            eventually(lambda: (api.get("/status").json()["install_percent"] or 0) >= 50)
            expect(page.locator("#similarity progress")).not_to_have_attribute("value", "0")
            shows(page, "Installing", "installing")
            press(page, "Cancel")
            expect(page.locator("#similarity")).to_contain_text("cancelled")
            eventually(hub.hung_up.is_set)
            assert "cancelled" in server.run("model").stderr

            hub.flowing.set()
            press(page, "Install model")
            expect(page.locator("#similarity")).to_be_hidden()
            assert "every" not in page.locator("#similarity").get_attribute("hx-trigger")
            eventually(lambda: api.get("/search", params={"q": "printer ink", "mode": "vector"}).json()["results"])


def test_the_notice_follows_a_remote_model_through_its_troubles(new_server, tmp_path, open_page):
    with ModelServer("openai") as provider:
        provider.status = 401
        environment = {f"COMMONBRAIN_{name}": value for name, value in provider.settings.items()}
        with new_server(tmp_path, COMMONBRAIN_WEB_PROCESSES="2", **environment) as server:
            api, page = operators_page(server, open_page)
            shows(page, "did not accept the key", "failing")
            api.post("/facts", json={"text": "Rat poison is locked away"})
            provider.status = 200
            provider.flowing.clear()
            press(page, "Retry")
            shows(page, "Connecting", "connecting")
            provider.flowing.set()
            shows(page, "Indexing 1 fact", "indexing")
            shows(page, "refused 1 fact", "refused")

            provider.flowing.clear()
            assert api.get("/search", params={"q": "toner"}).json()["mode"] == "keyword"
            page.reload()
            shows(page, "can't be reached", "unreachable")
            provider.refuses_with = None
            provider.flowing.set()
            assert server.run("model", "retry").returncode == 0
            page.reload()
            expect(page.locator("#similarity")).to_be_hidden()
            assert KEY not in server.output
