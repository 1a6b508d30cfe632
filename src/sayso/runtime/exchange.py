"""Drives the dialogue through one turn, and keeps the record of what ran."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from msgspec.structs import asdict

from sayso.catalog.events import Ref
from sayso.dialogue.acts import Act
from sayso.dialogue.events import Event, Heard, Move, Prefer, Read, Resumed
from sayso.dialogue.step import step
from sayso.gate.life import Phase
from sayso.language.reading import Reading
from sayso.operations.result import Result
from sayso.runtime.execute import execute_read
from sayso.runtime.review import redact
from sayso.runtime.tenant import Tenant
from sayso.runtime.understanding import Occasion, Understanding
from sayso.storage.audit import Entry


class Exchange:
    def __init__(self, tenant: Tenant, conversation: str, occasion: Occasion, understanding: Understanding) -> None:
        self.tenant, self.conversation, self.occasion = tenant, conversation, occasion
        self._understanding = understanding
        self.reading: Reading | None = None
        self.results: list[Result] = []
        self.vouched: list[Result] = []
        self.calls: list[dict[str, Any]] = []
        self.gate: list[dict[str, str]] = []
        self.reasons: list[dict[str, Any]] = []
        self.audit: list[Entry] = []
        self.concerns: set[Ref] = set()

    async def hear(self, text: str) -> Move:
        self.reading = await self._understanding.read(text, self.occasion)
        return await self.step(Heard(self.reading))

    async def resume(self, *preface: Act) -> Move:
        """Say something, and put the open question or summary again."""
        return await self.step(Resumed(), *preface)

    async def step(
        self, event: Event, *preface: Act, before_reads: Callable[[], Awaitable[None]] | None = None
    ) -> Move:
        steps = step(self.occasion.state, event, self.occasion.scene)
        answer: Any = None
        while True:
            try:
                effect = steps.send(answer)
            except StopIteration as end:
                move: Move = end.value
                break
            if before_reads:
                await before_reads()
            answer = await (self._prefer(effect) if isinstance(effect, Prefer) else self._read_all(effect))
        move.acts[:0] = preface
        self.results += move.refused
        self.reasons += move.reasons
        return move

    def vouch(self, result: Result) -> Result:
        """A write's result as the speaker may see it. A receipt can be given for no other."""
        shown = redact(result, self.occasion.scene.view)
        self.vouched.append(shown)
        self.results.append(shown)
        return shown

    def note_gate(self, id: str, phase: Phase) -> None:
        self.gate.append({"id": id, "phase": phase})

    def note_call(self, parameters: dict[str, Any], result: Result, key: str | None = None) -> None:
        how = {"status": result.status, "error_code": result.error_code, "ms": result.ms}
        self.calls.append({"outcome": result.outcome, "parameters": parameters, "key": key, **how})

    def touch(self, entities: Iterable[Ref], entry: Callable[[set[Ref]], Entry] | None = None) -> None:
        """Record which scoped entities this turn concerns."""
        if self.tenant.scoped and (scoped := {ref for ref in entities if ref[0] in self.tenant.scoped}):
            self.concerns |= scoped
            self.audit += [entry(scoped)] if entry else []

    def trace(self) -> dict[str, Any]:
        reading = self.reading and {
            "commands": [{"command": type(command).__name__, **asdict(command)} for command in self.reading.commands],
            "confidence": self.reading.confidence,
            "unexplained": self.reading.unexplained,
        }
        steps = {"reasons": self.reasons, "calls": self.calls, "gate": self.gate}
        return {"reading": reading, "model": self.occasion.model_calls, **steps}

    async def _prefer(self, choice: Prefer) -> int:
        return await self._understanding.prefer(choice, self.occasion) if self.reading else 0

    async def _read_all(self, reads: list[Read]) -> list[Result]:
        scene = self.occasion.scene
        running = [execute_read(self.tenant, read, scene.actor, scene.now, self.conversation) for read in reads]
        results = [await running[0]] if len(running) == 1 else await asyncio.gather(*running)
        return [self._take(read, redact(result, scene.view)) for read, result in zip(reads, results, strict=True)]

    def _take(self, read: Read, result: Result) -> Result:
        self.results.append(result)
        self.note_call(read.parameters, result)
        if self.tenant.scoped:
            self.touch(touched_by(read, result), lambda refs: Entry("read", read.outcome, result.status, None, refs))
        return result


def touched_by(read: Read, result: Result) -> list[Ref]:
    chosen = [entity for found in read.entities.values() for entity in found]
    return [*(ref for entity in (*chosen, *result.entities) for ref in entity.mentions), *result.about]
