"""The life of a write, as one table."""

from collections.abc import Mapping
from typing import Any, Final, Literal

from sayso.catalog.digests import digest
from sayso.operations.actor import Actor
from sayso.operations.result import Status

Phase = Literal[
    "frozen",
    "declined",
    "superseded",
    "expired",
    "denied",
    "released",
    "unknown",
    "succeeded",
    "conflict",
    "needs_input",
    "failed",
]
Signal = Literal["yes", "no", "change", "time", "resend"] | Status

MOVES: Final[Mapping[tuple[Phase, Signal], Phase]] = {
    ("frozen", "yes"): "released",
    ("frozen", "no"): "declined",
    ("frozen", "change"): "superseded",  # any other message, or a summary that would now read differently
    ("frozen", "time"): "expired",
    ("frozen", "denied"): "denied",
    ("released", "succeeded"): "succeeded",
    ("released", "conflict"): "conflict",
    ("released", "needs_input"): "needs_input",
    ("released", "failed"): "failed",
    ("released", "resend"): "released",  # no clear answer, but it may be sent again with the same key
    ("released", "unknown"): "unknown",
    ("unknown", "unknown"): "unknown",  # a look-up found nothing
    ("unknown", "succeeded"): "succeeded",  # a late answer, a look-up, or a person
    ("unknown", "conflict"): "failed",
    ("unknown", "needs_input"): "failed",
    ("unknown", "failed"): "failed",
}
OPEN: Final[frozenset[Phase]] = frozenset({"released", "unknown"})
RESEND_PAUSES_S: Final = (0.2, 1.0, 3.0, 8.0)
KEYS_LAST_S: Final = 3600  # a provider may forget a key, and a resend would then be a new write


def after(phase: Phase, signal: Signal) -> Phase:
    if (phase, signal) not in MOVES:
        raise RuntimeError(f"a write that is {phase} cannot take {signal}")
    return MOVES[phase, signal]


def resend_pause(idempotent: bool, sends: int, age_s: float) -> float | None:
    """How long to wait after so many sends with no clear answer. None: it is never sent again."""
    if idempotent and sends <= len(RESEND_PAUSES_S) and age_s < KEYS_LAST_S:
        return RESEND_PAUSES_S[sends - 1]
    return None


def fingerprint(business: str, actor: Actor, outcome: str, parameters: Mapping[str, Any]) -> str:
    """The same for two writes that ask the same thing of the same business for the same person."""
    return digest([business, actor.kind, actor.id, outcome, parameters], 16)
