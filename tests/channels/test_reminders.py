import re
from datetime import UTC, datetime, time
from zoneinfo import ZoneInfo

import pytest

from sayso.business.channel_settings import Reminders
from sayso.business.diary import open_diary
from sayso.channels.api_access import OPERATOR
from sayso.channels.reminders import send_time
from sayso.channels.tables import contacts
from sayso.diary.slots import Slot
from tests.channels.switchboard import SITE, SMS, WHATSAPP, Texter, Visitor, WhatsAppUser, day, request, words


def at(board, ahead, hour):
    board.harness.clock.at = datetime.combine(day(ahead), time(hour), UTC).timestamp()
    return board.work()


def book(person, **about):
    person.say(request(**about))
    person.say("yes")
    return person


@pytest.mark.parametrize(
    ("start", "hours", "expected"),
    [
        ("03-09 14:00", 24, "03-08 14:00"),
        ("03-09 07:00", 24, "03-08 09:00"),
        ("03-09 22:00", 24, "03-08 19:30"),
        ("03-09 09:30", 2, "03-08 19:30"),
        ("03-14 14:00", 24, "03-13 13:00"),  # the clocks go forward in between
    ],
)
def test_a_reminder_goes_in_sociable_hours(start, hours, expected):
    moment = datetime.fromisoformat(f"2027-{start}").replace(tzinfo=ZoneInfo("America/Los_Angeles"))
    assert f"{send_time(moment, hours, Reminders()):%m-%d %H:%M}" == expected


def test_it_is_sent_once_and_can_be_answered_to_cancel_that_booking(board):
    texter = book(book(Texter(board), ahead=9), ahead=5)
    assert not at(board, 4, 9)
    (reminder,) = at(board, 4, 10)
    assert "10:00 AM" in reminder["Body"] and "Lena" not in reminder["Body"] and not at(board, 4, 11)
    assert "Shall I cancel it?" in texter.say(re.search(r"(\d)\. Cancel it", reminder["Body"])[1])
    texter.say("yes")
    assert [booking["status"] for booking in board.bookings()] == ["cancelled", "booked"]


def test_it_follows_a_move_and_a_cancellation(board):
    texter = book(Texter(board))
    texter.say(f"Move my booking to {day(7)} at 3pm")
    texter.say("yes")
    assert not at(board, 4, 10)
    board.services.refusals = [(503, {})]
    assert not at(board, 6, 15) and "3:00 PM" in board.outbox()[-1].text
    chat = board.harness.chat(id=f"sms:{texter.number}")
    chat.say("Cancel my booking")
    chat.tap("yes")
    board.hurry()
    assert not board.work() and board.outbox()[-1].status == "withdrawn"


def test_after_an_outage_it_waits_for_the_morning(board):
    book(Texter(board))
    assert not at(board, 5, 3) and at(board, 5, 9)


def test_the_number_given_on_the_web_is_reminded_and_reaches_only_that_booking(open_board):
    board = open_board(SMS + f'[web]\npublic_url = "{SITE}"')
    book(book(Visitor(board), name="Lena Fox, phone 415 555 0102"), ahead=9)
    (reminder,) = at(board, 4, 10)
    assert reminder["To"] == "+14155550102" and f"{SITE}/chat/riverside/booking/" in reminder["Body"]
    (texter := Texter(board)).say("1")
    texter.say(f"{day(6)} at 2pm")
    texter.say("yes")
    assert [booking["start"][:16] for booking in board.bookings()] == [f"{day(6)}T14:00", f"{day(9)}T10:00"]
    assert texter.say("See my bookings").count("Lena Fox") == 1


def test_on_whatsapp_it_is_a_template_whose_buttons_work_only_for_its_customer(open_board):
    user = book(WhatsAppUser(board := open_board(WHATSAPP + 'reminder_template = "remind"')))
    with board.harness.database.transaction() as connection:
        connection.execute(contacts.update(), {"heard_at": 0})
    body, _, cancel = at(board, 4, 10)[0]["template"]["components"]
    assert body["parameters"][0]["text"] == "Riverside" and body["parameters"][1]["text"].endswith("10:00 AM")
    tap = {"type": "button", "button": {"payload": cancel["parameters"][0]["payload"]}}
    stranger = WhatsAppUser(board, "14155550177")
    assert "out of date" in words(stranger.send(stranger.message(**tap)))
    assert "Shall I cancel it?" in words(user.send(user.message(**tap)))


def test_a_booking_on_a_record_is_reminded_at_its_number_with_no_way_to_change_it(board):
    harness, tenant, start = board.harness, board.harness.tenant, datetime.combine(day(5), time(10), UTC)
    record = {"op": "upsert", "type": "MEMBER", "id": "m1", "fields": {"name": "Lena Fox", "phone": "+14155550102"}}
    board.staff("catalog/events", [record])
    with harness.database.transaction() as connection:
        diary = open_diary(connection, harness.business, tenant.catalog, tenant.schema, OPERATOR, tenant.now())
        diary.book(Slot(start, {"LOCATION": "North"}, None), "Lena Fox", subject=("MEMBER", "m1"))
    (reminder,) = at(board, 4, 10)
    assert reminder["To"] == "+14155550102" and "Move it" not in reminder["Body"]
    assert "Lena" not in Texter(board).say("See my bookings")
