"""All that a business's files say together, with what a diary needs and they leave out."""

from collections.abc import Iterable, Iterator
from itertools import product

from sayso.catalog.events import Event, Fields, Ref
from sayso.catalog.index import Catalog
from sayso.onboarding.kinds import BETWEEN
from sayso.onboarding.plan import Plan, linked, plan_of
from sayso.onboarding.report import Part, Report, quoted, some
from sayso.onboarding.spreadsheets.groups import categories_of
from sayso.onboarding.spreadsheets.source import Facts, Source, Subject
from sayso.onboarding.vocabulary import label_of

ASSUMED_HOURS, ASSUMED_SESSION_MINUTES = "Mon-Fri 9am-5pm", 60


def combined(sources: Iterable[Source]) -> Facts:
    """A table that lists a thing has the last word on it, except that days off add up."""
    facts: Facts = {}
    ordered = sorted(sources, key=lambda source: bool(source.defines))
    for source in ordered:
        for subject, fields in source.facts.items():
            held = facts.get(subject, {})
            facts[subject] = held | fields | _also_closed(held, fields.get("closed", ""))
    listed: dict[tuple[str, str], list[Ref]] = {}
    for (relation, members), fields in facts.items():
        if relation is None and "name" in fields:
            for category in ("", *categories_of(fields)):
                listed.setdefault((members[0][0], category), []).append(members[0])
    for name, ref, dimension, category in (mark for source in ordered for mark in source.everything):
        for other in listed.get((dimension, category), ()):
            facts.setdefault((name, tuple(sorted((ref, other)))), {})
    return facts


def _also_closed(fields: Fields, closed: str) -> Fields:
    return {"closed": ", ".join(filter(None, (fields.get("closed"), closed)))} if closed else {}


def completed(sources: list[Source], elsewhere: list[Event], report: Report) -> Facts:
    """All that the sources say, with what a diary needs and they leave out. `elsewhere` is the rest of the catalog."""
    facts = combined(sources)
    events = (Event(*subject, 0, fields) for subject, fields in facts.items() if subject[0] or "name" in fields)
    catalog = Catalog.of([*events, *elsewhere])
    plan = plan_of(catalog)
    for subject in _through_traits(catalog, plan, report):
        facts[subject] = {}
    for entity in (entity for id in plan.of_kind("service") for entity in catalog.entities(id).values()):
        stated = facts.get((None, ((entity.type, entity.id),)), {})
        if "capacity" in stated and "duration" not in stated:  # the diary knows a group session by having both
            stated["duration"] = ASSUMED_SESSION_MINUTES
            report.add(Part.ASSUMED, f"{entity.name} lasts {ASSUMED_SESSION_MINUTES} minutes, as no length is given")
    for subject, fields in _prices_by_link(catalog, plan.of_kind("service")):
        if subject in facts:
            facts[subject] |= fields
    _add_usual_hours(facts, sources, catalog, plan, report)
    return facts


def _add_usual_hours(facts: Facts, sources: list[Source], catalog: Catalog, plan: Plan, report: Report) -> None:
    """The whole business's hours, stated or assumed, go on its places or else on whoever is booked."""
    usual = next((source.usual_hours for source in sources if source.usual_hours), "")
    closed = ", ".join(source.usual_closed for source in sources if source.usual_closed)
    timed = _timed(catalog)

    def share_timed(dimension: str) -> float:
        return sum((dimension, id) in timed for id in catalog.entities(dimension)) / len(catalog.entities(dimension))

    carriers = [*plan.of_kind("location"), *plan.resources, *plan.asked]
    if not carriers:
        return
    for subject in _stated(facts, catalog, carriers[0]):
        facts[subject] |= _also_closed(facts[subject], closed)
    # Hours narrow each other, so a guess only fills the gaps of the dimension that has most of its own.
    dimension = carriers[0] if usual else max(carriers, key=share_timed)
    lacking = [
        s for s in _stated(facts, catalog, dimension) if "hours" not in facts[s] and (usual or s[1][0] not in timed)
    ]
    for subject in lacking:
        facts[subject] |= {"hours": usual or ASSUMED_HOURS}
    if lacking and not usual:
        names = some([catalog.entities(dimension)[members[0][1]].name for _, members in lacking])
        advice = f'To change them, give each {label_of(dimension)} an "Hours" column and run `sayso import`.'
        report.add(Part.ASSUMED, f"opening hours of {quoted(ASSUMED_HOURS)} for {names}. {advice}")


def _stated(facts: Facts, catalog: Catalog, dimension: str) -> list[Subject]:
    return [subject for id in catalog.entities(dimension) if (subject := (None, ((dimension, id),))) in facts]


def _timed(catalog: Catalog) -> set[Ref]:
    """The entities that have hours, of their own or on a link."""
    own = {
        (kind, id) for kind in catalog.dimensions() for id, e in catalog.entities(kind).items() if "hours" in e.fields
    }
    links = ((name, members) for name in catalog.relation_names() for members in catalog.relations(name))
    return own | {
        ref for name, members in links if "hours" in catalog.relation_fields(name, members) for ref in members
    }


def _through_traits(catalog: Catalog, plan: Plan, report: Report) -> Iterator[Subject]:
    """Where staff and services both have specialties and nothing else links them, a shared one does."""
    for staff, service in product(plan.of_kind("staff"), plan.of_kind("service")):
        for trait in plan.of_kind("trait") if not linked(catalog, staff, service) else ():
            for id in catalog.entities(trait):
                links = (
                    members for name in catalog.relation_names() for members in catalog.relations(name, (trait, id))
                )
                having = [ref for members in links for ref in members]
                for pair in product(*([ref for ref in having if ref[0] == kind] for kind in (staff, service))):
                    said = f"each {label_of(staff)} provides every {label_of(service)} of their {label_of(trait)}"
                    report.add(Part.ASSUMED, said)
                    yield BETWEEN["staff", "service"], tuple(sorted(pair))


def _prices_by_link(catalog: Catalog, services: list[str]) -> Iterator[tuple[Subject, Fields]]:
    """A service whose price depends on who gives it, or where, is quoted from the least."""
    for dimension, id in ((kind, one) for kind in services for one in catalog.entities(kind)):
        if not any(key.startswith("price") for key in catalog.entities(dimension)[id].fields):
            links = ((name, m) for name in catalog.relation_names() for m in catalog.relations(name, (dimension, id)))
            quotes = [catalog.relation_fields(*link) for link in links]
            found = {(quote[key], key) for quote in quotes for key in ("price", "price_from") if key in quote}
            if found:
                least, key = min(found)
                yield (None, ((dimension, id),)), {key if len(found) == 1 else "price_from": least}
