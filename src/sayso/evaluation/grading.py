"""Holds what happened against what a step expects. It never looks at wording, except to find what must be hidden."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct

from sayso.dialogue.acts import Receipt, Report, Say, Summary
from sayso.evaluation.exchange import Exchange, Json, Miss
from sayso.evaluation.fitting import COUNT, Fitter
from sayso.evaluation.script import Call, Step
from sayso.schema.models import Schema

LONGEST_SHOWN, MOST_ROWS_SHOWN = 600, 5


@dataclass(frozen=True, slots=True)
class Made:
    """A read or write as it ended, with the parameters of each time that it was sent."""

    outcome: str
    status: str
    code: str | None
    parameters: list[Json]

    def __str__(self) -> str:
        return f"{self.outcome} {self.status} {self.code or ''}".strip()


@dataclass(frozen=True, slots=True)
class Grader:
    step: Step
    exchange: Exchange
    schema: Schema
    fitter: Fitter
    rows: Callable[[str], list[Json]]

    def misses(self) -> Iterator[Miss]:
        for key in self.step.expected:
            yield from self._check(key, getattr(self.step, key))

    def _check(self, key: str, wanted: Any) -> Iterator[Miss]:
        reply, values = self.exchange.reply, [option["value"] for option in self.exchange.options]
        match key:
            case "intent" | "category" | "asking" | "next":
                got = reply.get("next_action" if key == "next" else key)
                yield from self._unless(wanted == got, key, wanted, got, wanted)
            case "entities":
                yield from self._values(key, wanted, reply.get(key, {}))
            case "missing" | "ambiguities":
                got = reply.get(key, [])
                yield from self._unless(set(wanted) <= set(got) if wanted else not got, key, wanted, got)
            case "options":
                yield from self._unless(self.fitter.pair_off(wanted, values), key, wanted, values)
            case "offers" | "withholds":
                offered = [any(self.fitter.fits(one, value) for value in values) for one in wanted]
                yield from self._unless(all(offered) if key == "offers" else not any(offered), key, wanted, values)
            case "pending":
                yield from self._pending(wanted[0] if wanted else None, reply.get(key))
            case "reads" | "writes":
                yield from self._reads(wanted) if key == "reads" else self._writes(wanted)
            case "denied":
                got = [result["outcome"] for result in self.exchange.results if result["status"] == "denied"]
                yield from self._unless(wanted in got, key, wanted, got, wanted)
            case "data":
                got = [{}, *(result["data"] for result in self.exchange.results)][-1]
                yield from self._unless(self.fitter.fits(wanted, got), key, wanted, got)
            case "found":
                for dimension, rows in wanted.items():
                    yield from self._found(dimension, rows)
            case "records":
                for name, rows in wanted.items():
                    yield from self._rows(key, name, rows, self.rows(name))
            case "inbox":
                got = [item["kind"] for item in self.rows("inbox") if item["open"]]
                yield from self._unless(sorted(wanted) == sorted(got), key, wanted, got)
            case _:
                yield from self._said(key, wanted)

    def _said(self, key: str, wanted: list[Any]) -> Iterator[Miss]:
        acts = self.exchange.acts
        if key == "acts":
            got = [act.template if isinstance(act, Say) else type(act).__name__.lower() for act in acts]
            yield from self._unless(set(wanted) <= set(got), key, wanted, got)
        elif key == "shows":
            facts = [*_facts(acts), *(o[part] for o in self.exchange.options for part in ("label", "description"))]
            facts = list({str(fact): fact for fact in facts if fact is not None}.values())
            absent = [one for one in wanted if not any(self.fitter.fits(one, fact) for fact in facts)]
            yield from self._unless(not absent, key, absent, facts)
        else:
            whole = "\n".join(str(fact) for fact in _facts(_shown_parts(self.exchange.reply))).casefold()
            yield from (Miss(key, f'the reply holds "{text}"') for text in wanted if text.casefold() in whole)

    def _values(self, key: str, wanted: Json, got: Json) -> Iterator[Miss]:
        wrong = {name: value for name, value in wanted.items() if not self.fitter.fits(value, got.get(name))}
        yield from self._unless(not wrong, key, wrong, {name: got.get(name) for name in wrong}, wrong)

    def _pending(self, wanted: Call | None, got: Json | None) -> Iterator[Miss]:
        outcomes = wanted and wanted.outcome, got and got["outcome"]
        yield from self._unless(outcomes[0] == outcomes[1], "pending", *outcomes, outcomes[0])
        if wanted and got:
            yield from self._values("pending", wanted.parameters, got["parameters"])

    def _reads(self, wanted: list[Call]) -> Iterator[Miss]:
        made = self._made(writes=False)
        left = iter(made)
        for call in wanted:
            if not any(self._ends_as(call, one) and self._carries(call, one) for one in left):
                alike = [one for one in made if self._ends_as(call, one) and not self._carries(call, one)]
                yield from self._values("reads", call.parameters, [{}, *alike[0].parameters][-1]) if alike else ()
                yield from self._unless(False, "reads", list(map(str, wanted)), list(map(str, made)), call.outcome)
        yield from self._unless(bool(wanted) or not made, "reads", [], list(map(str, made)))

    def _writes(self, wanted: list[Call]) -> Iterator[Miss]:
        made = self._made(writes=True)
        alike = len(wanted) == len(made) and all(map(self._ends_as, wanted, made))
        absent = next((call.outcome for call in wanted if all(call.outcome != one.outcome for one in made)), None)
        yield from self._unless(alike, "writes", list(map(str, wanted)), list(map(str, made)), absent)
        for call, one in zip(wanted, made, strict=False):
            yield from self._values("writes", call.parameters, [{}, *one.parameters][-1])

    def _made(self, writes: bool) -> list[Made]:
        """What the reply reports, and then any write that was sent without being reported, as a resend is."""
        sent, made = self.exchange.sent, []
        for result in self.exchange.results:
            outcome = self.schema.outcome.get(result["outcome"])
            # A request that is denied before its summary was never a write.
            attempted = result["status"] != "denied" or any(isinstance(act, Receipt) for act in self.exchange.acts)
            if outcome and outcome.write_operation == writes and (attempted or not writes):
                parameters = [one.request.parameters for one in sent if one.request.outcome == outcome.id]
                made.append(Made(outcome.id, result["status"], result["error_code"], parameters))
        for one in {one.request.key: one for one in sent if writes and one.request.key}.values():
            if all(one.request.outcome != other.outcome for other in made):
                status, code = (one.answer.status, one.answer.error_code) if one.answer else ("unknown", None)
                made.append(Made(one.request.outcome, status, code, [one.request.parameters]))
        return made

    def _ends_as(self, call: Call, made: Made) -> bool:
        return (call.outcome, call.status) == (made.outcome, made.status) and call.code in ("", made.code)

    def _carries(self, call: Call, made: Made) -> bool:
        return not call.parameters or any(self.fitter.fits(call.parameters, sent) for sent in made.parameters)

    def _found(self, dimension: str, wanted: list[Json]) -> Iterator[Miss]:
        entities = (entity for result in self.exchange.results for entity in result["data"].get("entities") or ())
        found = {e["id"]: (e.get("fields") or {}) | {"id": e["id"]} for e in entities if e["type"] == dimension}
        reads = [read.id for read in self.schema.producers.get(dimension, ())]
        unread = reads and not any(result["outcome"] in reads for result in self.exchange.results)
        for miss in self._rows("found", dimension, wanted, list(found.values())):
            yield replace(miss, wanted=reads[0]) if unread and not found else miss

    def _rows(self, key: str, name: str, wanted: list[Json], rows: list[Json]) -> Iterator[Miss]:
        for row in wanted or [{COUNT: 0}]:
            columns = {column: value for column, value in row.items() if column != COUNT}
            if (count := self.fitter.miscount(row, rows)) is not None:
                nearest = sorted(rows, key=lambda r: -sum(self.fitter.fits(v, r.get(c)) for c, v in columns.items()))
                shown = [{column: r.get(column) for column in columns} for r in nearest[:MOST_ROWS_SHOWN]]
                expected = f"expected {row.get(COUNT, 1)} of {name} like {self._show(columns)}"
                yield Miss(
                    key, f"{expected}, got {count}; of {len(rows)}, the nearest are {self._show(shown)}", columns
                )

    def _unless(self, holds: bool, key: str, wanted: Any, got: Any, suspect: Any = None) -> Iterator[Miss]:
        if not holds:
            verb = "expected none of" if key == "withholds" else "expected"
            yield Miss(key, f"{verb} {self._show(wanted)}, got {self._show(got)}", suspect)

    def _show(self, value: Any) -> str:
        text = json.dumps(self.fitter.readable(value), ensure_ascii=False, default=str)
        return text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + "…"


def _shown_parts(reply: Json) -> list[Any]:
    """Without the random ids and timings, in which a short number might happen to occur."""
    options = [{key: value for key, value in option.items() if key != "id"} for option in reply.get("options", ())]
    pending = {key: value for key, value in (reply.get("pending") or {}).items() if key != "id"}
    return [reply.get("text"), reply.get("entities"), options, pending, [r["data"] for r in reply.get("results", ())]]


def _facts(value: Any) -> Iterator[Any]:
    match value:
        case Say():
            yield from _facts(value.values)
        case Summary():
            yield from _facts(value.proposal.rows)
        case Receipt():
            yield from _facts([value.proposal.rows, value.result.message, value.result.data.get("reference")])
        case Report():
            yield from _facts([value.found, {k: v for k, v in value.result.data.items() if k != "entities"}])
        case dict() | list() | tuple():
            for item in value.values() if isinstance(value, dict) else value:
                yield from _facts(item)
        case Struct():
            keys = set(value.__struct_fields__) & {"wire", "values", "name", "start", "details"}
            yield from _facts([getattr(value, key) for key in sorted(keys)])
        case _:
            yield value
