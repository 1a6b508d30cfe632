"""Takes one outcome as far as it can go: to a question, a summary, or the end of a read."""

from sayso.catalog.entity import Entity
from sayso.dialogue import times
from sayso.dialogue.acts import Report, Summary
from sayso.dialogue.agenda import finish
from sayso.dialogue.events import Steps
from sayso.dialogue.gathering import begin, gather, prepare_read
from sayso.dialogue.menu import offer_outcomes
from sayso.dialogue.portraits import Detail, portrait
from sayso.dialogue.proposing import change_offer, offer_changes, propose
from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.reads import read_of, reads_for, report_failure
from sayso.dialogue.sifting import sift
from sayso.dialogue.state import INHERITED, Request
from sayso.dialogue.turn import Turn
from sayso.operations.result import Result
from sayso.schema.models import Outcome

MOST_REPORTED, MOST_IN_FULL = 50, 3


def pursue(turn: Turn, request: Request) -> Steps[None]:
    """Afterwards a question is open, or the agenda has changed and is to be looked at again."""
    pursuit = begin(turn, request)
    plan = pursuit.plan
    if plan.product and plan.sequel:
        yield from _browse(pursuit, plan.product, plan.sequel)
    elif not (yield from gather(pursuit, list(plan.outcome.fields))):
        return
    elif plan.outcome.any_of and pursuit.resolved().keys().isdisjoint(plan.outcome.any_of):
        yield from _ask_for_any_of(pursuit)
    elif not plan.outcome.write_operation:
        yield from _read(pursuit)
    elif request.declined:
        offer_changes(pursuit)
    else:
        turn.move.proposal = propose(pursuit)
        turn.move.acts.append(Summary(turn.move.proposal))
        turn.ask("confirm").confirming = True


def _browse(pursuit: Pursuit, key: str, sequel: Outcome) -> Steps[None]:
    """Offer what the read lists. Whoever picks one goes on to the write that it is for."""
    if pursuit.wish(key).ids or (yield from gather(pursuit, [pursuit.plan.fields[key]])):
        wish = pursuit.request.wish(key)
        wish.ids = wish.ids or [entity.id for entity in pursuit.chosen[key]]
        pursuit.request.outcome = sequel.id


def _ask_for_any_of(pursuit: Pursuit) -> Steps[None]:
    fields = [pursuit.plan.fields[key] for key in pursuit.plan.outcome.any_of]
    if fields[0].question:
        pursuit.request.want(fields[0].key)
        yield from gather(pursuit, fields[:1])
        pursuit.request.wanted.remove(fields[0].key)  # any of the others would do as well
    else:
        pursuit.turn.say("ask_change")
        pursuit.turn.ask("ask_for_required_fields")
        pursuit.turn.offer(*(change_offer(pursuit, field.key) for field in fields))


def _read(pursuit: Pursuit) -> Steps[None]:
    turn, plan, key = pursuit.turn, pursuit.plan, pursuit.plan.product
    if key and not (yield from prepare_read(pursuit, key)):
        return
    reads = reads_for(pursuit, key, pursuit.wish(key).when) if key else [read_of(pursuit, plan.outcome)]
    results: list[Result] = yield reads
    if failure := next((result for result in results if result.status != "succeeded"), None):
        return report_failure(pursuit, failure)
    found = _worth_showing(pursuit, results)
    for name, entities in pursuit.chosen.items():
        assumed = pursuit.wish(name).turn == INHERITED and pursuit.dimension(name).scopes
        if assumed and not plan.fields[name].required and entities[0] not in found:
            turn.say("for_whom", one=portrait(entities[0], turn.scene))
    detail: Detail = "all" if len(found) <= MOST_IN_FULL else "telling"
    pictured = tuple(portrait(entity, turn.scene, detail) for entity in found[:MOST_REPORTED])
    turn.move.acts.append(Report(plan.outcome.title, results[0], pictured, pursuit.label(key) if key else ""))
    if len(found) > MOST_REPORTED:
        turn.say("and_more", count=len(found) - MOST_REPORTED)
    turn.progressed = True
    finish(turn, pursuit.request, pursuit.chosen, found)
    if plan.sequel and not turn.state.agenda:
        turn.say("offer_sequel", title=plan.sequel.title)
        offer_outcomes(turn, "none", [plan.sequel])


def _worth_showing(pursuit: Pursuit, results: list[Result]) -> list[Entity]:
    key, found = pursuit.plan.product, [entity for result in results for entity in result.entities]
    if key:
        found = sift(pursuit, key, [entity for entity in found if entity.type == key])
        timed, when = times.in_order(pursuit, found), pursuit.wish(key).when
        ahead = [each for each in timed if each[0] >= pursuit.scene.now or not (when and when.prefer)]
        return [entity for _, entity in times.admitted(ahead, when)] if timed else found
    if any(value for result in results for value in result.data.values()):
        return found
    # A read that answers with nothing has still found what it was asked about.
    return [entity for name in pursuit.plan.outcome.field for entity in pursuit.chosen.get(name, ())]
