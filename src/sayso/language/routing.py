"""Which outcomes a message asks for, judged by each outcome's own words and by the blanks that its values fit."""

from dataclasses import dataclass

from sayso.language.context import Context
from sayso.language.english import CLASSES, NEGATION, PHRASES, VERB_GROUPS, senses
from sayso.language.lexicon import Form
from sayso.language.message import Message, Span, Token
from sayso.schema.models import TEMPORAL, Outcome

MARGIN = 0.12  # closer scores than this are a toss-up
_AMENDS = {"change": "#change", "cancel": "#cancel"}
_JOINERS = frozenset({"and", "then", "also", "plus"})
_SPAN_WEIGHT = {"name": 0.6, "when": 0.3, "number": 0.1, "phone": 0.35, "email": 0.35, "text": 0.25}


@dataclass(frozen=True, slots=True)
class Route:
    part: range
    outcome: str | None = None
    starts: bool = False
    """It is asked for in so many words, and not merely carried on with."""
    unsure: tuple[str, ...] = ()
    evidence: float = 0.0
    another: bool = False


@dataclass(slots=True)
class Case:
    """The case for one outcome."""

    outcome: Outcome
    form: Form
    weights: list[float]
    """Of each word."""
    fit: float
    score: float
    coverage: float

    @property
    def evidence(self) -> float:
        return sum(self.weights) + max(self.fit, 0)


def route(message: Message, context: Context) -> list[Route]:
    """The message's requests, in order."""
    routes: list[Route] = []
    first = 0
    for cut in _cuts(message, context):
        left = _route(message, range(first, cut), context, fresh=bool(routes))
        right = _route(message, range(cut, len(message.tokens)), context, fresh=True)
        if left.outcome and _repeats(message, left, right):
            right = Route(right.part, left.outcome, True)
        elif not (left.starts and right.starts and min(left.evidence, right.evidence) >= 1) or _related(
            context.form(str(left.outcome)), context.form(str(right.outcome))
        ):
            continue
        routes.append(left)
        first = cut
    last = _route(message, range(first, len(message.tokens)), context, fresh=bool(routes))
    if routes and not last.starts:
        last = Route(last.part, routes[-1].outcome, True)
    return [*routes, last]


def _cuts(message: Message, context: Context) -> list[int]:
    """Where a second request could begin: a joining word or a pause, then a verb."""
    cuts: list[int] = []
    resume = 1
    for at in message.whole[1:]:
        token = message.tokens[at]
        if at < resume or (token.span and token.span.first < at) or not (token.pause or token.word in _JOINERS):
            continue
        verb = at
        while length := message.phrase_at(verb, PHRASES["lead_in"]):
            verb += length
        adds = {message.word(place) for place in range(at, verb + 1)} & {"also", "plus", "another"}
        if adds or (message.word(verb) in context.lexicon.verbs and not message.tokens[verb].span):
            cuts.append(at)
            resume = verb + 1
    return cuts[:6]


def _repeats(message: Message, left: Route, right: Route) -> bool:
    """Whether the right part asks for the same again, with other values: "and also a … on Friday"."""
    if right.outcome not in (None, left.outcome) or not message.has(PHRASES["another"], right.part):
        return False
    kinds = [
        {fit for span in message.spans_in(part) if span.kind == "name" for fit in span.fits}
        for part in (left.part, right.part)
    ]
    return bool(kinds[0] & kinds[1])


def _related(one: Form, other: Form) -> bool:
    """Whether the two are steps of one request, as looking at free times is of booking."""
    return one is other or _leads_to(one, other) or _leads_to(other, one)


def _leads_to(read: Form, write: Form) -> bool:
    return read.plan.sequel is write.plan.outcome or read.plan.outcome in write.plan.reads.values()


def fits(span: Span, form: Form) -> float:
    """1 if the form needs such a value, less if it can only use it, and 0 if it has no place for it."""
    best = 0.0
    for blank in form.blanks:
        kind = blank.field.type
        if span.kind == "name":
            suits = blank.source in span.fits or (not span.fits and blank.field.target and not blank.timed)
        elif span.kind == "when":
            suits = blank.timed or kind in TEMPORAL
        elif span.kind == "number":
            suits = blank.is_numeric
        else:
            suits = kind == span.kind and (kind != "text" or blank.text in span.fits)
        if suits:
            best = max(best, {"needed": 1, "later": 0.4, "trait": 0.6, "filter": 0.6}[blank.role])
    return best


def _case(outcome: Outcome, said: list[Token], spans: list[Span], context: Context) -> Case:
    lexicon, form = context.lexicon, context.form(outcome.id)
    profile, rarity = lexicon.profiles[outcome.id], lexicon.rarity
    weights, score, seen = [], 0.0, set[str]()
    for token in said:
        sense = max(senses(token.word), key=lambda sense: profile.get(sense, 0) * rarity.get(sense, 0))
        weight = 0 if seen.intersection(senses(token.word)[:2]) else profile.get(sense, 0)
        seen.update(senses(token.word)[:2] if weight else ())
        weights.append(weight)
        score += weight * rarity.get(sense, 0)
    suited = [fits(span, form) for span in spans]
    fit = sum(_SPAN_WEIGHT[span.kind] * (suit or -0.4) for span, suit in zip(spans, suited, strict=True))
    explained = sum(token.weight_in(profile) > 0 for token in said) + sum(map(bool, suited))
    coverage = explained / max(len(said) + len(spans), 1)
    if outcome.type in _AMENDS and max(weights, default=0) < 0.75:
        score -= 0.4
    if outcome.type in _AMENDS and not any(_is_own_verb(token, outcome, context) for token in said):
        score -= 0.4
    return Case(outcome, form, weights, fit, score + fit * 0.6, coverage)


def _is_own_verb(token: Token, outcome: Outcome, context: Context) -> bool:
    return (
        _is_verb(token, context)
        and token.weight_in(context.lexicon.profiles[outcome.id]) >= 0.6
        and "#appointment" not in senses(token.word)
    )


def _is_verb(token: Token, context: Context) -> bool:
    return token.word in context.lexicon.verbs or not VERB_GROUPS.isdisjoint(senses(token.word))


def _route(message: Message, part: range, context: Context, fresh: bool) -> Route:
    said = [token for token in message.loose(part) if not _is_refused(message, token)]
    spans = message.spans_in(part)
    cases = [_case(outcome, said, spans, context) for outcome in context.outcomes]
    if not cases:
        return Route(part)
    another = message.has(PHRASES["another"], part)
    if current := next((case for case in cases if case.outcome.id == context.outcome and not fresh), None):
        return _carry_on(message, part, said, current, cases, context)
    previous = next((case for case in cases if case.outcome.id == context.previous and not fresh), None)
    if previous and (follow_up := _follow_up(message, part, previous, cases)):
        return Route(part, follow_up.outcome.id, True, evidence=follow_up.evidence)
    best, *others = _ranked(message, part, cases, spans, context)
    rivals = [c for c in others if c.score > best.score - MARGIN and not _related(c.form, best.form) and c.evidence]
    if _is_convincing(best, said, spans, context):
        if rivals and not _is_plainest(best, rivals):
            return Route(part, unsure=tuple(case.outcome.id for case in (best, *rivals[:3])), evidence=best.evidence)
        return Route(part, best.outcome.id, True, evidence=best.evidence, another=another)
    plausible = max(best.weights, default=0) >= 0.7 and best.coverage >= 0.25
    return Route(part, unsure=(best.outcome.id,) if plausible else (), evidence=best.evidence)


def _is_refused(message: Message, token: Token) -> bool:
    """ "Doesn't want to rebook" is no request to rebook."""
    at = message.tokens.index(token)
    before = [message.word(at - back) for back in (3, 2, 1)]
    return (
        token.word in ("book", "rebook", "cancel", "reschedule", "move", "change")
        and bool((NEGATION - {"no", "cant", "cannot"}).intersection(before))
        and not token.pause
    )


def _ranked(message: Message, part: range, cases: list[Case], spans: list[Span], context: Context) -> list[Case]:
    for case in cases:
        plan = case.form.plan
        if not context.actor.may(case.outcome, context.lexicon.schema):
            case.score -= 0.15
        if plan.product and plan.sequel:
            # Whoever names the thing, or wants a time, is past looking; whoever does not may still be.
            named = any(plan.product in span.fits for span in spans)
            timed = plan.is_timed(plan.product, context.lexicon.schema)
            case.score += -0.5 if named else -0.15 if timed else 0.1
        if message.word(part.start) in CLASSES["question"] | {"is", "are", "does", "did", "has", "any"}:
            case.score += 0.25 * (not case.outcome.write_operation)
        if case.outcome.type in ("book", "reserve") and any(span.kind in ("name", "when") for span in spans):
            case.score += MARGIN
    return sorted(cases, key=lambda case: -case.score)


def _is_plainest(best: Case, rivals: list[Case]) -> bool:
    """A tie between like outcomes goes to the one whose label says nothing that the person did not."""
    return all(
        best.score > rival.score + 0.01 and len(best.outcome.title) < len(rival.outcome.title) for rival in rivals
    )


def _is_convincing(case: Case, said: list[Token], spans: list[Span], context: Context) -> bool:
    """Enough of the message must be about this outcome: one shared word is how requests for other things get in."""
    strong = sum(weight >= 0.6 for weight in case.weights) + sum(
        s.kind == "name" and bool(fits(s, case.form)) for s in spans
    )
    if strong >= 2:
        return case.coverage >= 0.25 and case.evidence >= 1.1
    if not case.outcome.write_operation:
        return case.evidence >= 0.5 and case.coverage >= 0.3
    if case.evidence >= 1.4 and case.coverage >= 0.4:
        return True
    return (
        case.evidence >= 0.35
        and case.coverage > 0.5
        and (strong > 0 or len(context.outcomes) < 4 or case.coverage == 1)
    )


def _follow_up(message: Message, part: range, previous: Case, cases: list[Case]) -> Case | None:
    """What a message means in the light of the request before it, if it does not plainly ask for something else."""
    best = max(cases, key=lambda case: case.score)
    sequel = next((case for case in cases if case.outcome is previous.form.plan.sequel), None)
    if sequel and (sequel.score >= previous.score - MARGIN) and sequel.score >= best.score - 0.3:
        if max(sequel.weights, default=0) >= 0.3 or sequel.fit > previous.fit:
            return sequel
    if previous.score < best.score - 0.3 and max(best.weights, default=0) >= 0.6:
        return None
    if previous.outcome.write_operation:
        again = message.has(PHRASES["another"], part) or message.has(PHRASES["same_again"], part)
        unrelated = [t for t in message.loose(part) if t.word not in CLASSES["relative"] and len(t.word) > 4]
        return previous if again and (not unrelated or previous.coverage > 0.3) else None
    return previous if previous.fit > 0.05 and previous.score >= best.score - 0.3 else None


def _carry_on(
    message: Message, part: range, said: list[Token], current: Case, cases: list[Case], context: Context
) -> Route:
    """A request is under way. Only words that it does not account for can lead elsewhere."""
    another = message.has(PHRASES["another"], part)
    profile = context.lexicon.profiles[current.outcome.id]
    asked = context.asked

    def lead(case: Case) -> float:
        gains = [
            weight
            - max(
                token.weight_in(profile),
                *(token.weight_in(b.terms) for b in current.form.blanks if b.role == "needed"),
                0,
            )
            for token, weight in zip(said, case.weights, strict=True)
        ]
        return sum(gain for gain in gains if gain > 0.25)

    sequel = next((case for case in cases if case.outcome is current.form.plan.sequel), None)
    if sequel and lead(sequel) >= 0.45 and sequel.score >= current.score - 0.3:
        return Route(part, sequel.outcome.id, True, evidence=sequel.evidence)
    for case in sorted(cases, key=lambda case: -case.score)[:2]:
        if case is current or case.score < current.score + 0.25:
            break
        on_the_way = _leads_to(case.form, current.form)
        needed = 1.5 if on_the_way or (asked and asked.text == "prose") else 0.7
        if case.outcome.type in _AMENDS and _amends_current(message, part, said, case, current):
            continue
        if on_the_way and (current.fit > 0 or case.form.plan.product):
            continue
        if lead(case) >= needed and _is_convincing(case, said, message.spans_in(part), context):
            return Route(part, case.outcome.id, True, evidence=case.evidence, another=another)
    starts = max(current.weights, default=0) >= 0.7
    second = (
        starts
        and current.outcome.write_operation
        and any(t.word in ("also", "additional") for t in message.tokens[part.start : part.stop])
    )
    second = second and context.confirming and any(span.kind == "name" for span in message.spans_in(part))
    return Route(part, current.outcome.id, starts, evidence=current.evidence, another=second)


def _amends_current(message: Message, part: range, said: list[Token], case: Case, current: Case) -> bool:
    """ "Change it to Friday" is about the request under way, not about one made on another day."""
    if not current.outcome.write_operation or case.outcome.type == "cancel":
        return False
    words = {message.word(at) for at in part}
    own = [t for t, weight in zip(said, case.weights, strict=True) if weight >= 0.6 and "#change" not in senses(t.word)]
    if words & {"existing", "other", "already", "previous", "current"}:
        return False
    unshared = [
        token
        for token in own
        if not any(token.weight_in(blank.terms) for blank in current.form.blanks if blank.role == "needed")
        and "#appointment" not in senses(token.word)
    ]
    return not unshared and (current.fit > 0 or not own or "my" not in words)
