"""Where one request in a message ends and the next begins."""

from collections import Counter
from itertools import pairwise

from msgspec.structs import replace

from sayso.language.cases import Hearing
from sayso.language.context import Context
from sayso.language.continuing import is_framed
from sayso.language.english import CLASSES, PHRASES, VERBS
from sayso.language.lexicon import Form
from sayso.language.message import Message
from sayso.language.mood import opening
from sayso.language.routes import Route, are_steps
from sayso.language.routing import route

MOST_REQUESTS = 6


def split(message: Message, context: Context) -> list[Route]:
    whole = message.whole
    if not message.tokens or not context.outcomes:
        return []
    wordless = not message.loose(whole) and (context.outcome or not message.spans_in(whole))
    if wordless and context.outcome and context.profiles.learner and len(whole) > 2 and not context.settled:
        wordless = not is_framed(Hearing(message, whole, context))
    wordless = wordless and not (len(message.spans_of("name")) > 1 and _cuts(message, context))
    if context.settled or (wordless and not message.has(PHRASES["another"]) and (context.outcome or len(whole) < 2)):
        return [Route(whole, context.outcome)]
    routes: list[Route] = []
    first = 0
    for cut, following in pairwise([*_cuts(message, context), whole.stop]):
        left = route(Hearing(message, range(first, cut), context), follows=bool(routes))
        if not left.outcome and not routes and any(span.kind == "name" for span in message.spans_in(left.part)):
            entire = route(Hearing(message, whole, context), follows=False)
            left = replace(entire, part=left.part, evidence=0) if entire.outcome else left
        if left.outcome and _is_another(message, left, range(cut, whole.stop), following, context):
            routes.append(left)
            first = cut
    last = route(Hearing(message, range(first, whole.stop), context), follows=bool(routes))
    if routes and not last.starts:
        last = Route(last.part, routes[-1].outcome, starts=True)
    if routes and not any(each.starts for each in routes):  # the first part answered the open question
        last = replace(last, another=True)
    return [*routes, last]


def _cuts(message: Message, context: Context) -> list[int]:
    """Where a second request could begin: a joining word or a pause, and then a verb or an "also"."""
    cuts: list[int] = []
    verb = 0
    for at in message.whole[1:]:
        token = message.tokens[at]
        if at <= verb or (token.span and token.span.first < at) or not (token.pause or token.word in CLASSES["joiner"]):
            continue
        verb = at
        while length := message.phrase_at(verb, PHRASES["lead_in"]):
            verb += length
        adds = message.said(range(at, verb + 1)) & {"also", "plus", "another"}
        listed = token.word == "and" and _begins_a_name(message, at + 1)
        puts = message.word(verb) == "put" and message.word(verb + 1) in CLASSES["third_person"]
        if adds or listed or puts or (message.word(verb) in context.lexicon.verbs and message.is_free(verb, verb)):
            cuts.append(at)
    return cuts[: MOST_REQUESTS - 1]


def _begins_a_name(message: Message, at: int) -> bool:
    """With or without an article, a number or "a box of" before it."""
    kinds = [token.span and token.span.kind for token in message.tokens[at : at + 5]]
    counted = message.word(at) in CLASSES["determiner"] or kinds[:1] == ["number"]
    packed = counted and message.word(at + 1) in CLASSES["container"] and message.word(at + 2) == "of"
    return "name" in kinds[: 1 + counted + 2 * packed + (packed and message.word(at + 3) == "the")]


def _is_another(message: Message, left: Route, rest: range, following: int, context: Context) -> bool:
    """Whether the rest of the message, up to the following cut, asks for something of its own."""
    hearing, form = Hearing(message, range(rest.start, following), context), context.form(str(left.outcome))
    right = route(hearing, follows=True)
    if right.outcome in (None, left.outcome) or not (
        hearing.said or (right.starts and not any(form.suits(span) for span in hearing.spans if span.kind == "name"))
    ):
        return _is_more_of_the_same(message, left.part, rest, form, context)
    # A remark before a comma gives the background to a request, unless it is itself an order.
    joined = message.said(rest[:2]) & CLASSES["joiner"] or message.word(opening(message, left.part)) in VERBS
    only_labels = bool(hearing.said) and all(
        any(token.weight_in(b.head) for b in form.blanks if b.role == "needed") for token in hearing.said
    )
    both_plain = (
        left.starts
        and right.starts
        and min(left.evidence, right.evidence)
        >= (0.6 if message.has(PHRASES["another"], rest) or message.word(rest.start) == "plus" else 0.95)
    )
    return bool(joined) and both_plain and not only_labels and not are_steps(form, context.form(str(right.outcome)))


def _is_more_of_the_same(message: Message, first: range, rest: range, form: Form, context: Context) -> bool:
    """ "…and also a trim on Friday": both parts name something for which the form has just one place."""
    named = [
        {fit for span in message.spans_in(part) if span.kind == "name" for fit in span.fits} for part in (first, rest)
    ]
    places = Counter(
        blank.field.target for blank in form.blanks if blank.role == "needed" for _ in range(1 + blank.field.many)
    )
    twice = [dimension for dimension in named[0] & named[1] if places[dimension] == 1]
    if message.has(PHRASES["another"], rest):
        return bool(twice)
    interchangeable = any(context.kind_of(id) and not context.lexicon.is_on_the_books(id, context.view) for id in twice)
    several = form.plan.outcome.write_operation and message.word(rest.start) in CLASSES["joiner"]
    return bool(twice) and several and (len(twice) > 1 or not interchangeable)
