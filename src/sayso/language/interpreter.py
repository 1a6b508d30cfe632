"""The embedded interpreter: find the values, route what is left, and give each value to a blank."""

from collections.abc import Iterator
from typing import cast

from sayso.language import freetext, quantities
from sayso.language.blanks import Blank
from sayso.language.consent import judge
from sayso.language.context import Context
from sayso.language.english import BARE_CONTROLS, CLASSES, CONTROLS, PHRASES
from sayso.language.filling import fill
from sayso.language.message import Message
from sayso.language.names import claim_names
from sayso.language.questions import inquiry, is_question, opening
from sayso.language.reading import Command, Control, Give, Inquire, Reading, Signal, Start, Unsure
from sayso.language.references import claim_pick, references
from sayso.language.routing import Route, route
from sayso.schema.models import WHY

LONGEST = 250  # words; the rest of a longer message is read only as free text
SURE, UNSURE, LOST = 0.97, 0.45, 0.1
_ASSENT = frozenset({"yes", "yeah", "yep", "yup", "sure", "ok", "okay", "definitely", "absolutely"})


def interpret(text: str, context: Context) -> Reading:
    message = Message(text, LONGEST)
    if signal := _bare_control(message, context):
        return Reading((Control(signal),), text=text)
    _find_values(message, context)
    commands: list[Command] = [pick] if (pick := claim_pick(message, context)) else []
    controls = list(_controls(message))
    questions = _questions(message, context)
    routes = _routes(message, context)
    for place, request in enumerate(routes):
        commands += _request(message, request, context, fresh=place > 0 or request.outcome != context.outcome)
    commands += _answer(message, commands, questions, controls, context)
    # "Never mind, make it four" corrects, and "thanks, and one more thing" is not a goodbye.
    commands = [*questions, *commands] or [*controls[:1]]
    if Control("restart") in controls and Control("restart") not in commands:
        commands.insert(0, Control("restart"))
    unexplained = _unexplained(message, routes, context)
    return Reading(tuple(commands), _confidence(commands, unexplained), unexplained, text)


def _bare_control(message: Message, context: Context) -> Signal | None:
    answer = judge(message.text, context.lexicon.yes_words, context.lexicon.no_words)
    said = [at for at in message.whole if message.word(at) not in ("please", "no", "oh", "just")]
    if len(said) == 1:
        for signal, phrases in BARE_CONTROLS.items():
            if message.phrase_at(said[0], phrases) and (context.outcome or signal != "drop"):
                return cast(Signal, signal)
    if not message.tokens and "?" in message.text:
        return "repeat"
    # "Book it" agrees, but it also says what is wanted.
    asks = any(token.word in context.lexicon.verbs for token in message.tokens) or message.has(CONTROLS["drop"])
    return answer.answer if not answer.question and not asks and not message.has(CONTROLS["resume"]) else None


def _find_values(message: Message, context: Context) -> None:
    quantities.claim_contacts(message, context)
    freetext.claim_announced(message, context)
    claim_names(message, context)
    quantities.claim_times(message, context)
    quantities.claim_numbers(message)
    for token in message.loose(message.whole):
        if token.is_rare and not token.capital:
            token.word = context.lexicon.mend(token.word)


def _controls(message: Message) -> Iterator[Control]:
    for signal, phrases in CONTROLS.items():
        for found in message.find(phrases):
            rest = len(message.loose(message.whole)) - len(message.loose(found))
            sentence = next(sentence for sentence in message.sentences() if found.start in sentence)
            ends = (
                found.stop == sentence.stop
                or message.tokens[found.stop].pause
                or not message.loose(range(found.stop, sentence.stop))
            )
            if signal in ("greet", "thanks"):
                message.claim("talk", found.start, found.stop - 1)
                if rest <= 2:
                    yield Control(cast(Signal, signal))
            elif ends and (signal in ("drop", "restart") or rest <= 2):
                message.claim("talk", found.start, found.stop - 1)
                yield Control(cast(Signal, signal))


def _questions(message: Message, context: Context) -> list[Command]:
    """Side questions. Their words are then spent, so that a name asked about is not also chosen."""
    found: list[Command] = []
    for sentence in _clauses(message):
        if not is_question(message, sentence) or not (question := inquiry(message, sentence, context)):
            continue
        if _asks_for_a_read(message, sentence, question, context):
            continue
        found.append(question)
        for span in [span for span in message.spans if span.first in sentence]:
            message.release(span)
        message.claim("talk", sentence.start, sentence.stop - 1)
    return found


def _clauses(message: Message) -> Iterator[range]:
    """Sentences, with a question that follows a comma or an "and" cut off from what came before."""
    for sentence in message.sentences():
        first = sentence.start
        for at in sentence[1:]:
            joined = message.tokens[at].pause or message.word(at - 1) in ("and", "also", "btw")
            asks = message.word(at) in CLASSES["question"] | {"is", "are", "does", "do"} and not message.tokens[at].span
            if joined and asks and opening(message, range(first, sentence.stop)) < at:
                yield range(first, at)
                first = at
        yield range(first, sentence.stop)


def _asks_for_a_read(message: Message, sentence: range, question: Inquire, context: Context) -> bool:
    """Whether an outcome of the business answers it better than the catalog would, or it only says what is wanted."""
    said = message.loose(sentence)
    for outcome in context.outcomes:
        weights = [token.weight_in(context.lexicon.profiles[outcome.id]) for token in said]
        strong = sum(weight >= 0.7 for weight in weights)
        if not outcome.write_operation and strong and strong * 2 >= len(said) and (strong > 1 or not question.heading):
            if not (question.fields and (question.names or outcome.produces)):
                return True
    if question.names or question.heading or question.dimension or context.confirming:
        return False
    # "Is there one with wifi?" sets a field of the search.
    reads = [read for read in context.outcomes if read.produces and read.field.keys() & set(question.fields)]
    pointed = any(message.word(at) in ("it", "they", "their", "its") for at in sentence[:4])
    return bool(reads) and not pointed


def _routes(message: Message, context: Context) -> list[Route]:
    if not message.tokens:
        return []
    empty = (
        not message.loose(message.whole) and not message.spans_in(message.whole) and not message.has(PHRASES["another"])
    )
    if empty or context.settled:
        return [Route(message.whole, context.outcome)]
    return route(message, context)


def _request(message: Message, request: Route, context: Context, fresh: bool) -> list[Command]:
    if investigation := _investigation(message, request, context):
        request, fresh = Route(request.part, investigation, starts=True), True
    if request.outcome is None:
        return [Unsure(request.unsure)] if request.unsure else []
    starts: list[Command] = [Start(request.outcome, request.another)] if request.starts else []
    blanks = context.form(request.outcome).blanks
    return starts + read_values(message, request.part, blanks, context, fresh or request.another)


def _investigation(message: Message, request: Route, context: Context) -> str | None:
    """The outcome that looks into a "why", if it is about something that the business can read."""
    why = next(message.find(PHRASES["why"], request.part), None)
    if not why or message.phrase_at(why.start, PHRASES["suggestion"]) or why.start - request.part.start > 3:
        return None
    if declared := [outcome.id for outcome in context.outcomes if outcome.type == "investigate" and outcome.id != WHY]:
        return request.outcome if request.outcome in declared else declared[0]
    profiles = [context.lexicon.profiles[outcome.id] for outcome in context.outcomes if not outcome.write_operation]
    if context.outcome and context.lexicon.schema.outcome[context.outcome].write_operation:
        return None  # "Why do you need my number?"
    return WHY if any(token.weight_in(p) >= 0.5 for token in message.loose(request.part) for p in profiles) else None


def read_values(message: Message, part: range, blanks: list[Blank], context: Context, fresh: bool) -> list[Command]:
    if texts := [blank for blank in blanks if blank.text and blank.role != "trait"]:
        freetext.claim_unannounced(message, part, texts, context)
    _claim_codes(message, part, blanks, context)
    commands, spare = fill(message, part, blanks, context, fresh)
    for span in spare:
        message.release(span)
    given = {command.key for command in commands if isinstance(command, Give)}
    return [*commands, *references(message, part, blanks, given, context, fresh)]


def _claim_codes(message: Message, part: range, blanks: list[Blank], context: Context) -> None:
    """A record number picks its entity out."""
    for blank in (blank for blank in blanks if blank.role == "trait" and blank.field.type == "text"):
        owner = blank.key.partition(".")[0]
        holders = context.view.holders(
            next((str(b.field.target) for b in blanks if b.key == owner), owner), blank.field.key
        )
        for at in part:
            token = message.tokens[at]
            for first in (
                (at - 1, at) if token.word[-1].isdigit() and (not token.span or token.span.kind == "number") else ()
            ):
                if first in part and message.quote(first, at).upper() in holders:
                    freetext.take(message, first, at, {blank.key: freetext.SURE})
                    break


def _answer(
    message: Message, commands: list[Command], questions: list[Command], controls: list[Control], context: Context
) -> list[Command]:
    """What the words mean as an answer to the open question, when nothing else has explained them."""
    asked = context.asked
    given = {getattr(command, "key", None) for command in commands}
    elsewhere = any(isinstance(c, Start) and c.outcome != context.outcome for c in commands)
    first = message.word(0)
    if (
        not elsewhere
        and not questions
        and (first in _ASSENT or first in ("no", "nope", "nah"))
        and not context.confirming
    ):
        if asked and asked.field.type == "boolean" and asked.key not in given:
            return [Give(asked.key, "yes" if first in _ASSENT else "no")]
    values = [command for command in commands if not isinstance(command, Start)]
    if elsewhere or values or questions or controls or not message.tokens:
        return []
    sentences = [sentence for sentence in message.sentences() if is_question(message, sentence)]
    prose = bool(asked and asked.text == "prose")
    if (
        sentences
        and not commands
        and not prose
        and message.loose(message.whole)
        and not (asked and asked.text and message.word(0) not in CLASSES["question"] | CLASSES["auxiliary"])
    ):
        return [Inquire(message.text)]
    if asked and asked.text and (prose or not commands) and (span := freetext.claim_answer(message, asked)):
        return [Give(asked.key, span.words)]
    said = message.loose(message.whole)
    if asked and not commands and 0 < len(said) <= 4 and not asked.text and not asked.timed:
        named = asked.field.target and (
            any(token.is_proper for token in said) or asked.key in context.form(str(context.outcome)).plan.reads
        )
        if named or asked.field.type in ("phone", "email", "enum"):
            return [Give(asked.key, message.text[said[0].start : said[-1].end])]
    if (
        not commands
        and (first in _ASSENT or judge(message.text).answer == "yes")
        and not context.confirming
        and len(said) <= 2
    ):
        return [Control("yes")]
    return []


def _unexplained(message: Message, routes: list[Route], context: Context) -> tuple[str, ...]:
    known = [context.lexicon.profiles[request.outcome] for request in routes if request.outcome]
    return tuple(
        t.plain for t in message.loose(message.whole) if not any(t.weight_in(profile) >= 0.3 for profile in known)
    )


def _confidence(commands: list[Command], unexplained: tuple[str, ...]) -> float:
    if not commands:
        return LOST
    if any(isinstance(command, Unsure) for command in commands):
        return UNSURE
    return round(max(SURE - 0.04 * len(unexplained), 0.75), 2)
