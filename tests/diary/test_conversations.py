"""Whole conversations with a business on the diary. The sentences are model-written."""

import time
from datetime import datetime

import pytest

from sayso.evaluation.kit import diary_records
from sayso.runtime.harness import Harness

MONDAY = datetime.fromisoformat("2027-03-08T08:00:00-05:00")
REQUEST = "a haircut with Priya on {}, my name is Noor Haddad, 212 555 0142"


def ended(reply):
    return reply["results"][-1]["status"]


def test_a_time_that_was_booked_and_cancelled_can_be_booked_again():
    with Harness("example:salon", now=MONDAY) as salon:
        chat, keys = salon.chat(), set()
        for request in (REQUEST.format("Tuesday at 9am"), "please cancel my booking", REQUEST.format("Tuesday at 9am")):
            keys.add(chat.say(request)["pending"]["id"])
            assert ended(chat.say("yes")) == "succeeded"
        assert len(keys) == 3 and len(diary_records(salon)) == 1


def test_one_more_for_a_child_is_asked_its_own_time_and_name():
    with Harness("example:salon", now=MONDAY) as salon:
        chat = salon.chat()
        first = chat.say(REQUEST.format("Tuesday at 9am"))["pending"]["parameters"]
        chat.say("yes")
        assert not chat.say("I also need one for my son")["pending"]
        assert chat.say("a haircut with Priya, Wednesday at 11")["asking"] == "name"
        chat.say("Sami Haddad")
        second = (chat.reply["pending"] or chat.say("212 555 0142")["pending"])["parameters"]
        assert second["name"] == "Sami Haddad" and second["SLOT"] != first["SLOT"]


@pytest.fixture
def server_in_tokyo():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("now", "day", "start"),
    [
        ("2027-03-09T12:00:00-05:00", "March 16", "2027-03-16T09:00:00-04:00"),
        ("2027-11-02T12:00:00-04:00", "November 9", "2027-11-09T09:00:00-05:00"),
    ],
)
def test_option_summary_and_receipt_keep_the_hour_across_a_clock_change(server_in_tokyo, now, day, start):
    with Harness("example:salon", now=datetime.fromisoformat(now)) as salon:
        chat = salon.chat()
        earliest = chat.say(REQUEST.format(f"{day} in the morning"))["options"][0]
        summary, receipt = chat.say(f"{day} at 9am"), chat.say("yes")
    assert all("9:00" in words for words in (earliest["label"], summary["text"], receipt["text"]))
    assert receipt["results"][-1]["data"]["entities"][0]["fields"]["start"] == start
