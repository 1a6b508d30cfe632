"""Asks a language model to read a message, when the embedded interpreter is not enough."""

import asyncio
import logging
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from pydantic import BaseModel

from sayso.language.context import Context
from sayso.language.foreign import is_a_foreign_sentence
from sayso.language.interpreter import interpret
from sayso.language.masking import is_confidential, mask
from sayso.language.quantities import EMAIL
from sayso.language.reading import Reading, Start
from sayso.models import prompt
from sayso.models.connect import keep_quiet, settings_with
from sayso.models.output import Output, ground

if TYPE_CHECKING:
    from pydantic_ai.models import Model

MOST_TOKENS = 600
T = TypeVar("T", bound=BaseModel)
log = logging.getLogger(__name__)


class Consultation(Struct, frozen=True):
    """One attempt, as the trace keeps it."""

    ms: float
    input_tokens: int = 0
    output_tokens: int = 0
    error: str | None = None


class _Ranking(BaseModel):
    ids: list[str]


def could_help(reading: Reading, context: Context, min_confidence: float, always: bool) -> bool:
    """Never for the answer to a confidential question."""
    if not reading.text.strip() or (context.asked and is_confidential(context.asked, context)):
        return False
    starts = [context.lexicon.schema.outcome[c.outcome] for c in reading.commands if isinstance(c, Start)]
    if any(outcome.type == "investigate" for outcome in starts) and not always:
        return False  # the turn's one call is kept for choosing its reads
    if always or reading.confidence < min_confidence or reading.unexplained:
        return True
    # English rules can explain another language away, by taking it for a name.
    return is_a_foreign_sentence(EMAIL.sub(" ", reading.text), context)


class Reader:
    def __init__(self, model: "Model") -> None:
        from pydantic_ai import Agent

        keep_quiet()
        settings = settings_with(max_tokens=MOST_TOKENS, anthropic_cache_instructions=True)
        self._agents: dict[type[BaseModel], Any] = {
            kind: Agent(model, output_type=kind, model_settings=settings, retries=0) for kind in (Output, _Ranking)
        }

    async def read(self, embedded: Reading, context: Context, timeout_s: float) -> tuple[Reading, Consultation]:
        """If the model fails in any way, the embedded reading stands."""
        masked = mask(embedded, context)
        asked = prompt.situation(masked.text, context)
        output, consultation = await self._ask(Output, prompt.instructions(context), asked, timeout_s)
        return ground(output, masked, embedded, context) if output else embedded, consultation

    async def rank(self, question: str, context: Context, timeout_s: float) -> tuple[tuple[str, ...], Consultation]:
        """The reads that an investigation should try first. The model sees what each is for, and no record."""
        asked = f"Question: {mask(interpret(question, context), context).text}"
        ranking, consultation = await self._ask(_Ranking, prompt.ranking(context), asked, timeout_s)
        return tuple(ranking.ids) if ranking else (), consultation

    async def _ask(
        self, kind: type[T], instructions: str, text: str, timeout_s: float
    ) -> tuple[T | None, Consultation]:
        from pydantic_ai.usage import RunUsage

        began, usage, agent = perf_counter(), RunUsage(), self._agents[kind]
        try:
            async with asyncio.timeout(timeout_s):
                run = await agent.run(text, instructions=instructions, usage=usage)
        except Exception as error:  # each vendor fails in its own ways, and none may cost the turn
            cause = f"{type(error).__name__} {getattr(error, 'status_code', '')}".strip()  # its text may quote theirs
            log.warning("the language model gave no usable answer: %s", cause)
            return None, Consultation(_since(began), usage.input_tokens, usage.output_tokens, cause)
        return run.output, Consultation(_since(began), usage.input_tokens, usage.output_tokens)


def _since(began: float) -> float:
    return round(1000 * (perf_counter() - began), 1)
