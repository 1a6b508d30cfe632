"""Plays scripts, and stops each at the first thing that is wrong."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from time import perf_counter

from sayso.errors import SaysoError
from sayso.evaluation.blame import blame
from sayso.evaluation.exchange import Exchange, Miss
from sayso.evaluation.grading import Grader
from sayso.evaluation.invariants import Auditor
from sayso.evaluation.records import NoSuchTable
from sayso.evaluation.script import Script, Step
from sayso.evaluation.stage import NotOnOffer, Stage, Theatre
from sayso.evaluation.verdicts import Failure, Spoken, Verdict

MOST_LOGGED, FRAMES_SHOWN = 1_000, 3


class Failed(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Performance:
    """One attempt at one conversation. The invariants are checked at every step."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.exchanges, self._auditor = stage, list[Exchange](), Auditor(stage.harness.business)
        self._logged: list[str] = []

    def take(self, step: Step, place: str = "") -> None:
        """Raises Failed."""
        with _overhearing_errors(self._logged):
            try:
                miss = next(self._misses(step), None)
            except NotOnOffer as error:
                miss = Miss("tap", str(error))
            except (NoSuchTable, SaysoError) as error:
                miss = Miss("error", str(error))
            except Exception as error:
                miss = Miss("error", f"the engine raised {_told(error)}")
        if miss:
            raise self.failed(miss, place)

    def failed(self, miss: Miss, place: str = "") -> Failed:
        spoken, schema = [exchange for exchange in self.exchanges if exchange.reply], self.stage.harness.tenant.schema
        troubles = [f"{s.request.outcome} {s.trouble}" for e in self.exchanges[-1:] for s in e.sent if s.trouble]
        failure = Failure(
            kind=blame(miss, self.exchanges, schema, self.stage.fitter),
            place=place,
            check=miss.key,
            cause="\n".join(dict.fromkeys([miss.cause, *troubles, *self._logged[-1:]])),
            conversation=[Spoken(speaker=e.actor.id, said=e.said, reply=e.replied) for e in spoken],
            trace=spoken[-1].trace if spoken else {},
        )
        return Failed(failure)

    def _misses(self, step: Step) -> Iterator[Miss]:
        stage, happened = self.stage, self.stage.perform(step)
        self.exchanges += happened
        for exchange in happened:
            yield from (Miss("invariant", breach) for breach in self._auditor.breaches(exchange, stage.rows))
        graded = happened[-1] if happened else stage.latest or (self.exchanges or [Exchange.empty()])[-1]
        misses = list(Grader(step, graded, stage.harness.tenant.schema, stage.fitter, stage.rows).misses())
        yield from (miss for miss in misses if miss.key == "intent")
        for sent in (sent for exchange in happened for sent in exchange.sent if sent.unanswered):
            yield Miss("error", f"{sent.request.outcome} is for a system outside, and the script has no stub for it")
        yield from misses


def run_script(theatre: Theatre, script: Script, repeats: int = 1) -> Verdict:
    def attempt() -> None:
        with theatre.stage() as stage:
            performance = Performance(stage)
            for line in script.lines:
                performance.take(line.step, f"{line.file}:{line.number}")

    return judge(script.suite, script.name, attempt, repeats)


def judge(suite: str, name: str, attempt: Callable[[], None], repeats: int) -> Verdict:
    began, failures = perf_counter(), []
    for _ in range(repeats):
        try:
            attempt()
        except Failed as failed:
            failures.append(failed.failure)
    how = {"attempts": repeats, "passes": repeats - len(failures), "seconds": round(perf_counter() - began, 3)}
    return Verdict.model_validate({"suite": suite, "name": name, "failure": next(iter(failures), None)} | how)


@contextmanager
def _overhearing_errors(told: list[str]) -> Iterator[None]:
    """A provider's exception is logged and not raised. It belongs in the report."""
    handler, logger = BufferingHandler(MOST_LOGGED), logging.getLogger("sayso")
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        told += [_told(record.exc_info[1]) for record in handler.buffer if record.exc_info and record.exc_info[1]]


def _told(error: BaseException) -> str:
    frames = reversed(traceback.extract_tb(error.__traceback__)[-FRAMES_SHOWN:])
    return "\n".join([f"{type(error).__name__}: {error}", *(f"  at {f.filename}:{f.lineno}" for f in frames)])
