"""Typed words that stand for one of the options on offer, in ways that only the options can tell."""

from datetime import time

from sayso.dialogue.state import Choice, Question, Request
from sayso.dialogue.turn import Turn
from sayso.language.english import EMPTY, senses
from sayso.language.reading import Reading
from sayso.matching.words import stem, words

SHORT = 6  # words
_NEW: dict[str | None, set[str]] = {kind: {"new"} for kind in ("book", "reserve", "purchase")}


def option_typed(turn: Turn, reading: Reading) -> Choice | None:
    asked, request, said = turn.asked, turn.request, reading.text.strip(" .!").casefold()
    if not asked or len(said.split()) > SHORT:
        return None
    if asked.unsure_of or not request:
        return _by_title(turn, asked, said)
    # "Cancel" may be one of the values.
    found = [c for c in asked.choices.values() if c.action == "value" and str(c.value).casefold() == said]
    found = found or _by_place(asked, request, said) or _by_length(turn, asked, request, reading.minutes)
    found = found or _by_kind(turn, asked, request, said)
    return found[0] if len(found) == 1 else None


def _by_title(turn: Turn, asked: Question, said: str) -> Choice | None:
    """ "List", when asked whether to list appointments or to add to the waitlist."""
    outcomes, choices = turn.scene.schema.outcome, asked.choices.values() if asked.unsure_of else ()
    offered = [(c, outcomes[c.value]) for c in choices if c.action == "start" and c.value in outcomes]
    wanted = [senses(word) for word in words(said) if word not in EMPTY]
    meanings = [(c, {s for word in words(o.title) for s in senses(word)} | _NEW.get(o.type, set())) for c, o in offered]
    found = [choice for choice, meant in meanings if wanted and all(sense[0] in meant for sense in wanted)]
    found = found or [choice for choice, meant in meanings if wanted and all(meant.intersection(s) for s in wanted)]
    return found[0] if len(found) == 1 else None


def _by_place(asked: Question, request: Request, said: str) -> list[Choice]:
    """Whoever asked for the morning and types "3" means the third time listed, and not three in the afternoon."""
    wish = request.wishes.get(asked.key or "")
    if not (wish and wish.when and wish.when.hours and said in map(str, range(1, asked.listed + 1))):
        return []
    hours = (time(int(said)), time(int(said) + 12))
    is_an_hour = any(start <= hour and (hour < end or end <= start) for start, end in wish.when.hours for hour in hours)
    return [] if is_an_hour else [list(asked.choices.values())[int(said) - 1]]


def _by_length(turn: Turn, asked: Question, request: Request, minutes: int) -> list[Choice]:
    """ "The half-hour one", among things that have one name and several lengths."""
    wish, blank = request.wishes.get(asked.key or ""), turn.form(request).blank(asked.key)
    if not (wish and wish.words and blank and blank.field.target and minutes):
        return []
    lasting = turn.scene.view.holders(blank.field.target, "duration").get(minutes, ())
    return [choice for choice in asked.choices.values() if choice.action == "entity" and choice.value in lasting]


def _by_kind(turn: Turn, asked: Question, request: Request, said: str) -> list[Choice]:
    """ "The time", when asked which of two things some words were meant as."""
    kinds = [(c, turn.form(request).blank(c.key)) for c in asked.choices.values() if c.action == "words"]
    stems = {stem(word) for word in words(said) if word not in EMPTY} if kinds else set()
    return [c for c, blank in kinds if blank and stems and stems <= ({"time"} if blank.timed else blank.terms.keys())]
