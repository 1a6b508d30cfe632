"""The two points in a turn at which a language model may be asked, if there is one."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sayso.business.folder import Business
from sayso.dialogue.events import Prefer
from sayso.dialogue.listening import context_of
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import State
from sayso.language.context import Context
from sayso.language.interpreter import interpret
from sayso.language.reading import Reading
from sayso.models.reader import Reader, could_help


@dataclass(slots=True)
class Occasion:
    business: Business
    scene: Scene
    state: State
    model_calls: list[dict[str, Any]] = field(default_factory=list)
    """One entry for each attempt in this turn, for the trace."""
    ranking: tuple[str, ...] = ()
    """The reads that the model thinks likeliest to explain a "why"."""


class Understanding:
    def __init__(self, reader: Reader | None = None) -> None:
        self._reader = reader

    async def read(self, text: str, occasion: Occasion) -> Reading:
        context, settings = context_of(occasion.state, occasion.scene), occasion.business.settings
        reading = interpret(text, context)
        wanted = could_help(reading, context, settings.language.min_confidence, settings.model.reads == "always")
        if not (self._reader and wanted and _is_allowed(context, occasion)):
            return reading
        reading, consultation = await self._reader.read(reading, context, settings.model.timeout_s)
        occasion.model_calls.append(asdict(consultation))
        return reading

    async def prefer(self, choice: Prefer, occasion: Occasion) -> int:
        """The model ranks the reads once, since a turn has one call and results would not change its view."""
        context = context_of(occasion.state, occasion.scene)
        if self._reader and not occasion.model_calls and _is_allowed(context, occasion):
            timeout_s = occasion.business.settings.model.timeout_s
            occasion.ranking, consultation = await self._reader.rank(choice.question, context, timeout_s)
            occasion.model_calls.append(asdict(consultation))
        return next((choice.outcomes.index(id) for id in occasion.ranking if id in choice.outcomes), 0)


def _is_allowed(context: Context, occasion: Occasion) -> bool:
    settings = occasion.business.settings.model
    return settings.reads != "never" and (settings.scoped_speakers or not context.sees_the_books)
