"""Whether a message goes on with the request under way, or follows from the last one, or leads elsewhere."""

from msgspec.structs import replace

from sayso.language.cases import CLOSE, STRONG, Case, Hearing, is_convincing
from sayso.language.english import CLASSES, PHRASES, senses
from sayso.language.message import Token
from sayso.language.mood import opening
from sayso.language.routes import Route, leads_to, route_to


def follow_up(hearing: Hearing, previous: Case) -> Case | None:
    """What a message means in the light of the request before it, unless it plainly asks for something else."""
    message, best, plan = hearing.message, hearing.cases[0], previous.form.plan
    sequel = hearing.case_for(plan.sequel.id) if plan.sequel else None
    if sequel and sequel.score >= best.score - 2 * CLOSE and _moves_on(hearing, previous, sequel):
        return sequel
    changes = (case for case in hearing.cases if case.outcome.type == "change" and case.fit >= 0)
    change = min(changes, key=lambda case: sum(blank.timed for blank in case.form.blanks) < 2, default=None)
    amends = message.has(PHRASES["amends"], hearing.part) or (change and _is_a_new_count(hearing, change))
    amends = amends or message.has(PHRASES["changes_it"], hearing.part)
    if change and (previous.outcome.type in ("book", "reserve") or previous is change) and amends:
        return change
    if previous.score < best.score - CLOSE and best.strongest >= STRONG:
        return None
    if previous.outcome.write_operation:
        again = message.has(PHRASES["another"], hearing.part) or message.has(PHRASES["same_again"], hearing.part)
        again = again or message.has(PHRASES["right_after"], hearing.part)
        again = again or bool(message.said(hearing.part) & CLASSES["relative"] and message.word(0) == "and")
        related = CLASSES["relative"] | {"after", "straight"}
        unrelated = [token for token in hearing.said if token.word not in related and not token.is_proper]
        return previous if again and (not unrelated or previous.coverage > 0.3) else None
    return previous if previous.fit > 0.05 and previous.score >= best.score - CLOSE else None


def _is_a_new_count(hearing: Hearing, change: Case) -> bool:
    """ "We'll be six now", or "one less", just after booking."""
    said = {token.word for token in hearing.said}
    about_us = hearing.message.said(hearing.part) & {"we", "us", *CLASSES["more"], *CLASSES["fewer"]}
    counted = CLASSES["fewer"] | {"people", "person"}
    only_counts = [span.kind for span in hearing.spans] == ["number"] and said <= counted
    return bool(about_us) and only_counts and change.form.takes_a_number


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


def carry_on(hearing: Hearing, current: Case) -> Route:
    """A request is under way. Only words that it does not account for can lead elsewhere."""
    sequel = hearing.case_for(current.form.plan.sequel.id) if current.form.plan.sequel else None
    if sequel and _lead(hearing, sequel, current) >= 0.45 and sequel.score >= current.score - CLOSE:
        return replace(route_to(hearing, sequel), another=False)
    if (
        found := _looks_someone_up(hearing, current)
        or _orders_instead(hearing, current)
        or _cancels_after_all(hearing, current)
    ):
        return route_to(hearing, found)
    for case in hearing.cases[:2] if not _rules_someone_out(hearing, current) else ():
        if case.score >= current.score + 0.25 and _leads_away(hearing, current, case):
            return route_to(hearing, case)
    restates = current.strongest >= 0.7
    also = hearing.context.confirming and hearing.message.has(PHRASES["as_well"], hearing.part)
    also = also and bool(current.named) and (restates or _names_a_thing(hearing))
    return Route(hearing.part, current.outcome.id, restates or also, evidence=current.evidence, another=also)


def _looks_someone_up(hearing: Hearing, current: Case) -> Case | None:
    """ "Find Ann Lee" or "what's Ann's number?" breaks off, and does not make the request Ann's."""
    opener = hearing.message.word(opening(hearing.message, hearing.part))
    asks = opener in CLASSES["question"] - {"how"} or ("#find" in senses(opener) and opener not in ("check", "see"))
    suggests = hearing.message.has(PHRASES["suggestion"], hearing.part)
    if not (asks and current.outcome.write_operation and _names_another(hearing)) or suggests:
        return None
    return next((case for case in hearing.cases if case.named and not case.outcome.write_operation), None)


def _orders_instead(hearing: Hearing, current: Case) -> Case | None:
    """It names something on offer, for which the enquiry or the summary has no place."""
    asked = hearing.context.asked
    enquires = current.outcome.type == "lead" and not (asked and asked.text in ("prose", "title"))
    if not (enquires or hearing.context.confirming) or current.named:
        return None
    return next((c for c in hearing.cases[:3] if c.named and c.outcome.type in ("book", "reserve", "purchase")), None)


def _cancels_after_all(hearing: Hearing, current: Case) -> Case | None:
    standing = current.outcome.fields[0].target if current.outcome.type == "change" and current.outcome.fields else None
    if not standing or not hearing.message.has(PHRASES["cancels_after_all"], hearing.part):
        return None
    cancels = (case for case in hearing.cases if case.outcome.type == "cancel" and case.outcome.fields)
    return next((case for case in cancels if case.outcome.fields[0].target == standing), None)


def _rules_someone_out(hearing: Hearing, current: Case) -> bool:
    names = [span for span in hearing.spans if span.kind == "name"]
    negated = any(hearing.message.phrase_before(span.first, PHRASES["rule_out"]) for span in names)
    return negated and bool(current.named) and all(token.word in CLASSES["everyone"] for token in hearing.said)


def _names_a_thing(hearing: Hearing) -> bool:
    """One that the request already has, and has room for just one of."""
    context = hearing.context
    fits = {fit for span in hearing.spans if span.kind == "name" for fit in span.fits}
    blanks = (b for b in context.form(str(context.outcome)).blanks if b.key in context.filled and not b.field.many)
    return any(b.field.target in fits and not context.kind_of(str(b.field.target)) for b in blanks)


def _leads_away(hearing: Hearing, current: Case, case: Case) -> bool:
    asked, on_the_way = hearing.context.asked, leads_to(case.form, current.form)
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

    if hearing.context.confirming and current.named and current.named == len(hearing.spans) and len(hearing.said) == 1:
        return True  # "assign to Sam", at the summary of a new ticket
    telling = [token for token, weight in zip(hearing.said, change.weights, strict=True) if weight >= STRONG]
    about_mine = "my" in said and any("#appointment" in senses(token.word) for token in telling)
    return not any(map(is_its_own, telling)) and (current.fit > 0 or not about_mine)
