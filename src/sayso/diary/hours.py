"""Opening and working hours, read from the way people write them."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from itertools import takewhile

from sayso.diary.hours_words import DAY, Dates, Word, span, words
from sayso.diary.spans import Span, common, merged, without

LONGEST_TEXT = 4000
EVERY_DAY = tuple(range(7))


@dataclass(frozen=True, slots=True)
class Rule:
    days: tuple[int | Dates, ...]
    """Weekdays (Monday is 0) and dates."""
    times: tuple[Span, ...]
    """In a closure, none means the whole day."""

    def covers(self, day: date) -> bool:
        return any(day in days if isinstance(days, Dates) else day.weekday() == days for days in self.days)

    @property
    def dated(self) -> bool:
        return any(isinstance(days, Dates) for days in self.days)


@dataclass(frozen=True, slots=True)
class Hours:
    openings: tuple[Rule, ...] = ()
    closures: tuple[Rule, ...] = ()

    def on(self, day: date) -> list[Span]:
        """The shifts that begin on a day, in minutes from its midnight. One that runs overnight ends past 1440."""
        shifts: list[Span] = [] if self.weekly else [(0, DAY)]
        for rule in self.openings:
            if rule.covers(day):
                times = merged(rule.times)
                shifts = times if rule.dated or common(shifts, times) else merged(shifts + times)
        for rule in self.closures:
            if shifts and rule.covers(day):
                small_hours = [(start + DAY, end + DAY) for start, end in rule.times if end <= shifts[0][0]]
                shifts = without(shifts, [*rule.times, *small_hours]) if rule.times else []
        return shifts

    @property
    def weekly(self) -> bool:
        """Whether it says when it is open in an ordinary week, and not only when it is not."""
        return not all(rule.dated for rule in self.openings)

    def less(self, other: "Hours") -> "Hours":
        return replace(self, closures=self.closures + other.closures)


@lru_cache(maxsize=4096)
def parse_hours(text: str) -> Hours:
    """Read "Mon-Fri 9am-5pm (lunch 1-2), Sat 10-2, closed Dec 25". ValueError names what could not be read."""
    clauses = _clauses(text)
    if all(clause.closed and not clause.days and not clause.times for clause in clauses):
        return Hours(closures=(Rule(EVERY_DAY, ()),))
    openings: list[Rule] = []
    closures: list[Rule] = []
    for position, clause in enumerate(clauses):
        if not clause.times and not (clause.closed and clause.days):
            raise ValueError(f'"{" ".join(clause.said)}" needs {"days or " * clause.closed}times, such as 9am-5pm')
        if not clause.closed:
            openings.append(Rule(tuple(clause.days) or EVERY_DAY, tuple(clause.times)))
            continue
        # A break belongs to the days just named, unless it stands apart after them all.
        for_all = not openings or (clause.apart and all(later.closed for later in clauses[position:]))
        closures.append(Rule(tuple(clause.days) or (EVERY_DAY if for_all else openings[-1].days), tuple(clause.times)))
    return Hours(tuple(sorted(openings, key=lambda rule: rule.dated)), tuple(closures))


@lru_cache(maxsize=4096)
def parse_closed(text: str) -> Hours:
    """Read days off and closures: "Dec 24-26, 2027-03-09, 2027-04-01 2pm-4pm, Sundays"."""
    clauses = _clauses(text, one_day_each=True)
    rules = [Rule(tuple(clause.days) or EVERY_DAY, tuple(clause.times)) for clause in clauses]
    return Hours(closures=tuple(rules))


@dataclass(slots=True)
class _Clause:
    apart: bool = False
    days: list[int | Dates] = field(default_factory=list)
    times: list[Span] = field(default_factory=list)
    closed: bool = False
    excepting: bool = False
    days_first: bool = False
    said: list[str] = field(default_factory=list)

    def takes(self, word: Word, apart: bool, ahead: list[str]) -> bool:
        """Whether the word goes on with this clause. `ahead` is the kinds of word before the next comma."""
        has_value = bool(self.times or self.closed)
        if word.kind == "days" and self.days and has_value:
            return not self.days_first and not (apart and set(ahead) != {"days"})
        if word.kind == "days":
            return not (apart and has_value and set(ahead) != {"days"})
        if word.kind == "times":
            if self.closed and not self.times:
                return not apart
            if apart and self.times and ahead[:2] == ["times", "break"] and "times" not in ahead[2:]:
                return False  # "9-5, 1-2 lunch"
            return self.days_first or not self.days
        if word.kind == "break" and "times" not in ahead and self.times:
            return self.closed or not self.days
        if word.kind == "break" and self.closed and not self.times:
            return not apart
        return not has_value

    def add(self, word: Word) -> None:
        self.said.append(word.text)
        if word.kind == "days" and self.excepting and self.days_first:
            self.days = [day for day in self.days if day not in word.days]
            if not self.days or isinstance(word.days[0], Dates):
                raise ValueError(f'cannot read "{" ".join(self.said)}"; put the times before "except"')
        elif word.kind == "days":
            self.days_first |= len(self.said) == 1
            self.days += word.days
        elif word.kind == "times":
            self.times.append(span(word.text, after=self.times[-1][1] if self.times else 0))
            self.closed &= not (self.excepting and self.days)  # "except Wed 9-1" gives Wednesday other hours
            self.excepting &= not self.days_first
        else:
            self.excepting = word.kind == "except"
            self.closed = not (self.excepting and self.days)


def _clauses(text: str, one_day_each: bool = False) -> list[_Clause]:
    """Days, each with their times. With `one_day_each`, times reach back no further than the last comma."""
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"hours are over {LONGEST_TEXT:,} characters long")
    said = list(words(text))
    clauses: list[_Clause] = []
    for position, word in enumerate(said):
        if word.kind == "comma":
            continue
        apart = position > 0 and said[position - 1].kind == "comma"
        ahead: list[str] = [later.kind for later in takewhile(lambda w: w.kind != "comma", said[position:])]
        if not clauses or (one_day_each and apart and word.days) or not clauses[-1].takes(word, apart, ahead):
            clauses.append(_Clause(apart))
        clauses[-1].add(word)
    if not clauses:
        raise ValueError(f'"{text.strip()[:40]}" names no days or times')
    return clauses
