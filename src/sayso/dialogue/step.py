"""One step of the dialogue: take in an event, then work down the agenda until the person is needed."""

from typing import assert_never

from sayso.catalog.digests import digest
from sayso.dialogue import agenda, endings, handing_on, hearing
from sayso.dialogue.acts import Say
from sayso.dialogue.events import Begun, Declined, Event, Heard, Move, Resumed, Steps, Tapped, Written
from sayso.dialogue.following import follow
from sayso.dialogue.investigating import investigate
from sayso.dialogue.pursuing import pursue
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Request, State
from sayso.dialogue.turn import PERSON, Turn
from sayso.schema.models import WHY, Procedure

MOST_FRAMES = 200  # looked at in one turn
PATIENCE = 3  # turns without progress before a person is offered


def step(state: State, event: Event, scene: Scene) -> Steps[Move]:
    """Changes `state` in place."""
    turn = Turn(state, scene, state.question)
    topic = state.topic
    state.turn, state.question = state.turn + 1, None
    _drop_what_the_schema_lost(turn)
    _take_in(turn, event)
    for _ in range(MOST_FRAMES):
        if state.question or turn.move.handoff or not turn.request:
            break
        yield from _advance(turn, turn.request)
    if state.topic is topic:
        state.topic, state.inquired, state.listed = {}, [], {}
    if turn.move.next_action == "clarify":
        turn.move.intent = None
    if not isinstance(event, Resumed):
        _watch_progress(turn)
    return turn.move


def _drop_what_the_schema_lost(turn: Turn) -> None:
    state, known = turn.state, turn.scene.schema.outcome
    if any(request.outcome not in known for request in (*state.agenda, *state.parked)):
        turn.say("no_longer_offered")
        state.agenda = [request for request in state.agenda if request.outcome in known]
        state.parked, turn.asked = [], None


def _take_in(turn: Turn, event: Event) -> None:
    match event:
        case Heard(reading):
            hearing.hear(turn, reading)
        case Tapped(option):
            if turn.asked and option in turn.asked.choices:
                hearing.tap(turn, turn.asked.choices[option])
            else:
                turn.say("stale_option")
        case Begun(outcome, about):
            request = Request(outcome=outcome, batch=turn.state.turn)
            turn.state.agenda, turn.state.parked = [request], []
            if about:
                handing_on.inherit(turn, request, {about.type: [about]}, request)
        case Declined():
            endings.decline(turn)
        case Written():
            endings.conclude(turn, event)
            if event.aside:
                hearing.hear(turn, event.aside)
        case Resumed():
            pass
        case _:
            assert_never(event)


def _advance(turn: Turn, request: Request) -> Steps[None]:
    outcome = turn.scene.schema.outcome[request.outcome]
    turn.move.intent = None if outcome.id == WHY else outcome.id
    if not turn.scene.actor.may(outcome, turn.scene.schema):
        agenda.deny(turn, request)
    elif outcome.type == "investigate":
        yield from investigate(turn, request)
    elif isinstance(outcome, Procedure):
        yield from follow(turn, request, outcome)
    else:
        yield from pursue(turn, request)


def _wished_for_more(turn: Turn) -> bool:
    wishes, asked = turn.request.wishes if turn.request else {}, turn.asked.key if turn.asked else None
    return any(wish.turn == turn.state.turn for key, wish in wishes.items() if key != asked)


def _watch_progress(turn: Turn) -> None:
    state, move = turn.state, turn.move
    standing = digest([move.intent, move.asking, move.entities, [option.id for option in move.options]], 4)
    stuck = not turn.progressed and (standing == state.standing or not move.understood)
    again = turn.asked and state.question and turn.asked.key and not move.proposal and len(move.acts) == 1
    if again and turn.asked == state.question and not turn.repeats:
        move.acts.insert(0, Say("noted" if not stuck or _wished_for_more(turn) else "still_needed"))
    state.standing, state.stalled = standing, state.stalled + 1 if stuck else 0
    if state.stalled >= PATIENCE and turn.scene.actor.kind == "customer" and not move.handoff:
        move.acts.insert(0 if move.proposal else len(move.acts), Say("offer_person"))
        if not move.proposal:
            turn.offer(PERSON)
