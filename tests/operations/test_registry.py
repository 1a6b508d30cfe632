import pytest

from sayso.catalog.entity import Entity
from sayso.operations.actor import Actor
from sayso.operations.registry import Registry, Rejected
from sayso.schema.checks import validate_schema

MOMENT = "2027-03-09T09:00:00-08:00"
CASES = {  # a type, with a value that fits and some that do not
    "text": ("Lena", ["", "x" * 501, "a\0", 7]),
    "email": ("a@example.com", ["a", "a b@example.com"]),
    "phone": ("+14155550134", ["4155550134", 14155550134]),
    "integer": (3, [True, 3.5, "3"]),
    "number": (3.5, [float("nan"), "3"]),
    "boolean": (False, [0, "no"]),
    "date": ("2027-03-09", ["20270309", "tomorrow", None]),
    "time": ("14:30", ["25:00", "1430"]),
    "datetime": (MOMENT, ["2027-03-09T09:00:00"]),
    "period": ({"start": MOMENT, "end": "2027-03-10T00:00:00-08:00"}, [{"start": MOMENT, "end": MOMENT}, {}, MOMENT]),
}
FIELDS = [
    *({"key": type, "type": type, "required": False} for type in CASES),
    {"key": "seats", "type": "integer", "min": 1, "max": 8},
    {"key": "size", "type": "enum", "values": ["small"], "required": False},
    {"key": "FILE", "type": "dimension", "required": False},
]
REGISTRY = Registry(
    validate_schema(
        {
            "dimensions": [{"id": "FILE", "scopes": ["files"]}],
            "outcomes": [{"id": "DO", "endpoint": "do", "scopes": ["do"], "fields": FIELDS}],
        }
    )
)


def verdict(parameters, scopes=("do", "files"), id="DO", write=True, entities=None):
    try:
        return REGISTRY.admit(Actor("staff", "a", frozenset(scopes)), id, parameters, entities or {}, write=write)
    except Rejected as rejection:
        return rejection.result.error_code


def test_only_declared_fields_of_the_declared_types_pass():
    assert verdict({"seats": 2} | {type: good for type, (good, _) in CASES.items()}) == "do"
    wrong = [{type: value} for type, (_, bad) in CASES.items() for value in bad]
    for change in [*wrong, {"seats": 9}, {"size": "large"}, {"extra": 1}]:
        assert verdict({"seats": 2} | change) == "invalid_request", change
    assert verdict({}) == "invalid_request"


def test_an_id_passes_only_if_it_was_resolved_and_its_dimension_may_be_seen():
    asked, resolved = {"seats": 2, "FILE": "f1"}, {"FILE": (Entity("FILE", "f1"),)}
    assert verdict(asked, entities=resolved) == "do"
    assert verdict(asked | {"FILE": "f2"}, entities=resolved) == "invalid_request"
    for scopes in (["do"], ["files"], ["*", "!files"]):
        assert verdict(asked, scopes, entities=resolved) == "not_permitted"


@pytest.mark.parametrize("how", [{"id": "NOTHING"}, {"id": "?"}, {"write": False}])
def test_an_unknown_operation_or_a_write_asked_for_as_a_read_is_rejected(how):
    assert verdict({"seats": 2}, **how) == "unknown_operation"
