"""Tells a side question from a request or an answer, and what it asks for."""

from collections.abc import Iterator

from sayso.language.cases import Hearing
from sayso.language.context import Context
from sayso.language.english import CLASSES, PHRASES, VERB_GROUPS, senses
from sayso.language.message import Message, Span
from sayso.language.mood import is_question, is_request, opening
from sayso.language.reading import Give, Inquire

_IMPLIED = {"where": "#where", "wheres": "#where", "long": "#duration"}
_UNTELLING = {"#free", "#add"}  # "gluten free" and "a new one" are not about opening
_FOR_A_SORT = ("which one is", "which ones are", "which is", "which are", "any", "do you have any", "have you got any")
_ASKING = CLASSES["question"] | {"is", "are", "does", "do", "will"}


def claim_questions(message: Message, context: Context) -> list[Inquire]:
    """Those that the catalog or answers.md may answer. Their words are spent, so a name asked about is not chosen."""
    if again := _same_question(message, context) or _bare_listing(message, context):
        message.take("talk", 0, len(message.tokens) - 1)
        return [again]
    found = []
    for clause in _clauses(message):
        if (
            is_question(message, clause)
            and not is_request(message, clause)
            and not message.has(PHRASES["why"], clause[:3])
        ):
            question = _inquiry(message, clause, context)
            if question and not _asks_for_an_outcome(message, clause, question, context):
                found.append(question)
                message.take("talk", clause.start, clause.stop - 1)
            elif found and not question and _is_beyond_us(message, clause, context):
                found.append(Inquire(message.quote(clause.start, clause.stop - 1)))
                message.take("talk", clause.start, clause.stop - 1)
    return found


def _is_beyond_us(message: Message, clause: range, context: Context) -> bool:
    """A second question that has no answer is owned up to, and not passed over."""
    plain = message.loose(clause) and not message.spans_in(clause)
    return bool(plain) and not any(
        case.strongest or case.belief > 0.5 for case in Hearing(message, clause, context).cases
    )


def written_answer(message: Message, context: Context) -> list[Inquire]:
    """For a statement that asks for no outcome, and that answers.md covers: "I need somewhere to park"."""
    heading = _heading(message, message.whole, context)
    return [Inquire(message.text, heading=heading)] if heading else []


def _bare_listing(message: Message, context: Context) -> Inquire | None:
    """ "List the branches"."""
    if message.word(0) not in ("list", "what", "which") or message.spans or len(message.tokens) not in (2, 3):
        return None
    noun = message.tokens[-1]
    found = next((id for id in context.listed if noun.weight_in(context.lexicon.dimensions[id]) >= 0.9), None)
    return Inquire(message.text, dimension=found) if found and noun.word.endswith("s") else None


def _same_question(message: Message, context: Context) -> Inquire | None:
    """ "And a trim?", after "how much is a cut?"."""
    if not context.inquired or not message.phrase_at(0, PHRASES["likewise"]) or message.loose(message.whole):
        return None
    names = _names(message.spans, context)
    return Inquire(message.text, names, context.inquired) if names and len(names) == len(message.spans) else None


def _clauses(message: Message) -> Iterator[range]:
    """Sentences, with a question that follows a comma or an "and" cut off from what came before."""
    for sentence in message.sentences():
        first = sentence.start
        for at in sentence[1:]:
            joined = message.tokens[at].pause or message.word(at - 1) in ("and", "also", "btw")
            asks = message.word(at) in _ASKING and message.is_free(at, at)
            if joined and asks and opening(message, range(first, sentence.stop)) < at:
                yield range(first, at)
                first = at
        yield range(first, sentence.stop)


def _inquiry(message: Message, clause: range, context: Context) -> Inquire | None:
    first, spans = opening(message, clause), message.spans_in(clause)
    opener, words = message.word(first), message.quote(clause.start, clause.stop - 1)
    names = _names(spans, context)
    sorts = [sort for span in spans if not _dimension_of(span, context) and (sort := _sort(span, context))]
    if opener.startswith(("who", "where")):
        names += tuple(sorts)
    named = {name.key.partition(".")[0] for name in names}
    fields, heading = _fields(message, clause, named, context), _heading(message, clause, context)
    if named & context.filled and message.phrase_at(first, PHRASES["doubts"]):
        heading = _heading(message, clause, context, with_names=True)  # it asks about the thing, and not for it
        return Inquire(words, heading=heading)
    if (sort := _of_one_sort(message, clause, context)) and set(fields) <= {sort.key.partition(".")[2]}:
        return Inquire(words, (sort,), dimension=sort.key.partition(".")[0])
    if opener in ("is", "are") and sorts and sorts[0].key.partition(".")[0] in named:
        fields = fields or (sorts[0].key.partition(".")[2],)  # "is the Sumatra dark?"
    if opener == "will" and not names and "price" in fields and message.word(first + 1) in ("i", "we"):
        return Inquire(words, heading=heading)  # "will I be charged?" wants no price list
    if not names and _implied(message, clause) == {"#price"}:
        names = _names(message.spans, context)  # "I'd like a trim. How much is it?"
    about_times = opener in ("when", "whens") or any(span.kind == "when" for span in spans)
    dimension = None if about_times else _kind_asked_for(message, clause, named, context)
    about_a_link = len(named) > 1 and opener in ("does", "is") and not about_times
    wants_more = message.loose(clause) or message.has(PHRASES["price_question"], clause)
    about_someone = named and opener in ("what", "whats", "how") and not about_times and wants_more
    if (
        fields
        or heading
        or dimension
        or about_a_link
        or about_someone
        or message.has(PHRASES["hours_question"], clause)
    ):
        return Inquire(words, names, fields, dimension, heading)
    return None


def _names(spans: list[Span], context: Context) -> tuple[Give, ...]:
    return tuple(Give(source, span.words) for span in spans if (source := _dimension_of(span, context)))


def _of_one_sort(message: Message, clause: range, context: Context) -> Give | None:
    """ "What teas do you have?", where tea is one value of a catalog's field."""
    spans = [span for span in message.spans_in(clause) if span.words.lower() != "one"]
    lead_in = " ".join(map(message.word, range(opening(message, clause), spans[0].first))) if len(spans) == 1 else ""
    asks = (lead_in in ("what", "which") and "you" in message.said(clause)) or lead_in in _FOR_A_SORT
    return _sort(spans[0], context) if asks and not context.outcome else None


def _sort(span: Span, context: Context) -> Give | None:
    for dimension in context.listed:
        for field in context.view.fields(dimension):
            if f"={field.key}" in span.fits:
                return Give(f"{dimension}.{field.key}", span.words)
    return None


def _dimension_of(span: Span, context: Context) -> str | None:
    known = [source for source in span.fits if source in context.lexicon.schema.dimension]
    return max(known, key=span.fits.__getitem__, default=None) if span.kind == "name" else None


def _implied(message: Message, clause: range) -> set[str]:
    said = {message.word(at) for at in clause if message.word(at - 1) not in ("or", "mind", "care")}
    implied = {_IMPLIED[word] for word in said if word in _IMPLIED}
    implied |= {"#diet"}.intersection(sense for word in said for sense in senses(word))
    if _asks_for_hours(message, clause):
        implied.add("#hours")
    priced = message.has(PHRASES["price_question"], clause) or "cheapest" in said
    spans = message.spans_in(clause)
    priced = priced or (message.has(PHRASES["on_offer"], clause) and [span.whole for span in spans] == [True])
    return implied | {"#price"} if priced else implied


def _asks_for_hours(message: Message, clause: range) -> bool:
    """ "Are you open on Sunday?" and "does she work Tuesdays?" ask for no free time."""
    about_days = message.said(clause) & {"when", "days"} or any(s.kind == "when" for s in message.spans_in(clause))
    works = message.said(clause) & {"work", "works", "working"} and about_days
    is_in = any(span.kind == "name" and message.word(span.last + 1) == "in" for span in message.spans_in(clause))
    works = works or (is_in and about_days and message.word(opening(message, clause)) == "is")
    return bool(works) or message.has(PHRASES["hours_question"], clause)


def _fields(message: Message, clause: range, named: set[str], context: Context) -> tuple[str, ...]:
    """The entity fields that it asks for. Those of a named entity are preferred."""
    lexicon = context.lexicon
    asked = {sense for token in message.loose(clause) for sense in senses(token.word)} - VERB_GROUPS - _UNTELLING
    asked -= {sense for terms in lexicon.dimensions.values() for sense in terms if sense[0] != "#"}
    asked |= _implied(message, clause)
    found = [
        (dimension.id, field.key)
        for dimension in lexicon.schema.dimensions
        for field in (context.view.fields(dimension.id) if context.view.entities(dimension.id) else ())
        if any(lexicon.traits.get((dimension.id, field.key), {}).get(sense, 0) >= 0.75 for sense in asked)
    ]
    own = [key for id, key in found if id in named]
    # Where someone works, and when, is theirs to tell; its phone number is not their phone number.
    borrowed = not any(context.kind_of(id) == "people" for id in named) or not asked.isdisjoint(
        {"#where", "#hours", "#price"}
    )
    return tuple(dict.fromkeys(own or [key for _, key in found if borrowed]))


def _heading(message: Message, clause: range, context: Context, with_names: bool = False) -> str | None:
    said, implied = message.loose(clause), _implied(message, clause)
    names = (span for span in message.spans_in(clause) if span.kind == "name" and span.fits)
    topics = (span for span in names if with_names or not _dimension_of(span, context))
    said = [*said, *(token for span in topics for token in message.tokens[span.first : span.last + 1])]

    def score(heading: str) -> float:
        terms = {
            sense: weight for sense, weight in context.lexicon.headings[heading].items() if sense not in _UNTELLING
        }
        matched = sum(token.weight_in(terms) for token in said) + 0.7 * len(implied & terms.keys())
        length = max(sum(sense[0] != "#" and weight == 1 for sense, weight in terms.items()), 1)
        return float(matched / length**0.3) if matched * 4 >= len(said) else 0

    best = max(context.lexicon.headings, key=score, default=None)
    return best if best and score(best) >= 0.55 else None


def _kind_asked_for(message: Message, clause: range, named: set[str], context: Context) -> str | None:
    """The dimension in "which branches…", "who does…" and "what does she do"."""
    first, schema, said = opening(message, clause), context.lexicon.schema, message.loose(clause)
    opener = message.word(first)
    if opener not in CLASSES["question"] | {"tell"} or any("#free" in senses(token.word) for token in said):
        return None
    listed = [id for id in context.listed if id not in named]
    for token in message.loose(range(first, min(first + 5, clause.stop))):
        if found := next((id for id in listed if token.weight_in(context.lexicon.dimensions[id]) >= 0.9), None):
            return found
    kind = "people" if opener.startswith("who") else "places" if opener.startswith("where") else None
    offers = named and message.said(clause[2:]) & {"do", "does", "offer"}
    if not (offers or (kind and (named or not (said or message.spans_in(clause))))):
        return None
    links = [link for link in schema.relationships if not named or named & {link.source, link.target}]
    linked = {end for link in links for end in (link.source, link.target)}
    return next((id for id in listed if id in linked and context.kind_of(id) == kind), None)


def _asks_for_an_outcome(message: Message, clause: range, question: Inquire, context: Context) -> bool:
    """Whether one of the business's outcomes answers it better than the catalog or answers.md would."""
    if context.outcome and message.phrase_at(opening(message, clause), PHRASES["doubts"]):
        return False
    hearing = Hearing(message, clause, context)
    best = hearing.cases[0]
    if best.belief:
        about_the_books = any(
            context.lexicon.schema.dimension[name.key.partition(".")[0]].scopes for name in question.names
        )
        return best.belief >= (0.4 if about_the_books else 0.8 if question.names or question.heading else 0.6)
    told = question.fields or question.heading or best.form.plan.sequel
    if (told and _asks_for_hours(message, clause)) or any("." in name.key for name in question.names):
        return False
    telling = [token for token, weight in zip(hearing.said, best.weights, strict=True) if weight >= 0.7]
    if message.has(PHRASES["price_question"], clause) and all("#appointment" in senses(t.word) for t in telling):
        return False
    if question.names and question.fields and not any("#free" in senses(token.word) for token in hearing.said):
        return False
    topics = [terms for (_, key), terms in context.lexicon.traits.items() if key in question.fields]
    topics += [context.lexicon.headings[question.heading]] if question.heading else []
    left_over = (token for token, weight in zip(hearing.said, best.weights, strict=True) if weight < 0.5)
    on_topic = any(token.weight_in(terms) >= 0.75 for token in left_over for terms in topics)
    strong = 0 if on_topic else sum(weight >= 0.7 for weight in best.weights)
    searches = best.form.plan.product and best.outcome.field.keys() & set(question.fields)
    if strong and strong * 2 >= len(hearing.said) and not question.dimension and not (searches and context.outcome):
        # "What is the cancellation policy?" asks for no cancellation.
        return not best.outcome.write_operation or (strong == len(hearing.said) > 1 and not question.heading)
    if question.names or question.heading or question.dimension or context.confirming:
        return False
    # "Is there one with wifi?" sets a field of the search.
    searched = {key for outcome in context.outcomes if outcome.produces for key in outcome.field}
    return bool(searched & set(question.fields)) and not message.said(clause[:4]) & {"it", "they", "their", "its"}
