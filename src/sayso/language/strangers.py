"""Finds a name that the catalog lacks, so that the reply can say so and nobody else is assumed."""

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CLASSES, VERBS, senses
from sayso.language.message import Message
from sayso.language.proper import proper_runs


def claim_strangers(message: Message, part: range, blanks: list[Blank], context: Context) -> None:
    people = [str(b.field.target) for b in blanks if b.field.target and b.role == "needed" and not b.timed]
    named = {source for span in message.spans_in(part) for source in span.fits}
    lacking = [id for id in people if id not in named and context.view.entities(id) and context.kind_of(id) == "people"]
    on_the_books = any(context.lexicon.schema.dimension[id].scopes for id in lacking)
    for first, last in list(proper_runs(message, part, context)) if lacking else ():
        cue, full = message.word(first - 1), last > first or message.tokens[first].capital
        full = full or (first == part.start + 1 and not message.said(part) & CLASSES["third_person"])
        if message.is_free(first, last) and (cue == "with" or (on_the_books and (full or cue == "for"))):
            message.claim("name", first, last + (first == last and _may_be_a_surname(message, last + 1, context)))
            return
    # An everyday word is a surname where a name would stand, if no request is ever worded with it.
    for at in part[:2] if on_the_books and not message.said(part) & CLASSES["third_person"] else ():
        if (at == part.start or message.word(at - 1) in VERBS) and _may_be_a_surname(message, at, context):
            message.claim("name", at, at + _may_be_a_surname(message, at + 1, context))
            return


def _may_be_a_surname(message: Message, at: int, context: Context) -> bool:
    if not message.is_free(at, at) or not message.tokens[at].is_content or not context.profiles.learner:
        return False
    return message.word(at).isalpha() and context.profiles.rarity.keys().isdisjoint(senses(message.word(at)))
