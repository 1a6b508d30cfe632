"""What follows the answer to a summary: a no, a receipt, a conflict, or more questions from the provider."""

from sayso.dialogue import agenda
from sayso.dialogue.acts import Receipt
from sayso.dialogue.events import Written
from sayso.dialogue.state import Request
from sayso.dialogue.turn import Turn


def decline(turn: Turn) -> None:
    turn.say("not_written")
    if turn.request:
        turn.request.declined = True


def conclude(turn: Turn, event: Written) -> None:
    result, request = event.result, turn.request
    turn.move.acts.append(Receipt(event.proposal, result))
    turn.move.intent, turn.progressed = event.proposal.outcome, True
    if request is None or request.outcome != event.proposal.outcome:
        return
    if result.status in ("succeeded", "already_completed"):
        turn.move.entities = dict(event.proposal.parameters)
        agenda.finish(turn, request, event.proposal.entities, result.entities)
    elif not (_asks_for_more(turn, request, event) or _lost_its_time(turn, request, event)):
        agenda.stop(turn, request)


def _asks_for_more(turn: Turn, request: Request, event: Written) -> bool:
    missing = event.result.data.get("missing") or () if event.result.status == "needs_input" else ()
    keys = [key for key in missing if key in turn.form(request).plan.outcome.field]
    for key in keys:
        request.forget(key)
    request.want(*keys)
    return bool(keys)


def _lost_its_time(turn: Turn, request: Request, event: Written) -> bool:
    """All else that was said stands, and other times are offered. None is taken without being chosen."""
    times = [key for key, found in event.proposal.entities.items() if found[0].is_free_time]
    if event.result.status != "conflict" or not times or times[-1] not in turn.form(request).plan.reads:
        return False
    wish = request.wish(times[-1])
    wish.excluded, wish.ids, wish.ask = [*wish.excluded, event.proposal.entities[times[-1]][0].id], [], True
    request.found.pop(times[-1], None)
    return True
