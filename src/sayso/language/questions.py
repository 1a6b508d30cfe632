"""Tells a side question from a request or an answer, and what it asks for."""

from sayso.language.context import Context
from sayso.language.english import CLASSES, PHRASES, VERB_GROUPS, VERBS, senses
from sayso.language.message import Message, Span
from sayso.language.reading import Give, Inquire

_OPENERS = frozenset(
    {
        "and",
        "also",
        "sorry",
        "oh",
        "ok",
        "okay",
        "but",
        "so",
        "hi",
        "hello",
        "hey",
        "wait",
        "btw",
        "first",
        "actually",
        "please",
    }
)
_SPEAKERS = frozenset({"i", "you", "we"})
_TELLING = frozenset({"tell", "know", "give", "confirm", "provide", "wondering"})
_IMPLIED = {"where": "#where", "wheres": "#where", "long": "#duration"}


def opening(message: Message, sentence: range) -> int:
    return next((at for at in sentence if message.word(at) not in _OPENERS), sentence.start)


def is_question(message: Message, sentence: range) -> bool:
    first = opening(message, sentence)
    if message.phrase_at(first, PHRASES["suggestion"]) or (
        message.tokens[first].span and "?" not in message.ending(sentence)
    ):
        return False
    word, second = message.word(first), message.word(first + 1)
    inverted = word in CLASSES["auxiliary"] and (
        word not in ("do", "have", "may", "will", "am") or second in _SPEAKERS | {"they"}
    )
    return word in CLASSES["question"] or inverted or word == "tell" or "?" in message.ending(sentence)


def inquiry(message: Message, sentence: range, context: Context) -> Inquire | None:
    """The question, if the catalog or answers.md may hold its answer."""
    first = opening(message, sentence)
    spans = message.spans_in(sentence)
    if _is_request(message, sentence, first):
        return None
    names = tuple(Give(source, span.words) for span in spans if (source := _dimension_of(span, context)))
    fields = _fields(message, sentence, {name.key for name in names}, context)
    heading = _heading(message, sentence, context)
    timed = any(span.kind == "when" for span in spans)
    dimension = None if timed else _dimension(message, sentence, first, names, context)
    if message.word(first) in ("when", "whens") and not (fields or heading):
        return None
    if (
        fields
        or heading
        or dimension
        or (len({name.key for name in names}) > 1 and not timed and message.word(first) in ("does", "is"))
    ):
        return Inquire(message.quote(sentence.start, sentence.stop - 1), names, fields, dimension, heading)
    return None


def _is_request(message: Message, sentence: range, first: int) -> bool:
    """ "Can I book…" is a question only in form."""
    polite = message.word(first) in ("can", "could", "would", "will", "may") and message.word(first + 1) in _SPEAKERS
    following = [message.word(at) for at in range(first + 2, min(first + 5, sentence.stop))]
    asks_about = any(message.word(at) in CLASSES["question"] for at in sentence)
    acts = VERBS.intersection(following) - {"check", "see", "show", "pay", "ask", "send", "find"}
    changes = {"make", "do", "come", "put", "try", "use", "go"}.intersection(following)
    return (
        polite
        and not _TELLING.intersection(following)
        and not asks_about
        and bool(acts or changes or message.spans_in(sentence))
    )


def _dimension_of(span: Span, context: Context) -> str | None:
    known = (
        [source for source in span.fits if source in context.lexicon.schema.dimension] if span.kind == "name" else []
    )
    return max(known, key=span.fits.__getitem__, default=None)


def _fields(message: Message, sentence: range, named: set[str], context: Context) -> tuple[str, ...]:
    """The entity fields that it asks for. Those of a named entity are preferred."""
    asked = {sense for token in message.loose(sentence) for sense in senses(token.word)} - VERB_GROUPS
    asked |= {_IMPLIED[word] for at in sentence if (word := message.word(at)) in _IMPLIED}
    asked |= {"#price"} if message.has(PHRASES["price_question"], sentence) else set()
    lexicon = context.lexicon
    asked -= {sense for terms in lexicon.dimensions.values() for sense in terms if sense[0] != "#"}
    found = [
        (dimension.id, field.key)
        for dimension in lexicon.schema.dimensions
        for field in context.view.fields(dimension.id)
        if any(lexicon.traits.get((dimension.id, field.key), {}).get(sense, 0) >= 0.75 for sense in asked)
    ]
    return tuple(dict.fromkeys(key for id, key in found if id in named)) or tuple(
        dict.fromkeys(key for _, key in found)
    )


def _heading(message: Message, sentence: range, context: Context) -> str | None:
    said = message.loose(sentence)
    implied = {_IMPLIED[word] for at in sentence if (word := message.word(at)) in _IMPLIED}

    def score(heading: str) -> float:
        terms = context.lexicon.headings[heading]
        stems = sum(sense[0] != "#" for sense in terms)
        matched = sum(token.weight_in(terms) for token in said) + 0.7 * len(implied & terms.keys())
        return matched * (1 if matched * 4 >= len(said) else 0) / max(stems, 1) ** 0.3

    best = max(context.lexicon.headings, key=score, default=None)
    return best if best and score(best) >= 0.55 else None


def _dimension(message: Message, sentence: range, first: int, names: tuple[Give, ...], context: Context) -> str | None:
    """The kind of thing asked for: "which branches…", "who does…", "what does she do"."""
    word, schema = message.word(first), context.lexicon.schema
    listed = [
        d.id for d in schema.dimensions if context.view.entities(d.id) and d.id not in schema.producers and not d.scopes
    ]
    listed = [id for id in listed if id not in {name.key for name in names}]
    if word not in CLASSES["question"] and word != "tell":
        return None
    if any("#free" in senses(token.word) for token in message.loose(sentence)) and names:
        return None
    for token in message.loose(range(first, min(first + 5, sentence.stop))):
        if found := next((id for id in listed if token.weight_in(context.lexicon.dimensions[id]) >= 0.9), None):
            return found
    kind = "people" if word.startswith("who") else "places" if word.startswith("where") else None
    if kind or (names and {"do", "does", "offer"} & {message.word(at) for at in sentence[2:]}):
        subjects = {name.key for name in names}
        linked = {
            end
            for link in schema.relationships
            if not subjects or subjects & {link.source, link.target}
            for end in (link.source, link.target)
        }
        return next(
            (
                id
                for id in listed
                if id in linked
                and context.kind_of(id) == kind
                and (names or kind == "places" or not message.loose(sentence))
            ),
            None,
        )
    return None
