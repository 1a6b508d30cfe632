"""Follows a written procedure. Each outcome that it runs goes on the agenda as a request like any other."""

from copy import copy
from datetime import datetime, time, timedelta
from typing import assert_never

from sayso.catalog.entity import Entity
from sayso.dialogue import agenda, handing_on
from sayso.dialogue.events import Steps
from sayso.dialogue.gathering import begin, gather
from sayso.dialogue.listening import reread
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.state import Request
from sayso.dialogue.turn import Turn
from sayso.dialogue.wishing import give
from sayso.language.reading import Give
from sayso.matching.names import stressed
from sayso.schema.models import Procedure
from sayso.schema.procedures import PLACEHOLDER
from sayso.schema.steps import Ask, ForEach, HandOver, If, Run, Tell


def follow(turn: Turn, request: Request, procedure: Procedure) -> Steps[None]:
    """`request.step` moves only past what cannot be taken back, so an answer can be corrected until it is acted on."""
    if request.step and request.digest != procedure.digest:
        turn.say("procedure_changed", title=procedure.title)
        agenda.stop(turn, request)
        return
    request.digest = procedure.digest
    pursuit, at = begin(turn, request), request.step
    while at < len(procedure.steps):
        step, at = procedure.steps[at], at + 1
        match step:
            case Ask(key):
                if not (yield from gather(pursuit, [procedure.field[key]])):
                    turn.move.missing = [key]
                    return
            case If():
                at += 0 if _holds(pursuit, step) else step.length
            case Tell(text):
                turn.say("verbatim", text=_filled(pursuit, text))
                request.step = at
            case HandOver(reason):
                turn.say("verbatim", text=_filled(pursuit, reason))
                turn.move.handoff = "handoff"
                turn.move.handoff_reason = f"{procedure.title}: {_filled(pursuit, reason)}".removesuffix(": ")
                break
            case Run() | ForEach():
                turn.state.agenda[:0], request.step = _requests(pursuit, step), at
                return
            case _:
                assert_never(step)
    if not turn.move.acts:
        turn.say("procedure_done", title=procedure.title)
    turn.progressed = True
    agenda.finish(turn, request, pursuit.chosen, ())


def _holds(pursuit: Pursuit, step: If) -> bool:
    if step.value is None:
        holds = bool(pursuit.request.facts.get(step.key))
    elif step.key in pursuit.chosen:
        holds = any(stressed(name) == stressed(str(step.value)) for name in pursuit.chosen[step.key][0].spellings)
    else:
        value = pursuit.wire.get(step.key)
        holds = stressed(value) == stressed(str(step.value)) if isinstance(value, str) else value == step.value
    return holds != step.negated


def _filled(pursuit: Pursuit, text: str) -> str:
    def in_words(key: str) -> str:
        value = pursuit.chosen[key][0].name if key in pursuit.chosen else pursuit.wire.get(key, "")
        if key in pursuit.chosen and not value:
            start = pursuit.chosen[key][0].start(pursuit.turn.scene.now.tzinfo)
            return _moment(start.isoformat()) if start else pursuit.chosen[key][0].id
        if isinstance(value, dict):
            return _stretch(value["start"], value["end"])
        if value and pursuit.plan.fields[key].type in ("date", "datetime"):
            return _moment(value)
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)

    return PLACEHOLDER.sub(lambda found: in_words(found[1]), text)


def _moment(wire: str) -> str:
    """In words that mean the same in every locale, since they may be read back as a field's value."""
    moment = datetime.fromisoformat(wire)
    return f"{moment:%A} {moment.day} {moment:%B %Y}" + f" at {moment:%H:%M}" * ("T" in wire)


def _stretch(start: str, end: str) -> str:
    first, after = datetime.fromisoformat(start), datetime.fromisoformat(end)
    days = " to ".join(
        dict.fromkeys(_moment(edge.date().isoformat()) for edge in (first, after - timedelta.resolution))
    )
    return days if first.time() == after.time() == time() else f"{days} from {first:%H:%M} to {after:%H:%M}"


def _requests(pursuit: Pursuit, step: Run | ForEach) -> list[Request]:
    facts = pursuit.request.facts | {found[0].type: list(found) for found in pursuit.chosen.values()}
    if isinstance(step, Run):
        return [_request(pursuit, step, facts, {})]
    view, requests = pursuit.turn.scene.view, []
    items = pursuit.request.facts.get(step.dimension, ())
    if len(items) >= handing_on.MOST_FACTS:
        pursuit.turn.say("procedure_limit", count=len(items))
    for item in items:
        linked = [
            entity for dimension, id in links_of(item, view.schema).items() if (entity := view.get(dimension, id))
        ]
        own = {
            entity.type: [entity] for entity in (item, *linked) if entity is item or entity.type not in pursuit.chosen
        }
        requests += [_request(pursuit, run, {}, own) for run in step.runs]
    return requests


def _request(pursuit: Pursuit, run: Run, facts: dict[str, list[Entity]], own: dict[str, list[Entity]]) -> Request:
    """`own` are the entities of one item of a For each, which those of the item before must not replace."""
    turn, parent = pursuit.turn, pursuit.request
    request = Request(outcome=run.outcome, batch=parent.batch, fixed=[key for key, _ in run.given])
    request.item = next((found[0].id for found in own.values()), "")
    handing_on.inherit(turn, request, facts | own, parent)
    starts = [start for found in parent.facts.values() for e in found if (start := e.start(turn.scene.now.tzinfo))]
    request.earliest = max(starts) + timedelta(run.days_later) if starts and run.days_later else None
    fields = turn.form(request).plan.fields
    for key, wish in request.wishes.items():
        wish.turn = turn.state.turn if fields[key].target in own else wish.turn
    request.wishes |= {k: copy(w) for k, w in parent.wishes.items() if k in fields and w.when and not fields[k].target}
    # What the opening message said goes to the first step that can use it.
    for command in reread(parent.question, run.outcome, turn).commands if parent.question and not own else ():
        settled = (*request.wishes, *request.values, *request.fixed, *parent.fixed)
        if isinstance(command, Give) and command.key not in settled:
            give(turn, request, command)
            parent.fixed.append(command.key)
    for key, text in run.given:
        request.forget(key)
        give(turn, request, Give(key, _filled(pursuit, text)))
    return request
