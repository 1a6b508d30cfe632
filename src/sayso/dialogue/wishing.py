"""Records in a request what the person said, or tapped, for one of its blanks."""

from datetime import date, datetime, timedelta
from typing import Any, Literal

from msgspec.structs import replace
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from sayso.dialogue.portraits import shown
from sayso.dialogue.state import Choice, Finding, Request, Wish
from sayso.dialogue.turn import Turn
from sayso.language.blanks import Blank
from sayso.language.counting import more_in
from sayso.language.lengths import length_in, shift_in
from sayso.language.reading import Give
from sayso.language.values import Unfit, read_value
from sayso.language.when import When, find_whens, read_when
from sayso.matching.names import Match, stressed
from sayso.schema.models import TEMPORAL, Field

LONGEST_TRAIL, MOST_EXCLUDED, MOST_DAYS = 12, 200, 370
LONGEST_ENDING = 4
RESPELT = 60  # per cent alike
LONGEST_STAY = timedelta(days=31)
Expecting = Literal["date", "time"]


def touch(turn: Turn, request: Request, key: str) -> Wish:
    """The wish for a key that the person has just spoken of. What was chosen for it no longer stands."""
    _note(request, key)
    if (finding := request.found.get(key)) and finding.chosen:
        del request.found[key]
    wish = request.wish(key)
    wish.turn, wish.ask = turn.state.turn, False
    return wish


def _note(request: Request, key: str) -> None:
    request.declined = False
    request.trail = [*(other for other in request.trail if other != key), key][-LONGEST_TRAIL:]


def give(turn: Turn, request: Request, command: Give) -> None:
    blank = turn.form(request).blank(command.key)
    if blank is None:
        return
    if blank.role == "trait":
        _give_trait(turn, request, blank, command.words)
    elif blank.timed and (shift := shift_in(command.words)) and _shift(turn, request, blank.key, shift):
        return
    elif (blank.timed or blank.field.type in TEMPORAL) and (when := _read_when(turn, request, blank, command)):
        _give_when(turn, request, blank, when, command.words)
    elif blank.field.target:
        _give_name(turn, request, blank, command.words)
    elif blank.field.type == "integer" and (more := more_in(command.words)):
        _add(turn, request, blank.key, more)
    elif blank.field.type not in TEMPORAL:
        said = _with_new_ending(request.values.get(blank.key), command.words) if blank.field.type == "phone" else None
        value = read_value(said or command.words, blank.field, turn.scene.lexicon, turn.scene.view)
        if isinstance(value, Unfit):
            _refuse(turn, request, blank.field, value, command.words)
        else:
            earlier = request.values.get(blank.key) if blank.text == "person" else None
            set_value(turn, request, blank.key, _respelt(earlier, value) if earlier else value)


def _give_when(turn: Turn, request: Request, blank: Blank, when: When, words: str) -> None:
    plan, wish = turn.form(request).plan, touch(turn, request, blank.key)
    if plan.is_standing(blank.key) and not when.has_day:
        when = next(iter(when.excluded), when)  # "I can't make tomorrow" says which one it is
    if blank.field.type == "date" and wish.when and (mended := _in_year(wish.when, words)):
        when = mended
    if wish.when and _restates_the_day(wish.when, when, words):
        when = when.with_days_of(wish.when)
    if blank.field.type == "date" and when.has_hour and _takes_no_hour(turn, request):
        turn.say("whole_day")
    earlier = wish.offered if wish.offered and not when.has_day else wish.when
    wish.when, wish.offered, wish.ids = earlier.updated(when) if earlier else when, None, []


def _add(turn: Turn, request: Request, key: str, more: int) -> None:
    """ "One more" counts from what was said before or, at a change, from what stands."""
    if key not in request.values and turn.form(request).plan.outcome.type == "change":
        request.more[key] = more
    else:
        give(turn, request, Give(key, str(max(request.values.get(key, 0) + more, 0))))


def _with_new_ending(phone: str | None, said: str) -> str | None:
    """ "Sorry, 0162" mends the last digits of a number."""
    return phone[: -len(said)] + said if phone and said.isdigit() and len(said) <= LONGEST_ENDING else None


def _restates_the_day(earlier: When, when: When, said: str) -> bool:
    """ "It has to be Tuesday", after "next Tuesday", is that Tuesday."""
    day = earlier.only_day
    return bool(day and when.weekdays == (day.weekday(),) and len(said.split()) == 1)


def _in_year(when: When, said: str) -> When | None:
    """ "Oops, 1948" mends the year of a day."""
    if not (when.only_day and len(said) == 4 and said.isdigit() and said > "1000"):
        return None
    try:
        day = when.only_day.replace(year=int(said))
    except ValueError:  # February 29
        return When(impossible=True)
    return When(days=(day, day))


def _takes_no_hour(turn: Turn, request: Request) -> bool:
    form = turn.form(request)
    hourly = any(blank.timed or blank.field.type in ("time", "datetime", "period") for blank in form.blanks)
    return form.plan.outcome.write_operation and not hourly


def _respelt(name: str, said: str) -> str:
    """ "It's Shaw, not Shah" mends one word of a name."""
    parts = name.split()
    near = (
        extractOne(said, parts, scorer=ratio, processor=str.casefold, score_cutoff=RESPELT) if " " not in said else None
    )
    if not near or near[1] == 100 or near[0][0].casefold() != said[0].casefold():
        return said
    return " ".join(said if at == near[2] else part for at, part in enumerate(parts))


def _shift(turn: Turn, request: Request, key: str, by: timedelta) -> bool:
    """From the time that was chosen or, at a move, from the one that stands. False if there is neither."""
    start = request.chosen_start(key, turn.scene.now.tzinfo)
    if start or turn.form(request).plan.outcome.type == "change":
        wish = touch(turn, request, key)
        wish.ids, wish.when, wish.shift = [], at(start + by) if start else None, None if start else by
        return True
    return False


def set_value(turn: Turn, request: Request, key: str, value: Any) -> None:
    """An entity that a search found goes, when the search changes so that it no longer fits."""
    _note(request, key)
    request.values[key] = value
    request.more.pop(key, None)
    plan, view = turn.form(request).plan, turn.scene.view
    for found in (other for other, read in plan.reads.items() if key in read.field and other in request.wishes):
        wish, dimension = request.wishes[found], str(plan.fields[found].target)
        held = view.holders(dimension, key)
        meant = {*wish.ids, *view.names(dimension).find(wish.words).ids}
        if held and meant and wish.turn < turn.state.turn and meant.isdisjoint(held.get(value, ())):
            request.forget(found)


def _refuse(turn: Turn, request: Request, field: Field, unfit: Unfit, words: str) -> None:
    request.forget(field.key)
    request.want(field.key)
    request.declined = False
    limit = field.min if unfit.reason == "too_small" else field.max
    bound = str(field.max_length) if unfit.reason == "too_long" or limit is None else shown(field, limit)
    turn.say(unfit.reason, words=words[:60], label=field.title, limit=bound, values=list(unfit.candidates[:10]))


def _read_when(turn: Turn, request: Request, blank: Blank, command: Give) -> When | None:
    expecting: Expecting = "date" if blank.field.type == "date" else "time"
    calendar = turn.calendar(blank.field.looks_back)
    if command.end:
        ranges = [mention.ends for mention in find_whens(command.words, calendar, expecting) if mention.ends]
        return ranges[0][command.end == "to"].when if ranges else None
    begun = _start_day(turn, request, blank)
    if blank.direction == "to" and len(command.words.split()) < 3 and (length := length_in(command.words)):
        return When(days=(begun + length, begun + length)) if begun else None
    when = read_when(command.words, calendar, expecting)
    when = when or read_when(command.words, turn.calendar(not calendar.backward), expecting)
    # "Until Wednesday" is the Wednesday after the start.
    if when and when.days and begun and when.days[0] < begun and "next" not in command.words.lower():
        later = read_when(
            command.words, replace(calendar, now=datetime.combine(begun, calendar.now.timetz())), expecting
        )
        return later if later and later.days and later.days[0] - begun <= LONGEST_STAY else when
    return when


def _start_day(turn: Turn, request: Request, end: Blank) -> date | None:
    for blank in turn.form(request).blanks if end.direction == "to" else ():
        wish = request.wishes.get(blank.key)
        if blank.direction == "from" and wish and wish.when and wish.when.days:
            return wish.when.days[0]
    return None


def _give_name(turn: Turn, request: Request, blank: Blank, words: str) -> None:
    names, earlier = turn.scene.view.names(str(blank.field.target)), request.wishes.get(blank.key) or Wish()
    match = names.find(words)
    meant = set() if match.near else match.whole or match.ids
    if blank.field.many and len(meant) == 1:
        touch(turn, request, blank.key).ids = list(dict.fromkeys([*earlier.ids, *meant]))
        return
    if earlier.ids and meant >= set(earlier.ids):
        earlier.turn = turn.state.turn  # "Sara", when she is the one already chosen
        return
    # "Dr. Ahmad" and then "Sara" is one name.
    both = f"{earlier.words} {words}"
    fuller = names.find(both) if earlier.words and not match.whole else Match()
    refines = bool(fuller.ids and not fuller.near and set(stressed(words)) - set(stressed(earlier.words)))
    restates = stressed(words) == stressed(earlier.words) or earlier.turn == turn.state.turn
    if not (refines or restates) and (earlier.names_one or match.whole):
        request.wishes[blank.key] = Wish(excluded=earlier.excluded)
    just_ruled_out = earlier.turn == turn.state.turn
    wish = touch(turn, request, blank.key)
    wish.words, wish.ids, wish.anyone = both if refines else words, [], False
    if meant and meant <= set(wish.excluded) and not just_ruled_out:
        wish.excluded = []


def _give_trait(turn: Turn, request: Request, blank: Blank, words: str) -> None:
    wish = touch(turn, request, blank.key.partition(".")[0])
    wish.ids, wish.traits[blank.field.key] = [], _acceptable(turn, blank, words) or [words]


def _acceptable(turn: Turn, trait: Blank, words: str) -> list[Any]:
    """The values of a trait that the words allow."""
    if trait.field.type == "date":
        whens = (read_when(words, turn.calendar(backward), "date") for backward in (False, True))
        return [day.isoformat() for when in whens if when for day in when.admitted_days()[:MOST_DAYS]]
    if trait.field.type == "text":
        held = turn.scene.view.holders(str(trait.owner), trait.field.key)
        said = set(stressed(words))
        return (
            [words.upper()] if words.upper() in held else [v for v in held if said <= set(stressed(str(v)))][:MOST_DAYS]
        )
    value = read_value(words, trait.field, turn.scene.lexicon, turn.scene.view)
    return list(value.candidates) if isinstance(value, Unfit) else [value]


def rule_out(turn: Turn, request: Request, key: str, ids: list[str]) -> None:
    """Whoever rules a person or a place out, and names no other, will take any of the rest."""
    wish = touch(turn, request, key)
    wish.excluded = list(dict.fromkeys([*wish.excluded, *ids]))[-MOST_EXCLUDED:]
    wish.ids = [id for id in wish.ids if id not in ids]
    blank = turn.form(request).blank(key)
    if blank and not set(turn.scene.view.names(str(blank.field.target)).find(wish.words).ids) - set(wish.excluded):
        wish.words = ""
    alike = blank and turn.scene.lexicon.kind_of(str(blank.field.target), turn.scene.view)
    wish.anyone = wish.anyone or bool(
        alike and not wish.names_one and turn.form(request).plan.leads_to_times(key, turn.scene.schema)
    )


def accept_any(turn: Turn, request: Request, key: str) -> None:
    asked, blank = turn.asked, turn.form(request).blank(key)
    owner, _, narrowing = (asked.asking or "").partition(".") if asked and asked.key == key else ("", "", "")
    if blank and blank.timed:
        wish = touch(turn, request, key)
        wish.when = replace(wish.when or When(), prefer="earliest")
    elif narrowing:
        request.wish(owner).skipped.append(narrowing)
    elif blank and blank.field.target:
        wish = touch(turn, request, key)
        wish.words, wish.ids, wish.anyone = "", [], True
    else:
        request.forget(key)
        request.wanted = [other for other in request.wanted if other != key]


def reopen(request: Request, key: str, day: bool = False) -> None:
    """Ask for it again. Of a time, the day stays if the hour is what is to change, and the other way round."""
    when = request.wish(key).when
    kept = (when.without_days() if day else when.without_hours()) if when and when.has_day and when.has_hour else None
    request.forget(key)
    request.want(key)
    request.wishes[key], request.declined = Wish(ask=True, when=kept), False


def choose(turn: Turn, request: Request, choice: Choice) -> None:
    key = choice.key
    match choice.action:
        case "entity":
            _choose_entity(turn, request, choice)
        case "value":
            set_value(turn, request, key, choice.value)
        case "trait":
            owner, _, name = key.partition(".")
            touch(turn, request, owner).traits[name] = [choice.value]
        case "when" if choice.when:
            wish = touch(turn, request, key)
            wish.when, wish.offered = (wish.when or When()).updated(choice.when), None
        case "words":
            give(turn, request, Give(key, choice.value))
        case "anyone":
            wish = touch(turn, request, key)
            wish.ids, wish.anyone = [], True
        case "other":
            rule_out(turn, request, key, choice.value)
        case "skip":
            request.wish(key).skipped.append(choice.value)
        case "reopen":
            reopen(request, key)


def _choose_entity(turn: Turn, request: Request, choice: Choice) -> None:
    blank = turn.form(request).blank(choice.key)
    wish = touch(turn, request, choice.key)
    several = bool(blank and blank.field.many)
    wish.ids, wish.anyone = [*(wish.ids if several else ()), choice.value], False
    if choice.entity and not several:
        request.found[choice.key] = Finding(basis=None, at=turn.scene.now, entities=[choice.entity], chosen=True)
        if start := choice.entity.start(turn.scene.now.tzinfo):
            wish.when, wish.offered = at(start), None


def at(moment: datetime) -> When:
    return When(days=(moment.date(), moment.date()), times=(moment.time().replace(second=0, microsecond=0),))
