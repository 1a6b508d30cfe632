"""What the diary would not be able to read in a catalog."""

from collections.abc import Iterable, Iterator

from sayso.catalog.events import Event, winners
from sayso.diary.terms import diary_fields
from sayso.errors import Problem


def catalog_problems(events: Iterable[Event], file: str) -> Iterator[Problem]:
    for event in winners(events)[0]:
        try:
            diary_fields(event.fields or {})
        except ValueError as error:
            yield Problem(file, event.describe(), str(error))
