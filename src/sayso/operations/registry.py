"""Every operation that a schema allows, and the checks that a request must pass before a provider sees it."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from math import isfinite
from typing import Any, Literal

from sayso.catalog.entity import Entity
from sayso.operations.actor import Actor
from sayso.operations.result import Result
from sayso.schema.models import Field, Outcome, Schema

Resolved = Mapping[str, tuple[Entity, ...]]
_PHONE = re.compile(r"\+[1-9][0-9]{5,14}")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


class Rejected(Exception):
    """The request goes no further."""

    def __init__(self, outcome: str, status: Literal["denied", "failed"], code: str, key: str | None = None) -> None:
        self.result = Result(outcome, status, {"field": key} if key else {}, code)
        super().__init__(f"{outcome}: {code} {key or ''}".strip())


class Registry:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._operations = {outcome.id: outcome for outcome in schema.outcomes if outcome.endpoint}

    def admit(self, actor: Actor, id: str, parameters: Mapping[str, Any], entities: Resolved, *, write: bool) -> str:
        """The endpoint to call. Raises Rejected, so that a read can never be passed off as a write, or the reverse."""
        outcome = self._operations.get(id)
        if outcome is None or outcome.write_operation != write:
            raise Rejected(id, "failed", "unknown_operation")
        if not self._permits(actor, outcome, parameters, entities):
            raise Rejected(id, "denied", "not_permitted")
        for key in parameters.keys() - outcome.field.keys():
            raise Rejected(id, "failed", "invalid_request", key)
        for key, field in outcome.field.items():
            if not (_fits(field, parameters[key], entities.get(key, ())) if key in parameters else not field.required):
                raise Rejected(id, "failed", "invalid_request", key)
        return str(outcome.endpoint)

    def _permits(self, actor: Actor, outcome: Outcome, parameters: Mapping[str, Any], entities: Resolved) -> bool:
        touched = {field.target for field in outcome.fields if field.key in parameters}
        touched.update(entity.type for chosen in entities.values() for entity in chosen)
        dimensions = (dimension for dimension in self._schema.dimensions if dimension.id in touched)
        return actor.may(outcome, self._schema) and all(actor.holds(dimension.scopes) for dimension in dimensions)


def _fits(field: Field, value: Any, resolved: tuple[Entity, ...]) -> bool:
    if field.target:
        ids = value if field.many else [value]
        known = [entity.id for entity in resolved if entity.type == field.target]
        return isinstance(ids, list) and bool(ids) and all(id in known for id in ids)
    try:
        return bool(_CHECKS[field.type](field, value))
    except (ValueError, TypeError, KeyError, OverflowError):
        return False


def _text(field: Field, value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= field.max_length and "\0" not in value


def _number(field: Field, value: Any) -> bool:
    if type(value) not in (int, float) or not isfinite(value):
        return False
    return (field.min is None or value >= field.min) and (field.max is None or value <= field.max)


def _moment(value: str) -> datetime:
    if (moment := datetime.fromisoformat(value)).tzinfo is None:
        raise ValueError("it has no offset")
    return moment


_CHECKS: Mapping[str, Callable[[Field, Any], object]] = {
    "text": _text,
    "enum": lambda field, value: value in field.values if field.values else _text(field, value),
    "email": lambda field, value: _text(field, value) and _EMAIL.fullmatch(value),
    "phone": lambda _, value: _PHONE.fullmatch(value),
    "integer": lambda field, value: type(value) is int and _number(field, value),
    "number": _number,
    "boolean": lambda _, value: isinstance(value, bool),
    "date": lambda _, value: date.fromisoformat(value).isoformat() == value,
    "time": lambda _, value: time.fromisoformat(value).isoformat("minutes") == value,
    "datetime": lambda _, value: _moment(value),
    "period": lambda _, value: len(value) == 2 and _moment(value["start"]) < _moment(value["end"]),
}
