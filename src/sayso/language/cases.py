"""The case for each outcome: its own words in the message, and the blanks that the message's values fit."""

from functools import cached_property
from itertools import pairwise
from math import log

from msgspec import Struct

from sayso.language.context import Context
from sayso.language.english import CLASSES, NEGATION, PHRASES, VERBS, Terms, senses
from sayso.language.lexicon import Form
from sayso.language.message import Message, Span, Token
from sayso.language.mood import is_polite, is_question
from sayso.matching.words import stem
from sayso.schema.models import Outcome

STRONG = 0.6  # a word of the label or of an example, or a synonym of one
CLOSE = 0.3  # scores within this are near enough for what came before to decide
STORY = 8  # words
BELIEVED = 0.45
_REPORTING = CLASSES["telling"] | CLASSES["opener"] | {"me", "see", "out", "check"}
_SPAN_WEIGHT = {"name": 0.6, "when": 0.3, "number": 0.15, "phone": 0.4, "email": 0.4, "text": 0.25}
_REFUSING = NEGATION - {"no", "cant", "cannot"}


class Case(Struct):
    outcome: Outcome
    form: Form
    weights: list[float]
    """Of each word of the hearing."""
    belief: float
    """Its probability, where the schema has enough examples to learn that from; else 0."""
    fit: float
    named: int
    """How many of the names said are ones that it can use."""
    coverage: float
    """How much of the message it explains."""
    score: float = 0.0

    @property
    def evidence(self) -> float:
        return sum(self.weights) + max(self.fit, 0) + self.belief

    @property
    def strongest(self) -> float:
        return max(self.weights, default=0)


class Hearing:
    """One part of a message, weighed against every outcome."""

    def __init__(self, message: Message, part: range, context: Context) -> None:
        self.message, self.part, self.context = message, part, context
        self.spans = message.spans_in(part)
        places = [at for at in part if message.is_free(at, at) and message.tokens[at].is_content]
        self.said = [message.tokens[at] for at in places]
        after_with = (message.tokens[at] for at in places if message.word(at - 1) == "with")
        self._companions = {token.start for token in after_with if token.is_proper and self.spans}
        self._stems = {stem(message.word(at)) for at in part}
        self._saying = context.profiles.sayings.get(
            tuple(token.plain for token in message.tokens[part.start : part.stop])
        )
        self._force = [_force(message, at) for at in places]
        self._profiles = context.profiles
        self.beliefs = self._profiles.learner.beliefs(message, part) if self._profiles.learner else {}
        self._asks = self._asks_to_be_told()
        self.cases = sorted(map(self._case, context.outcomes), key=lambda case: -case.score)

    def case_for(self, outcome: str | None) -> Case | None:
        return next((case for case in self.cases if case.outcome.id == outcome), None)

    def _asks_to_be_told(self) -> bool:
        openers = {
            self.message.word(at)
            for at in self.part
            if self.message.tokens[at].pause or self.message.word(at - 1) in _REPORTING
        }
        sentences = [s for s in self.message.sentences() if s.start in self.part and is_question(self.message, s)]
        polite = any(
            is_polite(self.message, at) or (self.message.word(at - 1) == "to" and self.message.word(at) == "book")
            for at in self.part
        )
        return (
            bool(openers & CLASSES["question"])
            or self.message.word(self.part.start) == "any"
            or (bool(sentences) and not polite)
        )

    def _case(self, outcome: Outcome) -> Case:
        form, profile, rarity = self.context.form(outcome.id), self._profiles.words[outcome.id], self._profiles.rarity
        weights, score, seen = [], 0.0, set[str]()
        for token, force in zip(self.said, self._force, strict=True):
            worth, sense = max((profile.get(sense, 0) * rarity.get(sense, 0), sense) for sense in senses(token.word))
            counts = bool(worth) and sense not in seen
            seen.update(senses(token.word) if counts else ())
            weights.append(profile[sense] * force if counts else 0)
            score += worth * force * counts
        suited = [form.suits(span) or self._is_its_word(span, profile) for span in self.spans]
        fit = sum(_SPAN_WEIGHT[span.kind] * (suit or -0.4) for span, suit in zip(self.spans, suited, strict=True))
        named = sum(span.kind == "name" and suit > 0 for span, suit in zip(self.spans, suited, strict=True))
        telling = [
            token
            for token in self.said
            if token.weight_in(profile) or not (_may_be_a_value(token, form) or token.start in self._companions)
        ]
        explained = sum(token.weight_in(profile) > 0 for token in telling) + sum(map(bool, suited))
        coverage = explained / max(len(telling) + len(self.spans), 1)
        case = Case(outcome, form, weights, self.beliefs.get(outcome.id, 0), fit, named, coverage)
        learnt = 0.3 * (log(case.belief + 1e-9) + fit) + 0.1 * score + self._opening_verb(outcome)
        if self._saying == outcome.id:
            case.belief, learnt, score = max(case.belief, 0.9 * bool(self.beliefs)), learnt + 1, score + 1
        case.score = learnt + 0.2 * self._prior(case) if self.beliefs else score + 0.6 * fit + self._prior(case)
        return case

    def _opening_verb(self, outcome: Outcome) -> float:
        """An order begins with its verb, and "show" is the verb of no write."""
        verb = self.message.word(self.part.start)
        if verb in CLASSES["showing"]:
            return -0.3 * outcome.write_operation
        return 0.2 * (verb == outcome.title.partition(" ")[0].lower())

    def _is_its_word(self, span: Span, profile: Terms) -> float:
        """A name may also be a word of the outcome's own examples."""
        said = self.message.tokens[span.first : span.last + 1]
        return 0.6 * (span.kind == "name" and all(token.weight_in(profile) >= STRONG for token in said))

    def _prior(self, case: Case) -> float:
        outcome, plan, schema = case.outcome, case.form.plan, self.context.lexicon.schema
        prior = 0.0 if self.context.actor.may(outcome, schema) else -0.04
        if outcome.type in ("change", "cancel") and not self._has_its_verb(case):
            prior -= 0.3 if case.strongest >= 0.75 and not self.wants_a_new_one else 0.7 + self.wants_a_new_one
        if not outcome.write_operation:
            prior += 0.35 * self._asks
        mine = self.message.word(self.part.start) == "my" and len(self.part) == 2
        if plan.product and not plan.sequel and (mine or self.message.has(PHRASES["already_arranged"], self.part)):
            prior += 0.5
        elif plan.product and not plan.sequel and self._is_about_a_new_one(case):
            prior -= 0.6
        if plan.product and plan.sequel:
            prior -= 0.6 * self.message.has(PHRASES["when_is_mine"], self.part)
            # Whoever names the thing, or wants a time, is past looking; whoever does not may still be.
            named = any(plan.product in span.fits for span in self.spans)
            prior += -0.5 if named else -0.15 * (not self._asks) if plan.is_timed(plan.product, schema) else 0.1
        # Of like outcomes, the plainest is meant unless the rest of another's label is said.
        prior -= 0.07 * len(self._profiles.labels[outcome.id] - self._stems) * (not self.beliefs)
        prior -= 0.25 * (outcome.type == "lead" and case.strongest < 0.9)
        if outcome.type in ("book", "reserve") and any(span.kind in ("name", "when") for span in self.spans):
            prior += 0.12
        return prior

    def _is_about_a_new_one(self, case: Case) -> bool:
        """ "An appointment" is not yet made, and "see someone" lists nothing."""
        telling = [token for token, weight in zip(self.said, case.weights, strict=True) if weight >= STRONG]
        mine = any(
            self.message.said(range(at - 2, at)) & {"my", "our"}
            for at in self.part
            if self.message.tokens[at] in telling
        )
        tells_a_story = len(self.part) > STORY and not mine and not self._asks and case.outcome.type == "list"
        return (
            self.wants_a_new_one or [token.word for token in telling] == ["see"] or (tells_a_story and not self.beliefs)
        )

    @cached_property
    def wants_a_new_one(self) -> bool:
        words = [self.message.word(at) for at in self.part]
        indefinite = any(a in ("a", "an") and "#appointment" in senses(b) for a, b in pairwise(words))
        return indefinite and {"have", "has", "got"}.isdisjoint(words)

    def _has_its_verb(self, case: Case) -> bool:
        """Neither "my appointment" alone nor "just moved here" asks for anything to be changed."""
        its_own = {f"#{case.outcome.type}", *senses(case.outcome.title.partition(" ")[0].lower())}
        return any(
            weight >= STRONG
            and (not its_own.isdisjoint(senses(token.word)) or (bool(self.beliefs) and token.word in VERBS))
            and not (token.word.endswith("ed") and self.wants_a_new_one)
            for token, weight in zip(self.said, case.weights, strict=True)
        )


def _force(message: Message, at: int) -> float:
    """A verb asks for little when it is refused ("doesn't want to rebook") or tells of a state ("have set")."""
    word, previous = message.word(at), message.word(at - 1)
    if word == "moved" and message.has(PHRASES["moved_house"]):
        return 0
    if message.tokens[at].pause:
        return 1
    if word not in VERBS:
        return 0.3 if word.endswith("ed") and "#find" in senses(word) else 1
    lead_in = range(max(place for place in range(at + 1) if message.tokens[place].pause), at)[-3:]
    refused = message.said(lead_in) & _REFUSING and previous not in CLASSES["determiner"] | {
        "not",
        "didnt",
    }
    return 0.3 if refused or previous in CLASSES["before_participle"] else 1


def _may_be_a_value(token: Token, form: Form) -> bool:
    """A name that no list holds is no sign of a request for something else, where the form has room for one."""
    return token.is_proper and form.takes_strangers and (token.capital or form.is_for_staff)


def is_convincing(case: Case, few_outcomes: bool) -> bool:
    """Enough of the message must be about this outcome: one shared word is how requests for other things get in."""
    if case.belief:
        return case.belief >= (BELIEVED if case.coverage >= 0.2 else 2 * BELIEVED)
    strong = sum(weight >= STRONG for weight in case.weights) + case.named
    # A thing that the business offers, and a time for it, are a request whatever else is said.
    if (case.named and case.fit >= 0.85 and case.form.plan.reads) or (
        case.named > 1 and case.outcome.type == "purchase"
    ):
        return True
    if strong >= 2:
        return case.coverage >= 0.25 and case.evidence >= 1.1
    if not case.outcome.write_operation:
        return case.evidence >= 0.5 and case.coverage >= 0.3 and (few_outcomes or strong > 0)
    if case.coverage >= 0.4 and (
        case.evidence >= 1.4 or (case.strongest >= 0.9 and case.coverage >= 0.5 and few_outcomes)
    ):
        return True
    return (
        case.evidence >= 0.35
        and case.coverage > 0.5
        and (strong > 0 or few_outcomes or (case.coverage == 1 and case.fit > 0.4))
    )
