"""Finds a person's name that is not in the catalog: the speaker's own, or a newcomer's."""

from sayso.language.context import Context
from sayso.language.english import CALENDAR, CLASSES, EMPTY, GRAMMAR, PHRASES, SHORTHAND, VERBS, is_common, senses
from sayso.language.message import LIKELY, POSSIBLE, SURE, Message, Token
from sayso.language.mood import opening
from sayso.matching.names import other_forms
from sayso.matching.words import TITLES, stem

LONGEST_NAME = 5
_NEVER_NAMES = GRAMMAR | CALENDAR | {"please", "thanks", "x"}
_OPENS_A_QUESTION = (CLASSES["question"] | CLASSES["auxiliary"]) - CLASSES["names_too"]


def claim_introduction(message: Message, context: Context) -> None:
    """ "My name is …", "it's …", or just the name in answer to the question for it."""
    if _claim_announced(message, context):
        return
    asked = bool(context.asked and context.asked.text == "person")
    starts = [cue.stop for cue in message.find(PHRASES["perhaps_own_name"])]
    for first in [*starts, *(_answer_start(message, context) if asked else ())]:
        last = _name_from(message, first, context, surely=asked)
        if last is not None and _is_plausible(message, first, last, context, asked):
            message.claim("text", first, last, {"person": LIKELY})
            return


def _claim_announced(message: Message, context: Context) -> bool:
    for cue in message.find(PHRASES["own_name"]):
        follows_a_noun = not message.tokens[cue.start].pause and message.tokens[cue.start - 1].is_content
        if follows_a_noun and "title" in context.lexicon.text_kinds:
            continue  # "the alarm name is …"
        first = cue.stop + message.phrase_at(cue.stop, PHRASES["assigns"])
        if message.word(first) in ("not", "isnt", "wrong"):
            continue
        last = _name_from(message, first, context, surely=len(cue) > 1 or message.word(cue.start) == "names")
        if last is not None:
            # "Her name is Pip" may answer a question about a pet or a boat, and the speaker's name may yet follow.
            of_a_thing = (
                context.asked and context.asked.text == "title" and message.word(cue.start - 1) in ("her", "his", "its")
            )
            fits = {"title": SURE} if of_a_thing else {"person": SURE, "title": POSSIBLE}
            message.claim("text", first, last, fits)
            message.claim("talk", cue.start, first - 1)
            return not of_a_thing
    return False


def claim_newcomer(message: Message, part: range, label: set[str], context: Context) -> None:
    """ "Register john smith": straight after the request's own words, a given name needs no capital."""
    for at in part[1:-1]:
        asked_for = stem(message.word(at - 1)) in label or message.word(at - 1) in VERBS
        given, surname = message.tokens[at], message.tokens[at + 1]
        if (
            asked_for
            and not given.upper
            and given.is_content
            and other_forms(given.plain)
            and stem(given.word) not in label
        ):
            unclaimed = all(not t.span or (t.span.kind == "name" and not t.span.whole) for t in (given, surname))
            plain = surname.is_content and surname.word.isalpha() and not surname.pause
            labels = {"#birth", "#phone", "#email", "#where"}.intersection(senses(surname.word))
            if unclaimed and plain and not labels and stem(surname.word) not in label:
                last = at + 1 + (message.joins(at + 2) and message.tokens[at + 2].is_rare)
                message.take("text", at, last, {"person": SURE})
                return


def _answer_start(message: Message, context: Context) -> list[int]:
    if message.word(opening(message, message.whole)) in _OPENS_A_QUESTION:
        return []
    first = next((at for at in message.whole if _may_be_a_name(message, at, context, surely=True)), 0)
    lead_in = range(first)
    about_something_else = message.said(lead_in) & {"with", "at", "not", "in", "on"} or len(message.loose(lead_in)) > 1
    return [] if about_something_else else [first]


def _name_from(message: Message, first: int, context: Context, surely: bool) -> int | None:
    """Where the name that begins here ends."""
    last = None
    for at in range(first, min(first + LONGEST_NAME, len(message.tokens))):
        token = message.tokens[at]
        if at == first + 1 and _joins_a_couple(message, at, context):
            continue
        if at > first and message.word(at - 1) != "and":
            goes_on = token.capital or token.is_rare or token.word in CLASSES["name_particle"] or message.gap(at) == "-"
            if token.pause or (message.tokens[at - 1].upper and not goes_on):
                break
        if not _may_be_a_name(message, at, context, surely or at == first + 1):
            break
        last = at
    return last


def _joins_a_couple(message: Message, at: int, context: Context) -> bool:
    """ "Tom and Lucy Hart" is the name on one booking."""
    capitals = [token.upper for token in message.tokens[at - 1 : at + 3]]
    return message.word(at) == "and" and capitals == [True, False, True, True] and context.actor.kind == "customer"


def _may_be_a_name(message: Message, at: int, context: Context, surely: bool) -> bool:
    """Many names are also words, so much depends on capitals and on how sure the cue was."""
    token, following = message.tokens[at], message.word(at + 1)
    if token.span or not token.word.isalpha() or (not token.capital and message.phrase_at(at, PHRASES["different"])):
        return False
    if token.plain in SHORTHAND and token.upper and message.joins(at + 1) and message.tokens[at + 1].is_proper:
        return True  # Ty is not thanking anyone
    if token.word in CLASSES["names_too"] and (surely or token.capital):
        return (following not in GRAMMAR or following in CLASSES["names_too"]) and (
            not following[:1].isdigit() or not message.is_free(at + 1, at + 1)
        )
    if token.word in CLASSES["surnames_too"] and message.joins(at) and message.tokens[at - 1].word not in EMPTY:
        return token.capital or (surely and not message.joins(at + 1))
    if token.word in EMPTY or token.word in CALENDAR:
        return token.capital and token.word not in _NEVER_NAMES
    if stem(token.word) in context.lexicon.own_stems or token.word in CLASSES["relative"]:
        return token.capital and token.word not in VERBS
    unusual = not is_common(token.word) and not token.word.endswith(("ing", "ed"))
    return surely or token.upper or token.is_rare or unusual


def _is_plausible(message: Message, first: int, last: int, context: Context, asked: bool) -> bool:
    said = message.tokens[first : last + 1]
    if message.word(first - 1) in ("a", "an") and not said[0].capital:
        return False  # "I'm just a guest"
    if _is_listed(message.quote(first, last), context) and not (asked and context.actor.kind == "staff"):
        return False
    if not asked:
        # "It's Sara" more likely answers the open question than introduces the speaker.
        return any(map(_is_namelike, said)) and (last > first or not (context.asked or said[0].word in TITLES))
    everyday = all(is_common(token.word) for token in said) and not other_forms(said[0].word)
    stands_alone = not message.joins(last + 1) or not message.loose(range(last + 1, len(message.tokens)))
    return any(map(_is_namelike, said)) or (stands_alone and not everyday)


def _is_namelike(token: Token) -> bool:
    return token.is_proper or (not is_common(token.word) and bool(other_forms(token.word)))


def _is_listed(words: str, context: Context) -> bool:
    indexes = [context.view.names(dimension.id) for dimension in context.lexicon.schema.dimensions]
    indexes += [context.lexicon.values(key, context.view) for key in context.lexicon.enums]
    return any(index.find(words).whole for index in indexes)
