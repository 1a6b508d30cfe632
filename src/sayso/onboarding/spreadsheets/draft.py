"""What some tables say, before their rows have final ids."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sayso.catalog.events import Event, Fields
from sayso.onboarding.kinds import kinds_of, relation_between
from sayso.onboarding.report import Report
from sayso.onboarding.spreadsheets.cells import Custom
from sayso.onboarding.spreadsheets.groups import Group, Thing
from sayso.onboarding.vocabulary import MAIN_KINDS, Kind, kind_in

Subject = tuple[str | None, tuple[Thing, ...]]  # a relation and its members, or None and one thing


@dataclass(slots=True)
class Statement:
    """All that one table says."""

    header: list[str]
    defines: list[str] = field(default_factory=list)
    """The dimensions whose entities it lists, as against those that it only mentions."""
    facts: dict[Subject, Fields] = field(default_factory=lambda: defaultdict(dict))
    everything: list[tuple[str, Thing, str, str]] = field(default_factory=list)
    """A relation, a thing, a dimension and a category, or none for "All". Each also covers what is added later."""
    usual_hours: str = ""
    usual_closed: str = ""


class Draft:
    def __init__(
        self, custom: Custom, report: Report, known: Iterable[Event] = (), declared: Iterable[str] = ()
    ) -> None:
        """Tables may mention what is `known` already, and rows with the same name take its ids.

        A `declared` dimension that is still empty takes the tables of its kind, whatever they call it.
        """
        self.custom, self.report = custom, report
        self.statements: dict[str, Statement] = {}
        self._relations: dict[frozenset[str], str] = {}
        entities: dict[str, list[Thing]] = defaultdict(list)
        for relation, members, _, fields in known:
            if relation and fields is not None:
                self._relations.setdefault(frozenset(dimension for dimension, _ in members), relation)
            elif fields is not None:
                entities[members[0][0]].append(Thing(*members[0], dict(fields), is_new=False))
        kinds = kinds_of({id: {key for thing in things for key in thing.fields} for id, things in entities.items()})
        self.groups = {id: Group(id, kind) for id, kind in kinds.items()}
        for id in declared:
            if (kind := kind_in(id)) and kind in MAIN_KINDS and not self.of_kind(kind):
                self.groups[id] = Group(id, kind)
        for id, things in entities.items():
            group = self.groups[id]
            for thing in things:
                group.know_as(group.things.get(thing.id) or group.add(thing), [thing.name])

    def of_kind(self, kind: Kind | None) -> list[Group]:
        return [group for group in self.groups.values() if group.kind == kind]

    def relation(self, dimensions: Iterable[str]) -> str:
        joined = frozenset(dimensions)
        if joined not in self._relations:
            name = relation_between({id: self.groups[id].kind for id in joined})
            if name in self._relations.values():
                name = "_".join([*sorted(id.lower() for id in joined if id.lower() not in name), name])[:100]
            self._relations[joined] = name
        return self._relations[joined]

    def joined(self) -> set[frozenset[str]]:
        return set(self._relations)

    def link(self, source: str, things: Iterable[Thing]) -> Fields:
        """The fields of the relation among these things, which the source now states."""
        members = tuple(sorted(things, key=lambda thing: thing.dimension))
        return self.statements[source].facts[self.relation(thing.dimension for thing in members), members]
