"""What a message means, as commands. They hold the person's words, never an entity's id."""

from typing import Literal

from msgspec import Struct


class Start(Struct, frozen=True):
    """Begin an outcome. The commands after it, up to the next Start, belong to it."""

    outcome: str
    another: bool = False
    """It is wanted as well as what is under way, not in its place."""


class Give(Struct, frozen=True):
    key: str
    """A field's key; a dimension's id, for a name that only narrows; or `KEY.field`, for a trait of that entity."""
    words: str
    end: Literal["from", "to"] | None = None
    """Which end is meant, when the words are a range of days or times."""


class RuleOut(Struct, frozen=True):
    key: str
    words: str
    """Empty for "someone else": whichever is chosen now."""
    or_instead: bool = False
    """ "No Sara" rules her out if she is the one chosen, and otherwise asks for her."""


class Anyone(Struct, frozen=True):
    key: str


class Same(Struct, frozen=True):
    """ "Her", or "same as before": the value that this key, or with no key every value, last had."""

    key: str | None = None
    day: bool = False
    """Of a time, it is the day that is kept and not the hour."""


class After(Struct, frozen=True):
    """ "Straight after": the first free time that follows the one just booked."""

    key: str


class Reopen(Struct, frozen=True):
    """ "The name is wrong": ask for it again."""

    key: str
    day: bool = False
    """Of a time, it is the day that is wrong and not the hour."""


class Pick(Struct, frozen=True):
    position: int
    """Among the options shown, from 1; -1 is the last."""


class Confused(Struct, frozen=True):
    """Words that fit several fields whose dimensions people mix up."""

    words: str
    keys: tuple[str, ...]


class Inquire(Struct, frozen=True):
    """A side question."""

    words: str
    names: tuple[Give, ...] = ()
    """The entities that it mentions, by dimension."""
    fields: tuple[str, ...] = ()
    """The entity fields that it asks for."""
    dimension: str | None = None
    """The kind of thing that it asks about or for."""
    heading: str | None = None
    """The section of answers.md that it fits."""


class Unsure(Struct, frozen=True):
    outcomes: tuple[str, ...]


Signal = Literal[
    "yes",
    "no",
    "drop",
    "restart",
    "back",
    "repeat",
    "more",
    "skip",
    "resume",
    "person",
    "urgent",
    "greet",
    "thanks",
    "bye",
    "help",
]


class Control(Struct, frozen=True):
    """Talk about the conversation itself. Its "yes" answers a question, and never releases a write."""

    signal: Signal


Command = Start | Give | RuleOut | Anyone | Same | After | Reopen | Pick | Confused | Inquire | Unsure | Control


class Reading(Struct, frozen=True):
    commands: tuple[Command, ...] = ()
    confidence: float = 1.0
    unexplained: tuple[str, ...] = ()
    """Words that carry meaning and that no command accounts for."""
    text: str = ""
    minutes: int = 0
    """How long something is to last."""
    repeatedly: bool = False
    """It is wanted every week, or the like."""
    points_back: bool = False
    """It acts on "it" or "that", and says nothing else of which is meant."""
    dissents: bool = False
    """It opens with a no."""
    asks_who: bool = False
    for_a_child: bool = False
    of_everyone: bool = False
    """It asks "who" or "everyone", and so is not about whoever was last spoken of."""
