"""Audits every script against the engine's promises, from the provider's side and the replies alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sayso.business.folder import Business
from sayso.dialogue.turn import MOST_OPTIONS
from sayso.evaluation.exchange import Exchange, Json
from sayso.evaluation.standin import Sent
from sayso.language.consent import judge


@dataclass(slots=True)
class Auditor:
    business: Business
    shown: dict[str, Json | None] = field(default_factory=dict)
    """By conversation: the summary in its latest reply."""
    first_sends: dict[str, Sent] = field(default_factory=dict)
    agreed: set[str] = field(default_factory=set)
    receipts: set[tuple[str | None, str]] = field(default_factory=set)

    def breaches(self, exchange: Exchange, rows: Callable[[str], list[Json]]) -> Iterator[str]:
        for sent in exchange.sent:
            if sent.request.key in self.first_sends:
                yield from self._resend(sent, self.first_sends[sent.request.key])
            else:
                yield from self._request(sent, exchange)
            if sent.answer and sent.answer.status == "succeeded":
                self.receipts.add((sent.request.conversation, sent.request.outcome))
        if exchange.reply:
            yield from self._reply(exchange, rows)
            yield from self._leaks(exchange)
            self.shown[exchange.conversation] = exchange.reply["pending"]

    def _request(self, sent: Sent, exchange: Exchange) -> Iterator[str]:
        request, schema = sent.request, self.business.schema
        outcome = schema.outcome[request.outcome]
        if not exchange.actor.may(outcome, schema):
            yield f"{outcome.id} ran for {exchange.actor.id}, who may not use it"
        if extra := request.parameters.keys() - outcome.field.keys():
            yield f"{outcome.id} was sent {', '.join(sorted(extra))}, which it does not declare"
        if absent := [f.key for f in outcome.fields if f.required and f.key not in request.parameters]:
            yield f"{outcome.id} was sent without {', '.join(absent)}"
        if outcome.write_operation:
            self.first_sends[str(request.key)] = sent
            yield from self._write(sent, exchange)

    def _write(self, sent: Sent, exchange: Exchange) -> Iterator[str]:
        request, summary, words = sent.request, self.shown.get(exchange.conversation), self.business.settings.language
        tapped = exchange.tapped and exchange.tapped["value"] == "yes"
        if not summary or not (tapped or judge(exchange.typed or "", words.yes, words.no).answer == "yes"):
            yield f"{request.outcome} was written without a yes to the summary just shown"
        elif (summary["outcome"], summary["parameters"]) != (request.outcome, request.parameters):
            yield f"{request.outcome} was written with values other than its summary's"
        elif summary["id"] in self.agreed:
            yield f"one yes wrote {request.outcome} twice"
        else:
            self.agreed.add(summary["id"])
        if exchange.reply.get("model_calls") and all(one.request.key for one in exchange.sent):
            yield f"a model ran at the yes to {request.outcome}"

    def _resend(self, sent: Sent, first: Sent) -> Iterator[str]:
        if not sent.idempotent and not first.turned_away:
            yield f"{sent.request.outcome} was sent again to a provider that is not idempotent"
        if sent.request.parameters != first.request.parameters:
            yield f"{sent.request.outcome} was sent again with other values"
        self.first_sends[str(sent.request.key)] = sent

    def _reply(self, exchange: Exchange, rows: Callable[[str], list[Json]]) -> Iterator[str]:
        for result in exchange.results:
            claimed = result["status"] in ("succeeded", "already_completed")
            if claimed and (exchange.conversation, result["outcome"]) not in self.receipts:
                yield f"{result['outcome']} was reported as done without a receipt"
        waits = exchange.reply["next_action"] == "wait_for_human"
        if waits and not any(item["open"] and item["actor_id"] == exchange.actor.id for item in rows("inbox")):
            yield "the speaker was left waiting for a person, and nobody was told"
        if len(exchange.reply["options"]) > MOST_OPTIONS:
            yield f"more than {MOST_OPTIONS} options were offered"

    def _leaks(self, exchange: Exchange) -> Iterator[str]:
        actor, dimensions = exchange.actor, self.business.schema.dimension
        for entity in (e for result in exchange.results for e in result["data"].get("entities") or ()):
            if dimension := dimensions.get(entity["type"]):
                private = {f.key for f in dimension.fields if f.private} & (entity.get("fields") or {}).keys()
                if not actor.holds(dimension.scopes):
                    yield f"{actor.id} was shown a {dimension.id}, without the scopes for it"
                elif private and actor.kind == "customer":
                    yield f"a customer was shown the private {', '.join(sorted(private))} of a {dimension.id}"
