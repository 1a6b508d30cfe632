"""What a conversation remembers. It holds what was said; what follows from that is worked out again each turn."""

from datetime import datetime, timedelta, tzinfo
from typing import Any, Literal

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.language.when import When

INHERITED = -1  # the turn of a wish that came from another request
HANDED_ON = ""  # the basis of an entity that came from another request, and so needs no read


class Wish(Struct, omit_defaults=True):
    """What the person has said about one entity, or one date or time."""

    words: str = ""
    ids: list[str] = []
    anyone: bool = False
    excluded: list[str] = []
    traits: dict[str, list[Any]] = {}
    """The acceptable values of its fields."""
    skipped: list[str] = []
    """Narrowing questions that the person could not answer."""
    when: When | None = None
    offered: When | None = None
    """The days that were offered in place of `when`, to which a bare hour then refers."""
    shift: timedelta | None = None
    """At a move, how far from the time that stands. A day that was named overrules the day that this gives."""
    turn: int = INHERITED
    """When wishes clash, the older gives way."""
    ask: bool = False
    """Offer the candidates, even if only one is left."""

    @property
    def names_one(self) -> bool:
        return bool(self.words or self.ids)


class Finding(Struct, omit_defaults=True):
    """What a read produced, kept while the parameters that it was read with stand."""

    basis: str | None
    """None until the next turn's parameters are adopted."""
    at: datetime
    entities: list[Entity]
    chosen: bool = False


class Request(Struct, omit_defaults=True):
    """One frame of the agenda: an outcome, a procedure or an investigation."""

    outcome: str
    batch: int
    """Requests that were made together pass their entities on, and stop together."""
    values: dict[str, Any] = {}
    more: dict[str, int] = {}
    """At a change, how many to add to a count of what stands, until that is known."""
    wishes: dict[str, Wish] = {}
    found: dict[str, Finding] = {}
    hints: list[str] = []
    """Words that nothing explained, which may name something that a read will produce."""
    minutes: int = 0
    """A length that was mentioned, which tells like things apart by their `duration`."""
    for_a_child: bool = False
    asks_who: bool = False
    """It asked who is free, and not only when."""
    wanted: list[str] = []
    """Keys to ask for although they are optional."""
    trail: list[str] = []
    """The keys in the order they were given, for going back."""
    item: str = ""
    """The id of the entity of a For each that it is for."""
    declined: bool = False
    introduced: bool = False
    step: int = 0
    """A procedure's next step; for an investigation, how many questions it has asked."""
    question: str = ""
    """The message that began an investigation or a procedure."""
    fixed: list[str] = []
    """Keys that are not handed on: those that a procedure filled, or that its opening message has already given."""
    facts: dict[str, list[Entity]] = {}
    """What a procedure's steps have found so far, by dimension."""
    made: dict[str, str] = {}
    """The id of what a finished write gave, by its dimension."""
    digest: str = ""
    """Of the procedure that `step` counts in."""
    earliest: datetime | None = None
    """A procedure allows it no free time before this."""

    def wish(self, key: str) -> Wish:
        return self.wishes.setdefault(key, Wish())

    def chosen_start(self, key: str, zone: tzinfo | None) -> datetime | None:
        held = self.found.get(key)
        return held.entities[0].start(zone) if held and held.chosen else None

    def want(self, *keys: str) -> None:
        self.wanted = list(dict.fromkeys([*self.wanted, *keys]))

    def forget(self, key: str) -> None:
        for held in (self.values, self.wishes, self.found):
            held.pop(key, None)


Action = Literal["entity", "value", "trait", "when", "words", "anyone", "other", "skip", "reopen", "start", "signal"]


class Choice(Struct, omit_defaults=True):
    """What tapping an option does."""

    action: Action
    key: str = ""
    value: Any = None
    entity: Entity | None = None
    """One that a read produced, which the catalog cannot give back."""
    when: When | None = None


class Question(Struct, omit_defaults=True):
    key: str | None = None
    """The blank that a typed answer fills."""
    asking: str | None = None
    choices: dict[str, Choice] = {}
    """By option id, in the order shown."""
    listed: int = 0
    """How many of them are the list itself, and so can be picked by position."""
    page: int = 0
    takes_yes: bool = False
    """A yes takes the first choice."""
    confirming: bool = False
    unsure_of: str = ""
    """The message whose outcome is being asked about."""


class State(Struct, omit_defaults=True):
    version: Literal[1] = 1
    turn: int = 0
    agenda: list[Request] = []
    parked: list[Request] = []
    """What was to follow a request that did not succeed. It waits until the person asks."""
    last: Request | None = None
    last_at: datetime | None = None
    question: Question | None = None
    recent: dict[str, str] = {}
    """For each dimension, the id that "her" or "the same one" means."""
    shown: list[Entity] = []
    """What the last read listed, so that "the first one" can pick from it."""
    topic: dict[str, str] = {}
    """The entities that a side question named. A request in the next message is taken to be about them."""
    inquired: list[str] = []
    """The fields that it asked for, which "and the other one?" asks for again."""
    listed: dict[str, list[str]] = {}
    """The ids that its answer listed, which "how much are they?" is about."""
    standing: str = ""
    stalled: int = 0
    """For how many turns the conversation has stood where `standing` says."""
