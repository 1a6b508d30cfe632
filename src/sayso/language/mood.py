"""Whether words ask a question, and whether that is only a polite way to ask for something to be done."""

from sayso.language.english import CLASSES, PHRASES, VERBS
from sayso.language.message import Message

_REQUESTING = VERBS - CLASSES["asking"] | CLASSES["doing"]


def opening(message: Message, clause: range) -> int:
    """Its first word, after any "oh", "sorry" or "and"."""
    return next((at for at in clause if message.word(at) not in CLASSES["opener"]), clause.start)


def is_question(message: Message, clause: range) -> bool:
    first, marked = opening(message, clause), "?" in message.ending(clause)
    marked = marked or (len(clause) > 2 and bool(message.phrase_at(clause.stop - 2, PHRASES["price_question"])))
    if message.phrase_at(first, PHRASES["suggestion"]) or (message.tokens[first].span and not marked):
        return False
    word, subject = message.word(first), message.word(first + 1) in CLASSES["subject"]
    inverted = word in CLASSES["auxiliary"] and (subject or word not in ("do", "have", "may", "will", "am"))
    return marked or inverted or word in CLASSES["question"] or (word, message.word(first + 1)) == ("tell", "me")


def is_polite(message: Message, at: int) -> bool:
    """Whether "can I" or "would you" begins here."""
    return message.word(at) in CLASSES["modal"] and message.word(at + 1) in CLASSES["subject"]


def is_request(message: Message, clause: range) -> bool:
    """ "Can I book…" is a question only in form."""
    first = opening(message, clause)
    if message.phrase_at(first, PHRASES["is_possible"]) and any(s.kind == "when" for s in message.spans_in(clause)):
        return True
    verbs = message.said(range(first + 2, min(first + 5, clause.stop)))
    if not is_polite(message, first) or verbs & CLASSES["telling"] or message.said(clause) & CLASSES["question"]:
        return False
    return bool(verbs & _REQUESTING or message.spans_in(clause))
