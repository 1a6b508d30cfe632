"""Applies what the person said, or tapped, to the agenda. Repair is written here once, for every business."""

from collections.abc import Sequence
from typing import TypeVar

from sayso.dialogue import agenda, handing_on, wishing
from sayso.dialogue.acts import Say
from sayso.dialogue.answering import answer
from sayso.dialogue.gathering import begin
from sayso.dialogue.listening import reread
from sayso.dialogue.menu import introduce, offer_outcomes
from sayso.dialogue.picking import option_typed
from sayso.dialogue.recalling import same, same_day
from sayso.dialogue.resolving import named, of_length
from sayso.dialogue.state import INHERITED, Choice, Request
from sayso.dialogue.steering import control, option_meant
from sayso.dialogue.turn import Offer, Turn
from sayso.language.english import EMPTY
from sayso.language.numbers import find_numbers
from sayso.language.reading import (
    After,
    Anyone,
    Command,
    Confused,
    Control,
    Give,
    Inquire,
    Pick,
    Reading,
    Reopen,
    RuleOut,
    Same,
    Start,
    Unsure,
)
from sayso.matching.words import words
from sayso.schema.models import Outcome, Procedure

MOST_HINTS, LONGEST_KEPT = 12, 500
T = TypeVar("T")


def hear(turn: Turn, reading: Reading) -> None:
    if choice := option_typed(turn, reading):
        return tap(turn, choice)
    if _changes_the_length(turn, reading):
        return None
    unsure = next((command for command in reading.commands if isinstance(command, Unsure)), None)
    if unsure:
        for question in (command for command in reading.commands if isinstance(command, Inquire)):
            answer(turn, question)
        return _clarify(turn, unsure.outcomes, reading.text)
    if not reading.commands or reading.confidence < turn.scene.policy.min_confidence:
        guesses = [command.outcome for command in reading.commands if isinstance(command, Start)]
        return _clarify(turn, guesses, reading.text) if guesses else _not_understood(turn)
    _drop_what_is_replaced(turn, reading)
    started: list[Request] = []
    pick = next((command for command in reading.commands if isinstance(command, Pick)), None)
    for command in reading.commands:
        if isinstance(command, Start):
            started.append(_start(turn, command, reading, started))
        else:
            _obey(turn, started[-1] if started else turn.request, command, follows=len(started) > 1)
    if not turn.request and turn.move.acts == [Say("dont_know")]:
        introduce(turn, "help", "none", with_person=True)
    handing_on.share(turn, started)
    if len(started) > 1 and started[0].outcome == started[1].outcome and turn.scene.actor.kind == "customer":
        turn.say("one_at_a_time")
    if started:
        agenda.drop_if_repeated(turn, started[-1])
        handing_on.assume_what_was_made(turn, started[0], reading)
    if pick and started and not (turn.asked and turn.asked.listed) and (item := _nth(turn.state.shown, pick)):
        handing_on.inherit(turn, started[0], {item.type: [item]}, started[0])


def _drop_what_is_replaced(turn: Turn, reading: Reading) -> None:
    """ "No, the standard one", at a summary, is in place of the alternative that was given before."""
    request, given = turn.request, {command.key for command in reading.commands if isinstance(command, Give)}
    if request and reading.dissents and turn.asked and turn.asked.confirming:
        outcome = turn.form(request).plan.outcome
        if outcome.type != "change" and given.intersection(outcome.any_of):
            for key in set(outcome.any_of) - given:
                request.forget(key)


def _changes_the_length(turn: Turn, reading: Reading) -> bool:
    """ "No, two hours", where what was asked for comes in that length too."""
    request = turn.request
    if not request or any(isinstance(command, Give | Start) for command in reading.commands):
        return False
    minutes = reading.minutes
    for blank in turn.form(request).blanks if minutes else ():
        wish = request.wishes.get(blank.key)
        if wish and blank.field.target and of_length(turn.scene, blank.field.target, wish.words, minutes):
            request.minutes = minutes
            wishing.touch(turn, request, blank.key)
            return True
    return False


def _start(turn: Turn, command: Start, reading: Reading, earlier: list[Request]) -> Request:
    state = turn.state
    outcome = turn.scene.schema.outcome[command.outcome]
    if earlier:
        request = Request(outcome=command.outcome, batch=earlier[-1].batch)
        state.agenda.insert(next(at for at, other in enumerate(state.agenda) if other is earlier[-1]) + 1, request)
    else:
        # Any word that nothing explains may be a name: Brown, Young.
        general = not outcome.write_operation and reading.of_everyone
        names_someone = general or any(word.isalpha() for word in reading.unexplained)
        request = agenda.start(turn, outcome, command.another, names_someone, _is_about_another(turn, reading))
        request.declined = False
        _apply_earlier_words(turn, request)
    if outcome.type == "investigate" or isinstance(outcome, Procedure):
        request.question = request.question or reading.text[:LONGEST_KEPT]
    request.hints = _hints(reading, outcome) or request.hints
    if outcome.type in ("book", "reserve") and reading.repeatedly:
        turn.say("only_once")
    request.minutes = reading.minutes or request.minutes
    request.asks_who, request.for_a_child = reading.asks_who, reading.for_a_child
    return request


def _is_about_another(turn: Turn, reading: Reading) -> bool:
    """Whether it names someone on the books other than whom the request under way is for."""
    for give in (command for command in reading.commands if isinstance(command, Give)) if turn.request else ():
        dimension = turn.scene.schema.dimension.get(give.key)
        wish = turn.request.wishes.get(give.key) if turn.request else None
        if dimension and dimension.scopes and wish and wish.names_one:
            meant = wish.ids or named(turn.scene, give.key, wish.words)[0]
            return named(turn.scene, give.key, give.words)[0].isdisjoint(meant)
    return False


def _nth(items: Sequence[T], pick: Pick) -> T | None:
    return items[pick.position - (pick.position > 0)] if items and abs(pick.position) <= len(items) else None


def _hints(reading: Reading, outcome: Outcome) -> list[str]:
    spent = words(" ".join([outcome.title, *(c.words for c in reading.commands if isinstance(c, Give | RuleOut))]))
    return [word for word in words(reading.text) if word not in EMPTY and word not in spent][:MOST_HINTS]


def _apply_earlier_words(turn: Turn, request: Request) -> None:
    """The message that had to be asked about may have held values too."""
    asked = turn.asked
    if asked and asked.unsure_of and any(choice.value == request.outcome for choice in asked.choices.values()):
        reading = reread(asked.unsure_of, request.outcome, turn)
        request.hints = _hints(reading, turn.form(request).plan.outcome)
        for command in reading.commands:
            if isinstance(command, Give | RuleOut | Anyone | Same):
                _obey(turn, request, command, follows=False)


def _obey(turn: Turn, request: Request | None, command: Command, follows: bool) -> None:
    """`follows` is true for a request that comes after another in its message, and so inherits from that."""
    match command:
        case Control(signal) if choice := option_meant(turn.asked, signal):
            tap(turn, choice)
        case Control(signal):
            control(turn, signal)
        case Inquire():
            answer(turn, command)
        case Pick():
            if turn.asked and (choice := _nth(list(turn.asked.choices.values())[: turn.asked.listed], command)):
                tap(turn, choice)
        case _ if request is None:
            pass
        case Give():
            wishing.give(turn, request, command)
        case RuleOut():
            _rule_out(turn, request, command)
        case Anyone(key):
            wishing.accept_any(turn, request, key)
        case Same(key, day=True) if key:
            same_day(turn, request, key)
        case Same(key):
            if not follows:
                same(turn, request, key)
        case After(key):
            if not follows and (last := handing_on.last_request(turn)) and handing_on.follow_on(last, request, key):
                same(turn, request, None, things_only=True)
        case Reopen(key, day):
            wishing.reopen(request, key, day)
        case Confused():
            _ask_which_is_meant(turn, request, command)


def _rule_out(turn: Turn, request: Request, command: RuleOut) -> None:
    key, blank = command.key, turn.form(request).blank(command.key)
    if blank is None or blank.role == "trait":
        return None
    if not blank.field.target:
        return wishing.reopen(request, key)
    if command.words:
        ids = sorted(named(turn.scene, blank.field.target, command.words)[0])
        if command.or_instead and begin(turn, request).pools.get(key) != set(ids):
            return wishing.give(turn, request, Give(key, command.words))
    elif (held := request.found.get(key)) and held.chosen:
        ids = [entity.id for entity in held.entities]
    else:
        ids = [entity.id for entity in begin(turn, request).chosen.get(key, ())]
    wishing.rule_out(turn, request, key, ids)


def _ask_which_is_meant(turn: Turn, request: Request, command: Confused) -> None:
    blanks = [blank for key in command.keys if (blank := turn.form(request).blank(key))]
    if blanks[-1].timed and not _is_near_the_hour(turn, request, blanks[-1].key, command.words):
        return wishing.give(turn, request, Give(blanks[0].key, command.words))
    dimensions = turn.scene.schema.dimension
    labels = [
        "time" if b.timed else dimensions[b.field.target].title if b.field.target else b.field.title for b in blanks
    ]
    turn.say("ask_confused", words=command.words, labels=labels)
    turn.ask("clarify")
    pairs = list(zip(blanks, labels, strict=True))
    turn.offer_list(
        pairs,
        lambda pair: Offer(
            Choice(action="words", key=pair[0].key, value=command.words), Say("option_kind", {"label": pair[1]})
        ),
    )


def _is_near_the_hour(turn: Turn, request: Request, key: str, said: str) -> bool:
    start, numbers = request.chosen_start(key, turn.scene.now.tzinfo), find_numbers(said)
    return bool(
        start and numbers and numbers[0].value <= 12 and (numbers[0].value - start.hour + 24) % 12 in (1, 2, 10, 11)
    )


def tap(turn: Turn, choice: Choice) -> None:
    if choice.action == "signal":
        control(turn, choice.value)
    elif choice.action == "start":
        if outcome := turn.scene.schema.outcome.get(choice.value):
            _apply_earlier_words(turn, agenda.start(turn, outcome, another=False, names_someone=False))
    elif turn.request:
        wishing.choose(turn, turn.request, choice)


def _not_understood(turn: Turn) -> None:
    turn.move.understood = False
    if turn.request:
        turn.say("unclear_at_summary" if turn.asked and turn.asked.confirming else "unclear")
    else:
        introduce(turn, "declined", "clarify", with_person=True)


def _clarify(turn: Turn, ids: Sequence[str], text: str) -> None:
    scene = turn.scene
    outcomes = [
        outcome for id in ids if (outcome := scene.schema.outcome.get(id)) and scene.actor.may(outcome, scene.schema)
    ]
    if not outcomes:
        meant = [id for id in ids if id in scene.schema.outcome]
        return agenda.deny(turn, Request(outcome=meant[0], batch=INHERITED)) if meant else _not_understood(turn)
    turn.say("unsure_one" if len(outcomes) == 1 else "unsure", titles=[outcome.title for outcome in outcomes])
    offer_outcomes(turn, "clarify", outcomes)
    if turn.state.question:
        turn.state.question.unsure_of = text[:LONGEST_KEPT]
