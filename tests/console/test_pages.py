import re

import pytest

from sayso.business.folder import load_business
from sayso.catalog.events import Event
from sayso.examples.demo import move_in
from sayso.storage.tables import outbox


def state(page):
    return re.findall(r'data-state="(\w+)"', page.html)[-1]


def test_the_assistant_tells_its_states_apart_and_shows_a_report_as_a_table(clinic):
    ann, bob = clinic.staff("ann", "*"), clinic.staff("bob", "bookings:read")
    page = ann.submit(ann.get("/assistant"), "composer", text="book James Carter with Dr. Chen tomorrow at 3pm")
    assert state(page) == "select_candidate"
    earlier, page = page, ann.submit(page, "options", choice=page.values("choice")[0])
    assert state(page) == "confirm" and "1958" in page.text
    assert ann.submit(earlier, "composer", text="yes").status == 409  # that tab never showed the summary
    done, again = (ann.submit(page, "composer", text="yes") for _ in range(2))
    assert done.text == again.text and "reference" in done.text
    report = ann.submit(ann.get("/assistant"), "composer", text="how many appointments tomorrow")
    assert "<td>Dr. Daniel Chen</td><td>1</td>" in report.html and "Dr. Daniel Chen: " not in report.text
    assert state(ann.submit(report, "composer", text="blorp the zindle")) == "clarify"
    assert state(bob.submit(bob.get("/assistant"), "composer", text="revenue report")) == "denied"
    assert bob.get("/assistant", conversation=page.values("conversation")[0]).status == 404


def test_the_catalog_is_paged_in_order_and_its_search_follows_changes(clinic):
    ann, harness = clinic.staff("ann", "*"), clinic.harness

    def names(**query):
        return re.findall(r'entity\?[^"]*">([^<]*)', ann.get("/business/catalog", of="PATIENT", **query).html)

    assert names(q="zoe") == names(q="(916) 555-0110") == ["Zoë O&#39;Brien"]
    assert names(q="Maria Lopes") == ["Maria Lopez"]
    added = [Event.entity("PATIENT", f"x{n}", {"name": f"Extra {n:03}"}) for n in reversed(range(60))]
    harness.run(harness.tenant.apply([*added, Event.entity("PATIENT", "zoe-obrien", None, 9)]))
    assert names(q="extra", page=2) == [f"Extra {n:03}" for n in range(50, 60)]
    assert names(q="zoe") == []


def test_insights_count_where_people_gave_up_and_what_was_not_understood(salon):
    harness = salon.harness
    for text in ("I'd like a haircut", "Blorp the zindle", "blorp the zindle", 'hi "understood":false'):
        harness.chat().say(text)
    harness.wait(3600)
    harness.chat().say("I'd like a haircut")  # they may still answer
    page = salon.staff("ann", "*").get("/insights").text
    assert "Customer conversations 5" in page
    assert re.search(r"Book [^:]+: choosing the \w+ 1 ", page) and "Blorp the zindle 2" in page
    assert "zindle" not in salon.staff("bob", "reports:read").get("/insights").text


def test_a_reply_that_was_not_sent_and_data_that_was_refused_are_shown_as_such(salon):
    ann, harness = salon.staff("ann", "inbox"), salon.harness
    harness.chat(id="sms:+14155550100", channel="sms").say("Can I talk to a person?")
    item = ann.submit(ann.get("/inbox/item", id=harness.inbox()[0].id), "Your reply", text="See you soon")
    assert re.search(r"See you soon ann · [^·]+ Waiting to be sent", item.text)
    with harness.database.transaction() as connection:
        connection.execute(outbox.update().values(status="no_channel"))
    assert "See you soon Not sent" in ann.get("/inbox/undelivered").text

    push = b'{"message": {"data": "bm90IGpzb24=", "messageId": "1"}, "subscription": "s"}'
    ann.fetch("POST", "/v1/businesses/salon/catalog/pubsub", push, {"authorization": "Bearer operator-key"})
    refused = ann.get("/inbox/item", id=harness.inbox()[-1].id).text
    assert "Catalog data refused" in refused and "None of it was applied" in refused


def test_the_demo_adds_nothing_to_storage_that_is_in_use(clinic):
    ann = clinic.staff("ann", "*")
    assert move_in(load_business("example:clinic"), clinic.harness.database) is None
    assert "Bookings 0 Customer conversations 0" in ann.get("/insights").text


@pytest.mark.slow
@pytest.mark.parametrize("example", ["bistro", "shop"])
def test_every_section_opens_for_any_business(example, office):
    owner = office(example).staff("owner", "*")
    for path in ("", "/assistant", "/inbox", "/insights", "/traces", "/business", "/business/catalog", "/audit"):
        assert owner.get(path).status == 200
    for mode in ("day", "week", "sheet"):
        assert owner.get("/diary", mode=mode).status == 200


def test_a_reply_that_is_submitted_twice_is_sent_once(salon):
    ann, harness = salon.staff("ann", "inbox"), salon.harness
    harness.chat(id="sms:+14155550100", channel="sms").say("Can I talk to a person?")
    form = ann.get("/inbox/item", id=harness.inbox()[0].id)
    for text in ("One moment", "One moment", "Found it"):
        latest = ann.submit(form, "Your reply", text=text)
    assert (latest.text.count("One moment"), latest.text.count("Found it")) == (1, 1)
    assert "other than text" not in latest.text
    assert ann.submit(latest, "Your reply", text="One moment").text.count("One moment") == 2
    with harness.database.reading() as connection:
        assert sum("One moment" in row.body for row in connection.execute(outbox.select())) == 2
