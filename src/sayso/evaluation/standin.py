"""Stands between the engine and a provider: it notes every call, injects faults, and keeps calls off real systems."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from sayso.business.folder import Business
from sayso.business.provider_settings import FhirSettings, HttpSettings
from sayso.errors import Problem
from sayso.evaluation.script import Fault
from sayso.operations.request import Answer, Request
from sayso.providers.factory import build_provider
from sayso.providers.port import NoAnswer, Provider, Surroundings, TurnedAway
from sayso.providers.python.loading import load_endpoints
from sayso.providers.python.provider import PythonProvider
from sayso.schema.models import Schema

Reach = Literal["none", "reads", "all"]
"""Which calls may go to a system outside."""


@dataclass(slots=True)
class Sent:
    request: Request
    idempotent: bool
    answer: Answer | None = None
    """What the provider said, even if a fault then lost it."""
    trouble: str = ""
    """What went wrong, unless the script asked for it."""
    turned_away: bool = False
    """It certainly did nothing."""
    unanswered: bool = False
    """It was meant for a system outside, and the script has no stub for it."""


@dataclass(slots=True)
class Directions:
    """What a script has asked of the provider, and what the provider has been sent. It outlasts a restart."""

    stubs: dict[str, list[Answer]] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    improvise: Callable[[Request], Answer] | None = None
    sent: list[Sent] = field(default_factory=list)
    receipts: dict[str, Answer] = field(default_factory=dict)


class Backing:
    """A business's real provider, as far as a test may use it. Its code is imported once for all the scripts."""

    def __init__(self, business: Business, reach: Reach) -> None:
        self.reach = reach
        self.checked = False
        settings = business.settings.provider
        outside = isinstance(settings, HttpSettings | FhirSettings)
        self._endpoints = None if outside else load_endpoints(business)
        self.idempotent = isinstance(settings, HttpSettings | FhirSettings) and bool(settings.idempotent)

    def build(self, surroundings: Surroundings) -> Provider | None:
        if self._endpoints:
            return PythonProvider(self._endpoints, surroundings)
        return build_provider(surroundings) if self.reach != "none" else None

    def allows(self, request: Request) -> bool:
        function = self._endpoints.functions.get(request.endpoint) if self._endpoints else None
        local = self._endpoints is not None and (function is None or function.local)
        return local or self.reach == "all" or (self.reach == "reads" and request.key is None)


class StandIn(Provider):
    def __init__(self, backing: Backing, directions: Directions, surroundings: Surroundings) -> None:
        self._backing, self._directions, self._real = backing, directions, backing.build(surroundings)

    async def call(self, request: Request) -> Answer:
        sent = Sent(request, self.is_idempotent(request.endpoint))
        self._directions.sent.append(sent)
        try:
            return await self._faulty(sent)
        except TurnedAway:
            sent.turned_away = True
            raise

    async def _faulty(self, sent: Sent) -> Answer:
        match fault := self._fault(sent.request.outcome):
            case "down":
                raise TurnedAway("unreachable")
            case "timeout":
                raise NoAnswer("timeout")
            case "conflict" | "failed":
                sent.answer = Answer(status=fault)
            case _:
                sent.answer = await self._answer(sent)
        if fault == "lost":
            raise NoAnswer("timeout")
        return sent.answer

    async def _answer(self, sent: Sent) -> Answer:
        request, directions = sent.request, self._directions
        if request.key in directions.receipts:
            return directions.receipts[request.key]
        if answers := directions.stubs.get(request.outcome):
            answer = (answers.pop(0) if len(answers) > 1 else answers[0]).model_copy(deep=True)
        elif self._real and self._backing.allows(request):
            return await self._really(self._real, sent)
        elif directions.improvise:
            answer = directions.improvise(request)
        else:
            sent.unanswered = True
            raise TurnedAway("no_stub")
        if request.key:
            directions.receipts[request.key] = answer
        return answer

    async def _really(self, real: Provider, sent: Sent) -> Answer:
        sent.trouble = "did not answer in time"  # stands if the engine stops waiting
        try:
            answer = await real.call(sent.request)
        except Exception as error:
            sent.trouble = f"raised {type(error).__name__}: {error}"
            raise
        sent.trouble = f"answered failed ({answer.error_code})" if answer.status == "failed" else ""
        return answer

    def _fault(self, outcome: str) -> str:
        faults = self._directions.faults
        if outcome not in faults:
            return "none"
        return (faults.pop(outcome) if faults[outcome].once else faults[outcome]).kind

    def is_idempotent(self, endpoint: str) -> bool:
        return self._real.is_idempotent(endpoint) if self._real else self._backing.idempotent

    async def look_up(self, request: Request) -> Answer | None:
        broken = self._directions.faults.get(request.outcome, Fault(kind="none")).kind in ("down", "timeout", "lost")
        return (
            await self._real.look_up(request) if self._real and self._backing.allows(request) and not broken else None
        )

    def check(self, schema: Schema) -> list[Problem]:
        """Once in a run, since no script changes the schema."""
        checked, self._backing.checked = self._backing.checked, True
        return self._real.check(schema) if self._real and not checked else []

    async def start(self) -> None:
        if self._real:
            await self._real.start()

    async def close(self) -> None:
        if self._real:
            await self._real.close()
