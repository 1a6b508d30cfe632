"""The part that each dimension plays in a booking, and the names of the links between them."""

from collections.abc import Collection, Mapping

from sayso.onboarding.vocabulary import Kind, kind_by_fields, kind_in, meaning_of

ORDER: tuple[Kind, ...] = ("staff", "service", "resource", "location", "other", "organization", "trait")
"""A link runs from the earlier kind to the later."""
BETWEEN: dict[tuple[Kind, ...], str] = {
    ("staff", "service"): "provides",
    ("staff", "location"): "works_at",
    ("staff", "resource"): "works_in",
    ("staff", "organization"): "works_for",
    ("service", "location"): "offered_at",
    ("service", "resource"): "uses",
    ("resource", "location"): "located_at",
}
INVERSES = {
    "provides": "provided_by",
    "performs": "performed_by",
    "works_at": "staffed_by",
    "works_in": "worked_in_by",
    "works_for": "employs",
    "offered_at": "offers",
    "uses": "used_for",
    "located_at": "houses",
    "managed_by": "manages",
    "run_by": "runs",
}


def kinds_of(fields: Mapping[str, Collection[str]]) -> dict[str, Kind]:
    """From each dimension's id or, where that is unfamiliar, from the keys of its fields."""
    meanings = {id: {meaning_of(key) for key in keys} for id, keys in fields.items()}
    kinds = {id: kind_in(id) or kind_by_fields(meanings[id]) for id in fields}
    kinds |= {id: "service" for id in kinds if kinds[id] == "trait" and "duration" in meanings[id]}
    if "location" not in kinds.values():
        kinds |= {id: "location" for id in kinds if kinds[id] == "organization" and "address" in meanings[id]}
    return kinds


def in_order(kinds: Mapping[str, Kind]) -> list[str]:
    return sorted(kinds, key=lambda id: (ORDER.index(kinds[id]) if kinds[id] in ORDER else -1, id))


def relation_between(kinds: Mapping[str, Kind]) -> str:
    ids = in_order(kinds)
    return BETWEEN.get(tuple(kinds[id] for id in ids)) or ("scheduled" if len(ids) > 2 else f"has_{ids[-1].lower()}")
