"""Turns columns of days and times, however they are laid out, into `hours` and `closed`."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from sayso.catalog.events import Fields
from sayso.diary.hours import parse_closed, parse_hours
from sayso.onboarding.report import quoted
from sayso.onboarding.spreadsheets.cells import WEEKDAYS, clock, is_hours, tick, weekdays
from sayso.onboarding.spreadsheets.dates import DateReader
from sayso.onboarding.spreadsheets.sheets import Sheet
from sayso.onboarding.vocabulary import CELLS
from sayso.tables import Row

_LONE_TIME = re.compile(r"\b\d\d?(?:[:.]\d\d(?: ?[ap]m)?| ?[ap]m)\b", re.IGNORECASE)


@dataclass(slots=True)
class Shifts:
    timed: dict[str, None] = field(default_factory=dict)
    days: set[str] = field(default_factory=set)
    """Days that are worked, at no stated time."""
    closures: dict[str, None] = field(default_factory=dict)

    def add(self, days: str, times: str, length: int | None = None) -> None:
        """`length` completes a time that is only a start. ValueError says what cannot be read."""
        if times.lower() in CELLS["no"] or days.lower() in CELLS["no"] or not (days or times):
            return
        if not times or tick(times):
            if not weekdays(days):
                raise ValueError(f"{quoted(days)} names no days of the week")
            self.days.update(weekdays(days))
            return
        text = f"{days} {times}".strip()
        if length and not is_hours(text):
            text = _LONE_TIME.sub(lambda start: _lasting(start[0], length), text)
        parse_hours(text)
        self.timed[text.replace("\n", "; ")] = None

    def close(self, text: str) -> None:
        if text and text.lower() not in CELLS["no"]:
            parse_closed(text)
            self.closures[text.replace("\n", ", ")] = None

    def fields(self) -> Fields:
        hours, closed = list(self.timed), list(self.closures)
        if self.days and not hours:
            closed += [day for day in WEEKDAYS if day not in self.days]
        elif self.days:  # the times of the other days are the best guide to these
            with suppress(IndexError):
                start, end = parse_hours(hours[0]).openings[0].times[0]
                hours += [f"{day} {_clock(start)}-{_clock(end)}" for day in WEEKDAYS if day in self.days]
        return {key: text for key, text in (("hours", "; ".join(hours)), ("closed", ", ".join(closed))) if text}


def _clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"


def _lasting(start: str, length: int) -> str:
    begins = clock(start)
    return start if begins is None else f"{_clock(begins)}-{_clock(begins + length)}"


class ShiftColumns:
    def __init__(self, sheet: Sheet, meanings: dict[int, str | None], locale: str) -> None:
        self._sheet = sheet
        self._at = {
            meaning: [at for at in meanings if meanings[at] == meaning]
            for meaning in ("days", "opens", "closes", "hours", "weekday", "closed", "date")
        }
        self._dates = DateReader(locale, (cell for at in meanings for cell in sheet.columns[at].sample))

    def __bool__(self) -> bool:
        return any(self._at.values())

    def _cells(self, row: Row, meaning: str) -> list[str]:
        return [row.cells[at] for at in self._at[meaning] if row.cells[at]]

    def length(self, row: Row) -> int | None:
        """Of a row that gives one start and one end."""
        said = [*self._cells(row, "opens"), *self._cells(row, "closes")] or re.split(
            " ?[-–] ?", "".join(self._cells(row, "hours"))
        )
        times = [time for time in map(clock, said) if time is not None]
        return (times[1] - times[0]) % 720 or None if len(times) == len(said) == 2 else None

    def read(self, row: Row, length: int | None, into: Callable[[str], list[tuple[Shifts, str]]]) -> list[str]:
        """`into` takes a cell, which may name a place, and gives whose shifts it tells of and what is left of it.

        Returns what could not be read.
        """
        faults = []
        for said, days, cell in self._entries(row):
            try:
                for shifts, times in into(cell if days else ""):
                    if days is None:
                        shifts.close(self._absence(row) if self._sheet.is_absences else cell)
                    else:
                        shifts.add(days, times if days else cell, length)
            except ValueError as error:
                faults.append(f"{quoted(said)}: {error}")
        return faults

    def _entries(self, row: Row) -> list[tuple[str, str | None, str]]:
        """What was written, its days (None for a closure) and its times."""
        if self._sheet.is_absences:
            return [(" ".join(row.filled), None, "")]
        header = self._sheet.table.header
        opens, closes = self._cells(row, "opens"), self._cells(row, "closes")
        shut = any(cell.lower() in CELLS["no"] for cell in opens)
        ranges = ["closed"] if shut else [f"{a}-{b}" for a, b in zip(opens, closes, strict=False)] or opens
        times = ", ".join([*ranges, *self._cells(row, "hours")])
        days = ", ".join(self._cells(row, "days"))
        entries: list[tuple[str, str | None, str]] = [(cell, None, cell) for cell in self._cells(row, "closed")]
        by_day = [(header[at], row.cells[at]) for at in self._at["weekday"] if row.cells[at]]
        entries += [(f"{day} {cell}", day, times if tick(cell) and times else cell) for day, cell in by_day]
        if not by_day and (days or times):
            alone = days and not times and not weekdays(days)
            entries.append((f"{days} {times}".strip(), "" if alone else days, days if alone else times))
        return entries

    def _absence(self, row: Row) -> str:
        cells = [
            cell for meaning in ("date", "days", "closed", "opens", "closes") for cell in self._cells(row, meaning)
        ]
        try:
            return " to ".join(self._dates.moment(cell).date().isoformat() for cell in cells) or "?"
        except ValueError:
            return " to ".join(cells)
