"""The requests of the standard booking endpoints, whatever else a business has put in them."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta, tzinfo
from typing import Any

from pydantic import BaseModel, ConfigDict

from sayso.diary.times import midnight
from sayso.schema.models import Outcome


class AnyFields(BaseModel):
    model_config = ConfigDict(extra="allow")


class SlotSearch(AnyFields):
    BOOKING: str | None = None


class BookingSearch(AnyFields):
    name: str | None = None
    reference: str | None = None


class NewBooking(AnyFields):
    SLOT: str
    name: str = ""
    customer: str | None = None


class OneBooking(AnyFields):
    BOOKING: str


class Move(OneBooking):
    SLOT: str


def chosen(outcome: Outcome, parameters: Mapping[str, Any]) -> dict[str, str]:
    """The id given for each dimension of the catalog."""
    single = (field for field in outcome.fields if field.key in parameters and not field.many)
    return {f.target: parameters[f.key] for f in single if f.target and f.target not in ("SLOT", "BOOKING")}


def stretch(outcome: Outcome, parameters: Mapping[str, Any], zone: tzinfo) -> tuple[datetime | None, datetime | None]:
    """The start and end of the date or period that was given. A date that looks back is about something else."""
    for field in outcome.fields:
        if (value := parameters.get(field.key)) and field.type == "period":
            return datetime.fromisoformat(value["start"]), datetime.fromisoformat(value["end"])
        if value and field.type == "date" and not field.looks_back:
            day = min(date.fromisoformat(value), date.max - timedelta(2))
            return midnight(day, zone), midnight(day + timedelta(1), zone)
    return None, None
