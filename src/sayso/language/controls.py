"""Talk about the conversation itself: dropping it, going back, greeting."""

from typing import cast

from sayso.language.consent import Consent, judge
from sayso.language.context import Context
from sayso.language.english import BARE_CONTROLS, CLASSES, CONTROLS, PHRASES, senses
from sayso.language.lexicon import Lexicon
from sayso.language.message import Message
from sayso.language.reading import Control, Signal
from sayso.matching.words import words
from sayso.schema.models import Outcome

MOST_OTHER_WORDS, MOST_CONSENT_WORDS = 2, 40
_PADDING = frozenset({"please", "no", "oh", "just"})
_THE = frozenset({"the", "that", "this", "my", "our"})
_IT = _THE | {"it"}


def bare_control(message: Message, context: Context) -> Control | None:
    """A message that is nothing but one such phrase, or a plain yes or no."""
    said, asked = [at for at in message.whole if message.word(at) not in _PADDING], context.asked
    if asked and any(words(value) == words(message.text) for value in asked.field.values):
        return None
    if _would_cancel(message, context):
        return None
    for signal, phrases in (*BARE_CONTROLS.items(), ("drop", CONTROLS["drop"]), ("restart", CONTROLS["restart"])):
        if (
            said
            and message.phrase_at(said[0], phrases) >= len(said)
            and (context.outcome or message.word(said[0]) != "cancel")
        ):
            return Control(cast(Signal, signal))
    if not message.tokens and "?" in message.text:
        return Control("repeat")
    # "Book it" agrees, but it also says what is wanted.
    asks = any(token.word in context.lexicon.verbs for token in message.tokens)
    if asks or message.has(CONTROLS["drop"]) or message.has(CONTROLS["resume"]):
        return None
    consent = judge(message.text, context.lexicon.yes_words, context.lexicon.no_words, "book")
    if consent.answer == "yes" and not (context.outcome or context.options) and message.has(CONTROLS["thanks"]):
        return Control("thanks")
    is_the_note = asked and asked.text == "prose" and asked.field.required and consent.answer == "no"
    return Control(consent.answer) if consent.answer and not consent.question and not is_the_note else None


def _would_cancel(message: Message, context: Context) -> bool:
    """ "Just cancel", in the middle of a move, is about the booking and not about the move."""
    moving = context.outcome and context.form(context.outcome).plan.outcome.type == "change"
    return bool(moving) and message.has(PHRASES["cancels_after_all"])


def judge_summary(text: str, outcome: Outcome, lexicon: Lexicon) -> Consent:
    """ "Yes, play it" and "yes, play the song" agree to the outcome that plays a song, and to no other."""
    title = words(outcome.title) or [""]
    verb = set(senses(title[0]))
    doing = outcome.type or ("book" if "#book" in verb else "purchase" if "#buy" in verb else None)
    consent = judge(text, lexicon.yes_words, lexicon.no_words, doing)
    # Alone, "cancel it" may mean the request and "change it" the summary, so the grammar has its own rules for those.
    if consent.answer or outcome.type in ("change", "cancel") or not verb.isdisjoint({"#change", "#cancel"}):
        return consent
    message, reworded = Message(text, MOST_CONSENT_WORDS), text
    thing = title[2] if len(title) == 3 and title[1] in ("a", "an", "the") else None
    for at, token in reversed(list(enumerate(message.tokens))):
        if token.word == thing and message.word(at - 1) in _THE:
            reworded = f"{reworded[: token.start]}booking{reworded[token.end :]}"
        elif message.word(at + 1) in _IT and (verb - {"#obtain"}).intersection(senses(token.word)):
            reworded = f"{reworded[: token.start]}book{reworded[token.end :]}"
    return as_a_booking if reworded != text and (as_a_booking := judge(reworded)).answer == "yes" else consent


def claim_controls(message: Message, context: Context) -> list[Control]:
    controls = []
    for signal, phrases in CONTROLS.items():
        for found in message.find(phrases):
            if message.word(found.start) == "cancel" and (not context.outcome or _would_cancel(message, context)):
                continue  # with nothing under way, "cancel it" is about something that stands
            if (
                signal == "drop"
                and context.confirming
                and message.tokens[-1].word in CLASSES["assent"] - {"ok", "okay"}
            ):
                continue  # "oh never mind, yes"
            rest = range(found.stop, message.sentence_of(found.start).stop)
            closes = not rest or message.tokens[rest.start].pause or not message.loose(rest)
            little_else = len(message.loose(message.whole)) - len(message.loose(found)) <= MOST_OTHER_WORDS
            courtesy, decisive = signal in ("greet", "thanks", "bye"), signal in ("drop", "restart")
            if courtesy or (closes and (decisive or little_else)):
                message.claim("talk", found.start, found.stop - 1)
                controls += [Control(cast(Signal, signal))] if little_else or decisive else []
    return controls
