"""What the interpreter knows of one business's schema, worked out once."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import islice
from types import MappingProxyType
from typing import Literal

from babel import Locale
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sayso.catalog.view import View
from sayso.language.blanks import Blank, TextKind, dimension_terms, field_terms, make_blanks, text_kind
from sayso.language.english import CALENDAR, CLASSES, EMPTY, VERBS, Terms, alike, is_common, terms
from sayso.language.message import Span
from sayso.language.profiles import Profiles, make_profiles
from sayso.language.when import Calendar
from sayso.matching.names import NameIndex, other_forms
from sayso.matching.words import TITLES, stem, words
from sayso.operations.actor import Actor
from sayso.operations.plan import Plan, make_plan
from sayso.schema.models import TEMPORAL, Dimension, Field, Outcome, Schema

SHORTEST_MENDED = 5
SAMPLE = 12
Kind = Literal["people", "places"]
_USE = {"needed": 1.0, "later": 0.4, "trait": 0.6, "filter": 0.6}


@dataclass(frozen=True)
class Form:
    """An outcome as one kind of speaker fills it in."""

    plan: Plan
    blanks: list[Blank]
    is_for_staff: bool

    def blank(self, key: str | None) -> Blank | None:
        return self._by_key.get(key)

    @cached_property
    def _by_key(self) -> dict[str | None, Blank]:
        return {blank.key: blank for blank in reversed(self.blanks)}

    @cached_property
    def wanted_time(self) -> Blank | None:
        """Its last time. At a move, the first is the one that stands."""
        return next((blank for blank in reversed(self.blanks) if blank.timed), None)

    @cached_property
    def takes_a_number(self) -> bool:
        return any(blank.is_numeric for blank in self.blanks)

    @cached_property
    def takes_strangers(self) -> bool:
        return self.is_for_staff or any(blank.text for blank in self.blanks)

    def suits(self, span: Span) -> float:
        """1 if it needs such a value, less if it can only use it, and 0 if it has no place for it."""
        kinds: Iterable[str] = [span.kind]
        if span.kind == "name":
            kinds = span.fits or ["name"]
        elif span.kind == "text":
            kinds = (f"text {kind}" for kind in span.fits)
        return max((self._room.get(kind, 0) for kind in kinds), default=0)

    @cached_property
    def _room(self) -> dict[str, float]:
        room: dict[str, float] = {}
        for blank in self.blanks:
            kinds = [blank.source, blank.field.type, f"text {blank.text}", "number" if blank.is_numeric else None]
            kinds += ["when"] if blank.timed or (blank.field.type in TEMPORAL and blank.role != "trait") else []
            kinds += ["name"] if blank.field.target and not blank.timed else []
            room |= {kind: max(room.get(kind, 0), _USE[blank.role]) for kind in kinds if kind}
        return room


class Lexicon:
    def __init__(
        self,
        schema: Schema,
        locale: str,
        answers: Mapping[str, str] = MappingProxyType({}),
        yes_words: frozenset[str] = frozenset(),
        no_words: frozenset[str] = frozenset(),
    ) -> None:
        self.schema, self.yes_words, self.no_words = schema, yes_words, no_words
        self.locale = Locale.parse(locale.replace("-", "_"))
        self._answers = answers
        self._profiles: dict[str, Profiles] = {}
        self._forms: dict[tuple[str, str, frozenset[str]], Form] = {}

    def form(self, outcome: str, actor: Actor) -> Form:
        key = (outcome, actor.kind, actor.scopes)
        if key not in self._forms:
            plan = make_plan(self.schema.outcome[outcome], self.schema, actor)
            self._forms[key] = Form(plan, make_blanks(plan, self.schema), actor.kind == "staff")
        return self._forms[key]

    def calendar(self, now: datetime, backward: bool = False) -> Calendar:
        return Calendar(now, self._day_first, backward)

    @cached_property
    def headings(self) -> dict[str, Terms]:
        """What each section of answers.md is about: its heading, and less surely the words that only it has."""
        own = {heading: set(words(text)) - EMPTY - CALENDAR for heading, text in self._answers.items()}
        count = Counter(stem(word) for said in own.values() for word in said)
        telling = {
            h: {stem(w): 0.6 for w in said if count[stem(w)] == 1 and stem(w) not in self.own_stems}
            for h, said in own.items()
        }
        return {heading: telling[heading] | terms((heading, 1), ignoring=EMPTY) for heading in own}

    @cached_property
    def _day_first(self) -> bool:
        pattern = self.locale.date_formats["short"].pattern
        return bool(pattern.index("d") < pattern.index("M"))

    @cached_property
    def fields(self) -> list[Field]:
        holders: list[Outcome | Dimension] = [*self.schema.outcome.values(), *self.schema.dimensions]
        return [field for holder in holders for field in holder.fields]

    @cached_property
    def text_kinds(self) -> set[TextKind]:
        return {text_kind(f) for outcome in self.schema.outcome.values() for f in outcome.fields if f.type == "text"}

    @cached_property
    def looks_back(self) -> bool:
        """Whether any date here may lie in the past."""
        traits = (field for dimension in self.schema.dimensions for field in dimension.fields)
        return any(field.looks_back for field in self.fields) or any(field.type == "date" for field in traits)

    @cached_property
    def dimensions(self) -> dict[str, Terms]:
        return {id: dimension_terms(dimension) for id, dimension in self.schema.dimension.items()}

    @cached_property
    def traits(self) -> dict[tuple[str, str], Terms]:
        return {(d.id, f.key): field_terms(f) for d in self.schema.dimensions for f in d.fields if f.key != "name"}

    def profiles(self, speaker: str) -> Profiles:
        """For a customer or for staff: outcomes that are not for them have no say in what their words mean."""
        if speaker not in self._profiles:
            outcomes = [outcome for outcome in self.schema.outcome.values() if outcome.audience in (None, speaker)]
            self._profiles[speaker] = make_profiles(outcomes, self.schema)
        return self._profiles[speaker]

    @cached_property
    def verbs(self) -> frozenset[str]:
        """The words that a request can begin with."""
        texts = (text for outcome in self.schema.outcome.values() for text in (outcome.title, *outcome.examples))
        return VERBS | frozenset(word for text in texts for word in words(text)[:1] if word not in EMPTY)

    @cached_property
    def actions(self) -> frozenset[str]:
        """Words that ask for something to be done before they are any listed value."""
        writes = (outcome for outcome in self.schema.outcomes if outcome.write_operation)
        return VERBS | frozenset(word for outcome in writes for word in words(outcome.id))

    @cached_property
    def own_stems(self) -> frozenset[str]:
        """What the schema calls its things. Alone, such a word is not an entity's name."""
        labels = [*(o.title for o in self.schema.outcome.values()), *(field.title for field in self.fields)]
        labels += [text for d in self.schema.dimension.values() for text in (d.title, *d.aliases)]
        return frozenset(stem(word) for text in (*labels, *VERBS) for word in words(text))

    @cached_property
    def _vocabulary(self) -> list[str]:
        texts = [text for o in self.schema.outcome.values() for text in (o.title, o.description, *o.examples)]
        texts += [*(field.title for field in self.fields), *(d.title for d in self.schema.dimensions), *self.headings]
        said = {
            word
            for text in (*texts, *VERBS, *EMPTY)
            for word in text.split()
            if not word[0].isupper() or text.startswith(word)
        }
        return sorted({word for text in said for word in words(text) if len(word) > 3})

    def mend(self, word: str) -> str:
        """The schema's word, or the everyday one, that this is a slip for."""
        if len(word) < SHORTEST_MENDED or word in self._vocabulary:
            return word
        close = process.extractOne(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
        return close[0] if close else word

    def kind_of(self, dimension: str, view: View) -> Kind | None:
        """Whether "who" or "where" asks for it, going by what it is called and by a few of its names."""
        sample = tuple(entity.name for entity in islice(view.entities(dimension).values(), SAMPLE))
        return _kind(f"{dimension} {self.schema.dimension[dimension].title}", sample)

    def is_on_the_books(self, dimension: str, view: View) -> bool:
        """Whether its entities are people's records: scoped, and named like people or holding a date or a contact."""
        declared = self.schema.dimension[dimension]
        personal = any(field.type in ("date", "phone", "email") for field in declared.fields)
        in_catalog = bool(view.entities(dimension))
        return bool(declared.scopes) and in_catalog and (personal or self.kind_of(dimension, view) == "people")

    @cached_property
    def enums(self) -> dict[str, list[Field]]:
        keys = {field.key for field in self.fields if field.type == "enum"}
        return {key: [f for f in self.fields if f.key == key and f.type == "enum"] for key in sorted(keys)}

    def choices(self, field: Field, view: View) -> tuple[str, ...]:
        """An enum's values: those that it lists, or else those in the catalog."""
        return field.values or tuple(sorted(self._in_catalog(field.key, view)))

    def _in_catalog(self, key: str, view: View) -> Iterable[str]:
        owners = [dimension.id for dimension in self.schema.dimensions if key in dimension.field]
        return {value for owner in owners for value in view.holders(owner, key) if isinstance(value, str)}

    def values(self, key: str, view: View) -> NameIndex:
        """The values of every enum with this key, by their spellings."""
        unlisted = any(not field.values for field in self.enums[key])
        return self._index(key, frozenset(self._in_catalog(key, view) if unlisted else ()))

    @cached_property
    def _index(self) -> Callable[[str, frozenset[str]], NameIndex]:
        @lru_cache(maxsize=256)
        def index(key: str, from_catalog: frozenset[str]) -> NameIndex:
            fields, names = self.enums[key], NameIndex()
            values = from_catalog.union(*(field.values for field in fields))
            taken = {value.lower() for value in values}
            for value in values:
                aliases = [alias for field in fields for alias in field.aliases.get(value, ())]
                names.put(value, [value, *aliases, *(other for other in alike(value) if other not in taken)])
            return names

        return index


@lru_cache(maxsize=4096)
def _kind(called: str, sample: tuple[str, ...]) -> Kind | None:
    if CLASSES["place_dimension"].intersection(words(called)):
        return "places"
    openers = [word for name in sample for word in words(name)[:1]]
    personal = sum(word in TITLES or bool(other_forms(word) and not is_common(word)) for word in openers)
    return "people" if CLASSES["people_dimension"].intersection(words(called)) or personal * 4 > len(sample) else None
