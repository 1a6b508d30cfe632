"""What a message means as an answer to the open question, when nothing else has explained it."""

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CLASSES, NEGATION, PHRASES, VERBS
from sayso.language.freetext import claim_answer
from sayso.language.message import Message
from sayso.language.mood import is_question, opening
from sayso.language.reading import Command, Control, Give, Inquire, Start

LONGEST_ATTEMPT = 4  # words, of an answer that names nothing known


def answer_to_question(message: Message, commands: list[Command], context: Context, explained: bool) -> list[Command]:
    asked, opener = context.asked, message.word(0)
    if not message.tokens or any(isinstance(c, Start) and c.outcome != context.outcome for c in commands):
        return []
    if asked and asked.field.type == "boolean" and (flag := _yes_or_no(message)):
        answered = any(getattr(command, "key", None) == asked.key for command in commands)
        return [] if answered else [Give(asked.key, flag)]
    if explained or not all(isinstance(command, Start) for command in commands):
        return []
    if not commands and _is_a_question_instead(message, asked):
        return [Inquire(message.text, dimension=_offered(message, context))]
    if asked and (attempt := _attempt(message, asked, context, restates=bool(commands))):
        return [Give(asked.key, attempt)]
    agrees = opener in CLASSES["assent"] and len(message.loose(message.whole)) <= 2
    return (
        [Control("yes")]
        if agrees and not commands and not context.confirming and not message.spans_in(message.whole)
        else []
    )


def _yes_or_no(message: Message) -> str | None:
    """In so many words, or as "they are" and "he hasn't"."""
    opener = message.word(1 if message.word(0) in ("oh", "ah", "um") else 0)
    if opener in CLASSES["assent"] | CLASSES["dissent"]:
        return "yes" if opener in CLASSES["assent"] else "no"
    rest = message.said(message.whole[1:])
    if opener not in CLASSES["subject"] | {"it", "he", "she"} or not rest <= CLASSES["auxiliary"] | NEGATION:
        return None
    return "no" if rest & NEGATION else "yes" if rest else None


def _offered(message: Message, context: Context) -> str | None:
    """Whoever asks for something that is not on the list is told what is."""
    things = [id for id in context.listed if not context.kind_of(id)]
    bought = [
        id for id in things if any(o.write_operation and id in context.form(o.id).plan.fields for o in context.outcomes)
    ]
    return bought[0] if bought and message.has(PHRASES["on_offer"]) else None


def _is_a_question_instead(message: Message, asked: Blank | None) -> bool:
    if not message.loose(message.whole):
        return message.word(0) == "when" and len(message.tokens) > 1 and not message.spans
    if (
        asked
        and asked.text
        and message.word(opening(message, message.whole)) not in CLASSES["question"] | CLASSES["auxiliary"]
    ):
        return False  # "Pier 39?"
    return any(is_question(message, sentence) for sentence in message.sentences())


def _attempt(message: Message, asked: Blank, context: Context, restates: bool) -> str | None:
    """The words that were meant as the answer, though they may prove not to be one."""
    if asked.text:
        named = asked.text == "person" and all(t.upper and t.word not in VERBS for t in message.tokens)
        if (asked.text == "title" or named) and len(message.loose(message.whole)) == len(
            message.tokens
        ) <= LONGEST_ATTEMPT:
            return message.quote(0, len(message.tokens) - 1)
        span = claim_answer(message, asked) if not restates else None
        return span.words if span else None
    said = message.loose(message.whole)
    if restates or not 0 < len(said) <= LONGEST_ATTEMPT:
        return None
    produced = asked.key in context.form(str(context.outcome)).plan.reads
    unusual = any(token.is_proper for token in said)
    names = asked.field.target and ((produced and not asked.timed) or (unusual and not (asked.timed and len(said) > 2)))
    return (
        message.text[said[0].start : said[-1].end] if names or asked.field.type in ("phone", "email", "enum") else None
    )
