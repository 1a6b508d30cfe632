"""Values in words, as the business's locale writes them."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Any

from babel import Locale
from babel.dates import format_date, format_skeleton, format_time
from babel.numbers import format_currency, format_decimal

from sayso.dialogue.acts import Portrait, Shown, Value

Fill = Callable[..., str]
_PLAIN_SPACES = str.maketrans("\u202f\u00a0\u2009", "   ")  # one narrow space doubles the cost of a text message


@lru_cache(maxsize=4096)
def _day(day: date, locale: str, with_year: bool) -> str:
    if with_year:
        return str(format_date(day, "full", locale=locale))
    weekday, rest = (
        format_date(day, "EEEE", locale=locale),
        format_skeleton("MMMMd", datetime.combine(day, time()), locale=locale),
    )
    return f"{weekday}, {rest}" if not rest[0].isdigit() else f"{weekday} {rest}"


@lru_cache(maxsize=4096)
def _clock(clock: time, locale: str) -> str:
    return str(format_time(clock, "short", locale=locale)).translate(_PLAIN_SPACES)


class Phrasing:
    def __init__(self, locale: str, zone: tzinfo, currency: str | None, year: int, fill: Fill) -> None:
        self._year = year
        self._locale, self._zone, self._currency, self._fill = locale.replace("-", "_"), zone, currency, fill

    def put(self, shown: Shown) -> str:
        if isinstance(shown, Portrait):
            return self._portrait(shown)
        try:
            return self._value(shown)
        except (ValueError, TypeError, KeyError, ArithmeticError):
            return str(shown.wire)  # a catalog's fields need not be of their declared types

    def _portrait(self, portrait: Portrait) -> str:
        start = self.put(Value("datetime", portrait.start)) if portrait.start else ""
        details = ", ".join(self._detail(label, value) for label, value in portrait.details)
        return ", ".join(filter(None, (portrait.name, start))) + (f" ({details})" if details else "")

    def _detail(self, label: str, value: Value) -> str:
        if value.type == "boolean":
            return label if value.wire else f"{label}: {self.put(value)}"
        speaks_for_itself = value.type in ("text", "enum", "phone", "email") or value.unit or not label
        return self.put(value) if speaks_for_itself else f"{label} {self.put(value)}"

    def _value(self, value: Value) -> str:
        wire = value.wire
        match value.type:
            case "boolean":
                return self._fill("yes" if wire else "no")
            case "date":
                return self._date(date.fromisoformat(wire))
            case "time":
                return _clock(time.fromisoformat(wire), self._locale)
            case "datetime":
                return self._moment(self._local(wire))
            case "period":
                return self._period(self._local(wire["start"]), self._local(wire["end"]))
            case "integer" | "number":
                return self._number(value)
            case "phone":
                return self._phone(wire)
        return str(wire)

    def _local(self, wire: str) -> datetime:
        moment = datetime.fromisoformat(wire)
        return moment.astimezone(self._zone) if moment.tzinfo else moment

    def _date(self, day: date) -> str:
        """Nobody gives the weekday of a birth date, nor the year of next Tuesday."""
        years = day.year - self._year
        return str(format_date(day, "long", locale=self._locale)) if years < -1 else _day(day, self._locale, years != 0)

    def _moment(self, moment: datetime) -> str:
        return self._fill("moment", day=self._date(moment.date()), time=_clock(moment.time(), self._locale))

    def _period(self, start: datetime, end: datetime) -> str:
        if start.time() == end.time() == time():
            first, last = self._date(start.date()), self._date(end.date() - timedelta(1))
            return first if first == last else self._fill("stretch", start=first, end=last)
        ending = _clock(end.time(), self._locale) if start.date() == end.date() else self._moment(end)
        return self._fill("stretch", start=self._moment(start), end=ending)

    def _number(self, value: Value) -> str:
        if currency := value.currency or (self._currency if value.unit == "money" else None):
            return str(format_currency(value.wire, currency, locale=self._locale)).translate(_PLAIN_SPACES)
        if value.unit == "minutes":
            return self._fill("minutes", count=value.wire)
        return (
            str(value.wire)
            if value.type == "integer"
            else str(format_decimal(value.wire, locale=self._locale, decimal_quantization=False))
        )

    def _phone(self, wire: Any) -> str:
        import phonenumbers

        try:
            number = phonenumbers.parse(wire)
        except phonenumbers.NumberParseException:
            return str(wire)
        at_home = (
            phonenumbers.country_code_for_region(Locale.parse(self._locale).territory or "") == number.country_code
        )
        style = phonenumbers.PhoneNumberFormat.NATIONAL if at_home else phonenumbers.PhoneNumberFormat.INTERNATIONAL
        return phonenumbers.format_number(number, style)
