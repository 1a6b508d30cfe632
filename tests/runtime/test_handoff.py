import json

from sqlalchemy import select

from sayso.runtime import desk
from sayso.storage.tables import outbox
from tests.runtime.support import BOOKING, MANAGER, at_summary, statuses

PERSON = "I want to talk to a person"


def do(studio, action, *arguments):
    studio.run(studio.database.write(action, studio.tenant, MANAGER, *arguments))


def test_after_a_handoff_nothing_is_written_or_offered_until_the_customer_carries_on(studio, ledger):
    chat = at_summary(studio)
    button = chat.option("yes")
    replies = [*map(chat.say, (PERSON, "yes", "Tuesday works", PERSON)), chat.send(choice=button)]
    assert {(reply["next_action"], reply["pending"]) for reply in replies} == {("wait_for_human", None)}
    assert [item.kind for item in studio.inbox()] == ["handoff"] and not ledger.sent
    assert [turn["message"]["text"] for turn in chat.trace()][2:4] == ["yes", "Tuesday works"]
    assert chat.tap("Carry on with the assistant")["pending"] and not studio.inbox()
    assert statuses(chat.say("yes")) == ["succeeded"]


def test_once_staff_have_taken_over_the_assistant_is_silent_until_they_hand_back(studio):
    chat = studio.chat(id="sms:+14155550100", channel="sms")
    chat.say(PERSON)
    carry_on = chat.option("Carry on with the assistant")
    do(studio, desk.reply, chat.id, "Ada here.")
    assert chat.send(choice=carry_on)["text"] == chat.say(BOOKING)["text"] == ""
    assert studio.inbox()[0].taken_by == "ada"
    do(studio, desk.hand_back, chat.id)
    assert chat.say(BOOKING)["pending"] and not studio.inbox()
    with studio.database.reading() as connection:
        posted = [json.loads(body)["text"] for body in connection.scalars(select(outbox.c.body).order_by(outbox.c.id))]
    assert posted == [said["text"] for said in chat.transcript() if said["role"] != "user"] and "Ada here." in posted


def test_taking_over_withdraws_the_summary_and_keeps_the_conversation_in_the_inbox(studio, ledger):
    chat = at_summary(studio)
    button = chat.option("yes")
    do(studio, desk.take, chat.id)
    (item,) = studio.inbox()
    do(studio, desk.settle, item, None)
    assert chat.send(choice=button)["next_action"] == "confirm" and not ledger.sent


def test_a_takeover_during_a_write_loses_neither(studio, ledger):
    chat = at_summary(studio, f"{BOOKING}. Also request a callback on (415) 555-0134")
    ledger.faults.append(lambda: studio.database.write(desk.take, studio.tenant, MANAGER, chat.id))
    reply = chat.say("yes")
    assert (statuses(reply), reply["pending"], reply["next_action"]) == (["succeeded"], None, "wait_for_human")


def test_urgent_words_get_the_urgent_reply_even_beside_a_yes_and_stay_in_the_inbox(studio, ledger):
    chat = at_summary(studio)
    assert chat.say("yes, there is a gas leak")["text"] == "Leave the building." and not ledger.sent
    chat.tap("Carry on with the assistant")
    assert [(item.kind, item.summary) for item in studio.inbox()] == [("urgent", "yes, there is a gas leak")]
    assert studio.chat(MANAGER).say("there is a gas leak")["next_action"] != "wait_for_human"
