"""What a change keeps of the thing that stands, where the person has not said otherwise."""

from datetime import datetime

from msgspec.structs import replace

from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.wishing import at, give
from sayso.language.reading import Give
from sayso.language.when import When
from sayso.schema.models import Field


def keep_what_stands(pursuit: Pursuit, key: str, start: datetime) -> None:
    """What is moved keeps its size, its day if only an hour is named, and its time if only something else is."""
    plan, stands = pursuit.plan, pursuit.chosen[key][0].fields
    counts = [f for f in plan.fields.values() if f.type == "integer" and isinstance(stands.get(f.key), int)]
    for field in counts:
        _settle_count(pursuit, field, stands[field.key])
    differs = _changes_hands(pursuit, key) or any(pursuit.wire.get(f.key) not in (None, stands[f.key]) for f in counts)
    for name in plan.reads.keys() - {key}:
        wish = pursuit.request.wish(name) if differs else pursuit.wish(name)
        if wish.when and wish.when.has_hour and not (wish.when.has_day or wish.when.anytime):
            wish.when = replace(wish.when, days=(start.date(), start.date()))
        elif wish.shift is not None and (wish.shift or wish.when or differs):
            wish.when, wish.shift = at(start + wish.shift).repeated(wish.when or When()), None
        elif differs and not (wish.ask or _is_another_time(wish.when, start)):
            wish.when = at(start)
        elif not differs and wish.when == at(start) and not _is_open_to_others(pursuit, key):
            pursuit.turn.say("no_change")
            wish.when = None


def _is_open_to_others(pursuit: Pursuit, key: str) -> bool:
    wishes = (pursuit.wish(other) for other in pursuit.plan.fields if other != key and other not in pursuit.plan.reads)
    return any(wish.anyone or wish.excluded or wish.ask or wish.ids or wish.words for wish in wishes)


def _is_another_time(when: When | None, start: datetime) -> bool:
    return bool(when and (when.has_hour or when.prefer or not when.admits(start)))


def _settle_count(pursuit: Pursuit, field: Field, stands: int) -> None:
    """It is what was said, where the outcome can change it, and otherwise what stands."""
    request, changeable = pursuit.request, field.key in pursuit.plan.outcome.field
    if more := request.more.pop(field.key, 0):
        give(pursuit.turn, request, Give(field.key, str(max(stands + more, 0))))
    if not changeable and request.values.pop(field.key, stands) != stands:
        pursuit.turn.say("stays_as_it_is", label=field.title)
    if field.key in request.values or not (changeable and field.key in request.wanted):
        pursuit.wire[field.key] = request.values.get(field.key, stands)


def _changes_hands(pursuit: Pursuit, key: str) -> bool:
    """Whether it is to be with someone else, or somewhere else."""
    stands = pursuit.chosen[key][0].fields
    return any(
        pursuit.wish(new).words and stands.get(new) not in (pursuit.pools.get(new) or ())
        for new in pursuit.new_values(key)
    )
