import json
from copy import copy

import pytest
from icalendar import Calendar

from sayso.business.settings import parse_settings
from sayso.channels.web import limits
from sayso.errors import FileError
from tests.channels.switchboard import Visitor, day, request


def book(visitor, **about):
    yes, _ = visitor.say(request(**about))["options"]
    return visitor.tap(yes)["receipt"]


def test_a_visitor_gets_a_card_and_a_receipt_and_sees_them_again(board):
    receipt = book(visitor := Visitor(board))
    summary, done = visitor.turns()
    assert ["Name", "Lena Fox"] in summary["summary"]["rows"] and "Lena" not in summary["text"]
    assert done["receipt"] == receipt and done["said"] == "Yes"
    (event,) = Calendar.from_ical(board.call(receipt["calendar"])[1]).walk("VEVENT")
    assert event.start.isoformat() == f"{day(5)}T10:00:00+00:00" and event["summary"] == "Riverside"
    assert Visitor(board).turns() == []


def test_a_link_moves_and_cancels_its_booking_and_opens_nothing_else(board):
    link = book(owner := Visitor(board))["manage"]
    other = Visitor(board, book(owner, ahead=9, name="Max Fox")["manage"]).opening()["options"]
    holder = Visitor(board, link)
    move, cancel = holder.opening()["options"]
    assert "Max" not in holder.say("See my bookings")["text"] and "out of date" in holder.tap(other[1])["text"]
    holder.tap(move)
    assert holder.tap(holder.say(f"{day(6)} at 2pm")["options"][0])["receipt"]["manage"] == link
    assert "2:00 PM" in holder.opening()["text"]
    holder.tap(holder.tap(cancel)["options"][0])
    assert [booking["status"] for booking in board.bookings()] == ["cancelled", "booked"]
    assert holder.opening() == {"text": "That booking has been cancelled.", "options": [], "waiting": False}
    assert Visitor(board, link[:-4] + "none").call({"text": "hello"})[0] == 404


def test_two_copies_of_a_yes_get_the_same_answer_and_write_once(board):
    (visitor := Visitor(board)).say(request())
    assert visitor.call({"id": "m", "text": "yes"}) == visitor.call({"id": "m", "text": "yes"})
    assert len(board.bookings()) == 1


def test_a_yes_typed_in_one_tab_does_not_confirm_a_summary_shown_in_another(board):
    (first := Visitor(board)).say(request())
    copy(first).say(f"make it {day(6)}")
    assert first.say("yes")["summary"] and not board.bookings()
    assert first.tap(first.turns()[-1]["options"][0])["receipt"]


@pytest.mark.parametrize("more", [{"customer": "sms:+14155550102"}, {"sent_at": "2027-01-01T00:00:00Z"}])
def test_a_visitor_says_neither_who_they_are_nor_what_time_it_is(board, more):
    assert Visitor(board).call({"text": "hello"} | more)[0] == 422


def test_a_short_session_is_refused(board):
    (visitor := Visitor(board)).session = "1234"
    assert visitor.call()[0] == 401


def test_a_flood_is_refused_even_from_new_sessions(board, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES_OF_A_SESSION", 2)
    monkeypatch.setattr(limits, "MESSAGES_OF_AN_ADDRESS", 3)
    monkeypatch.setattr(limits, "monotonic", lambda: 0)
    visitors = [Visitor(board)] * 3 + [Visitor(board), Visitor(board)]
    assert [visitor.call({"text": "hello"})[0] for visitor in visitors] == [200, 200, 429, 200, 429]


def test_a_staff_reply_reaches_the_visitor_without_the_users_name(board):
    visitor = Visitor(board)
    assert visitor.say("Can I talk to a person?")["waiting"]
    board.staff(f"inbox/{board.harness.inbox()[0].id}/reply", {"text": "Hello, how can I help?"})
    reply = visitor.turns()[-1]
    assert (reply["staff"], reply["text"]) == (True, "Hello, how can I help?") and "operator" not in json.dumps(reply)


@pytest.mark.parametrize("origin", ["example.com", "https://a.example/book", "https://a.example; script-src *"])
def test_an_origin_that_is_not_one_is_named(origin):
    with pytest.raises(FileError, match=r"web\.origins.*site's address"):
        parse_settings(f'name = "A"\ntimezone = "UTC"\nprovider.kind = "builtin"\nweb.origins = ["{origin}"]')
