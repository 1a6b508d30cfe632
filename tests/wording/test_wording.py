from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sayso.dialogue.acts import Proposal, Receipt, Row, Say, Value
from sayso.operations.result import Result
from sayso.wording.speaker import Speaker
from sayso.wording.templates import check_overrides, defaults

ZONE = ZoneInfo("Europe/London")
PROPOSAL = Proposal("BOOK", "", "Book a court", "book", {}, (Row("name", (Value("text", "{business} Fox"),)),), {})


def speaker(locale="en-GB", **overrides):
    return Speaker("The Club", locale, ZONE, overrides, "GBP").at(datetime(2027, 3, 4, tzinfo=ZONE))


@pytest.mark.parametrize(
    ("locale", "value", "words"),
    [
        ("en-GB", Value("datetime", "2027-06-01T08:30:00+00:00"), "Tuesday 1 June at 09:30"),
        ("en-US", Value("datetime", "2027-06-01T08:30:00+00:00"), "Tuesday, June 1 at 9:30 AM"),
        ("en-US", Value("date", "2028-01-04"), "Tuesday, January 4, 2028"),
        ("en-GB", Value("date", "1980-02-17"), "17 February 1980"),
        ("en-GB", Value("number", 1250.5, unit="money"), "£1,250.50"),
        ("en-GB", Value("phone", "+14155550134"), "+1 415-555-0134"),
        ("en-GB", Value("date", "soon"), "Soon"),
    ],
)
def test_values_are_put_as_the_locale_puts_them(locale, value, words):
    assert speaker(locale).label(value) == words


def test_a_business_s_general_template_replaces_the_more_specific_default():
    receipt = Receipt(PROPOSAL, Result("BOOK", "succeeded"))
    assert speaker(receipt_succeeded="Hecho: {details}").text([receipt]) == "Hecho: {business} Fox"


@pytest.mark.parametrize("status", ["conflict", "failed", "denied", "unknown", "needs_input"])
def test_only_success_is_told_as_success(status):
    text = speaker().text([Receipt(PROPOSAL, Result("BOOK", status, {"reference": "R1"}))])
    assert "booked" not in text.lower() and "R1" not in text


def test_lists_and_plurals_read_naturally():
    act = Say("namesakes", {"count": 4, "label": "branch", "words": "Hill"})
    assert speaker().text([act, Say("unsure", {"titles": ["Move my booking", "Pay"]})]) == (
        "I have four branches that fit “Hill”. Just to be sure: would you like to move your booking or pay?"
    )


@pytest.mark.parametrize(
    ("name", "template", "cause"),
    [
        ("ask_nam", "Name?", 'did you mean "ask_name"?'),
        ("ask_name", "Name for {nobody}?", "{nobody} is not one of its placeholders"),
        ("ask_value", "{label.__class__}", "is not one of its placeholders"),
        ("ask_value", "{label", "write a brace twice"),
    ],
)
def test_a_template_that_would_fail_is_refused_beforehand(name, template, cause):
    assert cause in str(check_overrides({name: template})[0])


def test_every_default_template_passes_its_own_check():
    assert check_overrides(defaults()) == []
