from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.language.numbers import find_numbers


def found(text):
    return [(text[number.start : number.end], number.value) for number in find_numbers(text)]


@pytest.mark.parametrize(
    ("said", "value"),
    {
        "1,280": "1280",
        "1,00,000": "100000",
        "4.2": "4.2",
        "-5": "-5",
        "2k": "2000",
        "1.5 million": "1500000",
        "zero": "0",
        "Twenty-One": "21",
        "one thousand two hundred and forty": "1240",
        "two hundred and five thousand six hundred": "205600",
        "sixteen hundred": "1600",
        "a hundred": "100",
        "a couple": "2",
        "a dozen": "12",
        "half a dozen": "6",
        "two and a half": "2.5",
        "four point two five": "4.25",
    }.items(),
)
def test_a_number_is_read_whole(said, value):
    assert found(f"make it {said}, please") == [(said, Decimal(value))]
    assert not find_numbers(said)[0].money


@pytest.mark.parametrize(
    ("said", "value"),
    {
        "$72.50": "72.5",
        "£50": "50",
        "50€": "50",
        "$2k": "2000",
        "-$50": "-50",
        "two grand": "2000",
        "eighty quid": "80",
        "ten dollars and five cents": "10.05",
    }.items(),
)
def test_money_includes_its_sign_or_word(said, value):
    assert found(f"send {said} now") == [(said, Decimal(value))]
    assert find_numbers(said)[0].money


@pytest.mark.parametrize(("said", "value"), [("2nd", 2), ("second", 2), ("twenty-third", 23)])
def test_an_ordinal_is_marked(said, value):
    (number,) = find_numbers(said)
    assert (number.value, number.ordinal, number.end) == (value, True, len(said))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("seven thirty", [7, 30]),
        ("the second one", [2, 1]),
        ("the second hundred", [2, 100]),
        ("2-3", [2, 3]),
        ("between two hundred and three hundred", [200, 300]),
        ("one thousand two thousand", [1000, 2000]),
        ("someone in room B12 of the grand hall", []),
    ],
)
def test_neighbours_stay_apart(text, values):
    assert [number.value for number in find_numbers(text)] == values


PIECES = "a and one twenty hundred k point second couple of $ - . , 1 000 cents İ ٣"


@given(st.lists(st.sampled_from(PIECES.split())))
def test_spans_are_in_order_whatever_is_typed(parts):
    for text in (" ".join(parts), "".join(parts)):
        edges = [edge for number in find_numbers(text) for edge in (number.start, number.end)]
        assert edges == sorted(edges)
