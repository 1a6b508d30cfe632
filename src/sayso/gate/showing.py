"""Whether the words "yes" can be about a summary: only if the person can have seen it."""

from typing import Literal

from msgspec import Struct

REPEAT_WINDOW_S = 2


class Showing(Struct, frozen=True):
    drawn_at: float
    """The `sent_at` of the message that drew the summary."""
    handed_at: float | None
    """When it was handed to the channel. None until it is, and once anything else has been sent after it."""
    answers_a_yes: bool = False


def weigh(showing: Showing, sent_at: float, arrived_at: float) -> Literal["counts", "repeat", "unseen"]:
    if showing.handed_at is None or sent_at < showing.drawn_at:
        return "unseen"
    if showing.answers_a_yes and arrived_at < showing.handed_at + REPEAT_WINDOW_S:
        return "repeat"
    return "counts" if arrived_at >= showing.handed_at else "unseen"
