import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso.catalog.events import Event, parse_lines, winners
from sayso.catalog.index import Catalog
from sayso.catalog.narrowing import narrow, splits
from sayso.errors import FileError
from sayso.operations.actor import Actor
from sayso.schema.checks import validate_schema

NAME = {"key": "name", "type": "text"}
SCHEMA = validate_schema(
    {
        "dimensions": [
            {"id": "GUIDE", "fields": [NAME, {"key": "language", "type": "enum", "disambiguator": True}]},
            {"id": "TOUR", "fields": [NAME, {"key": "margin", "type": "number", "private": True}]},
            {"id": "PIER", "fields": [NAME]},
            {"id": "MEMBER", "fields": [NAME], "scopes": ["members"]},
        ],
        "relationships": [{"from": "GUIDE", "to": "TOUR", "name": "leads", "inverse": "led_by"}],
    }
)
CUSTOMER = Actor("customer", "c")

ids, versions = st.sampled_from("abc"), st.integers(0, 2)
contents = st.none() | st.fixed_dictionaries({"name": st.sampled_from(["Ann Lee", "Bo Lee", "Cy Fox"])})
entity_events = st.builds(Event.entity, st.sampled_from(["GUIDE", "TOUR"]), ids, contents, versions)
members = st.tuples(st.tuples(st.just("GUIDE"), ids), st.tuples(st.just("TOUR"), ids)).flatmap(st.permutations)
histories = st.lists(entity_events | st.builds(Event.link, st.just("leads"), members, contents, versions), max_size=25)


def world(catalog):
    return (
        {kind: dict(catalog.entities(kind)) for kind in ("GUIDE", "TOUR")},
        {members: catalog.relation_fields("leads", members) for members in catalog.relations("leads")},
        [set(catalog.names("GUIDE").find(name).ids) for name in ("Lee", "Ann", "Fxo Cy")],
        dict(catalog.holders("GUIDE", "name")),
    )


def one_at_a_time(events):
    """As a server takes them: each is applied only if it beats what is in force."""
    catalog, in_force = Catalog(), {}
    catalog.holders("GUIDE", "name")
    for event in events:
        if event.subject not in in_force or event.rank > in_force[event.subject].rank:
            in_force[event.subject] = event
            catalog.put(event)
    return catalog


@given(histories, st.randoms())
def test_any_order_of_events_with_any_repeats_gives_the_same_catalog(events, random):
    shuffled = random.sample(events * 2, len(events) * 2)
    assert world(one_at_a_time(shuffled)) == world(Catalog.of(shuffled)) == world(Catalog.of(events))


def test_an_edit_that_loses_a_tie_is_reported():
    edits = [Event.entity("TOUR", "a", {"name": name}) for name in ("Old Town", "Harbour")]
    assert winners(edits) == ([edits[0]], [edits[1]])
    assert winners([edits[0], edits[0]])[1] == []


def test_a_bad_line_is_named_by_its_number():
    with pytest.raises(FileError, match=r"catalog.jsonl: line 3 versoin: unknown key.*did you mean \"version\""):
        list(parse_lines(['{"op": "delete", "type": "TOUR", "id": "a"}', "", '{"op": "delete", "versoin": 1}']))


NAMES = ["Dr. José Núñez-O'Neil", "Michael Okafor", "Sara Lindqvist", "Blow Dry"]


@pytest.mark.parametrize(
    ("said", "name", "near"),
    [
        ("jose nunez oneil", NAMES[0], False),
        ("O'NEIL, Prof. José", NAMES[0], False),
        ("Mike Okafor", NAMES[1], False),
        ("Okafor's", NAMES[1], False),
        ("blowdry", NAMES[3], False),
        ("Sara Lindqvsit", NAMES[2], True),
        ("Micheal Okafr", NAMES[1], True),
    ],
)
def test_a_name_matches_however_it_is_typed_and_a_slip_is_only_near(said, name, near):
    match = Catalog.of(Event.entity("GUIDE", n, {"name": n}) for n in NAMES).names("GUIDE").find(said)
    assert (set(match.ids), match.near) == ({name}, near)


def test_half_of_one_name_and_half_of_another_is_nobody():
    assert not Catalog.of(Event.entity("GUIDE", n, {"name": n}) for n in NAMES).names("GUIDE").find("Sara Okafor").ids


def tours(*triples, **languages):
    refs = [tuple(zip(("GUIDE", "TOUR", "PIER"), triple, strict=False)) for triple in triples]
    things = [Event.entity(*ref, {"name": ref[1], "language": languages.get(ref[1])}) for each in refs for ref in each]
    return CUSTOMER.view(Catalog.of([*things, *(Event.link("leads", each, {}) for each in refs)]), SCHEMA)


def test_three_pairs_do_not_make_a_triple():
    view = tours(("ann", "caves", "north"), ("ann", "reef", "south"), ("bo", "caves", "south"))
    assert narrow(view, {"GUIDE": {"ann"}, "TOUR": {"caves"}, "PIER": None})["PIER"] == {"north"}
    assert not all(narrow(view, {"GUIDE": {"ann"}, "TOUR": {"caves"}, "PIER": {"south"}}).values())


@pytest.mark.parametrize(("led", "best"), [("xxxy", "language"), ("xyxy", "leads")])
def test_the_most_even_split_is_asked_and_a_link_wins_a_tie(led, best):
    view = tours(*zip("abcd", led, strict=True), a="en", b="en", c="fr", d="fr")
    assert splits(view, list(view.entities("GUIDE").values()), spent=())[0].name == best


def test_a_view_hides_scoped_entities_and_private_fields():
    catalog = Catalog.of([Event.entity("MEMBER", "m", {"name": "Ida"}), Event.entity("TOUR", "t", {"margin": 3})])
    outside, inside = CUSTOMER.view(catalog, SCHEMA), Actor("staff", "s", frozenset({"members"})).view(catalog, SCHEMA)
    assert (outside.get("MEMBER", "m"), outside.names("MEMBER").find("Ida").ids) == (None, frozenset())
    assert (outside.get("TOUR", "t").fields, inside.get("TOUR", "t").fields) == ({}, {"margin": 3})
    assert inside.get("MEMBER", "m").name == "Ida"
