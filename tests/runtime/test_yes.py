from datetime import timedelta

import pytest

from sayso.catalog.events import Event
from sayso.errors import Refused
from sayso.operations.actor import Actor
from sayso.operations.request import Answer
from sayso.runtime.understanding import Understanding
from sayso.storage.tables import outbox
from tests.runtime.support import BOOKING, MANAGER, NOW, at_summary, statuses


def test_what_is_shown_is_what_is_sent_even_past_midnight(studio, ledger):
    chat, late = studio.chat(), NOW.replace(hour=23, minute=59)
    shown = chat.say("Request a callback on (415) 555-0134", sent_at=late)["pending"]
    assert shown["parameters"] == {"phone": "+14155550134", "date": "2027-03-04"}
    assert statuses(chat.say("yes", sent_at=late + timedelta(minutes=2))) == ["succeeded"]
    assert [(request.parameters, request.key) for request in ledger.sent] == [(shown["parameters"], shown["id"])]


@pytest.mark.parametrize(
    ("change", "slot"),
    [
        ("ok but make it March 11 at 2pm", "s1-11-14"),
        ("fine but make it Thursday the 11th", "s1-11-9"),
        ("sure, with Kwame", "s2-9-9"),
    ],
)
def test_a_yes_with_a_change_in_it_needs_a_yes_of_its_own(studio, ledger, change, slot):
    chat = at_summary(studio)
    first = chat.reply["pending"]["id"]
    assert chat.say(change)["pending"]["id"] != first and not ledger.sent
    chat.say("Yes please, thanks")
    assert [request.parameters["SLOT"] for request in ledger.sent] == [slot]


def test_no_answer_is_not_a_yes_and_ends_the_summary_it_follows(studio, ledger):
    texts = [{"text": text} for text in ("", "hmm", "yesterday was better", "I think so", "ok?", "no")]
    for message in [*texts, {"choice": "never-offered"}, {"choice": "yes:0000"}, {}]:
        chat = at_summary(studio)
        old_yes = chat.option("yes")
        assert chat.send(**message)["text"]
        chat.send(choice=old_yes)
    assert not ledger.sent


def test_a_repeated_yes_reports_and_a_redelivered_one_replays(studio, ledger):
    chat = at_summary(studio)
    button, first = chat.option("yes"), chat.say("yes", id="m-yes")
    assert statuses(chat.say("yes")) == statuses(chat.send(choice=button)) == ["already_completed"]
    chat.say(BOOKING.replace("9am", "2pm"))
    assert chat.say("yes", id="m-yes") == first
    assert len(ledger.sent) == 1


def test_the_same_request_again_is_a_new_write_and_says_so(studio, ledger):
    chat = at_summary(studio)
    chat.say("yes")
    assert "same request before" in chat.say(BOOKING)["text"]
    assert statuses(chat.say("yes")) == ["succeeded"]
    assert len({request.key for request in ledger.made}) == 2


def test_a_yes_that_was_sent_before_the_summary_was_drawn_does_not_count(studio, ledger):
    chat = at_summary(studio)
    chat.say("make it March 11 at 2pm", sent_at=NOW + timedelta(seconds=20))
    for delayed in (10, 11):
        assert chat.say("yes", sent_at=NOW + timedelta(seconds=delayed))["pending"] and not ledger.sent
    assert statuses(chat.say("yes", sent_at=NOW + timedelta(seconds=30))) == ["succeeded"]


def test_a_yes_that_arrived_before_the_summary_left_does_not_count(studio, ledger):
    chat = at_summary(studio)
    assert chat.say("yes", arrived_at=studio.clock.now() - 1)["pending"] and not ledger.sent


def test_a_yes_typed_twice_does_not_release_the_next_write_but_a_tap_does(studio, ledger):
    chat = at_summary(studio, f"{BOOKING}. Also request a callback on (415) 555-0134")
    assert chat.say("yes")["pending"]["outcome"] == "CALL_BACK"
    assert statuses(chat.say("yes", after_s=1)) == ["already_completed"] and len(ledger.sent) == 1
    assert statuses(chat.tap("yes", after_s=0)) == ["succeeded"]


def test_an_expired_summary_is_shown_again(studio, ledger):
    chat = at_summary(studio)
    chat.tap("yes", after_s=31 * 60)
    assert not ledger.sent and chat.trace()[-1]["gate"][0]["phase"] == "expired"
    assert statuses(chat.say("yes")) == ["succeeded"]


def test_a_summary_that_would_now_read_differently_is_not_released(studio, ledger):
    chat = at_summary(studio)
    studio.run(studio.tenant.apply([Event.entity("STAFF", "s1", {"name": "Ingrid Lindqvist"}, version=1)]))
    assert "changed" in chat.say("yes")["text"] and not ledger.sent


def test_on_a_channel_words_count_only_once_the_summary_is_the_last_thing_sent(studio, ledger):
    def deliver():
        with studio.database.transaction() as connection:
            connection.execute(outbox.update().where(outbox.c.sent_at.is_(None)), {"sent_at": studio.clock.now()})

    chat = at_summary(studio, id="sms:+14155550100", channel="sms")
    assert chat.say("yes")["pending"] and not ledger.sent
    deliver()
    assert statuses(chat.say("yes")) == ["succeeded"]


def test_an_old_button_never_becomes_the_name(studio):
    chat = studio.chat()
    chat.say("I want to book")
    old = chat.option("s2")
    assert chat.say("Ingrid Moreau on March 9 at 9am")["asking"] == "name"
    assert "name" not in chat.send(choice=old)["entities"]


def test_a_refused_write_is_failed_and_stays_so(studio, ledger):
    for refusal in ("refused", Answer(status="failed")):
        chat = at_summary(studio)
        ledger.faults.append(refusal)
        assert statuses(chat.say("yes")) == statuses(chat.say("yes")) == ["failed"]
    assert len(ledger.sent) == 2 and not studio.inbox()


@pytest.mark.parametrize("refusal", ["refused", Answer(status="failed")])
def test_a_refused_cancellation_is_said_to_leave_things_standing(studio, ledger, refusal):
    chat = at_summary(studio, "Cancel the membership of Beatriz Haddad", actor=MANAGER)
    ledger.faults.append(refusal)
    assert "still stands" in chat.say("yes")["text"] and statuses(chat.say("yes")) == ["failed"]


def test_a_conversation_and_its_buttons_belong_to_whoever_began_it(studio, ledger):
    chat = at_summary(studio)
    for stranger in (Actor("customer", "someone"), Actor("staff", chat.actor.id)):
        with pytest.raises(Refused):
            studio.chat(stranger, id=chat.id).say("yes")
    with pytest.raises(Refused):
        studio.chat(Actor("staff", "ada"), id="whatsapp:+14155550100").say("hello")
    button = chat.option("yes")
    chat.send(choice=button)
    assert not studio.chat().send(choice=button)["results"] and len(ledger.sent) == 1


def test_events_in_an_answer_are_in_force_before_the_reply_and_are_not_shown(studio, ledger):
    ledger.data = {"events": [{"op": "upsert", "type": "STAFF", "id": "s3", "fields": {"name": "Yuki Okafor"}}]}
    assert at_summary(studio).say("yes")["results"][0]["data"] == {}
    assert studio.tenant.catalog.get("STAFF", "s3")


def test_a_message_that_the_engine_trips_over_still_ends_the_summary(studio, ledger):
    class Broken(Understanding):
        async def read(self, text, occasion):
            raise IndexError

    chat = at_summary(studio)
    button = chat.option("yes")
    studio.engine.understanding, studio.engine.strict = Broken(), False
    assert "went wrong" in chat.say("wait, the other day")["text"]
    chat.send(choice=button)
    assert not ledger.sent


def test_a_write_that_has_just_ended_is_not_taken_for_an_open_one(studio):
    chat = at_summary(studio)
    chat.say(f"Also: {BOOKING}")
    assert statuses(chat.say("yes")) == ["succeeded"] and chat.reply["pending"]


def test_a_long_reply_is_stored_small_and_repeated_exactly(studio, ledger):
    ledger.data = {"notes": ["Zoë’s notes"] * 5_000}
    chat = at_summary(studio)
    assert chat.say("yes", id="yes") == chat.say("yes", id="yes")
    with studio.database.reading() as connection:
        assert connection.exec_driver_sql("SELECT max(length(reply)) FROM turns").scalar() < 2_000
