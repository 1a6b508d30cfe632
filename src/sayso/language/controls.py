"""Talk about the conversation itself: dropping it, going back, greeting."""

from typing import cast

from sayso.language.consent import Consent, judge
from sayso.language.context import Context
from sayso.language.english import BARE_CONTROLS, CLASSES, CONTROLS, senses
from sayso.language.message import Message
from sayso.language.reading import Control, Signal
from sayso.matching.words import words
from sayso.schema.models import Outcome

MOST_OTHER_WORDS = 2
_PADDING = frozenset({"please", "no", "oh", "just"})


def bare_control(message: Message, context: Context) -> Control | None:
    """A message that is nothing but one such word, or a plain yes or no."""
    said = [at for at in message.whole if message.word(at) not in _PADDING]
    for signal, phrases in BARE_CONTROLS.items() if len(said) == 1 else ():
        if message.phrase_at(said[0], phrases) and (context.outcome or signal != "drop"):
            return Control(cast(Signal, signal))
    if not message.tokens and "?" in message.text:
        return Control("repeat")
    # "Book it" agrees, but it also says what is wanted.
    asks = any(token.word in context.lexicon.verbs for token in message.tokens)
    if asks or message.has(CONTROLS["drop"]) or message.has(CONTROLS["resume"]):
        return None
    consent = judge(message.text, context.lexicon.yes_words, context.lexicon.no_words)
    return Control(consent.answer) if consent.answer and not consent.question else None


def judge_with_verb(text: str, outcome: Outcome) -> Consent:
    """ "Yes, send it" agrees to the outcome that sends, and to no other."""
    message, own = Message(text), words(outcome.title)[0]
    kin = set(senses(own)) - {"#obtain", "#change", "#cancel"}
    # Alone, "cancel it" may mean the request, and "change it" the summary.
    doubtful = outcome.type in ("change", "cancel") and not message.said(message.whole) & CLASSES["assent"]
    for at, token in enumerate(message.tokens if own != "change" and not doubtful else ()):
        if not kin.isdisjoint(senses(token.word)) and message.word(at + 1) in ("it", "that", "this", "them"):
            consent = judge(f"{text[: token.start]}book{text[token.end :]}")
            return consent if consent.answer == "yes" else Consent(None)
    return Consent(None)


def claim_controls(message: Message) -> list[Control]:
    controls = []
    for signal, phrases in CONTROLS.items():
        for found in message.find(phrases):
            rest = range(found.stop, message.sentence_of(found.start).stop)
            closes = not rest or message.tokens[rest.start].pause or not message.loose(rest)
            little_else = len(message.loose(message.whole)) - len(message.loose(found)) <= MOST_OTHER_WORDS
            courtesy, decisive = signal in ("greet", "thanks"), signal in ("drop", "restart")
            if courtesy or (closes and (decisive or little_else)):
                message.claim("talk", found.start, found.stop - 1)
                controls += [Control(cast(Signal, signal))] if little_else or decisive else []
    return controls
