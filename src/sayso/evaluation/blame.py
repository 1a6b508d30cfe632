"""Decides whether a failure came from how the words were read, or from what was done with a right reading."""

from collections.abc import Sequence
from dataclasses import dataclass

from sayso.evaluation.exchange import Exchange, Json, Kind, Miss
from sayso.evaluation.fitting import Fitter
from sayso.schema.models import Procedure, Schema

_NEVER_MISREAD = frozenset({"invariant", "error", "hides"})
_NAME_AN_OUTCOME = frozenset({"intent", "pending", "reads", "writes", "denied", "found"})
_ABOUT_PROGRESS = frozenset({"next", "asking", "pending", "missing", "reads", "tap", "unreachable"})


def blame(miss: Miss, exchanges: Sequence[Exchange], schema: Schema, fitter: Fitter) -> Kind:
    """`exchanges` run up to the one that failed."""
    if miss.key in _NEVER_MISREAD or not exchanges:
        return "engineering"
    last = exchanges[-1]
    own = [exchange for exchange in exchanges[:-1] if exchange.conversation == last.conversation and exchange.reply]
    if miss.key == "writes" and own and not own[-1].reply["pending"] and last.commands is None and last.reply:
        return blame(Miss("pending", "", miss.wanted), own, schema, fitter)  # there was nothing to say yes to
    return "interpretation" if _Inquest(miss, last, own, schema, fitter).misread() else "engineering"


@dataclass(frozen=True, slots=True)
class _Inquest:
    miss: Miss
    last: Exchange
    earlier: list[Exchange]
    schema: Schema
    fitter: Fitter

    def misread(self) -> bool:
        miss, last = self.miss, self.last
        if miss.key in _NAME_AN_OUTCOME and isinstance(miss.wanted, str) and self._misrouted(miss.wanted):
            return True
        if any(sent.trouble or sent.unanswered for sent in last.sent):
            return False
        if last.commands is not None and self._lost(last.commands):
            return True
        return isinstance(miss.wanted, dict) and self._wrong_value(miss.wanted)

    def _misrouted(self, wanted: str) -> bool:
        started = _started([self.last])
        if wanted in started or (wanted == self.last.reply.get("intent") and self.last.commands is not None):
            return False
        if self.last.commands is None:
            # After a yes the next request follows, if the message that held both was read as two.
            asked = _started(self.earlier)
            done = [r["outcome"] for e in (*self.earlier, self.last) for r in e.results if r["status"] == "succeeded"]
            follows = self.miss.key in ("intent", "pending") and bool(done) and not self._runs_others(asked)
            return follows and bool(asked) and asked.count(wanted) <= done.count(wanted)
        if self._runs_others(started):
            return self.miss.key == "intent" and not self.last.results and self.last.reply["intent"] in started
        # A read on the way to another outcome is not asked for by name.
        needed = (f.target for id in started for f in self.schema.outcome[id].fields if f.required and f.target)
        on_the_way = any(read.id == wanted for target in needed for read in self.schema.producers.get(target, ()))
        waits = self.last.reply["next_action"] not in ("none", "clarify")
        return self.miss.key == "intent" or (bool(started) and not (on_the_way and waits))

    def _runs_others(self, ids: list[str]) -> bool:
        outcomes = [self.schema.outcome[id] for id in ids if id in self.schema.outcome]
        return any(isinstance(outcome, Procedure) or outcome.type == "investigate" for outcome in outcomes)

    def _lost(self, commands: list[Json]) -> bool:
        """Whether the reading itself shows that the message was not taken as the script meant it."""
        miss, last, kinds = self.miss, self.last, {command["command"] for command in commands}
        if not commands or last.reply["next_action"] == "clarify":
            return True
        if miss.key == "category" or (miss.key == "intent" and miss.wanted is None):
            return "Start" in kinds
        if miss.key == "shows":  # a question that was taken for an answer
            return kinds == {"Give"} and not last.results and not last.reply["pending"]
        if kinds == {"Inquire"} or (miss.key == "writes" and not last.results):  # a request or a yes that was missed
            return True
        if miss.key == "asking" and miss.wanted in self._given:  # a value that the script did not mean to give
            return True
        # The script did not expect a question, which is open because a value was missed or its words fitted nothing.
        if miss.key not in _ABOUT_PROGRESS or not last.reply["asking"]:
            return False
        return (
            not self._found_nothing if last.reply["asking"].partition(".")[0] in self._given else bool(last.unexplained)
        )

    def _wrong_value(self, wanted: Json) -> bool:
        last = self.last
        if all(exchange.commands is None for exchange in (*self.earlier, last)):
            return False
        if self.miss.key in ("records", "found"):
            return any(self._differs(wanted, sent.request.parameters) for sent in last.sent if sent.request.key)
        if self.miss.key == "entities" and not last.unexplained and not self._given and not _started([last]):
            return False
        # The words were taken for the right field, but the provider had nothing to give for them.
        return not (self._found_nothing and all(key in self.schema.producers and key in self._given for key in wanted))

    def _differs(self, wanted: Json, parameters: Json) -> bool:
        times = [v for v in parameters.values() if isinstance(v, str) and self.fitter.readable(v) != v]
        sent = {**parameters, **({"start": times[-1]} if times else {})}
        return any(key in sent and not self.fitter.fits(value, sent[key]) for key, value in wanted.items())

    @property
    def _given(self) -> set[str]:
        return {command["key"].partition(".")[0] for command in self.last.commands or () if command.get("key")}

    @property
    def _found_nothing(self) -> bool:
        answers = [sent.answer.data.get("entities") for sent in self.last.sent if sent.answer and not sent.request.key]
        return bool(answers) and not any(answers)


def _started(exchanges: Sequence[Exchange]) -> list[str]:
    return [c["outcome"] for exchange in exchanges for c in exchange.commands or () if c["command"] == "Start"]
