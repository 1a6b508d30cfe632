"""Which outcome one part of a message asks for, given what is under way."""

from dataclasses import dataclass, replace
from functools import partial

from sayso.language.cases import STRONG, Case, Hearing, is_convincing
from sayso.language.english import CLASSES, PHRASES, senses
from sayso.language.learning import NOTHING
from sayso.language.lexicon import Form
from sayso.language.message import Token
from sayso.language.mood import opening
from sayso.schema.models import WHY

TOSS_UP, LEARNT_TOSS_UP = 0.06, 0.25  # scores closer than this are asked about
CLOSE = 0.3  # within this, what came before decides
FEW = 3


@dataclass(frozen=True, slots=True)
class Route:
    part: range
    outcome: str | None = None
    starts: bool = False
    """It is asked for in so many words, and not merely carried on with."""
    unsure: tuple[str, ...] = ()
    evidence: float = 0.0
    another: bool = False


def are_steps(one: Form, other: Form) -> bool:
    """Whether the two are steps of one request, as looking at free times is of booking."""
    return _leads_to(one, other) or _leads_to(other, one)


def _leads_to(read: Form, write: Form) -> bool:
    return read.plan.sequel is write.plan.outcome or read.plan.outcome in write.plan.reads.values()


def route(hearing: Hearing, follows: bool) -> Route:
    context = hearing.context
    if investigation := _investigation(hearing):
        return Route(hearing.part, investigation, starts=True, evidence=1)
    if not follows and (current := hearing.case_for(context.outcome)):
        return _carry_on(hearing, current)
    if not follows and (previous := hearing.case_for(context.previous)) and (case := _follow_up(hearing, previous)):
        return _to(hearing, case)
    return _afresh(hearing)


def _to(hearing: Hearing, case: Case) -> Route:
    message = hearing.message
    adds = (
        hearing.context.confirming
        and message.word(0) in CLASSES["assent"] | {"y"}
        and message.said(message.whole[:4]) & {"and", "then"}
    )
    another = bool(adds) or message.has(PHRASES["another"], hearing.part)
    return Route(hearing.part, case.outcome.id, starts=True, evidence=case.evidence, another=another)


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
    if hearing.beliefs.get(NOTHING, 0) > best.belief or _asks_for_what_is_not_listed(hearing, best):
        return Route(hearing.part)
    if (permitted := _permitted_read(hearing, best, others[:1])) is not None:
        return _to(hearing, permitted)
    if not is_convincing(best, few_outcomes=len(hearing.cases) <= FEW):
        close = [case for case in hearing.cases[:FEW] if case.score > best.score - CLOSE]
        plausible = [case for case in close if (case.strongest >= 0.7 and case.coverage >= 0.25) or _is_likely(case)]
        return Route(hearing.part, unsure=tuple(case.outcome.id for case in plausible or _timed_wish(hearing)))
    margin = LEARNT_TOSS_UP if hearing.beliefs else TOSS_UP
    rivals = [
        c for c in others[:FEW] if c.score > best.score - margin and c.evidence and not are_steps(c.form, best.form)
    ]
    if rivals:
        return Route(hearing.part, unsure=tuple(case.outcome.id for case in (best, *rivals)))
    return _to(hearing, best)


def _asks_for_what_is_not_listed(hearing: Hearing, best: Case) -> bool:
    """ "Do you do home visits?" shares a word with booking, and asks for something else."""
    unknown = not best.named and best.coverage < 0.6 and best.outcome.type != "lead"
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


def _follow_up(hearing: Hearing, previous: Case) -> Case | None:
    """What a message means in the light of the request before it, unless it plainly asks for something else."""
    message, best, plan = hearing.message, hearing.cases[0], previous.form.plan
    sequel = hearing.case_for(plan.sequel.id) if plan.sequel else None
    if sequel and sequel.score >= best.score - 2 * CLOSE and _moves_on(hearing, previous, sequel):
        return sequel
    change = next((case for case in hearing.cases if case.outcome.type == "change" and case.fit >= 0), None)
    if change and previous.outcome.type in ("book", "reserve") and message.has(PHRASES["amends"], hearing.part):
        return change
    if previous.score < best.score - CLOSE and best.strongest >= STRONG:
        return None
    if previous.outcome.write_operation:
        again = message.has(PHRASES["another"], hearing.part) or message.has(PHRASES["same_again"], hearing.part)
        unrelated = [token for token in hearing.said if token.word not in CLASSES["relative"] and not token.is_proper]
        return previous if again and (not unrelated or previous.coverage > 0.3) else None
    return previous if previous.fit > 0.05 and previous.score >= best.score - CLOSE else None


def _moves_on(hearing: Hearing, read: Case, sequel: Case) -> bool:
    """Whether the person has seen enough, and wants the write that the read leads to."""
    agrees = hearing.message.word(hearing.part.start) in CLASSES["assent"] and _lead(hearing, read, sequel) < STRONG
    return agrees or (
        sequel.score >= read.score - CLOSE
        and (sequel.strongest >= 0.3 or sequel.fit > read.fit)
        and _lead(hearing, read, sequel) <= _lead(hearing, sequel, read)
    )


def _lead(hearing: Hearing, case: Case, other: Case) -> float:
    """The weight of the words that speak for one outcome and that the other cannot account for."""
    known = [
        hearing.context.profiles.words[other.outcome.id],
        *(b.terms for b in other.form.blanks if b.role == "needed"),
    ]
    gains = (
        weight - max(map(token.weight_in, known)) for token, weight in zip(hearing.said, case.weights, strict=True)
    )
    return sum(gain for gain in gains if gain > 0.25)


def _carry_on(hearing: Hearing, current: Case) -> Route:
    """A request is under way. Only words that it does not account for can lead elsewhere."""
    sequel = hearing.case_for(current.form.plan.sequel.id) if current.form.plan.sequel else None
    if sequel and _lead(hearing, sequel, current) >= 0.45 and sequel.score >= current.score - CLOSE:
        return replace(_to(hearing, sequel), another=False)
    for case in hearing.cases[:2]:
        if case.score >= current.score + 0.25 and _leads_away(hearing, current, case):
            return _to(hearing, case)
    restates = current.strongest >= 0.7
    also = restates and current.named and hearing.context.confirming and "also" in hearing.message.said(hearing.part)
    return Route(hearing.part, current.outcome.id, restates, evidence=current.evidence, another=bool(also))


def _leads_away(hearing: Hearing, current: Case, case: Case) -> bool:
    asked, on_the_way = hearing.context.asked, _leads_to(case.form, current.form)
    if on_the_way and (current.fit > 0 or (case.form.plan.product and case.form.plan.sequel)):
        return False
    if case.outcome.type == "change" and _amends_current(hearing, current, case) and not _names_another(hearing):
        return False
    if not on_the_way and _interrupts(hearing, current, case):
        return True
    # Free text may hold any words, so it takes more to lead away from a question for it.
    needed = 1.5 if on_the_way or (asked and asked.text in ("prose", "title")) else STRONG
    lead = _lead(hearing, case, current) + (case.belief > 0.8 and len(hearing.said) > 0) * 0.4
    return lead >= needed and is_convincing(case, few_outcomes=False)


def _interrupts(hearing: Hearing, current: Case, case: Case) -> bool:
    """A sentence that is plainly like another outcome's examples, and is more than a bare answer."""
    asked = hearing.context.asked
    unlike = case.belief > 0.7 and current.belief < 0.05
    return unlike and bool(hearing.said or is_framed(hearing)) and not (asked and asked.text)


def is_framed(hearing: Hearing) -> bool:
    """Grammar alone can make a request of values: "who's in today", "Ann Lee is here"."""
    message = hearing.message
    bare = sum(span.last - span.first + 1 for span in hearing.spans)
    asks = message.word(opening(message, hearing.part)) in ("who", "whos")
    return asks or (len(hearing.part) > bare + 1 and _names_another(hearing))


def _names_another(hearing: Hearing) -> bool:
    """Someone on the books, when the request already has its person."""
    context = hearing.context
    named = {fit for span in hearing.spans if span.kind == "name" for fit in span.fits} & context.filled
    return any(id in context.lexicon.schema.dimension and context.lexicon.schema.dimension[id].scopes for id in named)


def _amends_current(hearing: Hearing, current: Case, change: Case) -> bool:
    """ "Change it to Friday" is about the request under way, not about one made on another day."""
    said = hearing.message.said(hearing.part)
    if not current.outcome.write_operation or current.outcome.type == "cancel" or said & CLASSES["already_made"]:
        return False

    def is_its_own(token: Token) -> bool:
        shared = any(token.weight_in(blank.terms) for blank in current.form.blanks if blank.role == "needed")
        return not shared and {"#change", "#appointment", "#day", "#time"}.isdisjoint(senses(token.word))

    telling = [token for token, weight in zip(hearing.said, change.weights, strict=True) if weight >= STRONG]
    about_mine = "my" in said and any("#appointment" in senses(token.word) for token in telling)
    return not any(map(is_its_own, telling)) and (current.fit > 0 or not about_mine)
