"""The two points in a turn at which a language model may be asked, if there is one."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from sayso.business.folder import Business
from sayso.dialogue.events import Prefer
from sayso.dialogue.listening import consent_to, context_of
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import State
from sayso.language.context import Context
from sayso.language.interpreter import interpret
from sayso.language.reading import Control, Reading
from sayso.models.reader import Consultation, Reader, could_help


class Occasion(Struct):
    business: Business
    scene: Scene
    state: State
    model_calls: list[dict[str, Any]] = []
    """One entry for each attempt in this turn, for the trace."""
    ranking: tuple[str, ...] = ()
    """The reads that the model thinks likeliest to explain a "why"."""
    may_ask: bool = False
    """Whether this turn has a call to spend. Only a typed message gives it one."""

    def note(self, consultation: Consultation) -> None:
        self.model_calls.append(asdict(consultation))
        self.may_ask = False


class Understanding:
    def __init__(self, reader: Reader | None = None) -> None:
        self._reader = reader

    async def read(self, text: str, occasion: Occasion) -> Reading:
        context, settings = context_of(occasion.state, occasion.scene), occasion.business.settings
        embedded, least = interpret(text, context), settings.language.min_confidence
        if not self._reader:
            return embedded
        occasion.may_ask = _is_allowed(context, occasion) and not _is_yes_or_no(embedded, occasion)
        if not (occasion.may_ask and could_help(embedded, context, least, settings.model.reads == "always")):
            return embedded
        reading, consultation = await self._reader.read(embedded, context, settings.model.timeout_s)
        occasion.note(consultation)
        # A higher bar is there to send more messages to the model, not to refuse what it makes of them.
        return reading if reading is embedded else replace(reading, confidence=max(reading.confidence, least))

    async def prefer(self, choice: Prefer, occasion: Occasion) -> int:
        """The model ranks the reads once, since a turn has one call and results would not change its view."""
        if self._reader and occasion.may_ask:
            context, timeout_s = context_of(occasion.state, occasion.scene), occasion.business.settings.model.timeout_s
            occasion.ranking, consultation = await self._reader.rank(choice.question, context, timeout_s)
            occasion.note(consultation)
        return next((choice.outcomes.index(id) for id in occasion.ranking if id in choice.outcomes), 0)


def _is_allowed(context: Context, occasion: Occasion) -> bool:
    settings = occasion.business.settings.model
    return settings.reads != "never" and (settings.scoped_speakers or not context.sees_the_books)


def _is_yes_or_no(reading: Reading, occasion: Occasion) -> bool:
    """A yes with a question after it is still a yes."""
    bare = reading.commands in ((Control("yes"),), (Control("no"),))
    return bare or consent_to(reading.text, occasion.state, occasion.scene).answer == "yes"
