import random

import pytest

from sayso.matching.people.columns import comparable, roles_of
from sayso.matching.people.index import PeopleIndex

HEADINGS = ("Name", "Born", "Phone", "Address")
PEOPLE = {
    "mother": ("Maria Lopez", "1984-03-09", "(503) 555-0110", "12 Alder Road"),
    "father": ("Robert Lopez", "1981-11-23", "(503) 555-0110", "12 Alder Road"),
    "junior": ("Robert Lopez Jr", "2009-06-02", "(503) 555-0110", "12 Alder Road"),
    "twin": ("Ana Lopez", "2015-07-14", "(503) 555-0110", "12 Alder Road"),
    "other twin": ("Lucia Lopez", "2015-07-14", "(503) 555-0110", "12 Alder Road"),
    "namesake": ("Maria Lopez", "1957-12-30", "(971) 555-0144", "880 Quarry Lane"),
    "kofi": ("Kofi Mensah", "1990-01-05", "(503) 555-0171", "3 Mill Street"),
    "wen": ("Wen Zhao", "1975-08-19", "", ""),
}


def index_of(people, headings=HEADINGS):
    index = PeopleIndex(
        roles_of({heading: [row[at] for row in people.values()] for at, heading in enumerate(headings)})
    )
    for id, row in people.items():
        index.put(id, dict(zip(headings, row, strict=False)))
    return index


@pytest.mark.parametrize("columns", [2, 3, 4])
def test_relatives_twins_and_namesakes_are_not_duplicates(columns):
    assert index_of(PEOPLE, HEADINGS[:columns]).pairs() == []


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (("Lopez, María", "9 March 1984", "", ""), ["mother"]),
        (("Mr Bob Lopez", "11/23/1981", "+1 503 555 0110", ""), ["father"]),
        (("Maria Okafor", "1984-03-09", "503-555-0110", "12 Alder Rd"), ["mother"]),
        (("Kofi Mensha", "1990-05-01", "", ""), ["kofi"]),
        (("Kofi Mensah", "", "5035550171", ""), ["kofi"]),
        (("Zhao Wen", "1975-08-19", "", ""), ["wen"]),
        (("Ana Lopez", "2015-07-14", "", ""), ["twin"]),
        (("Diego Lopez", "2015-07-14", "(503) 555-0110", "12 Alder Road"), []),
        (("Abena Mensah", "1992-10-10", "(503) 555-0171", "3 Mill Street"), []),
        (("", "", "", ""), []),
    ],
)
def test_one_new_person_is_checked_against_the_rest(record, expected):
    assert [found.id for found in index_of(PEOPLE).like(dict(zip(HEADINGS, record, strict=True)))] == expected


def test_someone_removed_is_not_found():
    index = index_of(PEOPLE)
    index.remove("wen")
    assert index.like({"Name": "Wen Zhao", "Born": "1975-08-19"}) == []


def test_a_record_with_no_given_name_does_not_make_one_person_of_twins():
    pairs = index_of(PEOPLE | {"either": ("Lopez", *PEOPLE["twin"][1:])}).pairs()
    assert {"twin", "other twin"} not in [{pair.a, pair.b} for pair in pairs]


def test_a_table_full_of_twins_does_not_teach_that_they_are_one_person():
    rng = random.Random(1)

    def word():
        return "".join(rng.choices("abdefgiklmnoprstuvz", k=7))

    people = {}
    for home in range(150):
        family, born = word(), f"{rng.randint(1940, 2020)}-{rng.randint(1, 12)}-{rng.randint(1, 28)}"
        for child in range(1 + (home % 3 == 0)):
            people[f"{home}.{child}"] = (f"{word()} {family}", born, f"503555{home * 37:04}", f"{home} {family} Road")
    people["copy"] = people["1.0"]
    assert [pair[:2] for pair in index_of(people).pairs()] == [("1.0", "copy")]


def test_columns_are_known_by_their_contents_when_headings_say_nothing():
    columns = {"A": ["Ana Ruiz", "Li Wu"] * 2, "B": ["1/2/1950", "3/4/1969", "5/6/1988", "7/8/2001"], "C": ["a@b.org"]}
    assert roles_of(columns) == {"A": "name", "B": "birth", "C": "email"}


@pytest.mark.parametrize(
    "written", ["19840323", "1984-03-23", "23/03/1984", "3/23/84", "23 Mar 1984", "March 23, 1984"]
)
def test_a_birth_date_is_the_same_however_it_is_written(written):
    assert comparable("birth", written) == "840323"
