"""What an owner wants to know: bookings, where people give up, and what was not understood."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from fastapi import Response
from sqlalchemy import Connection, func, select

from sayso.console.desk import Desk, Signed
from sayso.console.rota import NOT_VISITS
from sayso.console.routing import pages
from sayso.console.sections import TRACES, keeps_diary
from sayso.console.tables import NOT_UNDERSTOOD
from sayso.diary.tables import bookings
from sayso.diary.times import midnight
from sayso.matching.words import spaced
from sayso.storage.tables import concerns_of, conversations, turns

DAYS_BACK, DAYS_AHEAD, MOST_RANKED, LONGEST_QUOTE = 28, 14, 8, 200
IDLE_S = 30 * 60
router = pages("insights")


@dataclass(frozen=True, slots=True)
class Misses:
    total: int
    commonest: list[tuple[str, int, str]]
    """What was said, how often, and a conversation in which it was."""


@router.get("")
async def show(desk: Signed) -> Response:
    read, since = desk.database.read, midnight(desk.now.date() - timedelta(DAYS_BACK - 1), desk.settings.zone)
    days = await read(_bookings_by_day, desk, since) if keeps_diary(desk.settings) else {}
    talks, stops = await read(_stops, desk, since.timestamp())
    misses = await read(_misses, desk, since.timestamp())
    figures = {"talks": talks, "left": stops.total(), "stops": stops.most_common(MOST_RANKED), "misses": misses}
    return await desk.page("insights", days=days, back=DAYS_BACK, ahead=DAYS_AHEAD, **figures)


def _bookings_by_day(connection: Connection, desk: Desk, since: datetime) -> dict[date, int]:
    days = {since.date() + timedelta(offset): 0 for offset in range(DAYS_BACK + DAYS_AHEAD)}
    until = since + timedelta(len(days))
    within = bookings.c.starts.between(int(since.timestamp()), int(until.timestamp()) - 1)
    kept = select(bookings.c.starts, func.count()).where(
        bookings.c.business == desk.tenant.id, within, bookings.c.status.not_in(NOT_VISITS)
    )
    for start, count in connection.execute(kept.group_by(bookings.c.starts)):
        days[datetime.fromtimestamp(start, desk.settings.zone).date()] += count
    return days


def _stops(connection: Connection, desk: Desk, since: float) -> tuple[int, Counter[str]]:
    """How many customers' conversations there were, and the questions at which they went quiet."""
    talk = conversations.c
    recent = talk.business == desk.tenant.id, talk.updated_at >= since, talk.actor_kind == "customer"
    quiet = talk.updated_at < desk.now.timestamp() - IDLE_S, talk.awaiting.is_not(None)
    left = select(talk.awaiting, func.count()).where(*recent, *quiet).group_by(talk.awaiting)
    stops: Counter[str] = Counter()
    for question, count in connection.execute(left):
        stops[_stop(desk, *json.loads(question))] += count
    return connection.scalar(select(func.count()).where(*recent)) or 0, stops


def _stop(desk: Desk, action: str, intent: str | None, asking: str | None) -> str:
    schema = desk.view.schema
    if not (outcome := schema.outcome.get(intent or "")):
        return "Before saying what they wanted"
    if action == "confirm" or not asking:
        return f"{outcome.title}: {'at the summary' if action == 'confirm' else 'asked what they meant'}"
    key = asking.partition(".")[0]
    field, dimension = outcome.field.get(key), schema.dimension.get(key)
    title = (field and field.label) or (dimension.title if dimension else spaced(key))
    return f"{outcome.title}: {'choosing' if dimension else 'asked for'} the {title}"


def _misses(connection: Connection, desk: Desk, since: float) -> Misses:
    """People's own words are only for those who may read traces."""
    missed = turns.c.business == desk.tenant.id, turns.c.at >= since, NOT_UNDERSTOOD
    alike = select(func.max(turns.c.said), func.count(), func.max(turns.c.conversation), turns.c.concerns).where(
        *missed
    )
    alike = alike.group_by(func.lower(turns.c.said), turns.c.concerns)
    ranked = alike.order_by(func.count().desc(), func.max(turns.c.at).desc())
    rows = connection.execute(ranked.limit(MOST_RANKED)) if desk.actor.holds([TRACES]) else ()
    quoted = [(row[0][:LONGEST_QUOTE], row[1], row[2]) for row in rows if row[0] and desk.may_show(concerns_of(row[3]))]
    return Misses(connection.scalar(select(func.count()).where(*missed)) or 0, quoted)
