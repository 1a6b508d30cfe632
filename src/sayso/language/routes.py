"""What a part of a message was taken to ask for."""

from msgspec import Struct

from sayso.language.cases import Case, Hearing
from sayso.language.english import CLASSES, PHRASES
from sayso.language.lexicon import Form


class Route(Struct, frozen=True):
    part: range
    outcome: str | None = None
    starts: bool = False
    """It is asked for in so many words, and not merely carried on with."""
    unsure: tuple[str, ...] = ()
    evidence: float = 0.0
    another: bool = False


def are_steps(one: Form, other: Form) -> bool:
    """Whether the two are steps of one request, as looking at free times is of booking."""
    return leads_to(one, other) or leads_to(other, one)


def leads_to(read: Form, write: Form) -> bool:
    return read.plan.sequel is write.plan.outcome or read.plan.outcome in write.plan.reads.values()


def route_to(hearing: Hearing, case: Case) -> Route:
    message = hearing.message
    adds = (
        hearing.context.confirming
        and message.word(0) in CLASSES["assent"] | {"y"}
        and message.said(message.whole[:4]) & {"and", "then"}
    )
    another = bool(adds) or message.has(PHRASES["another"], hearing.part)
    return Route(hearing.part, case.outcome.id, starts=True, evidence=case.evidence, another=another)
