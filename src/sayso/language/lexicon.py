"""What the interpreter knows of one business's schema, worked out once."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import islice
from math import log
from typing import Literal

from babel import Locale
from rapidfuzz import process
from rapidfuzz.distance import OSA

from sayso.catalog.view import View
from sayso.language.blanks import Blank, TextKind, dimension_terms, field_terms, make_blanks, text_kind
from sayso.language.english import CLASSES, EMPTY, OUTCOME_TYPES, VERBS, Terms, alike, is_common, senses, terms
from sayso.language.when import Calendar
from sayso.matching.names import NameIndex, other_forms
from sayso.matching.words import TITLES, spaced, stem, words
from sayso.operations.actor import Actor
from sayso.operations.plan import Plan, make_plan
from sayso.schema.models import WHY, Field, Outcome, Schema

SHORTEST_MENDED = 5
SAMPLE = 12


@dataclass(frozen=True)
class Form:
    """An outcome as one kind of speaker fills it in."""

    plan: Plan
    blanks: list[Blank]

    def blank(self, key: str | None) -> Blank | None:
        return next((blank for blank in self.blanks if blank.key == key), None)


class Lexicon:
    def __init__(
        self,
        schema: Schema,
        locale: str,
        headings: tuple[str, ...] = (),
        yes_words: frozenset[str] = frozenset(),
        no_words: frozenset[str] = frozenset(),
    ) -> None:
        self.schema, self.yes_words, self.no_words = schema, yes_words, no_words
        self.locale = Locale.parse(locale.replace("-", "_"))
        self.headings = {heading: terms((heading, 1), ignoring=EMPTY) for heading in headings}
        self._forms: dict[tuple[str, str, frozenset[str]], Form] = {}

    def form(self, outcome: str, actor: Actor) -> Form:
        key = (outcome, actor.kind, actor.scopes)
        if key not in self._forms:
            plan = make_plan(self.schema.outcome[outcome], self.schema, actor)
            self._forms[key] = Form(plan, make_blanks(plan, self.schema))
        return self._forms[key]

    def calendar(self, now: datetime, backward: bool = False) -> Calendar:
        return Calendar(now, self._day_first, backward)

    @cached_property
    def _day_first(self) -> bool:
        pattern = self.locale.date_formats["short"].pattern
        return pattern.index("d") < pattern.index("M")

    @cached_property
    def fields(self) -> list[Field]:
        holders = (*self.schema.outcome.values(), *self.schema.dimensions)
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

    @cached_property
    def profiles(self) -> dict[str, Terms]:
        """The words that ask for each outcome."""
        return {id: _profile(outcome, self.schema) for id, outcome in self.schema.outcome.items()}

    @cached_property
    def rarity(self) -> Terms:
        """A sense that few outcomes share says more about which is meant."""
        count = len(self.profiles) - 1
        shared: Counter[str] = Counter()
        for profile in (profile for id, profile in self.profiles.items() if id != WHY):
            shared.update({sense: min(1, weight * 1.5) for sense, weight in profile.items()})
        return {sense: min(1, log(1 + count / share) / log(1 + count)) for sense, share in shared.items()}

    @cached_property
    def verbs(self) -> frozenset[str]:
        """The words that a request can begin with."""
        texts = (text for outcome in self.schema.outcome.values() for text in (outcome.title, *outcome.examples))
        return VERBS | frozenset(word for text in texts for word in words(text)[:1] if word not in EMPTY)

    @cached_property
    def own_stems(self) -> frozenset[str]:
        """What the schema calls its things. Alone, such a word is not an entity's name."""
        labels = [*(o.title for o in self.schema.outcome.values()), *(field.title for field in self.fields)]
        labels += [text for d in self.schema.dimension.values() for text in (d.title, *d.aliases)]
        return frozenset(stem(word) for text in (*labels, *VERBS) for word in words(text))

    @cached_property
    def _vocabulary(self) -> list[str]:
        texts = [text for o in self.schema.outcome.values() for text in (o.title, o.description)]
        texts += [*(field.title for field in self.fields), *(d.title for d in self.schema.dimensions), *self.headings]
        return sorted({word for text in (*texts, *VERBS, *EMPTY) for word in words(text) if len(word) > 3})

    def mend(self, word: str) -> str:
        """The schema's word, or the everyday one, that this is a slip for."""
        if len(word) < SHORTEST_MENDED or senses(word)[0] in self.rarity:
            return word
        close = process.extractOne(word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(word) > 8))
        return close[0] if close else word

    def kind_of(self, dimension: str, view: View) -> Literal["people", "places"] | None:
        """Whether "who" or "where" asks for it, going by what it is called and by a few of its names."""
        called = words(f"{dimension} {self.schema.dimension[dimension].title}")
        if CLASSES["place_dimension"].intersection(called):
            return "places"
        names = [words(entity.name) for entity in islice(view.entities(dimension).values(), SAMPLE)]
        personal = sum(
            name[0] in TITLES or bool(other_forms(name[0]) and not is_common(name[0])) for name in names if name
        )
        return "people" if CLASSES["people_dimension"].intersection(called) or personal * 4 > len(names) else None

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


def _profile(outcome: Outcome, schema: Schema) -> Terms:
    things = [schema.dimension[id] for id in (*outcome.produces, *(f.target for f in outcome.fields if f.target))]
    return terms(
        (outcome.title, 1),
        (spaced(outcome.id), 0.9),
        (OUTCOME_TYPES.get(outcome.type or "", ""), 0.9 if outcome.write_operation else 0.5),
        (" ".join(outcome.examples), 0.8),
        (f"{outcome.description} {outcome.guidance}", 0.5),
        (" ".join(text for thing in things for text in (thing.title, *thing.aliases)), 0.5),
        (" ".join(field.title for field in outcome.fields), 0.3),
        (" ".join(field.description for field in outcome.fields), 0.15),
        ignoring=EMPTY,
    )
