"""Reads schema.json, and finds what its types alone cannot: clashes, dangling names and circles."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, time
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from sayso.errors import FileError, Problem
from sayso.schema.models import NUMERIC, TEMPORAL, Field, Outcome, Schema
from sayso.schema.problems import explain, suggestion

Fault = tuple[str, str]  # place and cause


def parse_schema(text: str | bytes, file: str = "schema.json") -> Schema:
    try:
        return validate_schema(json.loads(text), file)
    except json.JSONDecodeError as error:
        raise FileError([Problem(file, f"line {error.lineno}, column {error.colno}", error.msg)]) from None
    except UnicodeDecodeError:
        raise FileError([Problem(file, "", "is not UTF-8 text; save it as UTF-8")]) from None
    except RecursionError:
        raise FileError([Problem(file, "", "is nested too deeply")]) from None


def validate_schema(data: Any, file: str = "schema.json") -> Schema:
    try:
        schema = Schema.model_validate(data)
    except ValidationError as error:
        raise FileError(explain(error, file, Schema, data)) from None
    if faults := list(_faults(schema)):
        raise FileError(Problem(file, place, cause) for place, cause in faults)
    return schema


def _faults(schema: Schema) -> Iterator[Fault]:
    if schema.procedures:
        yield "procedures", "procedures are written in procedures/NAME.md"
    yield from _repeats("dimensions", (dimension.id for dimension in schema.dimensions))
    yield from _repeats("outcomes", (outcome.id for outcome in schema.outcomes))
    yield from _repeats("relationships", (link.name for link in schema.relationships))
    for link in schema.relationships:
        yield from _dangling(schema, f"relationships[{link.name}]", (link.source, link.target))
    for dimension in schema.dimensions:
        yield from _dangling(schema, f"dimensions[{dimension.id}].confusedWith", dimension.confused_with)
        yield from _field_faults(schema, f"dimensions[{dimension.id}].fields", dimension.fields)
    for outcome in schema.outcomes:
        yield from _field_faults(schema, f"outcomes[{outcome.id}].fields", outcome.fields)
        yield from ((f"outcomes[{outcome.id}]", cause) for cause in _outcome_faults(schema, outcome))
    yield from _circles(schema)


def _repeats(place: str, names: Iterable[str]) -> Iterator[Fault]:
    for name, count in Counter(names).items():
        if count > 1:
            yield place, f'"{name}" is declared {count} times'


def _dangling(schema: Schema, place: str, ids: Iterable[str]) -> Iterator[Fault]:
    for id in ids:
        if id not in schema.dimension:
            yield place, f'there is no dimension "{id}"{suggestion(id, schema.dimension)}'


def _field_faults(schema: Schema, place: str, fields: tuple[Field, ...]) -> Iterator[Fault]:
    yield from _repeats(place, (field.key for field in fields))
    for field in fields:
        here = f"{place}[{field.key}]"
        if field.target:
            yield from _dangling(schema, here, [field.target])
        elif field.dimension or field.many:
            yield here, '"dimension" and "many" are for fields of type dimension'
        if field.values:
            for value in sorted(field.aliases.keys() - set(field.values)):
                yield f"{here}.aliases", f'"{value}" is not among the values{suggestion(value, field.values)}'
        if field.default is not None and not _suits(field, field.default):
            yield f"{here}.default", f"{field.default!r} is not a value of this {field.type} field"
        bounds = [bound for bound in (field.min, field.max) if bound is not None]
        if not all(field.type in NUMERIC | TEMPORAL and _suits(field, bound) for bound in bounds):
            yield here, f'"min" and "max" must be values of a number, date or time field, not {bounds}'
        elif isinstance(field.min, int | float) and isinstance(field.max, int | float) and field.min > field.max:
            yield here, '"min" is greater than "max"'


def _suits(field: Field, value: object) -> bool:
    if field.type in NUMERIC:
        return type(value) is int or (type(value) is float and field.type == "number")
    if field.type == "boolean":
        return isinstance(value, bool)
    if not isinstance(value, str):
        return False
    if field.type in TEMPORAL and (value != "today" or field.type == "time"):
        try:
            (time if field.type == "time" else date).fromisoformat(value)
        except ValueError:
            return False
    return not field.values or value in field.values


def _outcome_faults(schema: Schema, outcome: Outcome) -> Iterator[str]:
    if outcome.type == "investigate":
        if outcome.write_operation:
            yield 'an investigation only reads: set "writeOperation": false'
    elif not outcome.endpoint:
        yield '"endpoint" is required'
    for key in (key for key in outcome.any_of if key not in outcome.field):
        yield f'"anyOf" names no field "{key}"{suggestion(key, outcome.field)}'
    reads = [read.id for read in schema.outcomes if not read.write_operation]
    for id in (id for id in outcome.reads if id not in reads):
        yield f'"reads" names no read "{id}"{suggestion(id, reads)}'
    in_catalog = {field.key for dimension in schema.dimensions for field in dimension.fields if field.type == "enum"}
    for field in outcome.fields:
        if field.type == "enum" and not field.values and field.key not in in_catalog:
            yield f'the enum "{field.key}" needs "values", or a dimension with an enum of the same key'


def _circles(schema: Schema) -> Iterator[Fault]:
    needs = {
        id: {field.target for read in reads for field in read.fields if field.target and field.required}
        for id, reads in schema.producers.items()
    }
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        yield "outcomes", "these reads need each other's results: " + " needs ".join(reversed(error.args[1]))
