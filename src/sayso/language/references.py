"""Words that stand for a value without naming it: "the second one", "anyone", "her", "with subtitles"."""

from collections.abc import Iterator

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CLASSES, NEGATION, PHRASES, senses
from sayso.language.message import Message, Token
from sayso.language.reading import Anyone, Command, Give, Pick, Reopen, RuleOut, Same
from sayso.matching.words import stem

_COUNTED = frozenset({"option", "number", "choice", "no"})


def claim_pick(message: Message, context: Context) -> Pick | None:
    """An option chosen by its place in the list."""
    blank = context.asked
    for at in message.whole if context.options else ():
        token, after = message.tokens[at], message.word(at + 1)
        noun = bool(message.phrase_at(at + 1, PHRASES["option_noun"])) or bool(
            blank and after and message.tokens[at + 1].weight_in(blank.terms) >= 0.8
        )
        alone = not [t for t in message.loose(message.whole) if t is not token] and message.spans in ([], [token.span])
        position = None
        if token.span and token.span.kind == "number" and token.span.first == at:
            number = token.span.found
            bare = alone and not (blank and (blank.is_numeric or blank.text)) and token.word != "one"
            if (number.ordinal and (noun or alone)) or message.word(at - 1) in _COUNTED - {"no"} or bare:
                position = int(number.value) if 0 < number.value <= context.options else None
        elif not token.span and (noun or alone):
            position = (
                -1
                if message.phrase_at(at, PHRASES["last_option"])
                else 1
                if message.phrase_at(at, PHRASES["first_option"])
                else None
            )
        if position:
            for span in [span for span in message.spans if span.first in (at, at + noun)]:
                message.release(span)
            message.claim("talk", at, at + noun)
            return Pick(position)
    return None


def references(
    message: Message, part: range, blanks: list[Blank], given: set[str], context: Context, fresh: bool
) -> Iterator[Command]:
    """Commands for the blanks that no value was given to."""
    open_blanks = [blank for blank in blanks if blank.key not in given]
    asked = next((blank for blank in open_blanks if blank.key == context.asking and not fresh), None)
    things = [
        blank for blank in open_blanks if blank.field.target and not blank.timed and blank.role in ("needed", "later")
    ]

    def of_kind(kind: str) -> Blank | None:
        fitting = [blank for blank in things if context.kind_of(str(blank.field.target)) == kind]
        unscoped = [blank for blank in fitting if not context.lexicon.schema.dimension[str(blank.field.target)].scopes]
        return asked if asked in unscoped else next(iter(unscoped), None) or (asked if asked in things else None)

    for name, kind in (
        ("someone_else", "people"),
        ("somewhere_else", "places"),
        ("anyone", "people"),
        ("anywhere", "places"),
    ):
        for found in message.find(PHRASES[name], part):
            if blank := of_kind(kind):
                message.claim("talk", found.start, found.stop - 1)
                yield RuleOut(blank.key, "") if name.endswith("else") else Anyone(blank.key)
    for found in message.find(PHRASES["same_again"], part):
        message.claim("talk", found.start, found.stop - 1)
        yield Same()
    yield from _by_label(message, part, open_blanks, context)
    yield from _flags(message, part, open_blanks, blanks, asked)
    yield from _pronoun(message, part, things, context)
    yield from _head_count(message, part, open_blanks, asked)
    if asked and not given and (found_any := next(message.find(PHRASES["any"], part), None)):
        if not asked.text and len(message.loose(part)) <= len(found_any) + 1:
            message.claim("talk", found_any.start, found_any.stop - 1)
            yield Anyone(asked.key)


def _named(token: Token, blanks: list[Blank]) -> Blank | None:
    """The blank that this word is the label of."""

    def weight(blank: Blank) -> float:
        about_time = blank.timed and {"#day", "#time"} & set(senses(token.word))
        return max(token.weight_in(blank.terms), 0.9 * bool(about_time)) - 0.15 * (blank.role != "needed")

    best = max(
        reversed([b for b in blanks if b.field.type != "boolean"]), key=lambda b: (weight(b), b.timed), default=None
    )
    return best if best and not token.span and weight(best) >= 0.75 else None


def _by_label(message: Message, part: range, blanks: list[Blank], context: Context) -> Iterator[Command]:
    """ "Any branch", "the same day", "a different person", "the name is wrong"."""
    objects = message.has(PHRASES["different"], part) and not message.spans_in(part)
    for at in part:
        token, before = message.tokens[at], message.word(at - 1)
        if not (objects or before in ("any", "either", "whichever", "same")) or not token.is_content:
            continue
        if not (blank := _named(token, blanks)):
            continue
        if before == "same":
            command: Command = Same(blank.key)
        elif before in ("any", "either", "whichever"):
            if (
                not blank.field.target or blank.timed or blank.key in context.form(context.outcome).plan.reads
                if context.outcome
                else not blank.field.target or str(blank.field.target) in context.lexicon.schema.producers
            ):
                continue
            command = Anyone(blank.key)
        elif blank.key not in context.filled:
            continue
        elif before in ("another", "different", "other") and blank.field.target and not blank.timed:
            command = RuleOut(blank.key, "")
        else:
            command = Reopen(blank.key)
        message.claim("talk", at, at)
        yield command


def _flags(
    message: Message, part: range, open_blanks: list[Blank], blanks: list[Blank], asked: Blank | None
) -> Iterator[Command]:
    """A yes-or-no field is set by mentioning it, and cleared by a negation near that."""
    for blank in (blank for blank in open_blanks if blank.field.type == "boolean"):
        shared = {
            sense for other in blanks if other is not blank and other.field.type != "boolean" for sense in other.terms
        }
        own = {sense: weight for sense, weight in blank.terms.items() if sense not in shared}
        for at in part:
            token = message.tokens[at]
            opposite = (
                token.word.startswith(("un", "non")) and stem(token.word.removeprefix("un").removeprefix("non")) in own
            )
            if not token.span and (opposite or token.weight_in(own) >= 0.75):
                denied = opposite != _is_denied(message, at)
                indifferent = message.has(PHRASES["any"], part) and any(
                    message.word(n) in ("care", "matter", "preference") for n in part
                )
                message.claim("talk", at, at)
                yield Anyone(blank.key) if indifferent else Give(blank.key, "no" if denied else "yes")
                break
        else:
            if (
                "#shared" in blank.terms
                and message.has(PHRASES["private"], part)
                and (blank is asked or {"private", "regular"} & {message.word(at) for at in part})
            ):
                yield Give(blank.key, "no")


def _is_denied(message: Message, at: int) -> bool:
    before: list[str] = []
    for back in range(at, max(at - 7, 0), -1):
        if message.tokens[back].pause or message.word(back - 1) in ("and", "but"):
            break
        before.append(message.word(back - 1))
    after: list[str] = []
    for ahead in range(at + 1, min(at + 5, len(message.tokens))):
        if message.tokens[ahead].pause or message.word(ahead) in ("and", "but", "or"):
            break
        after.append(message.word(ahead))
    if {"mind", "problem", "issue", "objection"}.intersection(before):
        return False
    denials = NEGATION | {"off", "skip", "remove", "disable", "unnecessary", "false"}
    return bool(
        denials.intersection(before) or (denials.intersection(after) and not {"problem", "issue"}.intersection(after))
    )


def _pronoun(message: Message, part: range, things: list[Blank], context: Context) -> Iterator[Command]:
    if any(
        message.word(at) in CLASSES["third_person"] - {"them", "their"} and not message.tokens[at].span for at in part
    ):
        dimensions = context.lexicon.schema.dimension
        scoped = [blank for blank in things if dimensions[str(blank.field.target)].scopes]
        related = any(message.word(at) in CLASSES["relative"] for at in part)
        people = scoped or [
            blank for blank in things if context.kind_of(str(blank.field.target)) == "people" and not related
        ]
        yield from (Same(blank.key) for blank in people[:1])


def _head_count(message: Message, part: range, blanks: list[Blank], asked: Blank | None) -> Iterator[Command]:
    """Numbers that are not said as numbers: "just me", "my wife and I", "none", "a week"."""
    said = [message.word(at) for at in part]
    for blank in (blank for blank in blanks if blank.field.type == "integer" and blank.role != "trait"):
        labelled = [
            at for at in part if message.tokens[at].weight_in(blank.terms) >= 0.75 and not message.tokens[at].span
        ]
        before = {message.word(at - 1) for at in labelled}
        companions = sum(word in CLASSES["relative"] for word in said)
        if "#day" in blank.terms and (
            week := next(
                (
                    at
                    for at in part
                    if said[at - part.start] == "week"
                    and message.word(at - 1) in ("a", "whole", "entire")
                    and not message.tokens[at].span
                ),
                None,
            )
        ):
            yield Give(blank.key, message.quote(week - 1, week))
        elif "no" in before or (
            blank is asked
            and message.has(PHRASES["nothing"], part)
            and not blank.field.min
            and "#people" not in blank.terms
        ):
            yield Give(blank.key, "0")
        elif "#people" in blank.terms and companions and "and" in said and {"me", "i", "myself"} & set(said):
            yield Give(blank.key, str(companions + 1))
        elif (
            "single" in before
            or (blank is asked and "a" in before)
            or (
                "#people" in blank.terms
                and message.has(PHRASES["alone"], part)
                and (blank is asked or "myself" not in said or {"just", "only", "by"} & set(said))
            )
        ):
            yield Give(blank.key, "1")
