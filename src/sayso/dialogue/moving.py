"""What a change keeps of the thing that stands, where the person has not said otherwise."""

from datetime import datetime

from msgspec.structs import replace

from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.wishing import at, give
from sayso.language.reading import Give
from sayso.language.when import When
from sayso.schema.models import Field


def keep_what_stands(pursuit: Pursuit, key: str, start: datetime) -> None:
    """What is moved keeps its size, its day if only an hour is named, and its time if only a size is."""
    plan = pursuit.plan
    resized = [name for name, field in plan.fields.items() if field.type == "integer" and _resize(pursuit, key, field)]
    for name in plan.reads.keys() - {key}:
        wish = pursuit.request.wishes.get(name)
        if wish and wish.when and wish.when.has_hour and not (wish.when.has_day or wish.when.anytime):
            wish.when = replace(wish.when, days=(start.date(), start.date()))
        elif wish and wish.shift is not None and (wish.shift or wish.when or _changes_hands(pursuit, key)):
            wish.when, wish.shift = at(start + wish.shift).repeated(wish.when or When()), None
        elif (resized or _changes_hands(pursuit, key)) and not (
            wish and (wish.ask or _is_another_time(wish.when, start))
        ):
            pursuit.request.wish(name).when = at(start)


def _is_another_time(when: When | None, start: datetime) -> bool:
    return bool(when and (when.has_hour or when.prefer or not when.admits(start)))


def _resize(pursuit: Pursuit, key: str, field: Field) -> bool:
    """Whether a count that the standing thing has is to be different."""
    request, stands = pursuit.request, pursuit.chosen[key][0].fields.get(field.key)
    if not isinstance(stands, int):
        return False
    if more := request.more.pop(field.key, 0):
        give(pursuit.turn, request, Give(field.key, str(max(stands + more, 0))))
    if field.key in request.wanted and field.key not in request.values and field.key in pursuit.plan.outcome.field:
        return False
    if field.key not in pursuit.plan.outcome.field and request.values.pop(field.key, stands) != stands:
        pursuit.turn.say("stays_as_it_is", label=field.title)
    pursuit.wire[field.key] = request.values.get(field.key, stands)
    return bool(pursuit.wire[field.key] != stands)


def _changes_hands(pursuit: Pursuit, key: str) -> bool:
    """Whether it is to be with someone else, or somewhere else."""
    stands = pursuit.chosen[key][0].fields
    return any(
        pursuit.wish(new).words and stands.get(new) not in (pursuit.pools.get(new) or ())
        for new in pursuit.new_values(key)
    )
