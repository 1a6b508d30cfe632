"""Who is likely to be whom, by the matcher that `sayso duplicates` uses."""

from collections.abc import Iterable, Mapping
from typing import Any

from sayso import Context, Entity, PeopleIndex

from .common import PATIENT

SHARED = ("born", "phone", "email")
MOST_ALIKE = 300  # a value that more patients share than this is a placeholder, and says nothing
WORTH_A_WARNING = 0.25  # a needless question costs less than a second record


def index_of(people: Iterable[Entity]) -> PeopleIndex:
    # Record numbers are left out: a second record of one person always has its own.
    index = PeopleIndex({"name": "name", "born": "birth", "phone": "phone", "email": "email", "address": "other"})
    for person in people:
        index.put(person.id, person.fields)
    return index


def look_alikes(context: Context, fields: Mapping[str, Any]) -> list[tuple[Entity, float]]:
    """The likeliest first. Only those who share something are compared, so the clinic's size hardly matters."""
    groups = [context.catalog.having(PATIENT, key, fields[key]) for key in SHARED if fields.get(key)]
    groups.append(context.catalog.named(PATIENT, fields["name"]))
    people = {person.id: person for group in groups if len(group) <= MOST_ALIKE for person in group}
    found = index_of(people.values()).like(fields, WORTH_A_WARNING, among=len(context.catalog.all(PATIENT)))
    return [(people[id], score) for id, score in found]
