"""Decides whether a failure came from how the words were read, or from what was done with a right reading."""

from collections.abc import Sequence

from sayso.evaluation.exchange import Exchange, Json, Kind, Miss
from sayso.evaluation.fitting import Fitter
from sayso.schema.models import Schema

_NEVER_MISREAD = frozenset({"invariant", "error", "hides"})
_ABOUT_PROGRESS = frozenset({"next", "asking", "pending", "missing", "reads", "tap"})
_NAME_AN_OUTCOME = frozenset({"intent", "pending", "reads", "writes", "denied"})


def blame(miss: Miss, exchanges: Sequence[Exchange], schema: Schema, fitter: Fitter) -> Kind:
    """`exchanges` run up to the one that failed."""
    if miss.key in _NEVER_MISREAD or not exchanges:
        return "engineering"
    last = exchanges[-1]
    own = [exchange for exchange in exchanges if exchange.conversation == last.conversation]
    if miss.key in _NAME_AN_OUTCOME and isinstance(miss.wanted, str) and _misrouted(miss, last, schema):
        return "interpretation"
    if any(sent.trouble or sent.unanswered for sent in last.sent):
        return "engineering"
    if isinstance(miss.wanted, dict):
        misread = _misread_value(miss, own, schema, fitter)
    else:
        misread = last.commands is not None and _lost(miss, last)
    return "interpretation" if misread else "engineering"


def _misrouted(miss: Miss, last: Exchange, schema: Schema) -> bool:
    if last.commands is None:
        return False
    started = [command["outcome"] for command in last.commands if command["command"] == "Start"]
    if miss.wanted in started or miss.wanted == last.reply.get("intent"):
        return False
    if miss.key == "intent":
        return True
    # A read on the way to another outcome is not asked for by name.
    on_the_way = any(read.id == miss.wanted for reads in schema.producers.values() for read in reads)
    return bool(started) and not (on_the_way and last.reply.get("next_action") not in ("none", "clarify"))


def _misread_value(miss: Miss, exchanges: Sequence[Exchange], schema: Schema, fitter: Fitter) -> bool:
    last = exchanges[-1]
    if not any(exchange.commands is not None for exchange in exchanges):
        return False
    if miss.key in ("records", "found"):
        return any(_differs(miss.wanted, sent.request.parameters, fitter) for sent in last.sent if sent.request.key)
    # The words were taken for the right field, but the provider had nothing to give for them.
    given = {command.get("key") for command in last.commands or ()}
    unfound = all(key in schema.producers and key in given for key in miss.wanted)
    return not (unfound and _found_nothing(last))


def _differs(wanted: Json, parameters: Json, fitter: Fitter) -> bool:
    times = [value for value in parameters.values() if isinstance(value, str) and fitter.readable(value) != value]
    sent = {**parameters, **({"start": times[-1]} if times else {})}
    return any(key in sent and not fitter.fits(value, sent[key]) for key, value in wanted.items())


def _lost(miss: Miss, last: Exchange) -> bool:
    """Whether the reading itself shows that the message was not taken as the script meant it."""
    commands = last.commands or []
    if not commands or last.reply.get("next_action") == "clarify" or miss.key in ("intent", "category"):
        return miss.wanted not in [command.get("outcome", "") for command in commands]
    given = {str(command.get("key")).partition(".")[0] for command in commands}
    if miss.key == "asking" and miss.wanted in given:  # a value was heard that the script did not mean to give
        return True
    if miss.key == "writes" and not last.results:  # words that reach the interpreter were not taken for a yes
        return True
    # The script did not expect a question, which is open because a value was missed or its words fitted nothing.
    asking = str(last.reply.get("asking")).partition(".")[0]
    if miss.key not in _ABOUT_PROGRESS or not last.reply.get("asking"):
        return False
    return not _found_nothing(last) if asking in given else bool(last.unexplained)


def _found_nothing(exchange: Exchange) -> bool:
    answers = [sent.answer.data.get("entities") for sent in exchange.sent if sent.answer and not sent.request.key]
    return bool(answers) and not any(answers)
