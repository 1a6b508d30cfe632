"""Dates in a table. The table's own dates decide whether 3/4 is in March; failing that, the locale does."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from babel.dates import get_date_format
from dateutil import parser

from sayso.onboarding.report import quoted

_NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}\b")
SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))


class DateReader:
    def __init__(self, locale: str, cells: Iterable[str]) -> None:
        pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := _NUMERIC.search(cell))]
        day_first, month_first = any(a > 12 for a, _ in pairs), any(b > 12 for _, b in pairs)
        usual = get_date_format("short", locale.replace("-", "_")).pattern
        self.day_first = day_first if day_first != month_first else usual.index("d") < usual.index("M")
        self.is_assumed = day_first == month_first and any(a != b for a, b in pairs)

    def moment(self, cell: str, after: date | None = None) -> datetime:
        """With `after`, a date with no year is its nearest occurrence from then on. ValueError names the cell."""
        if re.fullmatch(r"[2-7]\d{4}(\.\d+)?", cell):
            return SPREADSHEET_EPOCH + timedelta(minutes=round(float(cell) * 1440))
        try:
            return datetime.fromisoformat(cell)
        except ValueError:
            day_first = self.day_first and not re.match(r"\d{4}", cell)
        try:
            one, other = (parser.parse(cell, dayfirst=day_first, default=default) for default in _DEFAULTS)
            if one == other:
                return one
            if after and (one.month, one.day) == (other.month, other.day):
                return one.replace(year=after.year + ((one.month, one.day) < (after.month, after.day)))
        except (ValueError, OverflowError):
            pass
        raise ValueError(f"{quoted(cell)} is not a date like 2027-03-09")
