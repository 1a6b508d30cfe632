from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from sayso import Actor, Conflict, Event, Slot
from sayso.storage.inbox import close_items, numbered, open_items
from tests.providers.bench import ANN, BOB, DESK, at, booking_outcomes, link, outcome, thing, write_folder

MORNING = "Mon-Fri 9am-12pm"
KIM = thing("STAFF", "kim", hours=MORNING)
ALL = ["09:00", "09:30", "10:00", "10:30", "11:00", "11:30"]
LINKS = {"performs": ("STAFF", "SERVICE"), "works_at": ("STAFF", "LOCATION"), "stands_in": ("ROOM", "LOCATION")}


@pytest.fixture
def business(tmp_path, bench):
    def start(*events, resources=("STAFF",), rules=""):
        used = {event.relation for event in events}
        schema = {
            "dimensions": [{"id": id} for id in ("STAFF", "SERVICE", "LOCATION", "ROOM")]
            + [{"id": "PERSON", "scopes": ["p"]}],
            "relationships": [{"name": name, "from": a, "to": b} for name, (a, b) in LINKS.items() if name in used],
            "outcomes": [
                *booking_outcomes("STAFF? SERVICE? LOCATION? party_size? PERSON?"),
                outcome("create_order", "SERVICE name"),
                outcome("list_orders", "", "ORDER"),
            ],
        }
        return bench(
            write_folder(tmp_path, f'kind = "builtin"\nresources = {list(resources)}\n{rules}', schema, events)
        )

    return start


def test_times_keep_to_everyones_hours_and_days_off(business):
    b = business(
        thing("STAFF", "kim", hours="Mon-Fri 9-5, lunch 10-10:30", closed="2027-03-03"),
        thing("LOCATION", "north", hours="Daily 8am-11:30am"),
        link("works_at", {"hours": "Tue-Fri 9:30-6"}, STAFF="kim", LOCATION="north"),
        rules='closed = "March 4"',
    )
    assert [list(b.slots(day, STAFF="kim")) for day in range(1, 5)] == [[], ["09:30", "10:30", "11:00"], [], []]


def test_a_buffer_keeps_bookings_apart_but_may_run_past_closing(business):
    b = business(KIM, thing("SERVICE", "long", duration=60, buffer=15))
    assert list(b.slots(2, SERVICE="long")) == ALL[:-1]
    b.book(2, "10:00", SERVICE="long")
    assert [list(b.slots(2)), list(b.slots(2, SERVICE="long"))] == [["09:00", "09:30", "11:30"], []]


def test_a_night_shift_keeps_to_the_wall_clock_when_the_clocks_change(business):
    b = business(thing("STAFF", "kim", hours="Sat 11pm-4am"), rules="step_minutes = 60\nhorizon_days = 300")
    assert list(b.slots(14)) == ["00:00", "01:00", "03:00"]
    autumn = [slot["fields"]["start"][11:] for slot in b.call("list_slots", day="2027-11-07").data["entities"]]
    assert autumn[:4] == ["00:00:00-07:00", "01:00:00-07:00", "01:00:00-08:00", "02:00:00-08:00"]


def test_a_resource_that_nobody_chooses_is_found_at_the_yes(business):
    staff = [thing("STAFF", id, hours=MORNING) for id in "abc"]
    b = business(*staff, thing("ROOM", "r1"), thing("ROOM", "r2"), resources=("STAFF", "ROOM"))
    offered = [b.slots(2, STAFF=id)["09:00"] for id in "abc"]
    assert [b.call("create_booking", SLOT=slot).status for slot in offered] == ["succeeded", "succeeded", "conflict"]
    assert list(b.slots(2)) == ALL[1:]


def test_with_no_one_chosen_each_time_comes_once_with_someone_who_may_do_it(business):
    staff = [thing("STAFF", id, hours=MORNING) for id in "abc"]
    b = business(*staff, thing("SERVICE", "cut"), *(link("performs", STAFF=id, SERVICE="cut") for id in "bc"))
    assert [b.book(2, "09:00", SERVICE="cut")["fields"]["STAFF"] for _ in range(2)] == ["b", "c"]
    assert list(b.slots(2, SERVICE="cut")) == ALL[1:]


def test_a_party_takes_the_smallest_table_and_counts_against_capacity(business):
    tables = [thing("ROOM", id, seats=seats) for id, seats in (("a", 6), ("b", 2), ("c", 4))]
    b = business(thing("LOCATION", "hall", hours=MORNING, capacity=9), *tables, resources=("LOCATION", "ROOM"))
    assert b.slots(2, party_size=7) == {}
    b.book(2, "09:00", party_size=2)
    assert b.book(2, "09:00", party_size=6)["fields"]["party_size"] == 6
    assert ["09:00" in b.slots(2, party_size=size) for size in (1, 2)] == [True, False]


def test_a_class_is_shared_only_by_those_who_start_together(business):
    b = business(KIM, thing("SERVICE", "class", duration=60, capacity=2), thing("SERVICE", "solo"))
    b.book(2, "09:00", SERVICE="class")
    assert list(b.slots(2, SERVICE="class")) == ["09:00", "10:00", "10:30", "11:00"]
    assert list(b.slots(2, SERVICE="solo")) == ALL[2:]
    b.book(2, "09:00", BOB, SERVICE="class")
    b.book(2, "11:00", SERVICE="solo")
    assert list(b.slots(2, SERVICE="class")) == ["10:00"]


@pytest.mark.parametrize("capacity", [1, 3])
def test_racing_transactions_take_no_more_than_there_is(business, capacity):
    b, together = business(thing("STAFF", "kim", hours=MORNING, capacity=capacity)), Barrier(8)
    movers = [b.book(3, clock)["id"] for clock in ALL[:4]]

    def take(mover):
        slot = Slot(at(2, "09:00"), {"STAFF": "kim"})
        together.wait()
        try:
            with b.diary() as diary:
                return diary.move(mover, slot) if mover else diary.book(slot)
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        won = [booking for booking in pool.map(take, movers + [None] * 4) if booking]
    assert len(won) == len(b.bookings(DESK, day="2027-03-02")) == capacity
    assert len(b.bookings(DESK, day="2027-03-03")) == 4 - sum(booking.id in movers for booking in won)


def test_one_key_sent_many_times_at_once_books_once(business):
    b = business(thing("STAFF", "kim", hours=MORNING, capacity=9))
    request = b.request("create_booking", SLOT=b.slots(2)["09:00"])
    assert len({answer.data["reference"] for answer in b.at_once([request] * 6)}) == len(b.bookings()) == 1


def test_a_move_may_overlap_its_old_time_and_a_conflict_keeps_it(business):
    b = business(KIM, thing("SERVICE", "long", duration=60))
    id = b.book(2, "09:00", SERVICE="long")["id"]
    offered = b.slots(2, BOOKING=id)
    b.book(2, "11:00", BOB)
    assert (b.call("move_booking", BOOKING=id, SLOT=offered["10:30"]).status, b.bookings()) == (
        "conflict",
        ["02T09:00"],
    )
    moved = b.call("move_booking", DESK, BOOKING=id, SLOT=offered["09:30"]).data["entities"][0]["fields"]
    assert (moved["end"][11:16], moved["SERVICE"], list(b.slots(2))) == ("10:30", "long", ["09:00", "10:30", "11:30"])
    with b.diary() as diary:
        assert [(change.action, change.actor.id) for change in diary.history(id)] == [
            ("booked", "ann"),
            ("moved", "desk"),
        ]


def test_nobody_reaches_anothers_booking(business):
    b = business(KIM)
    id, slot = b.book(2, "09:00")["id"], b.slots(2)["11:00"]
    for stranger in (BOB, Actor("staff", "ann"), Actor("customer", "desk", DESK.scopes)):
        assert b.bookings(stranger, name="Ann Lee") == []
        assert b.call("cancel_booking", stranger, BOOKING=id).error_code == "booking_not_found"
        assert b.call("move_booking", stranger, BOOKING=id, SLOT=slot).error_code == "booking_not_found"
    b.call("create_booking", BOB, SLOT=slot, customer="ann")
    assert b.bookings() == ["02T09:00"]


def test_staff_are_not_bound_by_notice_horizon_or_the_cancellation_window(business):
    b = business(KIM, rules="notice_minutes = 180\nhorizon_days = 5\ncancel_minutes = 2880")
    assert [list(b.slots(1)), b.slots(9), list(b.slots(9, DESK))] == [ALL[4:], {}, ALL]
    soon = b.slots(1, DESK)["09:00"]
    assert b.call("create_booking", SLOT=soon).error_code == "too_soon"
    b.call("create_booking", DESK, SLOT=soon, name="José Ruiz")
    id = b.book(2, "09:00")["id"]
    assert [b.bookings(DESK), b.bookings(DESK, name="ruiz jose")] == [["01T09:00", "02T09:00"], ["01T09:00"]]
    codes = [b.call("cancel_booking", actor, BOOKING=id).error_code for actor in (ANN, DESK, DESK)]
    assert codes == ["too_late_to_change", None, "booking_cancelled"]


def test_a_slot_is_checked_against_the_catalog_as_it_is_at_the_yes(business):
    long_id = "k, i=m" * 30
    b = business(thing("STAFF", long_id, hours=MORNING))
    slots = b.slots(2)
    assert b.call("create_booking", SLOT=slots["09:00"]).data["entities"][0]["fields"]["STAFF"] == long_id
    for version, (fields, code) in enumerate(
        [({"hours": "Wed 9-5"}, "closed"), ({"hours": "ask"}, "diary_unreadable"), (None, "not_offered")], 1
    ):
        b.publish(Event.entity("STAFF", long_id, fields, version))
        assert b.call("create_booking", SLOT=slots["10:00"]).error_code == code
        with b.diary() as diary:
            assert len(diary.stranded()) == 1
    assert b.call("create_booking", SLOT="nonsense").error_code == "unknown_slot"


def test_existing_appointments_hold_their_time_once_and_clashes_are_reported(business):
    b = business(KIM)
    with b.diary() as diary:
        early = diary.adopt("row 1", Slot(at(2, "08:15"), {"STAFF": "kim"}, at(2, "09:45")), "Ann")
        clash = diary.adopt("row 2", Slot(at(2, "09:30"), {"STAFF": "kim"}), "Bob")
        again = diary.adopt("row 1", Slot(at(2, "08:15"), {"STAFF": "kim"}), "Ann")
    assert (early.clashes, clash.clashes, again.new, again.booking) == ([], [early.booking], False, early.booking)
    assert list(b.slots(2)) == ALL[2:]
    assert list(b.slots(3, DESK, BOOKING=early.booking.id)) == ALL[:4]


def test_a_booking_follows_the_record_that_it_is_for_and_goes_through_stages(business):
    b = business(KIM, thing("PERSON", "maria"), thing("PERSON", "mary"))
    made = b.call("create_booking", DESK, SLOT=b.slots(2)["09:00"], PERSON="maria").data["entities"][0]
    assert (made["fields"]["name"], made["fields"]["PERSON"]) == ("Maria", "maria")
    with b.diary() as diary:
        diary.reassign(made["id"], subject=("PERSON", "mary"), customer="ann")
        diary.mark(made["id"], "arrived")
        assert diary.find(subject=("PERSON", "maria"), statuses=None) == []
        assert [booking.status for booking in diary.find(subject=("PERSON", "mary"), statuses=None)] == ["arrived"]
    assert (b.call("cancel_booking", BOOKING=made["id"]).error_code, list(b.slots(2))) == ("booking_over", ALL[1:])


def test_an_order_reaches_the_inbox_and_only_its_customer_sees_how_it_stands(business, database):
    b = business(thing("SERVICE", "hamper"))
    reference = b.call("create_order", SERVICE="hamper", name="Ann Lee").data["reference"]

    def statuses(actor):
        return [order["fields"]["status"] for order in b.call("list_orders", actor).data["entities"]]

    assert (statuses(ANN), statuses(BOB)) == (["received"], [])
    with database.transaction() as connection:
        [item] = open_items(connection, b.business.id)
        close_items(connection, b.business.id, numbered(item.id), "desk")
    assert item.kind == "order" and all(words in item.summary for words in (reference, "Hamper", "Ann Lee"))
    assert statuses(ANN) == ["completed"]


@pytest.mark.parametrize("dimension", ["STAFF", "ROOM"])
def test_a_business_that_names_no_resources_does_not_double_book(tmp_path, bench, dimension):
    outcomes = [outcome("list_slots", f"{dimension} day?", "SLOT"), outcome("create_booking", "SLOT name")]
    schema = {"dimensions": [{"id": dimension}], "outcomes": outcomes}
    b = bench(write_folder(tmp_path, 'kind = "builtin"', schema, [thing(dimension, "one", hours=MORNING)]))
    b.book(2, "09:00", **{dimension: "one"})
    assert list(b.slots(2, **{dimension: "one"})) == ALL[1:]
