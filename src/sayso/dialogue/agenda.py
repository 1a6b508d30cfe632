"""The agenda: how requests begin, end, and stop what depends on them."""

from collections.abc import Mapping, Sequence

from sayso.catalog.entity import Entity
from sayso.dialogue.handing_on import (
    carry,
    carry_the_buyer,
    carry_who_is_speaking,
    inherit,
    keep_only_what_stands,
    keep_together,
    last_request,
)
from sayso.dialogue.pursuit import links_of
from sayso.dialogue.state import Request, Wish
from sayso.dialogue.turn import Turn, signal
from sayso.operations.result import Result
from sayso.schema.models import Outcome, Procedure
from sayso.schema.steps import Run

LONGEST_AGENDA, MOST_SHOWN = 200, 10


def start(turn: Turn, outcome: Outcome, another: bool, names_someone: bool, aside: bool = False) -> Request:
    """The request that a message's first Start stands for: the one under way, one in its place, or a digression."""
    state, current = turn.state, turn.request
    request = Request(outcome=outcome.id, batch=state.turn)
    if current is None:
        if (last := last_request(turn)) and not turn.scene.schema.outcome[last.outcome].write_operation:
            carry(turn, last, request, people=not names_someone)
        elif last and outcome.type in ("change", "cancel", "list"):
            carry_who_is_speaking(turn, last, request)
        elif last and another and last.outcome == outcome.id and outcome.type == "purchase":
            carry_the_buyer(turn, last, request)
        fields = turn.form(request).plan.fields.values()
        request.wishes |= {f.key: Wish(ids=[state.topic[f.target]]) for f in fields if f.target in state.topic}
    elif another and turn.scene.schema.outcome[current.outcome].write_operation:
        request.batch = current.batch
        state.agenda.insert(sum(other.batch == current.batch for other in state.agenda), request)
        turn.say("queued", title=outcome.title)
        return request
    elif current.outcome == outcome.id:
        return current
    else:
        under_way = turn.scene.schema.outcome[current.outcome]
        digresses = under_way.write_operation and (aside or not outcome.write_operation) and not current.declined
        if not digresses:
            same_thing = {under_way.type, outcome.type} <= {"change", "cancel"}
            carry(turn, current, request, people=(same_thing or not under_way.write_operation) and not names_someone)
            if same_thing:
                keep_only_what_stands(turn, current, request)
            follows = turn.form(current).plan.sequel is outcome or _is_a_step_instead(turn, current, request)
            request.batch = current.batch if follows else request.batch
            if under_way.write_operation and not follows and not current.declined:
                turn.say("set_aside", title=under_way.title)
            state.agenda = state.agenda[1:] if follows else [r for r in state.agenda if r.batch != current.batch]
    state.agenda = [request, *state.agenda][:LONGEST_AGENDA]
    return request


def drop_if_repeated(turn: Turn, request: Request) -> None:
    """What is asked for again while it waits its turn is still wanted only once."""

    def names_in(other: Request) -> dict[str, str]:
        return {key: wish.words.casefold() for key, wish in other.wishes.items() if wish.words}

    agenda, said = turn.state.agenda, names_in(request)
    earlier = (other for other in agenda[1:] if other is not request and other.outcome == request.outcome)
    asked_just_now = request.batch != turn.state.turn and request is not turn.request
    if asked_just_now and said and not request.values and any(said.items() <= names_in(o).items() for o in earlier):
        turn.state.agenda = [other for other in agenda if other is not request]


def _is_a_step_instead(turn: Turn, current: Request, request: Request) -> bool:
    """Within a procedure, one thing may be done to an entity in place of another, and the procedure goes on."""
    outcomes = (
        turn.scene.schema.outcome[other.outcome] for other in turn.state.agenda[1:] if other.batch == current.batch
    )
    return any(isinstance(outcome, Procedure) for outcome in outcomes) and bool(
        current.found.keys() & request.found.keys()
    )


def finish(turn: Turn, request: Request, chosen: Mapping[str, tuple[Entity, ...]], found: Sequence[Entity]) -> None:
    """Take a request that succeeded off the agenda. Those made with it inherit what it settled and what it gave."""
    state = turn.state
    state.agenda = [other for other in state.agenda if other is not request]
    facts: dict[str, list[Entity]] = {}
    for entity in found:
        facts.setdefault(entity.type, []).append(entity)
    outcome = turn.scene.schema.outcome[request.outcome]
    facts |= {dimension: [] for dimension in outcome.produces if dimension not in facts}
    # A time that was taken is spent.
    lasting = {key: e for key, e in chosen.items() if not e[0].is_free_time and key not in request.fixed}
    facts = {e[0].type: list(e) for e in lasting.values()} | facts
    request.wishes |= {key: Wish(ids=[entity.id for entity in settled]) for key, settled in lasting.items()}
    for later in (other for other in state.agenda if other.batch == request.batch and request.item in ("", other.item)):
        inherit(turn, later, facts, request)
        keep_together(turn, later, request, chosen)
    for dimension, entities in facts.items():
        if len(entities) == 1 and turn.scene.view.get(dimension, entities[0].id):
            state.recent[dimension] = entities[0].id
        elif dimension in outcome.produces:
            state.recent.pop(dimension, None)
    for dimension, id in links_of(found[0], turn.scene.schema).items() if len(found) == 1 else ():
        if id in turn.scene.view.entities(dimension):
            state.recent[dimension] = id
    state.shown = [] if outcome.write_operation else list(found[:MOST_SHOWN])
    request.found, request.trail, request.hints = {}, [], []
    if outcome.write_operation and outcome.type != "cancel" and len(found) == 1:
        request.made = {found[0].type: found[0].id}
    state.last, state.last_at = request, turn.scene.now


def stop(turn: Turn, request: Request) -> None:
    """A request did not succeed. Those that were to follow it wait until the person asks."""
    state = turn.state
    state.parked = [other for other in state.agenda if other.batch == request.batch and other is not request]
    state.agenda = [other for other in state.agenda if other.batch != request.batch]
    state.last = None
    if state.parked and isinstance(procedure := turn.scene.schema.outcome[state.parked[0].outcome], Procedure):
        # Carrying on takes the step again, since the next may depend on it. One item of a For each can be left.
        step = state.parked[0].step
        state.parked[0].step -= 0 < step <= len(procedure.steps) and isinstance(procedure.steps[step - 1], Run)
    if titles := list(dict.fromkeys(turn.scene.schema.outcome[other.outcome].title for other in state.parked)):
        turn.say("not_done", titles=titles)
        if not state.agenda:
            turn.offer(signal("resume", "option_resume"))


def deny(turn: Turn, request: Request, already_recorded: bool = False) -> None:
    """It shows nothing that was asked about, and suggests no way round."""
    state = turn.state
    if not already_recorded:
        turn.move.refused.append(Result(request.outcome, "denied", error_code="not_permitted"))
    turn.move.entities, turn.move.missing = {}, []
    turn.say("denied", title=turn.scene.schema.outcome[request.outcome].title)
    state.agenda, state.last = [other for other in state.agenda if other.batch != request.batch], None
