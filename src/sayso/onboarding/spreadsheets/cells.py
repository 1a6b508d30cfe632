"""Prices, lengths of time, ticks and days, read from one cell."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_symbol, get_decimal_symbol, get_territory_currencies

from sayso.catalog.events import Fields
from sayso.diary.hours import parse_hours
from sayso.matching.words import fold
from sayso.onboarding.vocabulary import CELLS

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
A_MONDAY = date(2024, 1, 1)
LONGEST_MINUTES = 24 * 60
_AMOUNT = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
_MONEY = re.compile(r"[a-z]{0,2}[$£€¥₹]|\b(?:usd|gbp|eur|aud|cad|nzd|chf|inr|zar|rs|kr|r|dollars?|pounds?|euros?)\b\.?")
_SIGNS = {"£": "GBP", "€": "EUR", "₹": "INR", "$": "USD"}
_LENGTH = re.compile(
    r"(?:(?P<h>\d*[.,]?\d+) ?(?:hours?|hrs?|h)\.?,? ?(?:and )?)?"
    r"(?:(?P<m>\d+(?:[.,]0+)?) ?(?:minutes?|mins?|mn|m|')?\.?)?"
)
_SPELT = {"half an hour": "30m", "half hour": "30m", "an hour and a half": "90m", "an hour": "1h", "one hour": "1h"}


@dataclass(frozen=True, slots=True)
class Custom:
    """How a place writes its numbers and its money."""

    locale: str
    currency: str
    decimal: str

    @classmethod
    def of(cls, locale: str, currency: str | None = None) -> "Custom":
        parsed = Locale.parse(locale, sep="-")
        usual = get_territory_currencies(parsed.territory or "US") or ["USD"]
        return cls(locale, currency or usual[0], get_decimal_symbol(parsed))


def locale_of(zone: str) -> str:
    """The usual language of the zone's country."""
    territories = get_global("zone_territories")
    names = [zone, get_global("zone_aliases").get(zone, zone)]
    territory = next((territories[name] for name in names if name in territories), "001")
    if territory in ("001", "ZZ"):
        return "en-US"
    try:
        return f"{Locale.parse(f'und_{territory}').language}-{territory}"
    except (ValueError, UnknownLocaleError):
        return "en-US"


def number(text: str, custom: Custom) -> int | float:
    """ValueError if it is none, or if it could be either of two, as 1.234 can."""
    text = re.sub(r"[ '’]", "", text)
    if not re.fullmatch(r"-?\d{1,15}([.,]\d+)*", text):
        raise ValueError("is not a number")
    *groups, last = re.split(r"[.,]", text)
    marks = re.findall(r"[.,]", text)
    if len(marks) == 1 and len(last) == 3 and marks[0] == custom.decimal and groups != ["0"] and last != "000":
        raise ValueError(f"could be {groups[0]}{last} or a little over {groups[0]}; write it with two decimals")
    whole = not marks or (len(last) == 3 and len(set(marks)) == 1 and (len(marks) > 1 or marks[0] != custom.decimal))
    value = float("".join(groups) + ("" if whole else ".") + last)
    return int(value) if value.is_integer() else value


def price(cell: str, custom: Custom, key: str = "price") -> Fields:
    """An exact price, or the bounds of one, or else the words as they stand."""
    text = unicodedata.normalize("NFKC", cell).lower()
    if text in CELLS["free"]:
        return {key: 0}
    amounts = [number(found, custom) for found in _AMOUNT.findall(text)]
    rest = " ".join(_MONEY.sub("", _AMOUNT.sub(" ", text)).split())
    found: Fields
    if len(amounts) == 1 and rest in ("", ".-", ",-", "each"):
        found = {key: amounts[0]}
    elif len(amounts) == 1 and re.fullmatch(r"(from|starting|starts)( at| from)?:?|\+|(and|&) up", rest):
        found = {f"{key}_from": amounts[0]}
    elif len(amounts) == 2 and re.fullmatch(r"(from )?(-|–|—|to)", rest):
        found = {f"{key}_from": amounts[0], f"{key}_to": amounts[1]}
    else:
        return {f"{key}_text": cell}
    usual = get_currency_symbol(custom.currency, custom.locale.replace("-", "_"))
    foreign = next((code for sign, code in _SIGNS.items() if sign in cell and sign not in usual), None)
    return found | ({"currency": foreign} if foreign and foreign != custom.currency else {})


@lru_cache(maxsize=4096)
def minutes(cell: str, bare_hours: bool = False) -> int:
    """Of a range, the longer, so that the next booking is safe. `bare_hours` is the unit of a number alone."""
    text = fold(re.sub("(?<=\\d) ?½", ".5", cell).replace("½", "0.5").replace("¼", ".25").replace("¾", ".75"))
    text = re.sub(r"^(about|approx\.?|around|up to|~) ?|\+$", "", _SPELT.get(text, text))
    text = re.split(r"(?<=[\w.]) ?(?:-+|\bto\b) ?(?=\d)", text.removeprefix("pt"))[-1]
    if clock := re.fullmatch(r"(\d\d?):([0-5]\d)(?::00)?(?: ?(?:hours?|hrs?|h))?", text):
        length = int(clock[1]) * 60.0 + int(clock[2])
    elif bare_hours and re.fullmatch(r"\d*[.,]?\d+", text):
        length = float(text.replace(",", ".")) * 60
    elif found := _LENGTH.fullmatch(text):
        length = float((found["h"] or "0").replace(",", ".")) * 60 + float((found["m"] or "0").replace(",", "."))
    else:
        length = 0
    if not 1 <= length <= LONGEST_MINUTES:
        raise ValueError('is not a length of time like "45 min" or "1h 30", up to a day')
    return round(length)


def tick(cell: str) -> bool | None:
    said = cell.lower()
    return True if said in CELLS["yes"] else False if not said or said in CELLS["no"] else None


@lru_cache(maxsize=4096)
def weekdays(cell: str) -> tuple[str, ...]:
    """The days that "Mon-Wed, Fri" names; none if it says anything else."""
    if not cell or any(character.isdigit() for character in cell) or not is_hours(f"{cell} 9am-5pm"):
        return ()
    hours = parse_hours(f"{cell} 9am-5pm")
    days = tuple(day for offset, day in enumerate(WEEKDAYS) if hours.on(A_MONDAY + timedelta(offset)))
    return days if len(days) < len(WEEKDAYS) or _all_week(cell) else ()


def _all_week(cell: str) -> bool:
    """Words such as "open" and "hours" are passed over by the reader of hours, and name no day."""
    return bool(re.search(r"mon|sun|daily|every|week|seven", cell.lower()))


def is_hours(text: str) -> bool:
    try:
        parse_hours(text)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def clock(cell: str) -> int | None:
    """Minutes from midnight. With no am or pm, and no leading zero, an hour before six is in the afternoon."""
    found = re.fullmatch(
        r"(\d\d?)(?:[:.h]?([0-5]\d))?(?::00)? ?(?:([ap])\.?m?\.?)?", fold(cell).replace("noon", "12pm")
    )
    if not found or int(found[1]) > (12 if found[3] else 24):
        return None
    hour = int(found[1])
    if found[3] or (hour < 6 and not found[1].startswith("0")):
        hour = hour % 12 + (0 if found[3] == "a" else 12)
    return hour * 60 + int(found[2] or 0)
