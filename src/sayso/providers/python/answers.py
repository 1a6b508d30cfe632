"""What a function takes and gives."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from sayso.catalog.entity import Entity
from sayso.catalog.events import Event
from sayso.diary.bookings import Booking
from sayso.diary.slots import Slot
from sayso.operations.request import Answer


class Period(BaseModel):
    """The value of a `period` field. The end is excluded."""

    start: datetime
    end: datetime


def succeeded(
    *produced: Entity | Slot | Booking, message: str = "", events: Iterable[Event] = (), **data: Any
) -> Answer:
    """An answer with what the outcome produces. The person is shown `message`, and `reference` if there is one."""
    entities = (thing if isinstance(thing, Entity) else thing.entity() for thing in produced)
    known = {
        "entities": [{"type": entity.type, "id": entity.id, "fields": entity.fields} for entity in entities],
        "events": [event.wire() for event in events],
        "message": message,
    }
    given = {key: value for key, value in known.items() if value or key == "entities"}
    return Answer(status="succeeded", data=to_jsonable_python(data | given))
