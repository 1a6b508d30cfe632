from datetime import date, datetime, time
from functools import reduce
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.json import decode, encode

from sayso.language.when import Calendar, Doubt, When, find_whens, read_when, to_wire

ZONE = ZoneInfo("America/Los_Angeles")
NOW = datetime(2027, 3, 9, 10, 30, tzinfo=ZONE)  # a Tuesday; the clocks go forward on Sunday the 14th
AHEAD, BACK = Calendar(NOW, day_first=False), Calendar(NOW, day_first=False, backward=True)


def table(text):
    """Lines of `phrase | phrase = value`."""
    rows = [line.rpartition(" = ") for line in text.strip().splitlines()]
    return [(phrase.strip(), value) for phrases, _, value in rows for phrase in phrases.split("|")]


def wire(text, type, calendar=AHEAD):
    value = to_wire(read_when(text, calendar, type if type in ("date", "time") else None), type, calendar)
    return value.reason if isinstance(value, Doubt) else value


def said(*texts):
    return reduce(When.updated, (read_when(text, AHEAD) for text in texts))


def at(day, hour, minute=0):
    return datetime(2027, 3, day, hour, minute, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
    later today | the 9th | this Tuesday = 2027-03-09
    tommorow | wendsday | until Weds | 10 | the day before Thursday = 2027-03-10
    next Tuesday | 16/3 | 3/16 | Tue, Mar 16th | a week today | in 7 days | on the sixteenth | 16.3 = 2027-03-16
    Friday week | Fri 19 | Friday next week | for a week from Friday = 2027-03-19
    for 3 days from Friday = 2027-03-12
    the 1st | 1 April | the first Thursday in April | the 1st of next month = 2027-04-01
    the last day of February next year | 29 Feb = 2028-02-29
    Feb 30 | 31/4 | 13/13/2027 | Monday March 16 | 29 Feb 2029 = no_such_time
    yesterday | last Friday | March 1 2027 = past
    next week | Monday or Friday | after the 12th = several_days
    at 4pm | not Monday = needs_day
    """),
)
def test_a_date_is_the_next_one_that_fits(text, value):
    assert wire(text, "date") == value


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
    at 2 | 2 | 2p.m. | 14h | two o’clock | 2 o"clock in the afternoon | around 2 | 1400 = 14:00
    half 4 | 4.30 | 430 | four thirty | evening 4:30 | half past four | 4 30 = 16:30
    07:15 | 7:15 in the morning | quarter past 7 am | seven fifteen a m = 07:15
    ten to six | 10 minutes to 6 = 17:50
    dinner at 8 | at 8 at night = 20:00
    in the afternoon 12 | midday = 12:00
    morning | after 5 | 2 or 3pm = needs_time
    """),
)
def test_a_time_takes_its_likelier_reading(text, value):
    assert wire(text, "time") == value


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
    sat 11 | 11am on March 13th = 2027-03-13T11:00:00-08:00
    March 16 at 9am | Tuesday at 9 = 2027-03-16T09:00:00-07:00
    today at 9 | 9 tonight = 2027-03-09T21:00:00-08:00
    midnight tonight = 2027-03-10T00:00:00-08:00
    in an hour and a half = 2027-03-09T12:00:00-08:00
    in 120 hours = 2027-03-14T11:30:00-07:00
    Sunday 2:30am = no_such_time
    today at 9am = past
    tomorrow morning = needs_time
    """),
)
def test_a_moment_is_right_across_a_clock_change(text, value):
    assert wire(text, "datetime") == value


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
    next week | Mar 15-21 | from the 15th to the 21st | between 15 and 21 March = 03-15T00:00 03-22T00:00
    Tuesday to Thursday next week = 03-16T00:00 03-19T00:00
    the 28th to the 3rd of April = 03-28T00:00 04-04T00:00
    weekdays next week = 03-15T00:00 03-20T00:00
    Friday 9-11 | Friday morning from 9 to 11 | Friday after 9 but before 11 = 03-12T09:00 03-12T11:00
    thurs, anything after 5 | Thursday evening = 03-11T17:00 03-12T00:00
    tonight before 8 = 03-09T17:00 03-09T20:00
    10pm to 2am = 03-09T22:00 03-10T02:00
    Friday 4pm until Monday 9am = 03-12T16:00 03-15T09:00
    """),
)
def test_a_period_excludes_its_end(text, value):
    assert " ".join(edge[5:16] for edge in wire(text, "period").values()) == value


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
    last quarter | Q4 | the fourth quarter of last year = 2026-10-01 2026-12-31
    June = 2026-06-01 2026-06-30
    3/4/85 | 4 Mar 1985 | March 4, 85 | March fourth nineteen eighty five = 1985-03-04 1985-03-04
    last 30 days = 2027-02-08 2027-03-09
    year to date | YTD | this year so far = 2027-01-01 2027-03-09
    since Monday = 2027-03-08 2027-03-09
    between Dec 20 and Jan 5 = 2026-12-20 2027-01-05
    """),
)
def test_a_backward_calendar_looks_back(text, value):
    assert " ".join(map(str, read_when(text, BACK).days)) == value


def test_a_backward_calendar_doubts_the_future_but_not_a_period_that_holds_today():
    assert wire("tomorrow", "date", BACK) == "future"
    assert wire("this month", "period", BACK) == wire("this month", "period")


def test_the_locale_decides_only_dates_that_read_both_ways():
    british = Calendar(NOW, day_first=True)
    assert [wire(text, "date", british) for text in ("5/4", "4/16")] == ["2027-04-05", "2027-04-16"]
    assert wire("5/4", "date") == "2027-05-04"


@pytest.mark.parametrize(
    "text",
    """for 3 people|for two|2 days|1 night|4 tickets|table for 4|the second one|the 2nd one|the 3rd floor|may I|I sat|7
    |at 555 Center Avenue|at 5 Main Street|4.2 stars|$12.30|415-555-0134|07700 900123|good morning|Morning, can I book
    |a second booking|the 12|330|2-3 people|from 2 to 4 people|at 2 locations|my latest booking|ref BK-12-3|sun cream
    |now I want a refund|stay the night|at \x00\x00\x00 3|ages 3-5""".split("|"),  # noqa: SIM905
)
def test_other_numbers_and_words_are_left_alone(text):
    assert find_whens(text, AHEAD) == []


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("İn on the 14th and out March 15th", ["the 14th", "March 15th"]),
        ("a table for 2 tomorrow at 7 for Jo", ["tomorrow at 7"]),
        ("for 4 tonight", ["tonight"]),
        ("on Friday with \x00\x00\x00 at 3", ["Friday", "3"]),
        ("ok, not Monday please", ["not Monday"]),
    ],
)
def test_a_mention_is_the_whole_expression_without_its_cue(text, spans):
    assert [text[mention.start : mention.end] for mention in find_whens(text, AHEAD)] == spans


def test_each_end_of_a_range_is_resolved():
    text = "from the 4th to the 9th of May"
    ends = [(text[end.start : end.end], end.when.days[0]) for end in find_whens(text, AHEAD)[0].ends]
    assert ends == [("the 4th", date(2027, 5, 4)), ("the 9th of May", date(2027, 5, 9))]


@pytest.mark.parametrize(
    ("texts", "admitted", "refused"),
    [
        (["any time next week but mornings"], [at(15, 14)], [at(15, 9), at(12, 14)]),
        (["not Monday morning"], [at(15, 14), at(16, 9)], [at(15, 9), at(22, 9)]),
        (["no mornings"], [at(15, 14)], [at(15, 9)]),
        (["Monday or Thursday"], [at(11, 9), at(15, 9)], [at(12, 9)]),
        (["any day but after 5"], [at(12, 17)], [at(12, 9)]),
        (["Wednesday at 8"], [at(10, 8), at(10, 20)], [at(10, 9)]),
        (["Wednesday at 2", "Friday"], [at(12, 14)], [at(10, 14), at(12, 15)]),
        (["evening", "at 9"], [at(12, 21)], [at(12, 9)]),
        (["morning", "after 5"], [at(12, 18)], [at(12, 9)]),
        (["next week", "Thursday", "Friday"], [at(19, 9)], [at(12, 9), at(18, 9)]),
        (["Monday", "not Monday", "Friday doesn't work"], [at(16, 9)], [at(15, 9), at(12, 9)]),
        (["not Monday", "Monday"], [at(15, 9)], [at(16, 9)]),
        (["Friday at 3", "any time"], [at(12, 9)], [at(11, 15)]),
        (["Friday at 3", "any day"], [at(11, 15)], [at(12, 9)]),
        (["Friday", "Feb 30"], [], [at(12, 9)]),
    ],
)
def test_later_words_change_only_what_they_speak_of(texts, admitted, refused):
    when = said(*texts)
    assert [moment for moment in admitted + refused if when.admits(moment)] == admitted


def test_a_day_or_an_hour_can_be_dropped():
    when = said("first thing on March 12 at 9")
    assert when.without_days() == When(times=(time(9), time(21)), prefer="earliest")
    assert (when.without_hours().has_day, when.without_hours().has_hour) == (True, False)


PIECES = """0 1 5 12 31 99 330 2027 9999 0000 1st 0th second one half quarter a the at on in of to - , / . and or not
but from between after before since next last this past end_of may feb friday fridays today tonight morning night noon
pm week weekend month year days hours ago 9:30 25:70 2/30 0/0 1.5 12.30 9999-12-31 0001-01-01 q1 any_time
earliest ٣ ²"""


@settings(max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=7),
    st.sampled_from([AHEAD, BACK]),
    st.sampled_from([None, "date", "time"]),
)
def test_whatever_is_typed_can_be_stored_and_put_on_the_wire(pieces, calendar, expecting):
    for mention in find_whens(" ".join(pieces).replace("_", " "), calendar, expecting):
        when = said("next week, not Monday morning").updated(mention.when)
        assert decode(encode(when), type=When) == when
        assert all(to_wire(mention.when, type, calendar) for type in ("date", "time", "datetime", "period"))
