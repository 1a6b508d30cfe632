"""Sayso: one conversational agent for every kind of business.

These names are its library API, for writing a python provider. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sayso.catalog.entity import Entity as Entity
    from sayso.catalog.events import Event as Event
    from sayso.diary.bookings import Booking as Booking
    from sayso.diary.diary import Diary as Diary
    from sayso.diary.slots import Slot as Slot
    from sayso.matching.names import NameIndex as NameIndex
    from sayso.matching.people.index import PeopleIndex as PeopleIndex
    from sayso.operations.actor import Actor as Actor
    from sayso.operations.refusals import Conflict as Conflict
    from sayso.operations.refusals import Failed as Failed
    from sayso.operations.refusals import NeedsInput as NeedsInput
    from sayso.operations.request import Answer as Answer
    from sayso.providers.client import Rejected as Rejected
    from sayso.providers.python.answers import Period as Period
    from sayso.providers.python.answers import succeeded as succeeded
    from sayso.providers.python.context import Call as Call
    from sayso.providers.python.context import Context as Context
    from sayso.providers.python.endpoints import Endpoints as Endpoints

_EXPORTS = {
    "catalog.entity": ("Entity",),
    "catalog.events": ("Event",),
    "diary.bookings": ("Booking",),
    "diary.diary": ("Diary",),
    "diary.slots": ("Slot",),
    "matching.names": ("NameIndex",),
    "matching.people.index": ("PeopleIndex",),
    "operations.actor": ("Actor",),
    "operations.refusals": ("Conflict", "Failed", "NeedsInput"),
    "operations.request": ("Answer",),
    "providers.client": ("Rejected",),
    "providers.python.answers": ("Period", "succeeded"),
    "providers.python.context": ("Call", "Context"),
    "providers.python.endpoints": ("Endpoints",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}


def __dir__() -> list[str]:
    return sorted(_HOMES)


if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'sayso' has no attribute {name!r}")
        return getattr(import_module(f"sayso.{_HOMES[name]}"), name)
