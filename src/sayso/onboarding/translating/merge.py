"""Brings a new translation into a schema that may have been edited by hand since the last."""

import json
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

Json = dict[str, Any]
NAMED_BY = {"dimensions": "id", "relationships": "name", "outcomes": "id", "fields": "key"}
ABSENT: Any = object()


def merged(last: Json, current: Json, new: Json) -> Json:
    """Whatever differs between the `last` translation and the `current` schema was done by hand, and stays."""
    return _without_dangling(_merge(last, current, new))


def _merge(last: Json, current: Json, new: Json, keeps: bool = False) -> Json:
    result = {}
    for key in dict.fromkeys([*current, *new]):
        was, now, proposed = (side.get(key, ABSENT) for side in (last, current, new))
        if key in NAMED_BY and (now is not ABSENT or was is ABSENT):
            sides = (side.get(key, []) for side in (last, current, new))
            result[key] = _merge_items(*sides, name=NAMED_BY[key], keeps=keeps or key == "dimensions")
        elif now is not ABSENT and (now != was or key in ("private", "scopes")):  # a guard is only ever lifted by hand
            result[key] = now
        elif now == was and proposed is not ABSENT:
            result[key] = proposed
    return result


def _merge_items(*sides: list[Json], name: str, keeps: bool) -> list[Json]:
    """Dimensions and their fields are kept though the catalog lacks them, since they say what is private."""
    last, current, new = ({item[name]: item for item in side} for side in sides)
    items: dict[str, Json] = {}
    for id, item in current.items():
        if id in new and id in last:
            items[id] = _merge(last[id], item, new[id], keeps)
        elif id in new and keeps and "fields" in new[id]:
            items[id] = item | _merge({}, {"fields": item.get("fields", [])}, {"fields": new[id]["fields"]}, keeps)
        elif id in new or keeps or item != last.get(id):
            items[id] = item
    order = list(items)
    for position, id in enumerate(new):
        if id not in current and id not in last:
            before = [order.index(other) for other in list(new)[:position] if other in order]
            order.insert(max(before, default=-1) + 1 if name == "key" and not keeps else len(order), id)
    return [items.get(id) or new[id] for id in order]


def _without_dangling(schema: Json) -> Json:
    """Nothing new may refer to a dimension that was deleted by hand."""
    known = {dimension["id"] for dimension in schema.get("dimensions", ())}
    known |= {id for outcome in schema.get("outcomes", ()) for id in outcome.get("produces", ())}
    schema = deepcopy(schema)
    schema["relationships"] = [link for link in schema.get("relationships", ()) if {link["from"], link["to"]} <= known]
    for owner in (*schema.get("dimensions", ()), *schema.get("outcomes", ())):
        if "fields" in owner:
            owner["fields"] = [
                f for f in owner["fields"] if f["type"] != "dimension" or f.get("dimension", f["key"]) in known
            ]
        if "confusedWith" in owner:
            owner["confusedWith"] = [id for id in owner["confusedWith"] if id in known]
    return schema


def remembered(last: Json, current: Json, new: Json) -> Json:
    """The translation to compare with next time. It remembers what was deleted by hand, even once that has gone."""
    result = dict(new)
    for key in NAMED_BY.keys() & new.keys():
        before, now = ({item[NAMED_BY[key]]: item for item in side.get(key, ())} for side in (last, current))
        items = {}
        for item in new[key]:
            id = item[NAMED_BY[key]]
            items[id] = remembered(before.get(id, {}), now.get(id, {}), item)
        result[key] = [*items.values(), *(item for id, item in before.items() if id not in items and id not in now)]
    return result


def differences(old: Json, new: Json, path: str = "") -> Iterator[tuple[str, str, str]]:
    """A sign, a place and what is there, for each change."""
    for key in dict.fromkeys([*old, *new]):
        if key not in NAMED_BY:
            if old.get(key) != new.get(key):
                shown = (json.dumps(side[key], ensure_ascii=False) for side in (old, new) if key in side)
                yield "~" if key in old and key in new else "+" if key in new else "-", path + key, " -> ".join(shown)
            continue
        before, after = ({item[NAMED_BY[key]]: item for item in side.get(key, ())} for side in (old, new))
        for id in dict.fromkeys([*before, *after]):
            if id in before and id in after:
                yield from differences(before[id], after[id], f"{path}{key}[{id}].")
            else:
                yield "+" if id in after else "-", f"{path}{key}[{id}]", ""
