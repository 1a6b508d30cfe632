"""Asks a language model to read a message, when the embedded interpreter is not enough."""

import asyncio
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from sayso.language.context import Context
from sayso.language.masking import mask
from sayso.language.reading import Control, Reading, Start
from sayso.models import prompt
from sayso.models.output import Output, ground

if TYPE_CHECKING:
    from pydantic_ai.models import Model

MOST_TOKENS = 600
T = TypeVar("T", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class Consultation:
    """One attempt, as the trace keeps it."""

    ms: float
    input_tokens: int = 0
    output_tokens: int = 0
    error: str | None = None


class _Ranking(BaseModel):
    ids: list[str]


def could_help(reading: Reading, context: Context, min_confidence: float, always: bool) -> bool:
    """Never for a yes or a no, nor for the answer to a private question."""
    if not reading.text.strip() or reading.commands in ((Control("yes"),), (Control("no"),)):
        return False
    if context.asked and context.asked.field.private:
        return False
    starts = [context.lexicon.schema.outcome[c.outcome] for c in reading.commands if isinstance(c, Start)]
    if any(outcome.type == "investigate" for outcome in starts) and not always:
        return False  # the turn's one call is kept for choosing its reads
    return always or reading.confidence < min_confidence or bool(reading.unexplained)


class Reader:
    def __init__(self, model: "Model", constrained: bool = False) -> None:
        """`constrained` has the server hold its output to a JSON schema; local models seldom know about tools."""
        from pydantic_ai import Agent, NativeOutput

        self._agents: dict[type[BaseModel], Any] = {
            kind: Agent(model, output_type=NativeOutput(kind) if constrained else kind, retries=0)
            for kind in (Output, _Ranking)
        }

    async def read(self, embedded: Reading, context: Context, timeout_s: float) -> tuple[Reading, Consultation]:
        """If the model fails in any way, the embedded reading stands."""
        masked = mask(embedded.text, embedded, context)
        asked = prompt.situation(masked.text, context)
        output, consultation = await self._ask(Output, prompt.instructions(context), asked, timeout_s)
        return ground(output, masked, embedded, context) if output else embedded, consultation

    async def rank(self, question: str, context: Context, timeout_s: float) -> tuple[tuple[str, ...], Consultation]:
        """The reads that an investigation should try first. The model sees what each is for, and no record."""
        asked = f"Question: {mask(question, Reading(), context).text}"
        ranking, consultation = await self._ask(_Ranking, prompt.ranking(context), asked, timeout_s)
        return tuple(ranking.ids) if ranking else (), consultation

    async def _ask(
        self, kind: type[T], instructions: str, text: str, timeout_s: float
    ) -> tuple[T | None, Consultation]:
        began = perf_counter()
        settings = {"max_tokens": MOST_TOKENS, "anthropic_cache_instructions": True}
        try:
            async with asyncio.timeout(timeout_s):
                run = await self._agents[kind].run(text, instructions=instructions, model_settings=settings)
        except Exception as error:  # each vendor fails in its own ways, and none may cost the turn
            return None, Consultation(_since(began), error=type(error).__name__)
        return run.output, Consultation(_since(began), run.usage.input_tokens, run.usage.output_tokens)


def _since(began: float) -> float:
    return round(1000 * (perf_counter() - began), 1)
