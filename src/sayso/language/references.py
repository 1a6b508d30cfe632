"""Words that stand for a value without naming it: "the second one", "anyone", "her", "the same day"."""

from collections.abc import Iterator

from sayso.language.blanks import Blank
from sayso.language.context import Context
from sayso.language.english import CLASSES, MEALS, PHRASES, senses
from sayso.language.lexicon import Form
from sayso.language.message import Message, Token
from sayso.language.numbers import find_numbers
from sayso.language.reading import After, Anyone, Command, Give, Pick, Reopen, RuleOut, Same

_KINDS = {"someone_else": "people", "somewhere_else": "places", "anyone": "people", "anywhere": "places"}
_ONE_PERSON = CLASSES["third_person"] - {"them", "their"}
_TELLING = CLASSES["passing_on"] | {"ask", "text", "message", "remind"}


def claim_pick(message: Message, context: Context) -> Pick | None:
    """An option chosen by its place in the list."""
    for at in message.whole if context.options else ():
        labelled = (
            context.asked and message.joins(at + 1) and message.tokens[at + 1].weight_in(context.asked.terms) >= 0.8
        )
        noun = bool(labelled or message.phrase_at(at + 1, PHRASES["option_noun"]))
        if position := _position(message, at, noun, context):
            message.take("talk", span.first if (span := message.tokens[at].span) else at, at + noun)
            return Pick(position)
    return None


def _position(message: Message, at: int, noun: bool, context: Context) -> int | None:
    token, asked = message.tokens[at], context.asked
    alone = all(other is token for other in message.loose(message.whole)) and message.spans in ([], [token.span])
    if token.span and token.span.kind == "number" and token.span.first == at:
        number = token.span.found
        bare = alone and not (asked and (asked.is_numeric or asked.text)) and token.word != "one"
        bare = bare and not (message.has(PHRASES["amends"]) and _counts_something(context))
        counts = bare or (number.ordinal and (noun or alone)) or message.word(at - 1) in ("option", "number", "choice")
        return int(number.value) if counts and 0 < number.value <= context.options else None
    if (
        token.span
        and token.span.kind == "when"
        and token.span.last == at
        and _is_a_place_in_the_list(message, at, context)
    ):
        return int(find_numbers(token.word)[0].value)
    if (token.span and token.span.last > at) or not (noun or (alone and not token.span)):
        return None
    return -1 if message.phrase_at(at, PHRASES["last_option"]) else message.phrase_at(at, PHRASES["first_option"])


def _counts_something(context: Context) -> bool:
    return bool(context.outcome and context.form(context.outcome).takes_a_number)


def _is_a_place_in_the_list(message: Message, at: int, context: Context) -> bool:
    """ "The 2nd" is a day of the month, unless the options are not days."""
    numbers, span = find_numbers(message.word(at)), message.tokens[at].span
    bare = span is not None and span.last - span.first <= 1 and message.word(span.first) in ("the", message.word(at))
    return bool(
        bare and numbers and numbers[0].ordinal and numbers[0].value <= context.options and not context.asks_for_a_day
    )


def references(
    message: Message, part: range, form: Form, blanks: list[Blank], asked: Blank | None, context: Context
) -> Iterator[Command]:
    """`blanks` are those that no value was given to."""
    things = [b for b in blanks if b.field.target and not b.timed and b.role in ("needed", "later")]
    for name, kind in _KINDS.items():
        for found in message.find(PHRASES[name], part):
            if blank := _of_kind(kind, things, asked, context):
                message.claim("talk", found.start, found.stop - 1)
                yield RuleOut(blank.key, "") if name.endswith("else") else Anyone(blank.key)
    for found in message.find(PHRASES["same_again"], part):
        message.claim("talk", found.start, found.stop - 1)
        yield from (Same(blank.key) for blank in things) if message.said(part) & CLASSES["relative"] else (Same(),)
    moved_to = form.wanted_time if form.plan.outcome.type == "change" else None
    if moved_to and (found_same := next(message.find(PHRASES["same_time"], part), None)):
        message.claim("talk", found_same.start, found_same.stop - 1)
        yield Same(moved_to.key)
    again = form.wanted_time if context.previous == form.plan.outcome.id else None
    if again and not context.outcome and (found_again := next(message.find(PHRASES["same_time"], part), None)):
        message.claim("talk", found_again.start, found_again.stop - 1)
        for_another = message.said(part) & CLASSES["relative"]
        yield from (Same(again.key), *((Same(blank.key) for blank in things) if for_another else (Same(),)))
    if moved_to and (found_day := next(message.find(PHRASES["same_day"], part), None)):
        message.claim("talk", found_day.start, found_day.stop - 1)
        yield Same(moved_to.key, day=True)
    wanted_time = next((blank for blank in reversed(blanks) if blank.timed), None)
    if wanted_time and (found_first := next(message.find(PHRASES["first_free"], part), None)):
        message.claim("talk", found_first.start, found_first.stop - 1)
        yield Give(wanted_time.key, "earliest")
    yield from _by_meal(message, part, form, asked, context)
    yield from _by_label(message, part, form, blanks, context)
    yield from _pronoun(message, part, things, context)


def acts_on_it(message: Message) -> bool:
    """ "Move it" or "cancel that", and not "cancel that one with Sara"."""
    for at in message.whole:
        verb = message.word(at - 1) == "make" or not {"#change", "#cancel"}.isdisjoint(senses(message.word(at - 1)))
        describes = message.joins(at + 1) and "#appointment" in senses(message.word(at + 1))
        if verb and (
            message.word(at) == "it" or (message.word(at) == "that" and not describes and message.word(at + 1) != "one")
        ):
            return True
    return False


def claim_succession(message: Message, part: range, form: Form) -> list[Command]:
    """ "Right after the cut" names no service."""
    timed = form.wanted_time
    found = next(message.find(PHRASES["right_after"], part), None)
    if not timed or not found or form.plan.outcome.type not in ("book", "reserve"):
        return []
    last = found.stop - 1 + (message.word(found.stop) in CLASSES["determiner"] | {"it", "him"})
    named = message.tokens[last + 1].span if last + 1 in part and not message.tokens[last + 1].pause else None
    if named and named.kind == "name" and message.word(found.stop - 1) == "after":
        last = named.last
    elif message.joins(last + 1) and message.tokens[last + 1].is_content and message.word(found.stop - 1) == "after":
        return []  # "just after school"
    message.take("talk", found.start, last)
    return [After(timed.key)]


def _by_meal(message: Message, part: range, form: Form, asked: Blank | None, context: Context) -> Iterator[Command]:
    """Where a meal is what is booked, or is the whole answer, it tells the time of day."""
    timed = form.wanted_time
    if not timed or any(span.found.when.has_hour for span in message.spans_of("when")):
        return
    own = context.profiles.words[form.plan.outcome.id]
    for token in (loose := message.loose(part)):
        if token.word in MEALS and (token.weight_in(own) or (asked is timed and len(loose) == 1)):
            yield Give(timed.key, MEALS[token.word])


def indifference(message: Message, part: range, asked: Blank) -> Iterator[Command]:
    """ "Any", or "I don't mind", as the whole of an answer."""
    found = next(message.find(PHRASES["any"], part), None)
    if found and not asked.text and len(message.loose(part)) <= len(found) + 1:
        message.claim("talk", found.start, found.stop - 1)
        yield Anyone(asked.key)


def _is_scoped(blank: Blank, context: Context) -> bool:
    return context.lexicon.is_on_the_books(str(blank.field.target), context.view)


def _of_kind(kind: str, things: list[Blank], asked: Blank | None, context: Context) -> Blank | None:
    fitting = [b for b in things if context.kind_of(str(b.field.target)) == kind and not _is_scoped(b, context)]
    return asked if asked in fitting or (asked in things and not fitting) else next(iter(fitting), None)


def _by_label(message: Message, part: range, form: Form, blanks: list[Blank], context: Context) -> Iterator[Command]:
    """ "Any branch", "the same day", "a different person", "the name is wrong"."""
    objects = message.has(PHRASES["different"], part) and not message.spans_in(part)
    for at in part:
        token, before = message.tokens[at], message.word(at - 1)
        before = "same" if before == "and" and message.word(at - 3) == "same" else before
        marked = objects or before in ("any", "either", "whichever", "same")
        blank = _labelled(token, blanks) if marked and token.is_content and not token.span else None
        if blank and (command := _about(blank, before, form, context)):
            message.claim("talk", at, at)
            yield (
                Reopen(blank.key, day=True) if isinstance(command, Reopen) and "#day" in senses(token.word) else command
            )


def _labelled(token: Token, blanks: list[Blank]) -> Blank | None:
    def weight(blank: Blank) -> float:
        about_time = blank.timed and not {"#day", "#time"}.isdisjoint(senses(token.word))
        about_phone = blank.field.type == "phone" and token.word == "number"
        return max(token.weight_in(blank.terms), 0.9 * (about_time or about_phone)) - 0.15 * (blank.role != "needed")

    best = max((b for b in reversed(blanks) if b.field.type != "boolean"), key=weight, default=None)
    return best if best and weight(best) >= 0.75 else None


def _about(blank: Blank, before: str, form: Form, context: Context) -> Command | None:
    in_catalog = blank.field.target and blank.field.target not in context.lexicon.schema.producers
    if before == "same":
        return Same(blank.key)
    if before in ("any", "either", "whichever"):
        return Anyone(blank.key) if in_catalog else None
    if blank.key not in context.filled:
        outcome = form.plan.outcome
        changeable = blank.key in outcome.any_of or (outcome.type == "change" and blank.is_numeric)
        return Reopen(blank.key) if changeable else None
    return RuleOut(blank.key, "") if in_catalog and before in ("another", "different", "other") else Reopen(blank.key)


def _pronoun(message: Message, part: range, things: list[Blank], context: Context) -> Iterator[Command]:
    """Any "her" may be someone on the books. Only "with her" or "she" is whoever gives the service."""
    places = [at for at in part if message.word(at) in _ONE_PERSON and message.is_free(at, at)]
    places += [at for at in part if message.word(at) == "them" and message.word(at - 1) in _TELLING]
    if not places:
        return
    serves = any(message.word(at) in ("she", "he") or message.word(at - 1) in ("with", "see") for at in places)
    people = [blank for blank in things if context.kind_of(str(blank.field.target)) == "people"]
    meant = [blank for blank in people if _is_scoped(blank, context)]
    if not meant and serves and not message.said(part) & CLASSES["relative"]:
        meant = people
    yield from (Same(blank.key) for blank in meant[:1])
