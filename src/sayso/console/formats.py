"""Dates, times and values as the business's locale writes them, for the templates."""

from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from babel import Locale
from babel.dates import format_skeleton, format_timedelta

from sayso.catalog.events import Ref
from sayso.catalog.index import values_of
from sayso.catalog.view import View
from sayso.dialogue.acts import Value
from sayso.dialogue.portraits import shown
from sayso.diary.bookings import Booking
from sayso.schema.models import Field
from sayso.wording.speaker import Speaker


@lru_cache(maxsize=4096)
def _skeleton(skeleton: str, day: date, locale: str) -> str:
    return str(format_skeleton(skeleton, datetime.combine(day, time()), locale=locale))


class Formats:
    def __init__(self, locale: str, speaker: Speaker, view: View, now: datetime, named: set[Ref]) -> None:
        """Each entity that it names is added to `named`."""
        self._named = named
        self._former: dict[Ref, str] = {}
        self._locale, self._view, self._now = locale.replace("-", "_"), view, now
        self._speaker = speaker.at(now)

    def week_of(self, day: date) -> list[date]:
        first = day - timedelta((day.weekday() - Locale.parse(self._locale).first_week_day) % 7)
        return [first + timedelta(offset) for offset in range(7)]

    def day(self, day: date) -> str:
        return self._speaker.label(Value("date", day.isoformat()))

    def short_day(self, day: date, skeleton: str = "MMMEd") -> str:
        return _skeleton(skeleton, day, self._locale)

    def clock(self, moment: datetime | time) -> str:
        return self._speaker.label(Value("time", f"{moment:%H:%M}"))

    def minute(self, minute: int) -> str:
        return self.clock(time(*divmod(minute % (24 * 60), 60)))

    def moment(self, at: float | datetime) -> str:
        local = at if isinstance(at, datetime) else datetime.fromtimestamp(at, self._now.tzinfo)
        day = self.short_day(local.date(), "MMMd" if local.year == self._now.year else "yMMMd")
        return f"{day}, {self.clock(local)}"

    def ago(self, at: float) -> str:
        waited = self._now.timestamp() - at
        return "just now" if waited < 60 else f"{format_timedelta(timedelta(seconds=waited), locale='en')} ago"

    def name(self, dimension: str, id: str) -> str:
        if not self._view.sees(dimension):
            return ""
        self._named.add((dimension, id))
        entity = self._view.entities(dimension).get(id)
        return (entity and entity.name) or self._former.get((dimension, id), id)

    def recall(self, booking: Booking) -> None:
        """Whatever of this booking has left the catalog goes by the name that it had."""
        self._former.update({(kind, id): booking.names.get(kind, id) for kind, id in booking.choices.items()})

    def gone(self, booking: Booking) -> str:
        refs = (ref for ref in booking.choices.items() if not self._view.get(*ref))
        return ", ".join(self.name(*ref) for ref in refs)

    def identity(self, dimension: str, id: str) -> str:
        """Its name, and whatever tells it from a namesake."""
        entity = self._view.get(dimension, id)
        telling = (field for field in self._view.fields(dimension) if field.disambiguator)
        details = ", ".join(filter(None, (self.field(field, entity.fields) for field in telling))) if entity else ""
        return self.name(dimension, id) + (f" ({details})" if details else "")

    def choices(self, choices: Mapping[str, str], but: str | None = None) -> str:
        """What gives a booking its length says most about it, so that comes first."""
        known = self._view.schema.dimension
        kinds = sorted(choices.keys() - {but}, key=lambda k: (k not in known or "duration" not in known[k].field, k))
        return ", ".join(self.name(kind, choices[kind]) for kind in kinds)

    def plain(self, value: Any) -> str:
        if isinstance(value, dict):
            return "; ".join(f"{key}: {self.plain(each)}" for key, each in value.items())
        return ", ".join(map(self.plain, value)) if isinstance(value, list) else "" if value is None else str(value)

    def field(self, field: Field, fields: dict[str, Any]) -> str:
        """What these fields hold for one declared field."""

        def put(value: Any) -> str:
            if field.target:
                return self.name(field.target, str(value))
            return str(value) if field.type in ("text", "enum", "email") else self._speaker.label(shown(field, value))

        return ", ".join(map(put, values_of(fields, field.key)))

    def title(self, field: Field) -> str:
        dimension = self._view.schema.dimension.get(field.target or "")
        return dimension.title if dimension and not (field.label or field.dimension) else field.title
