from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso.diary.hours import parse_closed, parse_hours

MONDAY = date(2027, 3, 8)


def shifts(hours, day):
    return "+".join(f"{start / 60:g}-{end / 60:g}" for start, end in hours.on(day)) or "x"


@pytest.mark.parametrize(
    ("text", "week"),
    [
        ("Mon-Fri 9am-5pm, Sat 09:00-13:00", "9-17 9-17 9-17 9-17 9-17 9-13 x"),
        ("Monday to Friday: 9 a.m. – 5:30 p.m.; Sunday closed", "9-17.5 9-17.5 9-17.5 9-17.5 9-17.5 x x"),
        ("M-F 9-5 Sat closed Sun 10-2", "9-17 9-17 9-17 9-17 9-17 x 10-14"),
        ("9-5 weekdays, 10-2 Sat & Sun", "9-17 9-17 9-17 9-17 9-17 10-14 10-14"),
        ("9-5 Mon, Tue, Thu 1-6", "9-17 9-17 x 13-18 x x x"),
        ("Mon, Wed and Fri 8.30-12", "8.5-12 x 8.5-12 x 8.5-12 x x"),
        ("Tues/Thurs 0900-1700", "x 9-17 x 9-17 x x x"),
        ("Mon.-Wed. 9h-17h30", "9-17.5 9-17.5 9-17.5 x x x x"),
        ("Fri-Mon noon to midnight", "12-24 x x x 12-24 12-24 12-24"),
        ("Sat 12-2:30, 6-10", "x x x x x 12-14.5+18-22 x"),
        ("Sat 9:00-22:00, Sun 2-6pm", "x x x x x 9-22 14-18"),
        ("Fri 6pm-2am, Sat 22:00-02:00", "x x x x 18-26 22-26 x"),
        ("Fri 8pm-4am, break 1am-2am", "x x x x 20-25+26-28 x x"),
        ("Mon 9-5 (lunch 1-2), Sat 9-3", "9-13+14-17 x x x x 9-15 x"),
        ("Mon 9-5, lunch 1-2, Sat 9-3", "9-13+14-17 x x x x 9-15 x"),
        ("Mon 9-5, Sat 9-3, closed for lunch 12-1", "9-12+13-17 x x x x 9-12+13-15 x"),
        ("Mon 9-5, closed 1-2 for lunch", "9-13+14-17 x x x x x x"),
        ("Mon 9-5, 1-2 lunch", "9-13+14-17 x x x x x x"),
        ("Mon-Wed 9-5, Wed 9-1", "9-17 9-17 9-13 x x x x"),
        ("Mon 9-12\nMon 2-5", "9-12+14-17 x x x x x x"),
        ("Daily 9-5 except Sunday", "9-17 9-17 9-17 9-17 9-17 9-17 x"),
        ("every day except Sun 9-5", "9-17 9-17 9-17 9-17 9-17 9-17 x"),
        ("Daily 9-5 except Sunday 10-2", "9-17 9-17 9-17 9-17 9-17 9-17 10-14"),
        ("9am-5pm, closed Sat, Sun", "9-17 9-17 9-17 9-17 9-17 x x"),
        ("Mon-Tue 9-5, closed Wed, Thu 10-4", "9-17 9-17 x 10-16 x x x"),
        ("Open 24/7", "0-24 0-24 0-24 0-24 0-24 0-24 0-24"),
        ("no Saturdays", "0-24 0-24 0-24 0-24 0-24 x 0-24"),
        ("Closed", "x x x x x x x"),
        ("Mon-Fri 9-5, off March 9-10", "9-17 x x 9-17 9-17 x x"),
        ("Mon-Fri 9-5; closed 2027-03-08 to 2027-03-09, 12 March 2027", "x x 9-17 9-17 x x x"),
        ("Mar 9 10am-1pm, Mon-Wed 9-5, 2027-03-14 10-12", "9-17 10-13 9-17 x x x 10-12"),
    ],
)
def test_hours_are_read_as_people_write_them(text, week):
    assert " ".join(shifts(parse_hours(text), MONDAY + timedelta(n)) for n in range(7)) == week


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Mon-Fri by appointment", "by appointment"),
        ("Mon-Fri 9-5, closed bank holidays", "bank holidays"),
        ("Mon-Fri", "needs times"),
        ("Mon 9-25", '"25" is not a time'),
        ("Mon 9am", "9am"),
        ("9-5, closed 3/4", "3/4"),
        ("9-5, closed Feb 30", "not a date"),
        ("9-5, closed 2027-03-09 to 2027-03-01", "ends before"),
        (" ", "no days or times"),
        ("Mon 9-5, " * 999, "characters long"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_hours(text)


@pytest.mark.parametrize("days", ["M.-F.", "Mon...Fri"])
def test_days_may_be_cut_short_with_full_stops(days):
    assert parse_hours(f"{days} 9-5") == parse_hours("Mon-Fri 9-5")


def test_closures_without_a_year_come_round_and_may_span_new_year():
    hours = parse_hours("9-5").less(parse_closed("Dec 24 - Jan 2, 2027-03-09 2pm-4pm, 30 Dec - 4 Jan 2029"))
    days = [date(2027, 12, 23), date(2027, 12, 24), date(2031, 1, 2), date(2028, 1, 3), date(2029, 1, 3)]
    assert [shifts(hours, day) for day in [*days, date(2027, 3, 9)]] == ["9-17", "x", "x", "9-17", "x", "9-14+16-17"]


PIECES = "mon fri. - to , 9 17:00 5pm 930 noon 12 closed except lunch dec 25th 2027 2027-03-09 ( 24/7 .. h"


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.sampled_from(["", " "]))
def test_any_text_gives_ordered_shifts_or_a_cause(pieces, joint):
    try:
        found = parse_hours(joint.join(pieces)).on(MONDAY)
    except ValueError as error:
        assert '"' in str(error)
    else:
        assert found == sorted(found) and all(start < end for start, end in found)
