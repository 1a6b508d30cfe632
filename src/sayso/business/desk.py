"""When somebody is there to read the inbox."""

from datetime import datetime, timedelta

from sayso.business.settings import Settings
from sayso.catalog.view import View
from sayso.diary.hours import Hours, parse_closed, parse_hours
from sayso.diary.rules import Rules
from sayso.diary.times import open_spans

LOOKS_AHEAD = timedelta(days=31)


def next_staffed(settings: Settings, view: View, now: datetime) -> datetime | None:
    """None if that is now, or if nothing says when it is."""
    start, end = int(now.timestamp()), int((now + LOOKS_AHEAD).timestamp())
    spans = (span for hours in _staffed(settings, view) for span in open_spans(hours, settings.zone, start, end))
    opens = min((opens for opens, closes in spans if closes > start), default=start)
    return datetime.fromtimestamp(opens, settings.zone) if opens > start else None


def _staffed(settings: Settings, view: View) -> set[frozenset[Hours]]:
    """The inbox's own hours; or else the diary's; or else whenever anything in the catalog is open."""
    rules = settings.provider if isinstance(settings.provider, Rules) else Rules()
    closed = [parse_closed(rules.closed)] if rules.closed else []
    if text := settings.inbox.hours or rules.hours:
        return {frozenset([parse_hours(text), *closed])}
    entities = (e for d in view.schema.dimensions if not d.scopes for e in view.entities(d.id).values())
    staffed = set()
    for hours, off in {
        (str(e.fields["hours"]), str(e.fields.get("closed") or "")) for e in entities if "hours" in e.fields
    }:
        try:
            staffed.add(frozenset([parse_hours(hours), *closed, *([parse_closed(off)] if off else [])]))
        except ValueError:
            continue  # outside the built-in diary, the field may hold anything
    return staffed
