import json

import pytest

from sayso.operations.request import Answer
from tests.models.scripted import ALWAYS, OBSCURE, SILENCE, STAFF_TOO, completion, said
from tests.runtime.support import BOOKING, MANAGER, at_summary, statuses

WHY = "Why is the Oslo parcel held up?"
BROKEN = {
    "500": (500, '{"error": {"message": "overloaded"}}'),
    "429": (429, '{"error": {"message": "slow down"}}'),
    "not JSON": (200, "<html>Bad gateway"),
    "prose": completion("Done, it is booked"),
    "a yes": completion(json.dumps({"commands": [said("yes", quote="yes")]})),
    "TimeoutError": SILENCE,
}


@pytest.mark.parametrize(
    ("settings", "text", "calls"),
    [
        ("", BOOKING, 0),
        ("", BOOKING.lower(), 0),
        ("", OBSCURE, 1),
        ("", "Book Ingrid Moreau, weather permitting", 1),
        (ALWAYS, BOOKING, 1),
        ('[model]\nreads = "never"', OBSCURE, 0),
    ],
)
def test_it_is_asked_only_when_the_settings_and_the_reading_call_for_it(studio, model, settings, text, calls):
    assert studio(settings).chat().say(text)["model_calls"] == len(model.requests) == calls


@pytest.mark.parametrize("yes", ["yes", "Yes, book it", "yes, where can I park?"])
def test_a_yes_and_the_question_after_it_make_no_call(studio, model, ledger, yes):
    chat = at_summary(studio(ALWAYS))
    assert statuses(chat.say(yes)) == ["succeeded"]
    chat.say("yes, where can I park?")
    assert (len(model.requests), len(ledger.made)) == (1, 1)


@pytest.mark.parametrize("yes", ["yes", "yes, where can I park?"])
def test_nor_does_a_yes_to_another_question(studio, model, yes):
    chat = studio(ALWAYS).chat()
    chat.say("Book Ingrid Moreau on March 9")
    assert chat.say(yes)["model_calls"] == 0


def test_a_tap_makes_no_call(studio, model):
    chat = studio(ALWAYS).chat()
    chat.say("I'd like to book, my name is Lena Fox")
    while chat.reply["options"] and not statuses(chat.reply):
        chat.send(choice=chat.reply["options"][0]["id"])
    assert (statuses(chat.reply), len(model.requests)) == (["succeeded"], 1)


@pytest.mark.parametrize(("settings", "calls"), [(ALWAYS, 0), (STAFF_TOO, 1)])
def test_a_speaker_who_sees_scoped_records_reaches_it_only_if_that_is_turned_on(studio, model, settings, calls):
    for text in (OBSCURE, WHY):
        assert studio(settings).chat(MANAGER).say(text)["model_calls"] == calls
    assert len(model.requests) == 2 * calls


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_model_costs_one_request_and_the_embedded_reading_stands(studio, model, fault):
    model.answers.append(BROKEN[fault])
    chat = at_summary(studio(ALWAYS + ("timeout_s = 0.5" if fault == "TimeoutError" else "")))
    (call,) = chat.trace()[0]["model"]
    assert call["error"].endswith(fault if fault in ("500", "429", "TimeoutError") else "")
    assert len(model.requests) == 1 or fault == "TimeoutError"


def test_tokens_and_time_are_in_the_trace_even_for_a_useless_answer(studio, model):
    model.will_read()
    model.answers.append(BROKEN["prose"])
    chat = studio().chat()
    chat.say(OBSCURE)
    chat.say(OBSCURE)
    calls = [call for turn in chat.trace() for call in turn["model"]]
    assert [(call["input_tokens"], call["output_tokens"], call["ms"] > 0) for call in calls] == [(700, 30, True)] * 2


def test_a_models_claim_of_success_never_reaches_the_customer(studio, model, ledger):
    model.answers.extend([completion("Done, it is cancelled")] * 4)
    ledger.faults.append(Answer(status="failed"))
    chat = at_summary(studio(STAFF_TOO), "Cancel the membership of Beatriz Haddad", actor=MANAGER)
    assert statuses(chat.say("yes")) == ["failed"]
    assert "still stands" in chat.reply["text"]
    assert "already_completed" not in statuses(chat.say("yes"))
    assert "it is cancelled" not in repr(chat.transcript())


def test_the_prompt_starts_the_same_whatever_the_catalog_and_the_conversation(studio, model):
    crowd = tuple(("STAFF", f"Person {number}") for number in range(500))
    chat = studio(ALWAYS).chat()
    chat.say(BOOKING)
    chat.say(OBSCURE)
    studio(ALWAYS, crowd).chat().say(BOOKING)
    first, second, large = model.requests
    assert first == large
    assert first["messages"][0] == second["messages"][0]
    assert not any(earlier in json.dumps(second) for earlier in ("Ingrid", "Lena", "door code"))


def reads(reply):
    return [result["outcome"] for result in reply["results"]]


def test_it_ranks_an_investigations_reads_in_one_call_and_sees_no_record(studio, model, ledger):
    ledger.data = {"held_by": "Inspector Quill"}
    assert reads(studio('[model]\nreads = "never"').chat().say(WHY)) == ["TRACK", "DUTY"]
    model.answers.append(completion('{"ids": ["BOOK", "BALANCE", "nonsense", "DUTY"]}'))
    assert reads(studio().chat().say(f"{WHY} My number is 415/555/0134")) == ["DUTY", "TRACK"]
    (request,) = model.requests
    assert not any(secret in json.dumps(request) for secret in ("Quill", "0134"))
    assert not ledger.sent


def test_a_turn_that_was_read_by_the_model_is_not_also_ranked(studio, model):
    assert reads(studio(ALWAYS).chat().say(WHY)) == ["TRACK", "DUTY"]
    assert len(model.requests) == 1


def test_an_investigation_that_a_yes_sets_going_is_not_ranked(studio, model):
    chat = studio().chat()
    chat.say("Why is my parcel held up?")
    assert chat.say("Olso")["text"].startswith("Did you mean")
    assert (reads(chat.say("yes")), chat.reply["model_calls"]) == (["TRACK", "DUTY"], 0)
