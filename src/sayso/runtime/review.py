"""The final review: no claim of success without a stored write, and nothing that the speaker may not see."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from sayso.catalog.events import Ref
from sayso.catalog.view import View
from sayso.dialogue.acts import Act, Option, Portrait, Proposal, Receipt, Report, Row, Say, Summary
from sayso.dialogue.events import Move
from sayso.operations.result import Result
from sayso.schema.models import Dimension, Field, Outcome

log = logging.getLogger(__name__)


def review(move: Move, view: View, vouched: Sequence[Result]) -> None:
    """Changes the move in place. `vouched` are the results that the gate itself gave out in this turn."""
    for act in move.acts:
        if isinstance(act, Receipt) and not any(act.result is result for result in vouched):
            raise RuntimeError("a receipt did not come from the gate")
    if _sees_all(view):
        return
    if move.proposal and _shows_secret(move.proposal.rows, view):
        move.acts = [*(act for act in move.acts if not isinstance(act, Summary)), Say("denied")]
        move.proposal, move.next_action = None, "none"
    acts = [
        replace(act, proposal=discreet(act.proposal, view)) if isinstance(act, Receipt) else act for act in move.acts
    ]
    safe_acts = [act for act in acts if not _shows_secret(act, view)]
    safe_options = [option for option in move.options if not _shows_secret(option, view)]
    if len(safe_acts) < len(acts) or len(safe_options) < len(move.options):
        log.error("the final review held back part of a reply")
    move.acts, move.options = safe_acts, safe_options
    secret = _secret_keys(view)
    move.entities = {key: value for key, value in move.entities.items() if key not in secret}


def discreet(proposal: Proposal, view: View) -> Proposal:
    """A write is still reported to someone who has since lost sight of whom it was for, without its details."""
    return replace(proposal, rows=()) if _shows_secret(proposal.rows, view) else proposal


def redact(result: Result, view: View) -> Result:
    """Less hidden entities, private fields, and any key of `data` that is named after either."""
    if not result.data or _sees_all(view):
        return result
    secret = _secret_keys(view)
    data = _without({key: value for key, value in result.data.items() if key != "entities"}, secret, view.hidden)
    if result.about:
        data["about"] = [list(ref) for ref in result.about if view.sees(ref[0])]
    if "entities" in result.data:
        visible = filter(None, map(view.redact, result.entities))
        data["entities"] = [
            {"type": e.type, "id": e.id, "fields": {k: _without(v, secret, view.hidden) for k, v in e.fields.items()}}
            for e in visible
        ]
    return replace(result, data=data)


def shown_entities(move: Move) -> Iterator[Ref]:
    return ((portrait.dimension, portrait.id) for portrait in _portraits([*move.acts, *move.options]))


def _sees_all(view: View) -> bool:
    return not view.hidden and (view.sees_private or not any(field.private for field in _fields(view)))


def _fields(view: View) -> list[Field]:
    parts: list[Dimension | Outcome] = [*view.schema.dimensions, *view.schema.outcomes]
    return [field for part in parts for field in part.fields]


def _secret_keys(view: View) -> set[str]:
    """The keys that can only stand for something secret, wherever they are found."""
    fields = _fields(view)
    private = set() if view.sees_private else {f.key for f in fields} - {f.key for f in fields if not f.private}
    return private | view.hidden | {field.key for field in fields if field.target in view.hidden}


def _without(value: Any, secret: set[str], hidden: frozenset[str]) -> Any:
    def is_hidden(item: Any) -> bool:
        return isinstance(item, dict) and isinstance(item.get("type"), str) and item["type"] in hidden

    if isinstance(value, list):
        return [_without(item, secret, hidden) for item in value if not is_hidden(item)]
    if isinstance(value, dict):
        return {k: _without(v, secret, hidden) for k, v in value.items() if k not in secret and not is_hidden(v)}
    return value


def _shows_secret(part: Act | Option | Iterable[Row], view: View) -> bool:
    for portrait in _portraits(part):
        dimension = view.schema.dimension.get(portrait.dimension)
        fields = dimension.fields if dimension and not view.sees_private else ()
        private = {field.title for field in fields if field.private}
        if not view.sees(portrait.dimension) or any(label in private for label, _ in portrait.details):
            return True
    return False


def _portraits(part: Any) -> Iterator[Portrait]:
    match part:
        case Portrait():
            yield part
        case list() | tuple():
            for item in part:
                yield from _portraits(item)
        case Say():
            yield from _portraits(list(part.values.values()))
        case Option():
            yield from _portraits((part.label, part.description))
        case Row():
            yield from _portraits(part.values)
        case Summary() | Receipt():
            yield from _portraits(part.proposal.rows)
        case Report():
            yield from _portraits(part.found)
