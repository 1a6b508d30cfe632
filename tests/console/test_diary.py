import json
import re

from sqlalchemy import func, select

from sayso.catalog.events import Event
from sayso.operations.actor import Actor
from sayso.runtime.forms import submit
from sayso.runtime.harness import Harness
from sayso.storage.tables import writes
from tests.console.conftest import Office
from tests.serving import copy_example

TUESDAY = "2031-03-04"
SARA = {"of": "STAFF", "id": "sara-ahmad"}


def book(staff):
    """Maria Lopez with Dr. Sara Ahmad, at nine on Tuesday. Returns the form and the booking's id."""
    chosen = {"PATIENT": "maria-lopez", "STAFF": "sara-ahmad", "day": TUESDAY}
    form = staff.get("/diary/do", outcome="appointment.book", **chosen)
    done = staff.submit(form, "Yes", SLOT=form.values("SLOT")[0])
    assert "Succeeded" in done.text
    return form, re.search(r"booking\?id=(\w+)", done.html)[1]


def test_a_form_writes_through_the_gate_and_only_once(clinic):
    ann = clinic.staff("ann", "*")
    form, id = book(ann)
    assert "Already completed" in ann.submit(form, "Yes", SLOT=form.values("SLOT")[0]).text
    with clinic.harness.database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(writes)) == 1
    assert "Maria Lopez 9:00 AM" in ann.get("/diary", day=TUESDAY).text

    cancel = ann.get("/diary/do", outcome="appointment.cancel", BOOKING=id)
    move = ann.get("/diary/do", outcome="appointment.reschedule", BOOKING=id, day="2031-03-05")
    assert "Succeeded" in ann.submit(move, "Yes", SLOT=move.values("SLOT")[1]).text
    assert "Maria Lopez 9:30 AM" in ann.get("/diary", day="2031-03-05").text
    assert ann.submit(cancel, "Yes").status == 409  # it showed the old time
    ann.submit(ann.get("/diary/do", outcome="appointment.cancel", BOOKING=id), "Yes")
    assert "Maria Lopez" not in ann.get("/diary", day="2031-03-05").text


def test_a_form_reads_typed_values_as_the_assistant_does(salon):
    ann, chosen = salon.staff("ann", "*"), {"STAFF": "priya-nair", "SERVICE": "haircut", "LOCATION": "midtown"}
    given = {"outcome": "BOOK", "day": "2031-03-06", "name": "=Lena Fox", **chosen}
    assert "whole phone number" in ann.get("/diary/do", **given, phone="12").text
    form = ann.get("/diary/do", **given, phone="+1 415 555 0134")
    ann.submit(form, "Yes", SLOT=form.values("SLOT")[0])
    table = ann.get("/diary/bookings.csv", **{"from": TUESDAY, "to": "2031-03-09"}).html
    assert '"\'=Lena Fox"' in table and "+14155550134" in table


def test_a_day_off_lists_the_bookings_that_it_hits_before_it_is_saved(clinic, replica):
    ann = clinic.staff("ann", "*")
    book(ann)
    assert "Every booking still fits" in (other := ann.get("/diary/hours", **SARA, **{"from": "2031-03-05"})).text
    preview = ann.get("/diary/hours", **SARA, **{"from": TUESDAY, "to": "2031-03-06"})
    assert "1 booking falls outside" in preview.text and "Maria Lopez" in preview.text
    assert "Outside hours" not in ann.get("/diary", day=TUESDAY).text

    assert "Saved" in ann.submit(preview, "Save").text
    assert "Outside hours" in ann.get("/diary", day=TUESDAY).text
    assert ann.submit(other, "Save").status == 409  # it would undo the change just made
    assert replica.staff("bob", "*").get("/diary/hours", **SARA).values("closed") == [f"{TUESDAY} to 2031-03-06"]
    assert ann.submit(preview, "Save", hours="whenever").status == 422


def test_hours_that_belong_to_a_relation_are_edited_there(clinic):
    ann, tenant = clinic.staff("ann", "*"), clinic.harness.tenant
    link = Event.link("works_at", [("STAFF", "sara-ahmad"), ("LOCATION", "riverside")], {"hours": "Mon 9-11"}, 5)
    clinic.harness.run(tenant.apply([link]))
    form = ann.get("/diary/hours", **SARA, **{"from": "2031-12-01"})
    box = next(name for name, value in form.form("Save")[1].items() if value == "Mon 9-11")
    assert "Tue, Mar 4 10:00 AM – 11:00 AM" in ann.submit(form, "Save", **{box: "Tue 10-11"}).text
    assert tenant.catalog.relation_fields("works_at", link.members) == {"hours": "Tue 10-11"}


def test_someone_who_may_not_see_a_record_learns_nothing_of_it_and_changes_nothing(clinic):
    ann = clinic.staff("ann", "*")
    _, id = book(ann)
    talk = ann.submit(ann.get("/assistant"), "composer", text="find Maria Lopez")
    bob = clinic.staff("bob", "bookings:read", "traces:read", "audit:read", "inbox", "reports:read")
    pages = [
        *(bob.get("/diary", day=TUESDAY, mode=mode, who="sara-ahmad") for mode in ("day", "week", "sheet")),
        bob.get("/diary/booking", id=id),
        bob.get("/diary/bookings.csv", **{"from": TUESDAY, "to": TUESDAY}),
        bob.get("/diary/hours", **SARA, **{"from": TUESDAY}),
        bob.get("/traces/conversation", id=talk.values("conversation")[0]),
        *map(bob.get, ("/traces", "/audit", "/business", "/business/catalog", "/insights")),
    ]
    for page in pages:
        assert (page.status, "maria" in page.html.lower()) == (200, False), page.path
    hidden, absent = (bob.get("/business/entity", of=of, id="maria-lopez") for of in ("PATIENT", "NOTHING"))
    assert (hidden.status, hidden.text) == (404, absent.text)
    assert bob.get("/diary/do", outcome="appointment.cancel", BOOKING=id).status == 403
    save = ann.get("/diary/hours", **SARA, **{"from": TUESDAY})
    assert "bookings:write" in bob.submit(save, "Save", csrf=pages[0].values("csrf")[0]).text


def test_every_page_that_shows_a_record_reaches_the_audit_log(clinic):
    ann, bob = clinic.staff("ann", "*"), clinic.staff("bob", "bookings:read", "patients:read")
    _, id = book(ann)
    bob.get("/diary", day=TUESDAY)
    bob.get("/diary/booking", id=id)
    bob.get("/diary/bookings.csv", **{"from": TUESDAY, "to": TUESDAY})
    bob.get("/business/catalog", of="PATIENT", q="lopez")
    bob.get("/business/entity", of="PATIENT", id="maria-lopez")
    bob.get("/business/catalog", of="PATIENT", q="carter")
    assert ann.get("/audit", who="bob", of="PATIENT", id="maria-lopez").text.count("Was shown:") == 5


def test_a_booking_stays_in_sight_when_its_day_is_blocked_or_its_person_leaves(clinic):
    ann, harness = clinic.staff("ann", "*"), clinic.harness
    book(ann)
    block = {"STAFF": "sara-ahmad", "date": TUESDAY}
    harness.run(submit(harness.tenant, Actor("staff", "ann", frozenset("*")), "appointment.block", block, "form"))
    assert "Dr. Sara Ahmad 1 booked Maria Lopez 9:00 AM · Outside hours" in ann.get("/diary", day=TUESDAY).text
    harness.run(harness.tenant.apply([Event.entity("STAFF", "sara-ahmad", None, 9)]))
    assert "Dr. Sara Ahmad Time For" in ann.get("/diary", day=TUESDAY, mode="sheet").text


def test_a_booking_with_a_leaver_is_named_flagged_on_every_day_and_can_be_given_to_a_colleague(salon):
    ann, harness = salon.staff("ann", "*"), salon.harness
    given = {"day": "2031-03-06", "SERVICE": "haircut", "LOCATION": "midtown"}
    form = ann.get("/diary/do", outcome="BOOK", STAFF="priya-nair", name="Lena Fox", phone="+14155550134", **given)
    id = re.search(r"booking\?id=(\w+)", ann.submit(form, "Yes", SLOT=form.values("SLOT")[0]).html)[1]
    harness.run(harness.tenant.apply([Event.entity("STAFF", "priya-nair", None, 9)]))
    assert "To move or cancel: 1" in (today := ann.get("/diary").text) and "Lena Fox" in today
    assert "No longer offered: Priya Nair" in ann.get("/diary", day=given["day"]).text
    assert "Priya Nair No longer listed" in ann.get("/diary/booking", id=id).text
    assert "Priya Nair" in ann.get("/diary/bookings.csv", **{"from": TUESDAY, "to": "2031-03-09"}).html

    given |= {"day": TUESDAY, "STAFF": "marco-bellini"}
    form = ann.get("/diary/do", outcome="MOVE", BOOKING=id, filled="yes", **given)
    assert "Succeeded" in ann.submit(form, "Yes", SLOT=form.values("SLOT")[0]).text
    assert "To move or cancel" not in ann.get("/diary").text


def test_a_date_at_the_end_of_the_calendar_is_explained_in_a_form(tmp_path, database):
    schema = copy_example("salon", tmp_path) / "schema.json"
    content = json.loads(schema.read_text())
    [booking] = (outcome for outcome in content["outcomes"] if outcome["id"] == "BOOK")
    booking["fields"].append({"key": "wedding", "type": "date"})
    schema.write_text(json.dumps(content))
    with Harness(schema.parent, database=database) as harness:
        page = Office(harness).staff("ann", "*").get("/diary/do", outcome="BOOK", filled="yes", wedding="9999-12-31")
    assert "not a date" in page.text
