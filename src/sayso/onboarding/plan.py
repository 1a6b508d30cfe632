"""What a customer chooses to make a booking, and whose time it takes."""

from dataclasses import dataclass

from sayso.catalog.index import Catalog
from sayso.onboarding.kinds import kinds_of
from sayso.onboarding.vocabulary import MAIN_KINDS, Kind

PRODUCED = frozenset({"SLOT", "BOOKING"})


@dataclass(frozen=True, slots=True)
class Plan:
    kinds: dict[str, Kind]
    asked: list[str]
    """In the order of asking."""
    resources: list[str]

    @property
    def booked(self) -> set[str]:
        return {*self.asked, *self.resources}

    def of_kind(self, *kinds: Kind) -> list[str]:
        return [id for kind in kinds for id in self.kinds if self.kinds[id] == kind]


def plan_of(catalog: Catalog, hidden: frozenset[str] = frozenset()) -> Plan:
    ids = sorted(set(catalog.dimensions()) - PRODUCED - hidden, key=lambda id: (-len(catalog.entities(id)), id))
    kinds = kinds_of({id: {key for entity in catalog.entities(id).values() for key in entity.fields} for id in ids})
    plan = Plan(kinds, [], [])
    for kind in MAIN_KINDS:
        plan.asked.extend(plan.of_kind(kind)[:1])
    staff = plan.of_kind("staff")[:1]
    services = plan.of_kind("service")[:1]
    for id in plan.of_kind("resource", "other"):
        partners = {other: linked(catalog, other, id) for other in plan.asked}
        # One that only some services need cannot be required of every booking.
        complete = all(len(partners[other]) in (0, len(catalog.entities(other))) for other in (*services, *staff))
        alone = not staff and not plan.resources and (kinds[id] == "resource" or not plan.asked)
        if complete and (alone or any(partners.values())):
            if kinds[id] == "other" or not staff:
                plan.asked.append(id)
            if kinds[id] == "resource" or not staff:
                plan.resources.append(id)
    plan.resources[:0] = staff
    if not plan.resources:
        for_groups = any("capacity" in entity.fields for id in services for entity in catalog.entities(id).values())
        plan.resources.extend(services if for_groups else plan.of_kind("location")[:1] or services)
    return plan


def linked(catalog: Catalog, dimension: str, other: str) -> set[str]:
    """The entities of a dimension that are linked to any of the other."""
    names = (name for name in catalog.relation_names() if {dimension, other} <= set(catalog.joined_by(name)))
    return {id for name in names for members in catalog.relations(name) for kind, id in members if kind == dimension}
