"""Finds what is wrong with a business's folder, without serving it or calling its provider."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sayso.business.folder import Business, load_business
from sayso.catalog.events import Event, winners
from sayso.diary.checks import catalog_problems
from sayso.diary.rules import Rules
from sayso.errors import FileError, Problem
from sayso.providers.factory import build_provider
from sayso.runtime.clock import Clock
from sayso.runtime.files import lost_tie
from sayso.runtime.tenant import Tenant
from sayso.schema.problems import suggestion
from sayso.storage.database import Database

MOST_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Findings:
    summary: str
    warnings: list[Problem]
    """What may be meant, since a catalog's other events can come by other ways."""


def check_folder(folder: str | Path) -> Findings:
    """Raises FileError."""
    business = load_business(folder)
    events, ties = winners(business.catalog_events())
    live, file = [event for event in events if event.fields is not None], str(business.catalog_file)
    problems = [Problem(file, "", lost_tie(event)) for event in ties]
    if isinstance(business.settings.provider, Rules):
        problems += catalog_problems(live, file)
    with TemporaryDirectory() as scratch, closing(Database.open(Path(scratch))) as database:
        try:
            Tenant(business, database, Clock(), build_provider)
        except FileError as error:
            problems[:0] = error.problems
    if problems:
        raise FileError(_first(problems))
    entities = sum(event.relation is None for event in live)
    counts = f"{len(business.schema.outcomes)} outcomes, {entities:,} entities and {len(live) - entities:,} relations"
    warnings = [Problem(file, place, cause) for place, cause in _doubts(business, live)]
    return Findings(f"{business.id} is in order: {counts}.", _first(warnings))


def _doubts(business: Business, events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    dimensions, links = business.schema.dimension, {link.name for link in business.schema.relationships}
    for (relation, name), count in Counter((bool(e.relation), e.relation or e.members[0][0]) for e in events).items():
        kind, known = ("relationship", links) if relation else ("dimension", set(dimensions))
        if name not in known:
            yield f"{count:,} events", f'schema.json has no {kind} "{name}"{suggestion(name, known)}'
    entities = {event.members[0] for event in events if event.relation is None}
    for event in events:
        for dimension, id in (member for member in event.members if member not in entities):
            yield event.describe(), f'there is no {dimension} "{id}", so this relation is not live'


def _first(problems: list[Problem]) -> list[Problem]:
    rest = len(problems) - MOST_SHOWN
    return problems[:MOST_SHOWN] + ([Problem("", "", f"and {rest:,} more")] if rest > 0 else [])
