"""Whether a provider's functions fit a schema."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from sayso.providers.python.endpoints import Function
from sayso.schema.models import Field, Outcome, Schema
from sayso.schema.problems import suggestion

_MOMENT = "2027-03-09T14:30:00-08:00"
_SAMPLES: Mapping[str, Any] = {
    "email": "someone@example.com",
    "integer": 1,
    "number": 1.5,
    "boolean": True,
    "phone": "+14155550100",
    "date": "2027-03-09",
    "time": "14:30",
    "datetime": _MOMENT,
    "period": {"start": _MOMENT, "end": _MOMENT},
}


def mismatches(functions: Mapping[str, Function], schema: Schema) -> Iterator[tuple[str, str]]:
    """Each one's place in schema.json, and its cause."""
    for outcome in schema.outcomes:
        place, endpoint = f"outcomes[{outcome.id}]", outcome.endpoint
        if endpoint and endpoint not in functions:
            yield place, f'the provider has no function for "{endpoint}"{suggestion(endpoint, functions)}'
        elif endpoint:
            declared = {key for other in schema.outcomes if other.endpoint == endpoint for key in other.field}
            yield from ((place, f"{endpoint} {cause}") for cause in _causes(functions[endpoint], outcome, declared))


def _causes(function: Function, outcome: Outcome, declared: set[str]) -> Iterator[str]:
    if function.writes and not outcome.write_operation:
        yield 'writes, so "writeOperation" cannot be false'
    taken = {info.alias or name: info for name, info in function.request.model_fields.items()}
    takes_any = function.request.model_config.get("extra") == "allow"
    for field in outcome.fields:
        if field.key not in taken and not takes_any:
            yield f'does not take the field "{field.key}"{suggestion(field.key, taken.keys() - declared)}'
        elif field.key in taken and not _accepts(taken[field.key], field):
            yield f'takes "{field.key}" as a type that does not fit {"a list of " * field.many}{field.type}'
    for key, info in taken.items():
        given = outcome.field.get(key)
        if not given and (info.is_required() or (key not in declared and not takes_any)):
            yield f'takes "{key}", which is not among the fields'
        elif given and info.is_required() and not given.required and given.default is None:
            yield f'needs "{key}", which is optional: give it a default'


def _accepts(info: FieldInfo, field: Field) -> bool:
    """Whether the annotation takes this type's wire form, and each value of an enum."""
    adapter: TypeAdapter[Any] = TypeAdapter(info.annotation or Any)
    try:
        for sample in field.values or [_SAMPLES.get(field.type, "some words")]:
            adapter.validate_json(json.dumps([sample] if field.many else sample), strict=True)
    except ValidationError:
        return False
    return True
