"""The sentences are model-written."""

import pytest

from sayso.operations.request import Answer

BOOKING = "book dinghy with Omar on March 9 at 9am, my name is Lena Fox"
BOOKED = {"COURSE": "dinghy", "STAFF": "omar", "SLOT": "omar-09-09", "name": "Lena Fox"}


def offered(reply):
    return [option["value"] for option in reply["options"] if option["value"] is not None]


def test_namesakes_are_told_apart_by_the_question_that_splits_them(talk):
    chat = talk("book dinghy with Ahmad")
    assert (chat.reply["asking"], chat.reply["ambiguities"], chat.reply["missing"]) == (
        "STAFF.works_at",
        ["STAFF"],
        ["SLOT", "name"],
    )
    assert chat.say("the southbank one")["entities"]["STAFF"] == "omar"


def test_many_times_are_narrowed_by_day_and_then_by_hour(talk):
    chat = talk("book dinghy with May")
    assert chat.reply["asking"] == "SLOT.start" and len(chat.reply["options"]) == 10
    chat.tap("Show more")
    chat.tap("2027-03-16")
    assert chat.reply["asking"] == "SLOT.start"
    assert offered(chat.tap(offered(chat.reply)[0])) == [f"may-16-{hour:02}" for hour in range(7, 12)]


def test_a_summary_names_every_value_in_words(talk):
    summary = talk(BOOKING).reply["pending"]["summary"]
    assert all(part in summary for part in ("Dinghy Basics", "Omar Ahmad", "Tuesday, March 9 at 9:00 AM", "Lena Fox"))


@pytest.mark.parametrize(
    ("correction", "changed"),
    [
        ("ok but make it Thursday next week", {"SLOT": "omar-11-09"}),
        ("yes but make it 11", {"SLOT": "omar-09-11"}),
        ("sure, with Sara", {"STAFF": "sara", "SLOT": "sara-09-09"}),
        ("no, the name is Mia Fox", {"name": "Mia Fox"}),
    ],
)
def test_a_correction_at_the_summary_changes_only_what_it_names(talk, school, correction, changed):
    chat = talk(BOOKING)
    first = chat.reply["pending"]["id"]
    pending = chat.say(correction)["pending"]
    assert pending["parameters"] == BOOKED | changed and pending["id"] != first and not school.office.writes


def test_a_choice_that_another_rules_out_is_named_and_the_possible_are_offered(talk):
    reply = talk(BOOKING, "make it regatta tactics").reply
    assert "Omar Ahmad" in reply["text"] and offered(reply) == ["ingrid"] and not reply["pending"]


def test_a_no_asks_what_to_change_and_a_second_no_drops_it(talk):
    chat = talk(BOOKING, "no")
    assert offered(chat.tap("Change the time")) == ["omar-09-09", "omar-09-11", "omar-09-14"]
    assert talk(BOOKING, "no", "no").reply["intent"] is None


def test_going_back_asks_the_last_question_again(talk):
    reply = talk("book dinghy", "Omar", "go back").reply
    assert reply["asking"] == "STAFF" and reply["entities"] == {"COURSE": "dinghy"}


@pytest.mark.parametrize("words", ["never mind", "forget it", "start over"])
def test_a_dropped_request_leaves_nothing_behind(talk, words):
    assert talk(BOOKING, words, "book a lesson").reply["entities"] == {}


def test_the_question_is_put_again_when_asked_for_and_the_next_day(talk, school):
    chat = talk("book dinghy with Omar on March 9")
    question = chat.reply["text"]
    assert chat.say("what?")["text"] == question
    school.wait(86_400)
    assert chat.say("hello")["text"].endswith(question)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which coaches work at Northgate?", "May Tanaka and Sara Ahmad"),
        ("how much is it?", "$60.00"),
        ("where is that", "9 Slip Road"),
        ("and is there parking?", "chandlery"),
        ("do you take visa?", "cash and Visa"),
        ("is the water cold?", "don't know"),
        ("what's Omar's mobile?", "don't know"),
    ],
)
def test_a_side_question_is_answered_and_the_request_resumes(talk, question, answer):
    chat = talk("book dinghy with Omar on March 9 at 9am", question)
    assert answer in chat.reply["text"] and chat.reply["asking"] == "name"
    assert chat.say("Lena Fox")["pending"]["parameters"] == BOOKED


def test_three_turns_without_progress_offer_a_person(talk):
    chat = talk("book a lesson", "blah blah blah blah blah", "hmm well then")
    assert "person" not in chat.reply["text"]
    chat.say("blah blah blah blah blah")
    assert chat.tap("Talk to a person")["next_action"] == "wait_for_human"


def test_with_nothing_free_the_nearest_times_and_other_people_are_offered(talk):
    chat = talk("book keelboat with Ingrid on Saturday at 9am")
    assert "ingrid-05-09" in offered(chat.reply)
    assert chat.tap("Another coach")["entities"]["SLOT"] == "sara-06-09"


def test_a_conflict_keeps_all_else_and_takes_no_other_time_unasked(talk, school):
    chat = talk(BOOKING)
    school.office.next_answer = Answer(status="conflict")
    reply = chat.say("yes")
    assert not reply["pending"] and "omar-09-09" not in offered(reply)
    assert chat.tap("omar-09-11")["pending"]["parameters"] == BOOKED | {"SLOT": "omar-09-11"}


def test_what_the_provider_still_needs_is_asked_for_and_confirmed_anew(talk, school):
    chat = talk(BOOKING)
    school.office.next_answer = Answer(status="needs_input", data={"missing": ["name"]})
    assert chat.say("yes")["asking"] == "name"
    assert chat.say("Helen Fox")["pending"]["parameters"]["name"] == "Helen Fox" and len(school.office.writes) == 1


def test_a_second_booking_takes_neither_the_time_nor_the_name_of_the_first(talk):
    reply = talk(BOOKING, "yes", "I also need one for my son").reply
    assert reply["intent"] == "BOOK" and not reply["entities"].keys() & {"SLOT", "name"}


def test_same_as_before_brings_the_rest_back(talk):
    reply = talk(BOOKING, "yes", "same again on the 16th at 11").reply
    assert reply["pending"]["parameters"] == BOOKED | {"SLOT": "omar-16-11"}


def test_an_old_button_never_becomes_the_name(talk):
    chat = talk("book dinghy with Ahmad")
    old = chat.option("north")
    chat.tap("south")
    chat.say("March 9 at 9am")
    reply = chat.send(choice=old)
    assert "out of date" in reply["text"] and reply["asking"] == "name" and reply["entities"]["STAFF"] == "omar"


TWO = "book dinghy with Omar on March 9 at 9am and then request a callback tomorrow at 3pm on 415 555 0134"


def test_requests_in_one_message_run_in_order_each_with_its_own_yes(talk, school):
    chat = talk(TWO, "Lena Fox", "yes")
    assert chat.reply["pending"]["outcome"] == "CALL" and len(school.office.writes) == 1
    chat.say("yes")
    assert [write.outcome for write in school.office.writes] == ["BOOK", "CALL"]


def test_a_failure_stops_what_follows_and_says_so(talk, school):
    chat = talk(TWO, "Lena Fox")
    school.office.next_answer = Answer(status="failed")
    reply = chat.say("yes")
    assert not reply["pending"] and "haven't gone on to request a callback" in reply["text"]
    assert chat.tap("Carry on with the rest")["pending"]["outcome"] == "CALL"


def test_her_is_whoever_was_last_looked_up(talk):
    chat = talk(
        "renew the membership of Beatriz Haddad", "yes", "find Helena Whitaker", "renew her membership", staff=True
    )
    assert chat.reply["pending"]["parameters"] == {"MEMBER": "m4"} and "September 2, 1968" in chat.reply["text"]


@pytest.mark.parametrize("look_up", ["find Chidi Petrov", "find Ursula Nobodyson", "find Beatriz Gomez"])
def test_her_is_nobody_after_a_look_up_that_did_not_settle(talk, look_up):
    reply = talk("renew the membership of Beatriz Haddad", "yes", look_up, "renew her membership", staff=True).reply
    assert "MEMBER" not in reply["entities"] and not reply["pending"]


def test_a_stranger_s_name_is_never_taken_for_the_last_person_found(talk):
    assert not talk("find Helena Whitaker", "renew the membership for ursula nobodyson", staff=True).reply["pending"]


def test_a_birth_date_picks_between_namesakes(talk):
    reply = talk("renew membership, Chidi Petrov born 11/30/91", staff=True).reply
    assert reply["pending"]["parameters"] == {"MEMBER": "m3"}


def test_what_is_remembered_does_not_grow_with_the_conversation(talk, school):
    def size():
        with school.database.reading() as connection:
            query = "SELECT length(state) FROM conversations WHERE id = ?"
            return connection.exec_driver_sql(query, (chat.id,)).scalar()

    chat = talk(BOOKING, "yes")
    early = size()
    for message in [BOOKING, "yes"] * 10:
        chat.say(message)
    assert size() < early + 20
