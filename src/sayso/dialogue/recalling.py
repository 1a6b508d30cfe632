"""What "the same" stands for: the value, time or day that was last used."""

from datetime import timedelta

from sayso.dialogue import wishing
from sayso.dialogue.state import Request, Wish
from sayso.dialogue.turn import Turn
from sayso.language.when import When


def same_day(turn: Turn, request: Request, key: str) -> None:
    """At a move, an hour with no day keeps to the day that stands anyway."""
    standing = turn.form(request).plan.first_key
    if start := request.chosen_start(standing, turn.scene.now.tzinfo):
        wish = wishing.touch(turn, request, key)
        wish.when = (wish.when or When()).with_days_of(wishing.at(start))


def same(turn: Turn, request: Request, key: str | None, things_only: bool = False) -> None:
    state = turn.state
    for blank in turn.form(request).blanks:
        held = request.wishes.get(blank.key) or Wish()
        if (
            key not in (None, blank.key)
            or blank.role != "needed"
            or blank.key in request.values
            or held.names_one
            or held.anyone
        ):
            continue
        earlier = state.last.wishes.get(blank.key) if state.last else None
        if key and blank.timed and turn.form(request).plan.outcome.type == "change":
            request.wish(key).shift = held.shift or timedelta()
        elif key and earlier and earlier.when:
            # With a new day it means the same hour, and with a new hour the same day.
            held.when = earlier.when.repeated(held.when) if held.when else earlier.when.without_days()
            request.wishes[blank.key] = held
        elif not blank.timed and not held.traits and (id := state.recent.get(blank.field.target or "")):
            request.wishes[blank.key] = Wish(ids=[id], turn=state.turn)
        elif state.last and blank.key in state.last.values and not things_only:
            request.values[blank.key] = state.last.values[blank.key]
