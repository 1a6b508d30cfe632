import re

from sayso.channels.sms.text import compose
from tests.channels.switchboard import SITE, Texter, day, request


def test_options_are_chosen_by_number_but_a_summary_has_no_numbers(board):
    texter = Texter(board)
    number = re.search(r"^(\d)\. .*South", texter.say(f"Book a visit on {day(5)} at 10am, my name is Lena Fox"), re.M)
    summary = texter.say(number[1])
    assert "South" in summary and not re.search(r"^\d", summary, re.M) and summary.isascii()
    texter.say("1")
    assert not board.bookings()
    assert "You're booked" in texter.say("YES")


def test_the_word_cancel_only_unsubscribes_and_staff_are_told(board):
    (texter := Texter(board)).say(request())
    texter.say("yes")
    assert texter.say("Cancel") == texter.say("cancel my booking") == ""
    assert board.outbox()[-1].status == "opted_out"
    assert [item.kind for item in board.harness.inbox()] == ["opted_out"]
    assert board.bookings()[0]["status"] == "booked"


def test_a_yes_that_resubscribes_confirms_nothing(board):
    (texter := Texter(board)).say(request())
    texter.say("STOP")
    assert "texts again" in texter.say("YES")
    assert "Shall I book it?" in texter.say("YES")
    assert not board.bookings()


def test_twilio_saying_that_they_opted_out_is_remembered(board):
    board.services.refusals = [(400, {"code": 21610, "message": "Unsubscribed recipient"})]
    (texter := Texter(board)).say(request())
    texter.say("yes")
    assert board.outbox()[0].status == "opted_out" and not board.bookings()


def test_a_signature_is_taken_with_or_without_the_port_and_with_no_other_key(board):
    form = {"MessageSid": "SM1", "From": "+14155550102", "Body": "hello", "FromZip": ""}
    assert board.twilio_posts(secret="guess", **form) == board.twilio_posts(site="https://b.example", **form) == 403
    assert not board.work()
    assert board.twilio_posts(site=f"{SITE}:443", **form) == board.twilio_posts(**form) == 200
    assert len(board.work()) == 1


def test_punctuation_stays_in_the_cheap_alphabet_and_names_keep_their_letters():
    assert compose({"text": "• “Zoë” – 9:00\u202fAM…"}, "", "") == '- "Zoë" - 9:00 AM...'
