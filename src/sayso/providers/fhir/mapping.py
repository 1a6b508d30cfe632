"""FHIR R4 directory resources as catalog events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import product
from typing import Any

from sayso.catalog.events import Event, Fields, Members, Ref

Resource = dict[str, Any]

STAFF, LOCATION, SERVICE, ORGANIZATION = "STAFF", "LOCATION", "SERVICE", "ORGANIZATION"
DIMENSIONS = {"Practitioner": STAFF, "Location": LOCATION, "HealthcareService": SERVICE, "Organization": ORGANIZATION}
RELATIONSHIPS = (
    {"from": STAFF, "to": LOCATION, "name": "works_at", "inverse": "staffed_by"},
    {"from": STAFF, "to": SERVICE, "name": "provides", "inverse": "provided_by"},
    {"from": SERVICE, "to": LOCATION, "name": "offered_at", "inverse": "offers"},
    {"from": STAFF, "to": ORGANIZATION, "name": "works_for", "inverse": "employs", "kind": "descriptive"},
    {"from": LOCATION, "to": ORGANIZATION, "name": "managed_by", "inverse": "manages", "kind": "descriptive"},
    {"from": SERVICE, "to": ORGANIZATION, "name": "run_by", "inverse": "runs", "kind": "descriptive"},
)
"""The relations that `catalog_events` makes, as schema.json declares them."""
_LINKING_KEYS = ("practitioner", "location", "healthcareService", "organization", "providedBy", "managingOrganization")


class Directory:
    """Resources, found by the references that point to them. It takes resources, Bundles and Bundle entries."""

    def __init__(self, items: Iterable[Resource]) -> None:
        self.resources: dict[str, Resource] = {}
        self._by_url: dict[str, Resource] = {}
        self._add(items)

    def _add(self, items: Iterable[Resource]) -> None:
        for item in items:
            resource, url = item.get("resource", item), item.get("fullUrl", "")
            if resource.get("resourceType") == "Bundle":
                self._add(resource.get("entry", ()))
            elif "resourceType" in resource and (id := resource.get("id") or url.replace("/", ":").split(":")[-1]):
                self._by_url[url] = self.resources[f"{resource['resourceType']}/{id}"] = resource | {"id": id}

    def find(self, reference: Resource) -> Resource | None:
        target = reference.get("reference")
        return (self._by_url.get(target) or self.resources.get(relative(target))) if target else None

    def members(self, resource: Resource) -> set[Ref]:
        """The entities that a resource is, or joins. A Schedule's role stands for those in it."""
        kind, found = resource["resourceType"], set()
        if kind in DIMENSIONS:
            found.add((DIMENSIONS[kind], resource["id"]))
        for reference in (r for key in ("actor", *_LINKING_KEYS) for r in _listed(resource.get(key))):
            target = self.find(reference)
            named, _, id = relative(reference.get("reference", "")).partition("/")
            if target and target["resourceType"] == "PractitionerRole" and kind == "Schedule":
                found |= self.members(target)
            elif target and target["resourceType"] in DIMENSIONS:
                found.add((DIMENSIONS[target["resourceType"]], target["id"]))
            elif named in DIMENSIONS and id:
                found.add((DIMENSIONS[named], id))
        return found


def relative(reference: str) -> str:
    """The type and id, from any form of URL for a resource."""
    return "/".join(reference.split("/_history/")[0].split("/")[-2:])


def catalog_events(resources: Iterable[Resource]) -> list[Event]:
    """Entities and relations, versioned by `meta.lastUpdated`. What is inactive is deleted; other types are skipped."""
    directory = Directory(resources)
    roles: dict[str, list[Resource]] = defaultdict(list)
    for role in directory.resources.values():
        if role["resourceType"] == "PractitionerRole" and _active(role):
            for id in (id for dimension, id in directory.members(role) if dimension == STAFF):
                roles[id].append(role)
    events = []
    for resource in directory.resources.values():
        if dimension := DIMENSIONS.get(resource["resourceType"]):
            held = roles[resource["id"]] if dimension == STAFF else []
            fields = _fields(resource, held) if _active(resource) else None
            events.append(Event.entity(dimension, resource["id"], fields, max(map(_version, [resource, *held]))))
    return events + list(_relations(directory))


def _relations(directory: Directory) -> Iterator[Event]:
    sources: dict[tuple[str, Members], list[Resource]] = defaultdict(list)
    for resource in directory.resources.values():
        if resource["resourceType"] in (*DIMENSIONS, "PractitionerRole", "Schedule"):
            members = sorted(directory.members(resource))
            for link in RELATIONSHIPS:
                if DIMENSIONS.get(resource["resourceType"], link["from"]) == link["from"]:
                    ends = ([member for member in members if member[0] == link[end]] for end in ("from", "to"))
                    for pair in product(*ends):
                        sources[link["name"], pair].append(resource)
    for (name, pair), found in sources.items():
        live = [resource for resource in found if _active(resource)]
        hours = ", ".join(filter(None, (_hours(r) for r in live if r["resourceType"] == "PractitionerRole")))
        fields = {"hours": hours} if hours and name == "works_at" else {}
        yield Event.link(name, pair, fields if live else None, max(map(_version, found)))


def _fields(resource: Resource, roles: list[Resource]) -> Fields:
    if resource["resourceType"] == "Practitioner":
        names = sorted(resource.get("name", ()), key=lambda name: name.get("use") not in ("usual", "official"))
        name, *aliases = [spelt for name in names if (spelt := _human_name(name))] or [resource["id"]]
        found = {
            "role": _concepts(concept for role in roles for concept in role.get("code", ())),
            "specialty": _concepts(concept for role in roles for concept in role.get("specialty", ())),
            "gender": resource.get("gender") if resource.get("gender") != "unknown" else None,
            "language": _concepts(resource.get("communication", ())),
        }
    else:
        kind = _concepts(resource.get("type", ()))
        name, aliases = resource.get("name") or (_listed(kind) or [resource["id"]])[0], resource.get("alias", [])
        address: Resource = next(iter(_listed(resource.get("address"))), {})
        phones = (point.get("value") for point in resource.get("telecom", ()) if point.get("system") == "phone")
        found = {
            "category": kind,
            "specialty": _concepts(resource.get("specialty", ())),
            "address": address.get("text") or ", ".join(address.get("line", ())),
            "city": address.get("city"),
            "phone": next(phones, None),
            "hours": _hours(resource),
        }
    return {key: value for key, value in ({"name": name, "aliases": aliases} | found).items() if value}


def _human_name(name: Resource) -> str:
    parts = [*name.get("prefix", ()), *name.get("given", ()), name["family"]] if "family" in name else []
    return " ".join(parts) or str(name.get("text") or " ".join(name.get("given", ())))


def _concepts(concepts: Iterable[Resource]) -> str | list[str]:
    """The words for some coded concepts: one as text, several as a list."""
    said = (c.get("text") or next((x["display"] for x in c.get("coding", ()) if "display" in x), "") for c in concepts)
    distinct = list(dict.fromkeys(filter(None, said)))
    return distinct[0] if len(distinct) == 1 else distinct


def _hours(resource: Resource) -> str:
    shifts = []
    for shift in resource.get("availableTime") or resource.get("hoursOfOperation") or ():
        start = shift.get("availableStartTime") or shift.get("openingTime")
        end = shift.get("availableEndTime") or shift.get("closingTime")
        if shift.get("allDay") or (start and end):
            days = "/".join(day.title() for day in shift.get("daysOfWeek", ())) or "Daily"
            shifts.append(f"{days} all day" if shift.get("allDay") else f"{days} {start[:5]}-{end[:5]}")
    return ", ".join(shifts)


def _active(resource: Resource) -> bool:
    return resource.get("active") is not False and resource.get("status") not in ("inactive", "suspended")


def _version(resource: Resource) -> int:
    """A `versionId` is opaque, so the time of the last change orders the versions."""
    changed = resource.get("meta", {}).get("lastUpdated")
    return max(0, int(datetime.fromisoformat(changed).timestamp() * 1000)) if changed else 0


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
