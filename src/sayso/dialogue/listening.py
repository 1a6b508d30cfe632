"""Puts a message to the interpreter, with what it needs to know of the conversation."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sayso.dialogue.handing_on import last_request
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Question, State
from sayso.dialogue.turn import Turn
from sayso.language.consent import judge
from sayso.language.context import Context
from sayso.language.controls import judge_summary
from sayso.language.interpreter import interpret
from sayso.language.reading import Give, Inquire, Reading, RuleOut, Start, Unsure


class Verdict(Struct, frozen=True):
    answer: Literal["yes", "no"] | None
    aside: Reading | None = None
    """A question that came with a yes."""


def context_of(state: State, scene: Scene) -> Context:
    request = next((request for request in state.agenda if request.outcome in scene.schema.outcome), None)
    last, question = last_request(Turn(state, scene, None)), state.question or Question()
    said = [key for key, wish in request.wishes.items() if wish.names_one or wish.when] if request else []
    return Context(
        scene.lexicon,
        scene.view,
        scene.actor,
        scene.now,
        outcome=request.outcome if request else None,
        previous=last.outcome if last else None,
        asking=question.key,
        options=question.listed or (len(state.shown) if last and not request else 0),
        asks_for_a_day=any(choice.when and not choice.when.has_hour for choice in question.choices.values()),
        filled=frozenset((*said, *request.values, *request.found) if request else ()) - {question.key},
        inquired=tuple(state.inquired),
        confirming=question.confirming or bool(request and request.declined),
    )


def consent_to(text: str, state: State, scene: Scene) -> Verdict:
    """A question after a yes spoils it if it names a value or asks for something else to be done."""
    outcome = scene.schema.outcome.get(state.agenda[0].outcome) if state.agenda else None
    lexicon = scene.lexicon
    consent = (
        judge_summary(text, outcome, lexicon) if outcome else judge(text, lexicon.yes_words, lexicon.no_words, None)
    )
    if consent.answer != "yes" or not consent.question:
        return Verdict(consent.answer)
    context = context_of(state, scene)
    commands = interpret(consent.question, context).commands
    if any(_changes(command, context) for command in commands):
        return Verdict(None)
    questions = tuple(command for command in commands if isinstance(command, Inquire))
    return Verdict("yes", Reading(questions or (Inquire(consent.question),), text=consent.question))


def _changes(command: object, context: Context) -> bool:
    if isinstance(command, Start | Unsure):
        outcomes = command.outcomes if isinstance(command, Unsure) else (command.outcome,)
        return any(id != context.outcome and context.lexicon.schema.outcome[id].write_operation for id in outcomes)
    if isinstance(command, Inquire):
        return bool(command.names) and not command.fields
    blank = (
        context.form(context.outcome).blank(command.key)
        if isinstance(command, Give | RuleOut) and context.outcome
        else None
    )
    return blank is not None and (
        bool(blank.field.target) or blank.key in context.form(str(context.outcome)).plan.outcome.field
    )


def takes_yes(state: State) -> bool:
    """Whether the open question, which is not a summary, can be answered with a yes."""
    question = state.question
    return bool(question and (question.takes_yes or any(choice.value is True for choice in question.choices.values())))


def reread(text: str, outcome: str, turn: Turn) -> Reading:
    """A message read again, now that the person has said which outcome it was about."""
    context = replace(context_of(turn.state, turn.scene), outcome=outcome, asking=None, options=0, settled=True)
    return interpret(text, context)
