"""Which outcome one part of a message asks for, given what is under way."""

from functools import partial

from sayso.language.cases import CLOSE, STRONG, Case, Hearing, is_convincing
from sayso.language.continuing import carry_on, follow_up
from sayso.language.english import PHRASES, VERBS, senses
from sayso.language.learning import NOTHING
from sayso.language.lengths import shift_in
from sayso.language.routes import Route, are_steps, route_to
from sayso.schema.models import WHY

TOSS_UP, LEARNT_TOSS_UP = 0.06, 0.25  # scores closer than this are asked about
FEW = 3


def route(hearing: Hearing, follows: bool) -> Route:
    context = hearing.context
    if investigation := _investigation(hearing):
        return Route(hearing.part, investigation, starts=True, evidence=1)
    if not follows and (current := hearing.case_for(context.outcome)):
        return carry_on(hearing, current)
    if not follows and (previous := hearing.case_for(context.previous)) and (case := follow_up(hearing, previous)):
        return route_to(hearing, case)
    if context.inquired and (_only_says_when(hearing) or hearing.message.has(PHRASES["takes"], hearing.part)):
        bought = [case for case in hearing.cases if case.outcome.type in ("purchase", "book")]
        return route_to(hearing, bought[0]) if bought else _afresh(hearing)
    return _afresh(hearing)


def _only_says_when(hearing: Hearing) -> bool:
    timed = any(span.kind == "when" for span in hearing.spans)
    return timed and "price" in hearing.context.inquired and all(case.strongest < STRONG for case in hearing.cases)


def _investigation(hearing: Hearing) -> str | None:
    """The outcome that looks into a "why", if it is about something that the business can read."""
    message, context = hearing.message, hearing.context
    why = next(message.find(PHRASES["why"], hearing.part), None)
    if not why or message.phrase_at(why.start, PHRASES["suggestion"]) or why.start - hearing.part.start > 3:
        return None
    if (
        context.outcome
        and context.form(context.outcome).plan.outcome.write_operation
        and "you" in message.said(hearing.part)
    ):
        return None  # "Why do you need my number?"
    if hearing.cases[0].belief > 0.7:
        return None
    relevant = [
        case for case in hearing.cases if not case.outcome.write_operation and (case.strongest >= 0.5 or case.named)
    ]
    declared = [case for case in hearing.cases if case.outcome.type == "investigate" and case.outcome.id != WHY]
    return None if not relevant else declared[0].outcome.id if declared else WHY


def _afresh(hearing: Hearing) -> Route:
    best, *others = hearing.cases
    if not hearing.beliefs and best.outcome.type not in ("change", "cancel") and (found := _change_of_plan(hearing)):
        return found
    if hearing.beliefs.get(NOTHING, 0) > best.belief or _asks_for_what_is_not_listed(hearing, best):
        return Route(hearing.part)
    if (permitted := _permitted_read(hearing, best, others[:1])) is not None:
        return route_to(hearing, permitted)
    plainly_books = best.outcome.type == "book" and best.coverage >= 0.5 and hearing.wants_a_new_one
    if not plainly_books and not is_convincing(best, few_outcomes=len(hearing.cases) <= FEW):
        close = [case for case in hearing.cases[:FEW] if case.score > best.score - CLOSE]
        plausible = [case for case in close if (case.strongest >= 0.7 and case.coverage >= 0.25) or _is_likely(case)]
        wished = [] if plausible else _timed_wish(hearing)
        if wished and not hearing.said:
            return route_to(hearing, wished[0])
        return Route(hearing.part, unsure=tuple(case.outcome.id for case in plausible or wished))
    margin = LEARNT_TOSS_UP if hearing.beliefs else TOSS_UP
    rivals = [
        c for c in others[:FEW] if c.score > best.score - margin and c.evidence and not are_steps(c.form, best.form)
    ]
    if rivals:
        return Route(hearing.part, unsure=tuple(case.outcome.id for case in (best, *rivals)))
    return route_to(hearing, best)


def _change_of_plan(hearing: Hearing) -> Route | None:
    """A change of plan that names no booking: "I can't make it", "can we do 8 instead", "an hour later?"."""
    message, part = hearing.message, hearing.part
    said = next((at for at in part if message.phrase_at(at, PHRASES["cannot_come"])), None)
    cancels = any("#cancel" in senses(token.word) and token.word in VERBS for token in hearing.said)
    ways = {case.outcome.type: case for case in reversed(hearing.cases) if case.outcome.type in ("change", "cancel")}
    if cancels and "cancel" not in ways and (hearing.cases[0].outcome.type in ("book", "reserve", "purchase")):
        return Route(part)
    times = any(span.kind in ("when", "number") for span in hearing.spans) and "instead" in message.said(part)
    if "change" in ways and _resizes(hearing, ways["change"]):
        return route_to(hearing, ways["change"])
    if "change" in ways and (
        shift_in(message.text) or (times and message.has(PHRASES["amends"], part) and not hearing.cases[0].named)
    ):
        return route_to(hearing, ways["change"])
    if said is None or not ways or any(token.word == "book" for token in hearing.said) or hearing.cases[0].named:
        return None
    later = next((at for at in range(said + 1, part.stop) if message.tokens[at].pause), part.stop)
    if "change" in ways and any(span.kind == "when" and span.first >= later for span in hearing.spans):
        return route_to(hearing, ways["change"])
    return Route(part, unsure=tuple(case.outcome.id for case in ways.values()))


def _resizes(hearing: Hearing, change: Case) -> bool:
    """ "Add one to my booking" is about one that stands."""
    message = hearing.message
    mine = any(
        message.word(at - 1) in ("my", "our") and "#appointment" in senses(message.word(at)) for at in hearing.part
    )
    counts = any(span.kind == "number" for span in hearing.spans) and change.form.takes_a_number
    return (
        mine and counts and not message.said(hearing.part) & {"book", "make", "reserve", "cancel", "confirm", "check"}
    )


def _asks_for_what_is_not_listed(hearing: Hearing, best: Case) -> bool:
    """ "Do you do home visits?" shares a word with booking, and asks for something else."""
    unknown = not best.named and best.coverage < 0.6 and best.outcome.type != "lead"
    only_sees = not hearing.spans and [
        t.word for t, weight in zip(hearing.said, best.weights, strict=True) if weight
    ] == ["see"]
    if unknown and only_sees and not hearing.beliefs:
        return True
    return unknown and any(hearing.message.has(PHRASES[name], hearing.part) for name in ("on_offer", "on_terms"))


def _permitted_read(hearing: Hearing, best: Case, rivals: list[Case]) -> Case | None:
    """Of two look-ups that the words may mean, it is the one that the speaker is allowed."""
    may = partial(hearing.context.actor.may, schema=hearing.context.lexicon.schema)
    if best.outcome.write_operation or may(best.outcome):
        return None
    return next((c for c in rivals if c.belief >= 0.2 and not c.outcome.write_operation and may(c.outcome)), None)


def _timed_wish(hearing: Hearing) -> list[Case]:
    """Someone who wants something on a day, in words that the schema lacks, may well mean its one booking."""
    bookings = [case for case in hearing.cases if case.outcome.type in ("book", "reserve")]
    wants = hearing.message.has(PHRASES["wish"], hearing.part) and any(span.kind == "when" for span in hearing.spans)
    return bookings if wants and len(bookings) == 1 and bookings[0].fit > 0 and not hearing.beliefs else []


def _is_likely(case: Case) -> bool:
    return case.belief > 0.12 and case.coverage > 0
