import asyncio
import hmac
import re
import time

import pytest

from sayso.channels.courier import Courier
from sayso.channels.delivery import PAUSES_S
from sayso.operations.actor import Actor
from sayso.storage.outbox import add_outbound
from tests.channels.switchboard import SMS, WHATSAPP, Texter, WhatsAppUser, day, request, words

FAULT = 500, {"error": {"code": 131000, "message": "Something went wrong"}}


def post(board, to, text, **more):
    with board.harness.database.transaction() as connection:
        add_outbound(
            connection, board.business, *to.split(":"), {"text": text}, Actor("customer", to), conversation=to, **more
        )


def statuses(board):
    return [message.status for message in board.outbox()]


def test_a_retry_keeps_one_persons_messages_in_order_and_holds_up_nobody_else(board):
    board.services.refusals = [FAULT]
    post(board, "sms:+1", "first")
    board.work()
    post(board, "sms:+1", "second")
    post(board, "sms:+2", "another's")
    assert [message["Body"] for message in board.work()] == ["another's"]
    assert statuses(board) == ["waiting", "waiting", "sent"]
    board.hurry()
    assert [message["Body"] for message in board.work()] == ["first", "second"]


def test_a_message_for_later_holds_up_nothing(board):
    post(board, "sms:+1", "later", due_at=time.time() + 3600)
    post(board, "sms:+1", "now")
    assert [message["Body"] for message in board.work()] == ["now"]


def test_replicas_send_each_message_once_and_in_order(board):
    for number in range(24):
        post(board, f"sms:+{number % 4}", f"{number:02}")
    replicas = [Courier(board.harness.engine) for _ in range(3)]

    async def race():
        while len(board.services.taken) < 24:
            await asyncio.gather(*(replica.outbound.start_due() for replica in replicas))
        await asyncio.gather(*(replica.close() for replica in replicas))

    board.harness.run(asyncio.wait_for(race(), 60))
    for line in range(4):
        texts = [message["Body"] for message in board.services.taken if message["To"] == f"+{line}"]
        assert texts == [f"{number:02}" for number in range(line, 24, 4)]


def test_a_retry_sends_only_the_parts_that_did_not_go(board):
    board.services.refusals = [None, FAULT]
    post(board, "sms:+1", "a" * 1600 + " the rest")
    board.work()
    board.hurry()
    assert [message["Body"] for message in board.work()] == ["the rest"]


@pytest.mark.parametrize("refusals", [[FAULT] * (len(PAUSES_S) + 1), [(400, {"error": {"code": 131026}})]])
def test_a_summary_that_cannot_be_delivered_is_shown_as_such_and_takes_no_yes(board, refusals):
    board.services.refusals = list(refusals)
    (user := WhatsAppUser(board)).say(request())
    for _ in refusals:
        board.hurry()
        board.work()
    (message,) = board.outbox()
    assert (message.status, message.attempts) == ("failed", len(refusals)) and "WhatsApp error 1310" in message.error
    assert [item.kind for item in board.harness.inbox()] == ["undelivered"]
    user.say("yes")
    assert not board.bookings()


def test_reports_in_any_order_only_move_a_message_forward(board):
    user = WhatsAppUser(board)
    first, second = user.say("hello")["id"], user.say(request())["id"]
    failure = {"id": second, "status": "failed", "errors": [{"code": 131026, "title": "Undeliverable"}]}
    for report in (*({"id": first, "status": s} for s in ("read", "delivered", "sent")), failure):
        board.meta_posts({"statuses": [report]})
    assert statuses(board) == ["read", "failed"]
    user.say("yes")
    assert not board.bookings()


def test_a_text_that_the_carrier_drops_is_not_left_as_sent(board):
    Texter(board).say("hello")
    board.twilio_posts(MessageSid=board.services.taken[0]["id"], MessageStatus="undelivered", ErrorCode="30003")
    assert statuses(board) == ["failed"] and not board.work()


def test_with_no_channel_a_message_is_never_shown_as_sent(open_board):
    post(board := open_board(""), "sms:+14155550101", "Your results are ready")
    assert not board.work()
    assert board.outbox()[0].label == "Not sent: no channel is set up"


def test_after_24_hours_whatsapp_takes_only_a_template(open_board):
    post(board := open_board(WHATSAPP), "whatsapp:+1", "Hello")
    assert not board.work() and "message_template" in board.outbox()[0].error
    post(board := open_board(WHATSAPP + 'message_template = "note"'), "whatsapp:+1", "Two\nlines")
    template = board.work()[0]["template"]
    assert (template["name"], template["components"][0]["parameters"][0]["text"]) == ("note", "Two lines")
    board.services.refusals = [(400, {"error": {"code": 131047}})]
    assert WhatsAppUser(board).say("hello")["type"] == "template"


def test_a_message_in_between_means_that_a_typed_yes_is_asked_again(board):
    (user := WhatsAppUser(board)).say(request())
    post(board, f"whatsapp:+{user.number}", "Shall we keep you on the waiting list?")
    board.work()
    assert "Shall I book it?" in words(user.say("yes")) and not board.bookings()


def test_staff_are_told_once_and_their_reply_reaches_the_customer(open_board):
    board = open_board(SMS + '[inbox]\ntext = ["+1 415 555 0199"]\nwebhook = "{api}/hook"\nwebhook_secret = "s"')
    Texter(board).say("I am Lena Fox and I want to talk to a person")
    hook, text = sorted(board.work(), key=lambda message: "To" in message)
    assert hook["kind"] == "handoff" and text["To"] == "+14155550199" and b"Lena" not in hook["raw"] + text["raw"]
    assert hook["headers"]["X-Sayso-Signature-256"] == "sha256=" + hmac.digest(b"s", hook["raw"], "sha256").hex()
    board.staff(f"inbox/{hook['id']}/reply", {"text": "Hello, this is Sam."})
    assert [(message["To"], message["Body"]) for message in board.work()] == [("+14155550102", "Hello, this is Sam.")]


def test_out_of_hours_the_customer_is_told_when_someone_will_read_it(open_board):
    opens = f"{day(3):%A}"
    reply = Texter(open_board(SMS + f'[inbox]\nhours = "{opens} 9am-5pm"')).say("Can I talk to a person?")
    assert re.search(f"read your message from {opens}.* at 9:00 AM", reply)
    assert "Nobody" not in Texter(open_board(SMS + '[inbox]\nhours = "24/7"'), "+1415").say("Can I talk to a person?")
