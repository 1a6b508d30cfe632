"""What most of the clinic's functions need: a patient's record, and days and times in words."""

from collections.abc import Iterable
from datetime import date, datetime
from itertools import islice

from babel.dates import format_date, format_time
from pydantic import BaseModel

from sayso import Answer, Conflict, Context, Entity, succeeded

PATIENT = "PATIENT"
MOST_LISTED = 1_000


class Nothing(BaseModel):
    pass


class OnePatient(BaseModel):
    PATIENT: str


class AnyPatient(BaseModel):
    PATIENT: str | None = None


def patient(context: Context, id: str) -> Entity:
    """A write sees the stored record, since a colleague may have merged it away a moment ago."""
    found = context.catalog.stored(PATIENT, id) if context.key else context.catalog.get(PATIENT, id)
    if found is None:
        raise Conflict("patient_gone", "That record has been merged or removed.")
    return found


def about(ids: Iterable[str]) -> list[tuple[str, str]]:
    """For an answer whose text names these patients, so that the audit log does too."""
    return [(PATIENT, id) for id in dict.fromkeys(ids)]


def name_of(context: Context, dimension: str, id: str | None) -> str:
    found = context.catalog.get(dimension, id or "")
    return found.name if found else ""


def identity(context: Context, person: Entity) -> str:
    """Enough to tell a patient from a namesake."""
    facts = [born_text(context, person.fields.get("born")), person.fields.get("record")]
    return f"{person.name} ({', '.join(map(str, filter(None, facts))) or person.id})"


def born_text(context: Context, born: str | None) -> str:
    return f"born {day_text(context, date.fromisoformat(born))}" if born else ""


def locale(context: Context) -> str:
    return context.business.settings.locale.replace("-", "_")


def day_text(context: Context, day: date) -> str:
    return str(format_date(day, "long", locale=locale(context)))


def moment_text(context: Context, moment: datetime) -> str:
    # A narrow space would double the cost of a text message.
    clock = format_time(moment.time(), "short", locale=locale(context)).replace("\u202f", " ")
    return f"{format_date(moment.date(), 'full', locale=locale(context))} at {clock}"


def listing(heading: str, found: Iterable[Entity]) -> Answer:
    entities = list(islice(found, MOST_LISTED))
    return succeeded(*entities, message=f"{heading}:" if entities else f"{heading}: none.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
