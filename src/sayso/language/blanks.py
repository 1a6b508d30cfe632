"""The blanks that a message can fill for one outcome, and the words that point to each."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sayso.language.english import CLASSES, DIRECTION, GRAMMAR, Terms, terms
from sayso.matching.words import spaced, words
from sayso.operations.plan import Plan
from sayso.schema.models import NUMERIC, TEMPORAL, Dimension, Field, Schema

Role = Literal["needed", "later", "trait", "filter"]
TextKind = Literal["person", "place", "title", "prose", "code"]
Direction = Literal["from", "to"]
_BLAND = GRAMMAR | CLASSES["bland"]


@dataclass(eq=False)
class Blank:
    key: str
    field: Field
    role: Role
    """Needed by the outcome or its reads, or by a write that may follow; an entity's trait; or a name that narrows."""
    terms: Terms
    timed: bool = False
    """An entity that is chosen by when it is."""
    text: TextKind | None = None
    owner: str | None = None
    """For a trait, its dimension."""
    direction: Direction | None = None
    distinct: Terms = dataclasses.field(default_factory=dict)
    """Its terms, less what it shares with blanks that a value might go to instead."""

    @cached_property
    def head(self) -> Terms:
        """The last word of its label, by which people refer to it."""
        return terms((self.field.title.split()[-1], 1))

    def counts(self, group: str) -> bool:
        """Whether it is about one of the groups of synonyms: people, money, days."""
        return f"#{group}" in self.terms

    @property
    def source(self) -> str | None:
        """Where its names are listed: a dimension, or `=key` for an enum."""
        return f"={self.field.key}" if self.field.type == "enum" else self.field.target

    @property
    def is_personal(self) -> bool:
        """It says who the person is, and so holds for all that they ask for at once."""
        return self.text == "person" or self.field.type in ("phone", "email")

    @property
    def is_numeric(self) -> bool:
        listed = self.field.values
        return self.field.type in NUMERIC or (bool(listed) and all(v.replace(".", "", 1).isdigit() for v in listed))


def make_blanks(plan: Plan, schema: Schema) -> list[Blank]:
    blanks = list(_blanks(plan, schema))
    for blank in blanks:
        rivals = [other for other in blanks if other is not blank and _are_rivals(blank, other)]
        if rivals:
            blank.direction = _end_of_a_stretch(blank, rivals, blanks) or _direction(blank.field) or _opposite(rivals)
        blank.distinct = _distinct(blank, blanks)
        if owner := next(
            (other for other in blanks if blank.key.startswith(f"{other.key}.") and other.direction), None
        ):
            blank.direction, blank.distinct = owner.direction, blank.distinct | owner.distinct
    return blanks


def _distinct(blank: Blank, blanks: list[Blank]) -> Terms:
    # A yes-or-no field is set by a mere mention, so no other blank's word may do that.
    flag = blank.field.type == "boolean"
    others = [
        o.terms for o in blanks if o is not blank and o.role != "filter" and (o.field.type == blank.field.type) != flag
    ]
    shared = {sense: max((terms.get(sense, 0) for terms in others), default=0) for sense in blank.terms}
    return {sense: weight - 0.9 * min(weight, shared[sense]) for sense, weight in blank.terms.items()}


def _blanks(plan: Plan, schema: Schema) -> Iterator[Blank]:
    # What is said about a time's day fills its read's date, so the person fills only the time.
    timed = {key for key in plan.reads if plan.is_timed(key, schema)}
    implied = {f.key for key in timed for f in plan.reads[key].fields if f.type in TEMPORAL and not f.looks_back}
    later = {f.key: f for f in plan.sequel.fields if f.key not in plan.fields} if plan.sequel else {}
    fields = {key: field for key, field in plan.fields.items() if key not in implied} | later
    for key, field in fields.items():
        text = text_kind(field) if field.type == "text" else None
        yield Blank(key, field, "later" if key in later else "needed", _terms(field, schema), key in timed, text)
    targets = {field.target for field in fields.values()}
    linked = {end for link in schema.relationships for end in (link.source, link.target)}
    for dimension in schema.dimensions:
        # Any dimension may be a link of something that a read produces.
        if dimension.id not in targets and (plan.reads or (dimension.id in linked and targets & linked)):
            field = Field(key=dimension.id, type="dimension", label=dimension.title)
            yield Blank(dimension.id, field, "filter", _terms(field, schema))
    shared = {field.key for read in plan.reads.values() for field in read.fields}
    owners = {key: field.target for key, field in fields.items() if field.target}
    for key, target in (owners | {id: id for id in linked - targets if targets & linked}).items():
        for trait in schema.dimension[target].fields:
            if trait.key not in shared | {"name", "start", "end"} and _tells_apart(trait):
                yield Blank(f"{key}.{trait.key}", trait, "trait", _terms(trait, schema), owner=target)


def _tells_apart(trait: Field) -> bool:
    return trait.type in ("enum", "boolean", "date", "phone", "email") or (trait.disambiguator and not trait.target)


def dimension_terms(dimension: Dimension) -> Terms:
    return terms((dimension.title, 1), (spaced(dimension.id), 0.9), (" ".join(dimension.aliases), 1))


def field_terms(field: Field) -> Terms:
    return terms((field.title, 1), (spaced(field.key), 1), (field.description, 0.4), ignoring=_BLAND)


def _terms(field: Field, schema: Schema) -> Terms:
    own = field_terms(field) | (terms(("money", 1)) if field.currency else {})
    return dimension_terms(schema.dimension[field.target]) | own if field.target else own


def text_kind(field: Field) -> TextKind:
    said = {*words(field.title), *spaced(field.key).split()}
    if said & CLASSES["place_field"]:
        return "place"
    if said & CLASSES["code_field"] and "name" not in said:
        return "code"
    if said == {"name"} or spaced(field.key) == "name" or said & CLASSES["person_field"]:
        return "person"
    return "prose" if said & CLASSES["prose_field"] else "title"


def _are_rivals(one: Blank, other: Blank) -> bool:
    if one.role in ("trait", "filter") or other.role in ("trait", "filter"):
        return False
    a, b = one.field, other.field
    if a.type == b.type == "enum":
        return bool(set(a.values) & set(b.values))
    return (a.type, a.target, one.text) == (b.type, b.target, other.text) and a.type not in NUMERIC


def _end_of_a_stretch(blank: Blank, rivals: list[Blank], blanks: list[Blank]) -> Direction | None:
    """One arrives at an inn and departs from a port, so of two dates the first is the start, unless their keys say."""
    pair = [other for other in blanks if other is blank or other in rivals]
    if blank.field.type not in TEMPORAL or len(pair) != 2 or any(other.field.looks_back for other in pair):
        return None
    first, second = (set(spaced(other.key).split()) for other in pair)
    backward = first & DIRECTION["stretch_to"] or second & DIRECTION["stretch_from"]
    return "from" if (blank is pair[0]) != bool(backward) else "to"


def _direction(field: Field) -> Direction | None:
    # A description's "to" and "in" are mostly grammar, so only a key or a label is trusted with those.
    for said in (words(f"{spaced(field.key)} {field.title}"), set(words(field.description)) - {"in", "to", "out"}):
        starts, ends = DIRECTION["field_from"].intersection(said), DIRECTION["field_to"].intersection(said)
        if bool(starts) != bool(ends):
            return "from" if starts else "to"
    return None


def _opposite(rivals: list[Blank]) -> Direction | None:
    pointed = {_direction(rival.field) for rival in rivals}
    return "from" if pointed == {"to"} else "to" if pointed == {"from"} else None
