"""The console in a real browser: on the demo's clinic, and on a business whose system stops answering."""

import json
import re
import subprocess
from contextlib import suppress
from itertools import count
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests.providers.stub import serving
from tests.serving import SAYSO, eventually

PHONE, DESKTOP = {"width": 375, "height": 740}, {"width": 1280, "height": 800}
SCHEMA = {
    "outcomes": [
        {"id": "CALL", "label": "Request a call", "endpoint": "call", "fields": [{"key": "name", "type": "text"}]}
    ]
}
ids = count()
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def failing(serve, tmp_path_factory):
    """Its provider takes each write, and answers 503."""
    folder, received = tmp_path_factory.mktemp("business") / "acme", []
    folder.mkdir()
    with serving(lambda *request: received.append(request) or (503, {})) as url:
        (folder / "schema.json").write_text(json.dumps(SCHEMA))
        (folder / "business.toml").write_text(
            f'name = "Acme"\ntimezone = "UTC"\n[provider]\nkind = "http"\nurl = "{url}"'
        )
        yield serve(folder), received


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """What `sayso demo` prints: the link to the console, and the token."""
    command = [*SAYSO, "demo", "--port", "0", "--data", tmp_path_factory.mktemp("demo")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl+C" not in printed and (line := process.stdout.readline()):
                printed += line
            assert "You're booked" in printed and "/chat/clinic" in printed
            link = re.search(r"http\S+/console\S+", printed)[0]
            eventually(lambda: _listening(link))
            yield link, re.search(r"sayso_\S+", printed)[0]
        finally:
            process.kill()


def _listening(url):
    with suppress(OSError), urlopen(url):
        return True


def sign_in(page, url, token):
    page.goto(url)
    page.get_by_label("Staff token").fill(token)
    press(page, "Sign in")


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.wait_for_load_state()


def staff_page(page, server, path):
    sign_in(
        page, f"{server.url}/console/{path}", server.sayso("user", "add", "ann", "--business", "acme", "--scope", "*")
    )


def say(server, conversation, **message):
    return server.api(f"/v1/businesses/acme/conversations/{conversation}/messages", {"id": str(next(ids)), **message})


def heard(server, conversation):
    return [item["text"] for item in server.api(f"/v1/businesses/acme/conversations/{conversation}/messages")["items"]]


def test_staff_take_a_conversation_over_answer_in_it_and_hand_it_back(page, failing, axe):
    server, _ = failing
    staff_page(page, server, "inbox")
    say(server, "lena", text="Can I talk to a person?")
    press(page, "Can I talk to a person?")  # it appears with no reload
    press(page, "Take over")
    page.get_by_label("Your reply").fill("Hello, this is <b>Ann</b>")
    assert say(server, "lena", text="Is anyone there?")["text"] == ""
    expect(page.get_by_role("log")).to_contain_text("Is anyone there?")
    press(page, "Send")  # what was being typed has been kept
    expect(page.get_by_role("log")).to_contain_text("Hello, this is <b>Ann</b>")
    assert heard(server, "lena")[-1] == "Hello, this is <b>Ann</b>"
    axe(page)
    press(page, "Hand back")
    expect(page.get_by_text("The assistant is answering")).to_be_visible()
    assert say(server, "lena", text="Request a call")["intent"] == "CALL"


def test_staff_settle_an_unknown_write_and_the_customer_is_told(page, failing, axe):
    server, received = failing
    before = len(received)
    say(server, "omar", text="Request a call")
    summary = say(server, "omar", text="Omar Haddad")
    assert say(server, "omar", choice=summary["options"][0]["id"])["results"][0]["status"] == "unknown"
    staff_page(page, server, "inbox")
    press(page, "Omar Haddad")
    axe(page)
    page.get_by_label("A word to add").fill("We will ring at noon.")
    press(page, "It went through")
    expect(page.get_by_role("status")).to_have_text("This has been dealt with.")
    assert "We will ring at noon." in heard(server, "omar")[-1]
    assert say(server, "omar", choice=summary["options"][0]["id"])["results"][0]["status"] == "already_completed"
    assert len(received) == before + 1


def test_the_assistant_never_shows_an_unknown_write_as_done(page, failing, axe):
    staff_page(page, failing[0], "assistant")
    press(page, "Request a call")
    expect(page.locator(".bubble")).to_have_count(2)
    page.get_by_label("Message").fill("Ada King")
    page.keyboard.press("Enter")
    expect(page.locator("[data-state=confirm]")).to_contain_text("Ada King")
    axe(page)
    press(page, "Yes")
    expect(page.locator("[data-state=unknown]")).to_contain_text("Outcome not known yet")
    axe(page)


def test_the_demos_link_opens_a_lived_in_console(page, demo):
    page.goto(demo[0])
    expect(page.locator(".visit").nth(10)).to_be_visible()
    press(page, "Inbox")
    expect(page.get_by_text("Wants a person")).to_be_visible()


def test_every_page_is_accessible_and_fits_a_phone_and_a_desktop(page, demo, axe):
    checked = set()

    def check():
        for screen in (PHONE, DESKTOP) if page.url not in checked else ():
            page.set_viewport_size(screen)
            axe(page)
            assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"], page.url
        checked.add(page.url)

    root = demo[0].partition("/sign-in")[0]
    page.goto(root)
    check()
    sign_in(page, root, demo[1])
    for walk in [
        ["Assistant", "New conversation"],
        ["Diary", "Week", "Dr. Sara Ahmad", "Hours and days off"],
        ["Diary", "Week", "Later", "booked", "Day sheet", "Export", "Make a link"],
        ["Diary", "New booking"],
        ["Inbox", "Wants a person", "Traces", "James Carter"],
        ["Inbox", "Unmatched booking", "Back to the inbox", "Messages not delivered"],
        ["Insights", "Audit", "Business", "Catalog", "Dr. Sara Ahmad"],
    ]:
        for name in walk:
            press(page, name)
            check()
    for name in ("Diary", "Week", "Later", "booked"):
        press(page, name)
    page.locator(".visit").first.click()
    page.get_by_role("heading", name="History").wait_for()
    for name in ("Reschedule", "Back", "Cancel", "Yes", "See the booking"):
        press(page, name)
        check()
    for path in ("diary/hours?of=STAFF&id=sara-ahmad&edited=yes&hours=Sat+9-10", "diary/booking?id=none"):
        page.goto(f"{root}/{path}")
        check()
