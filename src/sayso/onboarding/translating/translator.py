"""Catalog to schema, by rules alone. The same catalog always gives the same schema."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from sayso.catalog.index import Catalog, values_of
from sayso.matching.names import stressed
from sayso.matching.words import spaced
from sayso.onboarding.kinds import INVERSES, in_order
from sayso.onboarding.plan import Plan, plan_of
from sayso.onboarding.report import some
from sayso.onboarding.translating.outcomes import outcomes
from sayso.onboarding.vocabulary import ALIASES, MEANINGS, Kind, kind_in, label_of, meaning_of

Json = dict[str, Any]

KEY = re.compile(r"[A-Za-z][A-Za-z0-9_\-]{0,99}")
LABELS = {"duration": "minutes", "price_text": "price", "closed": "days off"}
MOST_ENUM_VALUES, LONGEST_ENUM_VALUE = 60, 50


@dataclass(frozen=True, slots=True)
class Brief:
    """What the catalog does not say."""

    currency: str = "USD"
    manages_bookings: bool = True
    """Whether the provider is known to list, move and cancel bookings."""
    hidden: frozenset[str] = frozenset()
    """Dimensions with scopes, which are left as they are declared."""


def schema_for(catalog: Catalog, brief: Brief) -> Json:
    """The content of schema.json."""
    hidden = brief.hidden | {id for id in catalog.dimensions() if not KEY.fullmatch(id)}
    plan = plan_of(catalog, hidden)
    confusable = _confusable(catalog, plan)
    dimensions = [
        _dimension(catalog, id, plan, brief) | ({"confusedWith": confusable[id]} if id in confusable else {})
        for id in [*plan.asked, *sorted(plan.kinds.keys() - set(plan.asked))]
    ]
    return {
        "dimensions": dimensions,
        "relationships": list(_relationships(catalog, plan)),
        "outcomes": outcomes(plan, brief.manages_bookings),
    }


def _dimension(catalog: Catalog, id: str, plan: Plan, brief: Brief) -> Json:
    kind, label, entities = plan.kinds[id], label_of(id), catalog.entities(id).values()
    may_be_people = kind == "staff" or (kind == "other" and id in plan.resources and bool(plan.of_kind("service")))
    columns: dict[str, list[Any]] = defaultdict(list)
    for entity in entities:
        for key, value in entity.fields.items():
            if KEY.fullmatch(key) and key not in ("name", "aliases", "currency"):
                columns[key] += [value] if isinstance(value, dict) else values_of(entity.fields, key)
    currencies = set(catalog.holders(id, "currency"))
    currency = str(currencies.pop()) if len(currencies) == 1 else ""
    currency = currency if re.fullmatch("[A-Z]{3}", currency) else brief.currency
    fields = [
        _reference(catalog, id, key, values, plan) or _field(key, values, len(entities), may_be_people, currency)
        for key, values in sorted(columns.items())
        if values
    ]
    dimension: Json = {"id": id, "label": label, "fields": [{"key": "name", "type": "text"}, *fields]}
    if kind in ("customers", "bookings"):
        return dimension | {"scopes": [f"{id.lower()}:read"]}
    aliases = [alias for alias in ALIASES.get(kind, ()) if alias != label and id in plan.asked]
    return dimension | ({"aliases": aliases} if aliases else {})


def _reference(catalog: Catalog, dimension: str, key: str, values: list[Any], plan: Plan) -> Json | None:
    """A field that holds the ids of another dimension, and says so in its key."""
    for other, kind in plan.kinds.items():
        says_so = label_of(other) in spaced(key) or kind_in(key) == kind
        if (
            other != dimension
            and says_so
            and meaning_of(key) not in MEANINGS["always_private"]
            and refers(catalog, values, other)
        ):
            return reference_field(catalog, dimension, key, other)
    return None


def refers(catalog: Catalog, values: list[Any], dimension: str) -> bool:
    known = catalog.entities(dimension)
    return sum(isinstance(value, str) and value in known for value in values) > 0.8 * len(values)


def reference_field(catalog: Catalog, dimension: str, key: str, target: str) -> Json:
    many = any(isinstance(entity.fields.get(key), list) for entity in catalog.entities(dimension).values())
    field = {"key": key, "type": "dimension", "dimension": target, "label": label_of(target), "required": False}
    return field | ({"many": True} if many else {"disambiguator": True})


def _field(key: str, values: list[Any], entities: int, of_people: bool, currency: str) -> Json:
    meaning = meaning_of(key)
    private = meaning in MEANINGS["always_private"] or (of_people and meaning not in MEANINGS["public_of_staff"])
    private |= of_people and meaning == "price" and bool(re.search("rate|cost", key.lower()))  # it may be a wage
    field: Json = {"key": key, "type": _type(values, meaning, private)}
    if field["type"] in ("integer", "number") and meaning == "price":
        field |= {"type": "number", "currency": currency}
    if key in LABELS:
        field["label"] = LABELS[key]
    if (
        field["type"] == "enum"
        and meaning in MEANINGS["worth_asking"]
        and len(set(values)) > 1
        and len(values) >= 0.8 * entities
    ):
        field["disambiguator"] = True
    return field | ({"private": True} if private else {})


def _type(values: list[Any], meaning: str | None, private: bool) -> str:
    types = set(map(type, values))
    if types == {bool}:
        return "boolean"
    if types <= {int, float}:
        return "integer" if types == {int} else "number"
    if types != {str}:
        return "text"
    if all(re.fullmatch(r"\d{4}-\d\d-\d\d", value) for value in values) and meaning != "closed":
        return "date"
    if meaning == "email":
        return "email"
    repeated = len(set(values)) <= len(values) / 2
    wanted = meaning in MEANINGS["worth_asking"] | {"language", "gender"} or (
        repeated and meaning not in MEANINGS["never_enums"]
    )
    return "enum" if wanted and not private and could_be_enum(values) else "text"


def could_be_enum(values: list[Any]) -> bool:
    short = all(isinstance(value, str) and len(value) <= LONGEST_ENUM_VALUE for value in values)
    return short and 0 < len(set(values)) <= MOST_ENUM_VALUES


def _relationships(catalog: Catalog, plan: Plan) -> Iterator[Json]:
    for name in sorted(catalog.relation_names()):
        joined: Mapping[str, Kind] = {id: plan.kinds[id] for id in catalog.joined_by(name) if id in plan.kinds}
        if not KEY.fullmatch(name) or not any(catalog.relations(name)):
            continue
        ends = in_order(joined)
        if len(ends) > 1 or (ends and len(list(catalog.joined_by(name))) == 1):
            operational = len(plan.booked & joined.keys()) > 1
            inverse = INVERSES.get(name) or (f"{name[4:]}_of" if name.startswith("has_") else None)
            link = {"from": ends[0], "to": ends[:2][-1], "name": name} | ({"inverse": inverse} if inverse else {})
            yield link | {"kind": "operational" if operational else "descriptive"}


def _confusable(catalog: Catalog, plan: Plan) -> dict[str, list[str]]:
    """Dimensions in which one name means different things."""
    names = {id: {stressed(entity.name) for entity in catalog.entities(id).values()} - {()} for id in plan.asked}
    found: dict[str, list[str]] = defaultdict(list)
    for one, other in combinations(plan.asked, 2):
        if names[one] & names[other]:
            found[one].append(other)
            found[other].append(one)
    return found


def undeclarable(catalog: Catalog) -> str:
    """The catalog's types and relations whose names a schema cannot hold."""
    return some([name for name in (*catalog.dimensions(), *catalog.relation_names()) if not KEY.fullmatch(name)])
