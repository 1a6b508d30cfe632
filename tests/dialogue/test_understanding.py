"""The sentences are model-written."""

from datetime import datetime

import pytest

FERRY = {"origin": "Orcas", "destination": "Anacortes", "passengers": 3, "bikes": 2, "date": "2027-03-12"}


@pytest.mark.parametrize(
    "text",
    [
        "ferry tickets from Orcas to Anacortes on March 12 for 3 people with 2 bikes",
        "2 bikes, three passengers, going to anacortes from orcas on the 12th, need ferry tickets",
        "I'm leaving Orcas for Anacortes on 3/12. Tickets for 2 adults and 1 child, and 2 bikes please",
        "buy tickets: destination is Anacortes, origin is Orcas, 12 march, 3 of us, 2 bikes 🚲",
    ],
)
def test_values_in_any_order_reach_the_right_fields(talk, text):
    assert talk(text).reply["pending"]["parameters"] == FERRY


@pytest.mark.parametrize(
    "text",
    [
        "reserve a berth from the 9th to the 12th with electricity, the boat is called Sea Biscuit",
        "I need a berth, checking out March 12 and checking in March 9. With electricity. Boat name is Sea Biscuit",
    ],
)
def test_a_stay_has_its_two_ends(talk, text):
    stay = {"check_in": "2027-03-09", "check_out": "2027-03-12", "power": True, "boat_name": "Sea Biscuit"}
    assert talk(text).reply["pending"]["parameters"] == stay


def test_a_negation_clears_a_flag(talk):
    assert talk("reserve a berth, we don't need electricity").reply["entities"] == {"power": False}


def test_a_name_that_is_also_a_month_or_a_day_is_a_name(talk):
    assert talk("book dinghy basics with May on March 9 at 9am").reply["entities"]["SLOT"] == "may-09-09"
    assert talk("ferry tickets to Friday Harbor").reply["entities"] == {"destination": "Friday Harbor", "bikes": 0}


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("lena fox", "Lena Fox"),
        ("It's Zoë O'Neil-Núñez, thanks", "Zoë O'Neil-Núñez"),
        ("put it under Will Young", "Will Young"),
        ("Sara Connolly", "Sara Connolly"),
    ],
)
def test_a_person_s_name_is_taken_from_what_is_around_it(talk, said, name):
    parameters = talk("book keelboat with Ingrid on March 9 at 9am", said).reply["pending"]["parameters"]
    assert (parameters["name"], parameters["STAFF"]) == (name, "ingrid")


def test_a_slip_in_a_name_is_offered_and_never_assumed(talk):
    chat = talk("book keelboat with Ingird")
    assert "STAFF" not in chat.reply["entities"] and "Ingrid Moreau" in chat.reply["text"]
    assert chat.say("yes")["entities"]["STAFF"] == "ingrid"


def test_a_name_that_nobody_has_is_said_to_be_unknown(talk):
    reply = talk("book dinghy basics with Dr. Zimmermann").reply
    assert "couldn't find" in reply["text"] and reply["asking"] == "STAFF"


@pytest.mark.parametrize(("said", "slot"), [("the second one", "11"), ("the last one", "14"), ("earliest", "09")])
def test_an_option_is_picked_by_its_place(talk, said, slot):
    assert talk("book dinghy with Omar on March 9", said).reply["entities"]["SLOT"] == f"omar-09-{slot}"


def test_anyone_and_not_someone_try_the_rest(talk):
    assert talk("book dinghy with anyone on March 9 at 8pm").reply["entities"]["STAFF"] == "sara"
    assert talk("book keelboat on March 9 at 9am, not Sara").reply["entities"]["STAFF"] == "ingrid"


def test_words_that_fit_two_confusable_kinds_are_asked_about(talk):
    chat = talk("book regatta")
    assert chat.reply["next_action"] == "clarify"
    assert chat.tap("The course")["entities"]["COURSE"] == "racing"


@pytest.mark.parametrize("text", ["what's the capital of Peru", "change my tyre", "play some jazz", "I lost my keys"])
def test_a_request_for_something_else_is_declined_with_what_can_be_done(talk, text):
    reply = talk(text).reply
    assert reply["intent"] is None and "book a lesson" in reply["text"]


def test_nine_stays_nine_across_a_clock_change(talk):
    chat = talk("book keelboat with Ingrid on March 16 at 9am, I'm Lena Fox")
    assert chat.reply["pending"]["parameters"]["SLOT"] == "ingrid-16-09"
    assert "Tuesday, March 16 at 9:00 AM" in chat.reply["text"]
    assert "Tuesday, March 16 at 9:00 AM" in chat.say("yes")["text"]


@pytest.mark.parametrize(
    ("sent_at", "said", "moment"),
    [
        ("2027-03-09", "March 16", "2027-03-16T09:00:00-07:00"),
        ("2027-11-02", "November 9", "2027-11-09T09:00:00-08:00"),
    ],
)
def test_a_moment_has_the_offset_of_its_own_day(talk, sent_at, said, moment):
    reply = talk().say(f"request a callback on {said} at 9am", sent_at=datetime.fromisoformat(f"{sent_at}T12:00-08:00"))
    assert reply["entities"]["at"] == moment


@pytest.mark.parametrize("when", ["March 14 at 2:30am", "yesterday at 3pm", "February 30 at 3pm"])
def test_a_time_that_cannot_be_is_asked_about(talk, when):
    reply = talk(f"request a callback on 415 555 0134, {when}").reply
    assert (reply["asking"], reply["entities"]) == ("at", {"phone": "+14155550134"})


def test_an_hour_with_no_am_or_pm_is_the_one_that_is_free_or_else_a_question(talk):
    assert talk("book dinghy with Omar on Wednesday at 2").reply["entities"]["SLOT"] == "omar-10-14"
    both = talk("book keelboat with Sara on Wednesday at 8").reply
    assert [option["value"] for option in both["options"]] == ["sara-10-08", "sara-10-20"]


def test_a_number_out_of_range_is_refused_with_the_limit(talk):
    reply = talk("ferry tickets from Orcas to Anacortes for 14 people").reply
    assert "9" in reply["text"] and reply["asking"] == "passengers"


@pytest.mark.parametrize(
    "text", ["we're taking on a lot of water!", "my friend cannot breathe", "book a lesson, I cant braethe"]
)
def test_urgent_words_never_start_a_request(talk, text):
    reply = talk(text).reply
    assert (reply["next_action"], reply["intent"]) == ("wait_for_human", None) and "coast guard" in reply["text"]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("can I speak to someone", True),
        ("this isn't working. need a human", True),
        ("operator", True),
        ("ferry tickets for 1 person", False),
        ("I don't need to talk to anyone, just book it", False),
    ],
)
def test_a_wish_for_a_person_is_heard_and_only_that(talk, text, wanted):
    assert (talk(text).reply["next_action"] == "wait_for_human") == wanted


@pytest.mark.parametrize(
    "turns",
    [["reserve a berth for 3 nights from March 9"], ["reserve a berth", "March 9", "for three nights"]],
)
def test_a_length_of_stay_gives_its_last_day(talk, turns):
    assert talk(*turns).reply["entities"] == {"check_in": "2027-03-09", "check_out": "2027-03-12"}


@pytest.mark.parametrize(("said", "flag"), [("it does", True), ("we don't", False)])
def test_a_short_answer_is_a_yes_or_a_no(talk, said, flag):
    assert talk("reserve a berth from the 9th to the 12th", said).reply["entities"]["power"] is flag


def test_a_question_is_asked_again_of_the_next_name(talk):
    reply = talk("how much is dinghy basics?", "and keelboat?").reply
    assert "$95" in reply["text"] and reply["intent"] is None


def test_a_question_about_two_things_is_answered_for_both(talk):
    text = talk("how much are dinghy basics and keelboat handling?").reply["text"]
    assert "$60" in text and "$95" in text


def test_whoever_asks_for_what_is_not_listed_hears_what_is(talk):
    assert "Dinghy Basics" in talk("do you offer windsurfing?").reply["text"]


def test_a_question_that_is_put_again_says_why(talk):
    chat = talk("book dinghy with Omar on March 9")
    question = chat.reply["text"]
    assert chat.say("my name is Lena Fox")["text"] == f"I've noted that. {question}"


@pytest.mark.parametrize("name", ["Ann Day", "April May"])
def test_a_name_may_be_made_of_calendar_words(talk, name):
    assert talk("book keelboat with Ingrid on March 9 at 9am", name).reply["pending"]["parameters"]["name"] == name


@pytest.mark.parametrize(
    ("change", "slot"),
    [("10 would be better", "may-09-10"), ("an hour earlier", "may-09-08"), ("2 hours later please", "may-09-11")],
)
def test_a_new_hour_at_the_summary_needs_no_verb(talk, change, slot):
    chat = talk("book dinghy basics with May on March 9 at 9am", "Lena Fox", change)
    assert chat.reply["pending"]["parameters"]["SLOT"] == slot


def test_a_cancellation_that_the_business_cannot_make_starts_no_booking(talk):
    assert talk("I need to cancel my lesson").reply["intent"] is None


def test_a_repeating_booking_is_said_to_be_for_one_date(talk):
    assert "one date only" in talk("book a weekly dinghy lesson with Omar").reply["text"]


def test_a_thing_that_only_begins_like_a_listed_one_is_asked_about(talk):
    reply = talk("book keelboat painting").reply
    assert "COURSE" not in reply["entities"] and "Keelboat Handling" in reply["text"]


def test_a_place_is_known_by_a_word_of_its_address(talk):
    assert talk("book dinghy basics at your Quay branch").reply["options"][0]["value"] in ("may", "sara")
