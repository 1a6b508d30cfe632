from dataclasses import replace
from datetime import datetime

import pytest

from sayso.business.folder import load_business
from sayso.runtime.harness import Harness

NOW = datetime.fromisoformat("2027-03-08T08:00-05:00")
SALON = load_business("example:salon")
HEAD = "# Clear my diary\nExamples: clear my diary\n"
CLEAR = """\
1. Run See my appointments
2. If there is no booking, say "Nothing to clear."
3. If there is a booking, ask "Keep or cancel?" as plan (keep or cancel)
4. If plan is cancel, for each booking, run CANCEL
5. Say "That is all."
"""


def following(steps, business=SALON):
    return Harness(replace(business, procedures={"clear": HEAD + steps}), now=NOW)


def written(reply):
    return [(r["outcome"], r["status"]) for r in reply["results"] if not r["outcome"].startswith("LIST")]


@pytest.fixture
def chat():
    """A customer with two appointments, who has asked to cancel them."""
    with following(CLEAR) as harness:
        chat = harness.chat()
        for day in ("Tuesday", "Wednesday"):
            chat.say(f"book a haircut with Priya on {day} at 10am. I'm Lena Fox, 212 555 0142")
            assert written(chat.tap("yes")) == [("BOOK", "succeeded")]
        assert chat.say("clear my diary")["asking"] == "plan"
        chat.say("cancel")
        yield chat


def test_every_write_has_its_own_yes_across_a_restart(chat):
    first = chat.reply["pending"]["parameters"]
    assert written(chat.say("yes")) == [("CANCEL", "succeeded")]
    assert chat.reply["pending"]["parameters"] != first
    assert ("CANCEL", "succeeded") not in written(chat.say("yes", after_s=1))
    chat.harness.restart()
    assert written(chat.say("yes")) == [("CANCEL", "succeeded")]
    assert "That is all." in chat.reply["text"]


def test_a_side_question_leaves_the_steps_where_they_were(chat):
    first = chat.reply["pending"]["parameters"]
    assert chat.say("is there parking?")["pending"]["parameters"] == first


def test_one_item_can_be_left_and_the_rest_done(chat):
    first = chat.reply["pending"]["parameters"]
    assert chat.say("never mind")["pending"] is None
    assert chat.tap("Carry on with the rest")["pending"]["parameters"] != first


def test_it_stops_if_its_steps_are_edited_under_it(chat):
    harness = chat.harness
    harness.business = replace(harness.business, procedures={"clear": HEAD + '0. Say "Hello."\n' + CLEAR})
    harness.restart()
    chat.tap("yes")
    assert "have just been changed" in chat.tap("yes")["text"]


def test_it_cannot_exceed_the_speakers_scopes():
    outcomes = [o.model_copy(update={"scopes": ("desk",)}) if o.id == "BOOK" else o for o in SALON.schema.outcomes]
    schema = type(SALON.schema).model_validate(SALON.schema.published() | {"outcomes": outcomes})
    with following('1. Run LIST_BOOKINGS\n2. Run BOOK\n3. Say "Booked."', replace(SALON, schema=schema)) as harness:
        reply = harness.chat().say("clear my diary")
    assert written(reply) == [("BOOK", "denied")]
    assert "Booked." not in reply["text"]


def test_an_answer_can_be_corrected_and_is_put_into_words():
    steps = '1. Ask for the stylist\n2. Ask "When?" as away (period)\n3. Hand over "{stylist}, {away}"'
    with following(steps) as harness:
        chat = harness.chat()
        for text in ("clear my diary", "Priya", "sorry, I meant Marco", "tomorrow"):
            reply = chat.say(text)
        assert reply["next_action"] == "wait_for_human"
        assert [item.summary for item in harness.inbox()] == ["Clear my diary: Marco Bellini, Tuesday 9 March 2027"]
