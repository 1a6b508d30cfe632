import re
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from sayso.catalog.events import Event
from sayso.diary.bookings import select_bookings
from sayso.errors import SaysoError
from sayso.storage.catalog import store_events

STAFF = """Name,Role,Services,Mobile
Ann Lee,Stylist,All,07700 900001
Bea Cruz,Stylist,Cut,07700 900002
Cal Dunn,Barber,"Cut, Shave",07700 900003
"""
SERVICES = "Service,Category,Minutes,Price\nCut,Hair,30,30\nShave,Face,15,12\nColour,Hair,90,80\n"
MONDAY = date.today() + timedelta(14 - date.today().weekday())
PEOPLE = {"id": "MEMBER", "scopes": ["members:read"]}
PEOPLE["fields"] = [
    {"key": key, "type": type} for key, type in (("name", "text"), ("born", "date"), ("phone", "phone"))
]


@pytest.fixture
def shop(onboard):
    return onboard({"staff.csv": STAFF, "services.csv": SERVICES}).with_storage()


def diary(business):
    with business.database.reading() as connection:
        found = select_bookings(connection, "business", ZoneInfo("Europe/London"))
    return sorted((f"{b.start:%a %H:%M}-{b.end:%H:%M}", b.name, b.choices.get("STAFF")) for b in found)


def edit_elsewhere(business, name, /, **fields):
    entity = business.entity(name)
    with business.database.transaction() as connection:
        store_events(connection, "business", [Event.entity(entity.type, entity.id, entity.fields | fields, 5)])


def test_changes_are_shown_and_applied_and_leavers_go(shop):
    report = shop.bring_in({"staff.csv": STAFF.replace("Bea Cruz,Stylist,Cut,07700 900002", "Zoe Park,Junior,Shave,")})
    assert shop.names("STAFF") == ["Ann Lee", "Cal Dunn", "Zoe Park"]
    assert all(
        line in report for line in ("- staff member Bea Cruz", "+ staff member Zoe Park", "+ Zoe Park provides: Shave")
    )
    shop.bring_in({"staff.csv": STAFF.replace('"Cut, Shave"', "Cut")})
    assert set(shop.links("Cal Dunn", "provides")) == set(shop.links("Bea Cruz", "provides")) == {"Cut"}


def test_all_covers_a_service_that_is_added_later(shop):
    shop.bring_in({"services.csv": SERVICES + "Perm,Hair,120,95\n"})
    assert set(shop.links("Perm", "provides")) == {"Ann Lee"}


def test_a_category_covers_a_service_that_is_added_to_it_later(shop):
    shop.bring_in({"staff.csv": STAFF.replace("Stylist,Cut", "Stylist,Hair")})
    shop.bring_in({"services.csv": SERVICES + "Perm,Hair,120,95\nFacial,Face,30,40\n"})
    assert set(shop.links("Bea Cruz", "provides")) == {"Cut", "Colour", "Perm"}


def test_a_file_that_differs_from_an_edit_says_so_each_time_and_can_be_made_to_win(shop):
    edit_elsewhere(shop, "Cut", price=35, description="With a wash")
    edit_elsewhere(shop, "Bea Cruz", role="Manager")
    dearer = {"services.csv": SERVICES.replace("30,30", "30,32")}
    for _ in range(2):
        report = shop.bring_in(dearer)
        assert 'price stays "35"' in report and "--overwrite" in report and "Manager" not in report
    assert 'price "35" -> "32"' in shop.bring_in(dearer, overwrite=True)
    assert shop.entity("Cut").fields.items() >= {"price": 32, "description": "With a wash"}.items()
    assert shop.entity("Bea Cruz").fields["role"] == "Manager"


def test_an_event_that_an_edit_has_overtaken_is_reported(shop):
    edit_elsewhere(shop, "Cut", price=35)
    event = '{"op": "upsert", "type": "SERVICE", "id": "cut", "version": 1, "fields": {"name": "Cut", "price": 40}}'
    assert "SERVICE cut: to change it, give a version above 5" in shop.bring_in({"catalog.jsonl": event})


def test_a_renamed_row_keeps_its_id_and_its_links(shop):
    shop.bring_in({"staff.csv": STAFF.replace("Bea Cruz", "Bea Novak")})
    shop.bring_in({"services.csv": SERVICES.replace("Shave", "Wet shave")})
    assert (shop.entity("Bea Novak").id, shop.entity("Wet shave").id) == ("bea-cruz", "shave")
    assert set(shop.links("Wet shave", "provides")) == {"Ann Lee", "Cal Dunn"}


@pytest.mark.parametrize(("answer", "id"), [(True, "bea-cruz"), (False, "zoe-park")])
def test_the_owner_is_asked_when_a_new_name_has_an_old_phone(shop, answer, id):
    asked = []
    shop.bring_in({"staff.csv": STAFF.replace("Bea Cruz", "Zoe Park")}, lambda *names: asked.append(names) or answer)
    assert (asked, shop.entity("Zoe Park").id) == ([("Bea Cruz", "Zoe Park")], id)


def test_the_owners_word_settles_a_rename_that_nothing_else_shows(shop):
    changed = STAFF.replace("Bea Cruz,Stylist,Cut,07700 900002", "Zoe Park,Junior,Cut,").replace("Dunn", "Dune")
    shop.bring_in({"staff.csv": changed}, said={"bea cruz": "Zoe Park", "Cal Dunn": None})
    assert (shop.entity("Zoe Park").id, shop.entity("Cal Dune").id) == ("bea-cruz", "cal-dune")


def test_row_numbers_that_shift_do_not_pass_one_persons_id_to_another(onboard):
    business = onboard({"staff.csv": "#,Name,Role\n1,Ann Lee,A\n2,Bea Cruz,B\n3,Cal Dunn,C\n"})
    business.bring_in({"staff.csv": "#,Name,Role\n1,Bea Cruz,B\n2,Cal Dunn,C\n3,Zoe Park,D\n"})
    assert [business.entity(name).id for name in business.names("STAFF")] == ["2", "3", "zoe-park"]


def test_a_file_under_a_new_name_replaces_its_old_copy_and_a_short_one_only_adds(shop):
    shop.bring_in({"staff (2).csv": STAFF.rpartition("Cal")[0]})
    shop.bring_in({"new staff.csv": "Name,Role,Services,Mobile\nZoe Park,Junior,Cut,\n"})
    assert shop.names("STAFF") == ["Ann Lee", "Bea Cruz", "Zoe Park"]


def test_edits_made_elsewhere_are_kept(shop):
    edit_elsewhere(shop, "Cut", price=35, duration=40, name="Classic cut")
    shop.append(Event.entity("SERVICE", "fringe", {"name": "Fringe"}), Event.entity("SERVICE", "shave", None, 1))
    report = shop.bring_in({"services.csv": SERVICES.replace("Cut,Hair,30,30", "Cut,Cuts,30,32")})
    assert shop.entity("Classic cut").fields == {"name": "Classic cut", "category": "Cuts", "duration": 40, "price": 35}
    assert shop.names("SERVICE") == ["Classic cut", "Colour", "Fringe"]
    assert 'price stays "35", though the file now says "32"' in report


def test_hours_in_a_file_take_the_place_of_those_assumed(shop):
    shop.bring_in({"hours.csv": "Day,Open,Close\nTue-Sat,10:00,18:00\n"})
    assert shop.entity("Ann Lee").fields["hours"] == "Tue-Sat 10:00-18:00"


def test_appointments_hold_their_time_once_and_trouble_is_listed(shop):
    table = f"""Date,Time,Client,Treatment,With,Status
{MONDAY:%d/%m/%Y},9:00 AM,Pia Roth,Colour,Ann,
{MONDAY:%d/%m/%Y},10:00,Sam Oke,Cut,Ann Lee,
{MONDAY:%d/%m/%Y},2:00-2:45,Lou Ito,Fade,Cal Dunn,
{MONDAY:%d/%m/%Y},11:00,Max Orr,Cut,Dave,
{MONDAY:%d/%m/%Y},11:00,Kit Fry,Cut,Bea,Cancelled
{MONDAY:%d/%m/%Y},soon,Eve Day,Cut,Bea,
01/01/2020,11:00,Old Tom,Cut,Bea,
"""
    report = shop.bring_in({"diary.csv": table})
    shop.bring_in({"diary again.csv": table})
    assert diary(shop) == [
        ("Mon 09:00-10:30", "Pia Roth", "ann-lee"),
        ("Mon 10:00-10:30", "Sam Oke", "ann-lee"),
        ("Mon 14:00-14:45", "Lou Ito", "cal-dunn"),
    ]
    for said in (
        "row 3: Sam Oke",
        "clashes with Pia Roth",
        'row 4: no service is called "Fade"',
        "row 5: Max Orr",
        "row 7",
    ):
        assert said in report


def test_a_calendar_with_repeats_becomes_bookings(shop):
    def at(weeks, time):
        return f"TZID=Europe/London:{MONDAY + timedelta(weeks=weeks):%Y%m%d}T{time}00"

    events = [
        f"UID:1\nSUMMARY:Pia Roth - Cut with Bea\nDTSTART;{at(0, '0900')}\nDTEND;{at(0, '0930')}\n"
        f"RRULE:FREQ=WEEKLY;COUNT=3\nEXDATE;{at(1, '0900')}",
        f"UID:1\nSUMMARY:Pia Roth - Cut with Bea\nRECURRENCE-ID;{at(2, '0900')}\n"
        f"DTSTART;{at(2, '1500')}\nDURATION:PT1H",
        f"UID:2\nSUMMARY:Shave for Sam\nDESCRIPTION:Cal Dunn\nDTSTART:{MONDAY:%Y%m%d}T110000",
    ]
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    shop.bring_in({"export.ics": f"BEGIN:VCALENDAR\nVERSION:2.0\n{body}END:VCALENDAR\n"})
    assert diary(shop) == [
        ("Mon 09:00-09:30", "Pia Roth", "bea-cruz"),
        ("Mon 11:00-11:15", "Sam", "cal-dunn"),
        ("Mon 15:00-16:00", "Pia Roth", "bea-cruz"),
    ]


@pytest.mark.parametrize(
    ("line", "booked"), [("ATTENDEE;CN=Roth, Pia:mailto:pia@example.com", 2), ("UID:again", 2), ("RECURRENCE-ID:x", 1)]
)
def test_an_oddly_written_event_does_not_stop_the_rest_of_a_calendar(shop, line, booked):
    event = (
        f"BEGIN:VEVENT\nUID:{{0}}\nSUMMARY:Shave with Cal Dunn\nDTSTART:{MONDAY:%Y%m%d}T{{0}}0000\n{{1}}\nEND:VEVENT\n"
    )
    report = shop.bring_in({"a.ics": f"BEGIN:VCALENDAR\n{event.format(10, line)}{event.format(11, '')}END:VCALENDAR"})
    assert len(diary(shop)) == booked and ("cannot be read" in report) == (booked == 1)


def test_an_appointment_with_nobody_is_reported_although_the_settings_name_no_resources(shop):
    settings = shop.path / "business.toml"
    settings.write_text(re.sub("resources = .*", "", settings.read_text()))
    report = shop.bring_in({"bookings.csv": f"Start,Customer,Service\n{MONDAY} 10:00,Pia Roth,Shave\n"})
    assert "holds no time" in report and not diary(shop)


def test_a_leavers_bookings_are_kept_and_listed(shop):
    start = datetime.combine(MONDAY, datetime.min.time()).replace(hour=10)
    shop.bring_in({"bookings.csv": f"Start,Customer,Staff,Service\n{start},Pia Roth,Cal Dunn,Shave\n"})
    report = shop.bring_in({"staff.csv": STAFF.rpartition("Cal")[0]})
    assert "nobody has been told\n  Pia Roth on Mon" in report and "no longer offered: Cal Dunn" in report
    assert len(diary(shop)) == 1


def test_records_with_scopes_go_to_storage_only_and_only_once(shop):
    shop.edit_schema(lambda schema: schema["dimensions"].append(PEOPLE))
    table = "First name,Last name,D.O.B.,Mobile,Hobby\nIvy,Stone,03/04/60,07700 900777,\n"
    table += "Ivy,Stone,25/12/1999,oops,\n"
    before, report = shop.contents(), shop.bring_in({"export.csv": table})
    assert "member: 2 unchanged" in shop.bring_in({"members.csv": table})
    assert [entity.fields for entity in shop.catalog.entities("MEMBER").values()] == [
        {"name": "Ivy Stone", "born": "1960-04-03", "phone": "+447700900777"},
        {"name": "Ivy Stone", "born": "1999-12-25"},
    ]
    assert 'row 3: Mobile "oops" is not a phone number' in report and "Hobby" in report
    assert shop.contents() == before
    shop.bring_in({"services.csv": SERVICES + "Perm,Hair,120,95\n"})
    assert not any(b"Ivy" in content for content in shop.contents().values())


def test_records_with_scopes_need_storage(onboard):
    business = onboard({"services.csv": SERVICES})
    business.edit_schema(lambda schema: schema["dimensions"].append(PEOPLE))
    with pytest.raises(SaysoError, match="--data"):
        business.bring_in({"members.csv": "Name,Born\nIvy Stone,1960-04-03\n"})
