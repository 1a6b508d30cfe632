"""Talk about the conversation itself: a bare yes or no, dropping a request, going back, skipping."""

from typing import assert_never

from sayso.dialogue import agenda, wishing
from sayso.dialogue.menu import introduce
from sayso.dialogue.state import Choice, Question
from sayso.dialogue.turn import Turn
from sayso.language.reading import (
    Signal,
)


def control(turn: Turn, signal: Signal) -> None:
    state, request = turn.state, turn.request
    turn.progressed, turn.repeats = signal not in ("yes", "no", "repeat"), signal in ("repeat", "resume")
    match signal:
        case "yes" | "no":
            _yes_or_no(turn, signal == "yes")
        case "drop" | "restart":
            _drop(turn, everything=signal == "restart")
        case "back":
            if request and request.trail:
                wishing.reopen(request, request.trail.pop())
            else:
                turn.say("nothing_to_undo")
        case "more":
            turn.turns_page = True
            if not request:
                introduce(turn, "help")
        case "skip":
            _skip(turn)
        case "resume":
            if not request:
                state.agenda, state.parked = state.parked, []
            if not state.agenda:
                introduce(turn, "help")
        case "person" | "urgent":
            turn.move.handoff = "handoff" if signal == "person" else "urgent"
        case "thanks" | "bye" if request and request.declined:
            _drop(turn, everything=False)
        case "thanks" | "bye":
            turn.say("welcome" if signal == "thanks" else "bye")
        case "greet" if request:
            turn.say("greet_again", title=turn.form(request).plan.outcome.title)
        case "greet" | "help" | "repeat":
            if signal == "help" or not request:
                introduce(turn, "greet" if signal == "greet" else "help")
        case _:
            assert_never(signal)


def option_meant(question: Question | None, signal: Signal) -> Choice | None:
    """The option that a yes or a no stands for."""
    if not question or signal not in ("yes", "no"):
        return None
    choices = list(question.choices.values())
    flag = next((choice for choice in choices if choice.action == "value" and choice.value is (signal == "yes")), None)
    return flag or (choices[0] if signal == "yes" and question.takes_yes else None)


def _yes_or_no(turn: Turn, yes: bool) -> None:
    asked, request = turn.asked, turn.request
    choices = list(asked.choices.values()) if asked else []
    blank = turn.form(request).blank(asked.key) if request and asked else None
    if request and request.declined:
        request.declined = False
        if not yes:
            _drop(turn, everything=False)
    elif request and asked and asked.takes_yes and choices[0].action == "entity":
        request.forget(choices[0].key)
        request.wish(choices[0].key).ask = True
    elif request and blank and not yes and blank.field.type == "integer" and blank.field.min == 0:
        wishing.set_value(turn, request, blank.key, 0)
    elif request and blank and not yes and not blank.field.required:
        wishing.accept_any(turn, request, blank.key)
    elif not request:
        turn.say("nothing_open" if yes else "all_right")


def _skip(turn: Turn) -> None:
    """Pass over an item of a For each, a page of options, or a question that need not be answered."""
    request, asked = turn.request, turn.asked
    if request and request.item:
        turn.say("skipped")
        turn.state.agenda = [other for other in turn.state.agenda if other.item != request.item]
    elif asked and any(choice.value == "more" for choice in asked.choices.values()):
        turn.turns_page = True
    elif request and asked and asked.key:
        wishing.accept_any(turn, request, asked.key)


def _drop(turn: Turn, everything: bool) -> None:
    state, request = turn.state, turn.request
    about_what_stands = request and turn.form(request).plan.outcome.type in ("change", "cancel")
    dropped = "dropped_change" if about_what_stands else "dropped" if request else "all_right"
    turn.say("restarted" if everything else dropped)
    state.last, state.parked = None, []
    if everything:
        state.agenda, state.recent = [], {}
    elif request:
        agenda.stop(turn, request)
