"""A catalog and its schema, in words that an owner can check."""

from itertools import permutations

from sayso.catalog.index import Catalog
from sayso.onboarding.plan import plan_of
from sayso.onboarding.report import Part, Report, some
from sayso.schema.models import Schema


def describe(catalog: Catalog, schema: Schema, report: Report) -> None:
    for dimension in schema.dimensions:
        names = [entity.name for entity in catalog.entities(dimension.id).values()]
        report.add(Part.FOUND, f"{dimension.title} ({len(names):,}): {some(names)}")
        if shown := dict.fromkeys(field.title for field in dimension.fields[1:] if not field.private):
            report.add(Part.FOUND, f"  customers can see each {dimension.title}'s {', '.join(shown)}")
        if private := [field.title for field in dimension.fields if field.private]:
            report.add(Part.PRIVATE, f"each {dimension.title}'s {', '.join(private)}")
    for link in schema.relationships:
        source, target = (schema.dimension[id].title for id in (link.source, link.target))
        count = sum(1 for _ in catalog.relations(link.name))
        report.add(
            Part.FOUND, f"{source} {link.name.replace('_', ' ').removesuffix(f' {target}')} {target} ({count:,})"
        )
    _describe_booking(catalog, schema, report)


def _describe_booking(catalog: Catalog, schema: Schema, report: Report) -> None:
    plan, title = plan_of(catalog), {id: dimension.title for id, dimension in schema.dimension.items()}
    asked = ", ".join(title[id] for id in plan.asked)
    report.add(Part.FOUND, f"a booking asks for: {asked}, time, name and mobile number")
    joins = [set(catalog.joined_by(link.name)) for link in schema.relationships]
    for staff, other in permutations(plan.asked, 2):
        several = len(catalog.entities(other)) > 1
        if plan.kinds[staff] == "staff" and several and not any({staff, other} <= joined for joined in joins):
            report.add(Part.ASSUMED, f"nothing links them, so any {title[staff]} can be booked for any {title[other]}")
    for id in plan.resources:
        report.add(Part.ASSUMED, f"each {title[id]} takes one booking at a time, unless a capacity says more")
    for id in sorted(set(plan.of_kind("resource", "other")) - plan.booked):
        report.add(Part.ASSUMED, f"a booking takes up no {title[id]}; for that, link every service to one")
    for id in plan.of_kind("service") or plan.resources[:1]:
        if names := [entity.name for entity in catalog.entities(id).values() if "duration" not in entity.fields]:
            report.add(Part.ASSUMED, f"30 minutes, as no length is given, for {some(names)}")


def list_unbookable(catalog: Catalog, schema: Schema, report: Report) -> None:
    """What an operational relationship leaves out can be chosen with nothing."""
    for link in (link for link in schema.relationships if link.kind == "operational"):
        joined = sorted(id for id in catalog.joined_by(link.name) if id in schema.dimension)
        linked = {member for members in catalog.relations(link.name) for member in members}
        for id in (id for id in joined if not schema.dimension[id].scopes):
            if names := [entity.name for entity in catalog.entities(id).values() if (id, entity.id) not in linked]:
                others = " and ".join(schema.dimension[other].title for other in joined if other != id)
                report.add(Part.UNBOOKABLE, f"{some(names, 20)}: linked to no {others}")
