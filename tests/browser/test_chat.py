from datetime import date, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.serving import copy_example

PHONE = {"width": 390, "height": 800}
PAGE = """<!doctype html><html lang="en"><title>A site</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'self' {sayso}"><main><h1>Welcome</h1></main>
<script src="{sayso}/widget.js" data-business="salon" async></script></html>"""
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def world(serve, tmp_path_factory):
    """Sayso, and the address of a site that it lets show the chat."""
    folder = tmp_path_factory.mktemp("site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        address = f"http://localhost:{site.server_port}"
        server = serve(copy_example("salon", tmp_path_factory.mktemp("business"), f'[web]\norigins = ["{address}"]'))
        (folder / "index.html").write_text(PAGE.format(sayso=server.url))
        yield server, address
        site.shutdown()


def answered(chat, act):
    before = chat.locator("#log > :not(.mine)").count()
    act()
    expect(chat.locator("#log > :not(.mine)").nth(before)).to_be_attached()


def say(chat, text):
    chat.get_by_role("textbox").fill(text)
    answered(chat, partial(chat.get_by_role("textbox").press, "Enter"))


def tap_until_summary(chat, name="Lena Fox"):
    """Take a late option, which is never today, and type what has no options."""
    for _ in range(12):
        if chat.locator("#choices.confirming").count():
            return
        options, asked = chat.locator("#choices button"), chat.locator("#log .bubble").last.inner_text()
        if count := options.count():
            answered(chat, options.nth(max(0, count - 4)).click)
        else:
            say(chat, name if "name" in asked else "415 555 0134")
    pytest.fail(chat.locator("#log").inner_text())


def bookings(server, name):
    items = server.api(f"/v1/businesses/salon/bookings?from={date.today()}&to={date.today() + timedelta(60)}")["items"]
    return [item for item in items if item["parameters"]["name"] == name]


def test_a_customer_books_in_the_widget_across_a_reload_and_cancels_by_its_link(page, world, axe):
    server, site = world
    page.goto(site)
    page.get_by_role("button", name="Chat with us").click()
    chat = page.frame_locator("iframe")
    begin = chat.get_by_role("button", name="Book an appointment")
    expect(begin).to_be_visible()
    answered(chat, begin.click)
    tap_until_summary(chat)
    page.reload()
    expect(chat.locator(".card.summary")).to_contain_text("Lena Fox")
    axe(page)
    assert not bookings(server, "Lena Fox")
    chat.get_by_role("button", name="Yes").click()
    with page.expect_download() as download:
        chat.get_by_role("link", name="Add to calendar").click()
    assert "BEGIN:VEVENT" in download.value.path().read_text()
    page.emulate_media(color_scheme="dark")
    axe(page)
    with page.expect_popup() as opened:
        chat.get_by_role("link", name="Move or cancel").click()
    opened.value.get_by_role("button", name="Cancel it").click()
    opened.value.get_by_role("button", name="Yes").click()
    expect(opened.value.get_by_role("log")).to_contain_text("That's cancelled")
    axe(opened.value)
    assert [booking["status"] for booking in bookings(server, "Lena Fox")] == ["cancelled"]


def test_the_widget_works_by_keyboard_alone(page, world):
    page.goto(world[1])
    launcher, chat = page.get_by_role("button", name="Chat with us"), page.frame_locator("iframe")
    launcher.press("Enter")
    expect(chat.get_by_role("textbox")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    answered(chat, partial(page.keyboard.press, "Enter"))
    expect(chat.get_by_role("group", name="Options")).to_be_focused()
    page.keyboard.press("Escape")
    expect(launcher).to_be_focused()


def test_only_the_named_sites_may_show_the_chat(world):
    server, site = world
    assert server.fetch("/chat/salon")[1]["Content-Security-Policy"].endswith(f"frame-ancestors 'self' {site}")


def test_what_people_type_stays_text_and_a_staff_reply_arrives_unasked(page, world, axe):
    server, markup = world[0], "<img src=x onerror=alert(1)><b>" + "w" * 200
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/chat/salon")
    say(page, markup)
    say(page, "Can I talk to a person?")
    item = server.api("/v1/businesses/salon/inbox")["items"][-1]
    server.api(f"/v1/businesses/salon/inbox/{item['id']}/reply", {"text": markup})
    expect(page.locator(".bubble.staff")).to_contain_text(markup)
    assert page.locator("#log img, #log b").count() == 0
    assert page.evaluate("scroller.scrollWidth <= innerWidth")
    axe(page)


def test_a_yes_whose_answer_is_lost_is_tried_again_and_books_once(page, world):
    server = world[0]
    page.goto(f"{server.url}/chat/salon")
    say(page, "Book a haircut")
    tap_until_summary(page, "Max Fox")
    page.route("**/messages*", lambda route: (route.fetch(), route.abort()))
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("status")).to_contain_text("couldn't get through")
    page.unroute("**/messages*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".card.receipt")).to_have_count(1)
    assert len(bookings(server, "Max Fox")) == 1
