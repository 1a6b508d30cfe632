"""The embedded interpreter: find the values, set the side questions apart, route what is left, and fill the blanks."""

from itertools import pairwise

from sayso.language import freetext, quantities
from sayso.language.answers import answer_to_question
from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.controls import bare_control, claim_controls
from sayso.language.english import CLASSES, PHRASES, VERBS, senses
from sayso.language.filling import fill
from sayso.language.implied import implied, is_for_two
from sayso.language.lengths import claim_lengths, claim_shifts, minutes_in
from sayso.language.lexicon import Form
from sayso.language.message import SURE, Message
from sayso.language.names import claim_names, is_listed
from sayso.language.people import claim_newcomer
from sayso.language.questions import claim_questions, written_answer
from sayso.language.reading import Command, Control, Give, Reading, Start, Unsure
from sayso.language.references import acts_on_it, claim_pick, claim_succession, indifference, references
from sayso.language.routes import Route
from sayso.language.splitting import split
from sayso.language.strangers import claim_strangers

MOST_WORDS = 250  # the rest of a longer message is read only as free text
CLEAR, BLURRED, UNSURE, LOST = 0.97, 0.75, 0.45, 0.1
_RESTART = Control("restart")


def interpret(text: str, context: Context) -> Reading:
    message = Message(text, MOST_WORDS)
    if control := bare_control(message, context):
        return Reading((control,), text=text)
    if context.asked and context.asked.text == "prose" and text.strip():
        return Reading((Give(context.asked.key, text),), text=text)  # whatever it holds, it is the note
    _find_values(message, context)
    commands: list[Command] = [pick] if (pick := claim_pick(message, context)) else []
    controls, questions = claim_controls(message, context), claim_questions(message, context)
    routes = split(message, context)
    for place, request in enumerate(routes):
        commands += _read_request(message, request, context, follows=place > 0)
    if not questions:
        commands += answer_to_question(message, commands, context, explained=bool(controls))
    if not commands and not controls and not questions and not context.outcome:
        questions = written_answer(message, context)
    # "Never mind, make it four" corrects, and "thanks, and one more thing" is no goodbye.
    commands = [*questions, *commands] or [*controls[:1]]
    if _RESTART in controls and _RESTART not in commands:
        commands.insert(0, _RESTART)
    known = [context.profiles.words[request.outcome] for request in routes if request.outcome]
    unexplained = [t.plain for t in message.loose(message.whole) if all(t.weight_in(terms) < 0.3 for terms in known)]
    said = message.said(message.whole)
    return Reading(
        tuple(commands),
        _confidence(commands, len(unexplained)),
        tuple(unexplained),
        text,
        minutes=minutes_in(text),
        repeatedly=any(message.phrase_at(at, PHRASES["repeatedly"]) for at in message.whole),
        points_back=acts_on_it(message) and VERBS.issuperset(unexplained),
        dissents=message.word(0) in CLASSES["dissent"],
        asks_who=not said.isdisjoint(("who", "whos", "which")),
        for_a_child=not said.isdisjoint(CLASSES["child"]) or quantities.tells_a_young_age(text),
        of_everyone=not said.isdisjoint(CLASSES["everyone"]),
    )


def _find_values(message: Message, context: Context) -> None:
    """Each step masks what it finds from the next, so that Dr. May is not a month."""
    quantities.claim_contacts(message, context)
    freetext.claim_announced(message, context)
    for at, token in enumerate(message.tokens):
        if not token.span and not token.capital and token.is_rare and not is_listed(token.plain, context):
            message.mend(at, context.lexicon.mend(token.word))
        elif token.word == "free" and not token.span and "#diet" in senses(message.word(at - 1)):
            message.claim("talk", at, at)
    claim_names(message, context)
    timed = context.outcome and context.form(context.outcome).wanted_time
    if timed or (not context.outcome and any(outcome.type == "change" for outcome in context.outcomes)):
        claim_shifts(message)
    quantities.claim_times(message, context)
    quantities.claim_numbers(message)


def _read_request(message: Message, request: Route, context: Context, follows: bool) -> list[Command]:
    if request.outcome is None:
        return [Unsure(request.unsure)] if request.unsure else []
    fresh = follows or request.another or request.outcome != context.outcome
    form = context.form(request.outcome)
    part, blanks = request.part, form.blanks
    if not fresh and _explains_an_answer(message, context):
        for span in message.spans_of("when"):
            message.release(span)
    _release_its_own_words(message, part, form, context)
    succession = claim_succession(message, part, form)
    _claim_codes(message, part, blanks, context)
    if form.wanted_time and all(blank.field.type != "number" for blank in blanks):
        quantities.claim_bare_hours(message, part, counts=form.takes_a_number)
        if not any(blank.counts("day") for blank in blanks if blank.is_numeric):
            quantities.claim_weeks_ahead(message, part)
    if texts := [blank for blank in blanks if blank.text and blank.role != "trait"]:
        if fresh and context.actor.kind == "staff" and _is_about_a_newcomer(form):
            claim_newcomer(message, part, context.profiles.labels[request.outcome], context)
        freetext.claim_unannounced(message, part, texts, context, fresh)
        values = [
            b for b in blanks if b.role == "needed" and not b.field.target and (b.field.required or b.field.question)
        ]
        if fresh and [blank.text for blank in values] == ["prose"]:
            freetext.claim_remainder(message, part, context.profiles.labels[request.outcome])
    claim_strangers(message, part, blanks, context)
    moves = form.plan.outcome.type == "change" or (
        not fresh and any(b.timed and b.key in context.filled for b in blanks)
    )
    length = claim_lengths(message, part, form, moves)
    born = _claim_birth_year(message, part, form, context)
    commands = [*fill(message, part, blanks, context, fresh), *length, *born, *succession]
    given = {command.key for command in commands if isinstance(command, Give)}
    rest = [blank for blank in blanks if blank.key not in given]
    asked = next((blank for blank in rest if blank.key == context.asking and not fresh), None)
    commands += [*references(message, part, form, rest, asked, context), *implied(message, part, rest, asked)]
    if asked and not commands:
        commands += indifference(message, part, asked)
    if not request.starts:
        return commands
    twice = [Start(request.outcome)] if fresh and is_for_two(message, part, form) else []
    return [Start(request.outcome, request.another), *commands, *twice]


def _is_about_a_newcomer(form: Form) -> bool:
    needed = [blank for blank in form.blanks if blank.role == "needed"]
    return any(blank.text == "person" for blank in needed) and not any(blank.field.target for blank in needed)


def _release_its_own_words(message: Message, part: range, form: Form, context: Context) -> None:
    """In "she has arrived", the status is what is to be, and not what to look her booking up by."""
    outcome = form.plan.outcome
    for span in message.spans_in(part) if outcome.type == "change" else ():
        filters = span.fits and all(fit[0] == "=" and fit[1:] not in outcome.field for fit in span.fits)
        if filters and span.kind == "name" and message.tokens[span.first].weight_in(context.profiles.words[outcome.id]):
            message.take("talk", span.first, span.last)


def _explains_an_answer(message: Message, context: Context) -> bool:
    """ "No, that's next month" answers a yes-or-no question, and does not move the time already chosen."""
    answers = (
        context.asked
        and context.asked.field.type == "boolean"
        and message.word(0) in CLASSES["assent"] | CLASSES["dissent"]
    )
    timed = any(blank.timed and blank.key in context.filled for blank in context.form(str(context.outcome)).blanks)
    return bool(answers) and timed and not message.has(PHRASES["amends"]) and not message.has(PHRASES["different"])


def _claim_codes(message: Message, part: range, blanks: list[Blank], context: Context) -> None:
    """A record number picks its entity out."""
    traits = [blank for blank in blanks if blank.owner and blank.field.type == "text"]
    for last in (at for at in part if traits and message.word(at)[-1].isdigit()):
        for first in (at for at in (last - 1, last) if at in part):
            code = message.quote(first, last).upper()
            if fits := {b.key: SURE for b in traits if code in context.view.holders(str(b.owner), b.field.key)}:
                message.take("text", first, last, fits)
                break


def _claim_birth_year(message: Message, part: range, form: Form, context: Context) -> list[Give]:
    """ "James Carter 1958" is one of two James Carters, unless the request has a use for a number."""
    for name, year in pairwise(message.spans_in(part) if not form.takes_a_number else ()):
        born = (b for b in form.blanks if b.owner in name.fits and b.field.type == "date" and b.field.disambiguator)
        adjoins = year.kind == "number" and year.first == name.last + 1 and len(year.words) == 4
        if adjoins and "1900" <= year.words <= str(context.now.year) and (blank := next(born, None)):
            message.take("talk", year.first, year.last)
            return [Give(blank.key, year.words)]
    return []


def _confidence(commands: list[Command], unexplained: int) -> float:
    if not commands:
        return LOST
    if any(isinstance(command, Unsure) for command in commands):
        return UNSURE
    return round(max(CLEAR - 0.04 * unexplained, BLURRED), 2)
