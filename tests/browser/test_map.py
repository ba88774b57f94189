"""The map in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import SIZES, choose_password, look
from tests.support.server import await_indexed, new_team

FACTS = {
    "Billing": [f"{name} pays invoices within 30 days" for name in ("Acme", "Borealis", "Cobalt", "Dunmore")],
    "General": [f"Ice cream is {how}" for how in ("free on Fridays", "kept in the freezer", "ordered monthly")],
    "Office": ["Toner is in cabinet 4"],
    "Brand": ["Our colour is teal"],
    "Legal": ["Leases need two signatures"],
    "Travel": ["Trains come before flights"],
    "Hiring": ["Interviews have three rounds"],
}
PICTURE = """({
    camera: drawing.camera,
    places: Object.fromEntries(drawing.graph.nodes.map(({ text, x, y, cluster }) => [text, [x, y, cluster]])),
})"""


@pytest.fixture
def admin(server):
    slug = new_team()
    api = server.api(server.token(slug))
    facts = [{"text": text, "topic": topic} for topic, texts in FACTS.items() for text in texts]
    api.post("/facts/bulk", json={"facts": facts})
    await_indexed(api)
    api.link = server.password_link(slug)
    return api


def open_map(page):
    choose_password(page).get_by_role("link", name="Graph").click()
    expect(page.locator("#map-status")).to_have_text("12 shown.")
    return page


def test_the_map_is_remembered_searched_and_walked_at_both_widths_and_in_both_themes(admin, open_page):
    page = open_map(open_page(admin.link))
    inspector, home = page.get_by_role("complementary", name="The chosen fact"), page.url.partition("?")[0]
    for size in SIZES.values():
        page.set_viewport_size(size)
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            page.goto(home)
            expect(page.get_by_role("checkbox")).to_have_count(5)
            expect(page.get_by_role("checkbox", name="Ice cream 3")).to_be_checked()
            look(page, f"map-{theme}")
            page.get_by_role("searchbox").fill("Cobalt")
            page.keyboard.press("Enter")
            expect(inspector.get_by_role("link", name="Cobalt pays")).to_be_in_viewport()
            assert page.evaluate("drawing.matches.size") < 12
            look(page, f"map-inspector-{theme}")

    inspector.get_by_role("button", name="Acme pays").click()
    expect(inspector.get_by_role("link", name="Acme pays")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("application")).to_be_focused()
    page.get_by_role("searchbox").fill("")
    page.get_by_text("2 more clusters").click()
    for box in page.get_by_role("checkbox").all():
        box.set_checked("Office" in box.locator("..").inner_text())
    page.get_by_role("application").press("p")
    inspector.get_by_role("link", name="Toner").wait_for()
    inspector.get_by_role("button", name="Helpful").click()
    expect(inspector).to_contain_text("tentative")

    page.get_by_role("searchbox").fill("Toner")
    page.get_by_role("link", name="List").click()
    expect(page.locator("#known")).to_contain_text("1 match")
    page.get_by_role("link", name="Graph").click()
    expect(page.locator("#map-search").get_by_role("searchbox")).to_have_value("Toner")


def test_only_a_change_that_shows_is_offered_and_taking_it_moves_nothing(admin, open_page):
    page = open_map(open_page(admin.link))
    offer = page.get_by_role("button", name="show new facts and links")
    toner = admin.get("/facts", params={"topic": "Office"}).json()["results"][0]
    admin.post(f"/facts/{toner['id']}/ratings", json={"rating": "helpful"})
    page.evaluate("offerUpdate()")
    expect(offer).to_be_hidden()

    page.get_by_role("checkbox", name="Ice cream").uncheck()
    for key in ("+", "ArrowLeft"):
        page.get_by_role("application").press(key)
    before = page.evaluate(PICTURE)
    admin.delete(f"/facts/{toner['id']}")
    admin.post("/facts", json={"text": "Fennel pays invoices within 30 days", "topic": "Billing"})
    admin.post("/facts", json={"text": "Herons nest by the pond", "topic": "Grounds"})
    await_indexed(admin)
    page.evaluate("offerUpdate()")
    assert page.evaluate(PICTURE) == before
    offer.click()
    expect(page.locator("#map-status")).to_have_text("13 shown. 2 new, with a ring.")
    look(page, "map-updated")
    after = page.evaluate(PICTURE)
    fennel, herons = map(after["places"].pop, ("Fennel pays invoices within 30 days", "Herons nest by the pond"))
    del before["places"][toner["text"]]
    assert after == before
    assert fennel[2] == before["places"][FACTS["Billing"][0]][2] != herons[2]
    expect(page.get_by_role("checkbox", name="Ice cream")).not_to_be_checked()

    page.get_by_role("button", name="Rearrange").click()
    expect(page.locator("#map-status")).to_have_text("13 shown.")
    assert page.evaluate("drawing.camera") != before["camera"]
