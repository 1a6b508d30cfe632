import json

import pytest

from sayso.errors import FileError
from sayso.schema.checks import parse_schema, validate_schema

NAME = {"key": "name", "type": "text"}


def schema(**changes):
    hire = {"id": "HIRE", "endpoint": "hire", "fields": [{"key": "KAYAK", "type": "dimension"}]}
    return {"dimensions": [{"id": "KAYAK", "fields": [NAME]}], "outcomes": [hire | changes]}


def complaint(data):
    with pytest.raises(FileError) as raised:
        validate_schema(data)
    return str(raised.value)


def test_an_outcome_is_a_write_unless_it_says_otherwise():
    assert validate_schema(schema()).outcome["HIRE"].write_operation


@pytest.mark.parametrize("key", ["writeoperation", "write_operation", "writeOpration"])
def test_a_misspelt_key_is_refused_with_its_place_and_a_suggestion(key):
    expected = f'schema.json: outcomes[HIRE].{key}: unknown key "{key}"; did you mean "writeOperation"?'
    assert complaint(schema(**{key: False})) == expected


@pytest.mark.parametrize("value", ["false", 0, None, "no"])
def test_only_a_real_false_makes_a_read(value):
    assert "writeOperation" in complaint(schema(writeOperation=value))


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ({"key": "KAYAC", "type": "dimension"}, 'there is no dimension "KAYAC"; did you mean "KAYAK"?'),
        ({"key": "size", "type": "integr"}, 'did you mean "integer"?'),
        ({"key": "size", "type": "integer", "default": "two"}, "is not a value of this integer field"),
        ({"key": "size", "type": "integer", "min": 5, "max": 2}, '"min" is greater than "max"'),
        ({"key": "hull", "type": "enum"}, 'the enum "hull" needs "values"'),
        ({"key": "hull", "type": "enum", "values": ["open"], "aliases": {"opn": ["x"]}}, 'did you mean "open"?'),
    ],
)
def test_a_field_that_cannot_work_is_named_with_the_cause(field, cause):
    assert cause in complaint(schema(fields=[field]))


def test_reads_that_need_each_other_are_refused():
    def read(needs, makes):
        fields = [{"key": needs, "type": "dimension"}]
        return {"id": f"GET_{makes}", "endpoint": "get", "fields": fields, "produces": [makes], "writeOperation": False}

    assert "need each other" in complaint({"outcomes": [read("LOCK", "KEY"), read("KEY", "LOCK")]})


@pytest.mark.parametrize(("text", "cause"), [('{"outcomes": [,]}', "line 1, column 15"), ("[" * 100_000, "nested")])
def test_bad_json_is_told_plainly(text, cause):
    with pytest.raises(FileError, match=cause):
        parse_schema(text)


def test_a_schema_is_published_as_it_was_written():
    assert parse_schema("\ufeff".encode() + json.dumps(schema()).encode()).published() == schema()
