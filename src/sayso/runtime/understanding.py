"""The two points in a turn at which a language model may be asked. This class asks none."""

from dataclasses import dataclass, field
from typing import Any

from sayso.business.folder import Business
from sayso.dialogue.events import Prefer
from sayso.dialogue.listening import listen
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import State
from sayso.language.reading import Reading


@dataclass(slots=True)
class Occasion:
    business: Business
    scene: Scene
    state: State
    model_calls: list[dict[str, Any]] = field(default_factory=list)
    """One entry for each attempt in this turn, for the trace."""


class Understanding:
    async def read(self, text: str, occasion: Occasion) -> Reading:
        """Never called for a tap, or for a yes or no to a summary."""
        return listen(text, occasion.state, occasion.scene)

    async def prefer(self, choice: Prefer, occasion: Occasion) -> int:
        """Called only in a turn whose message was read."""
        return 0

    async def close(self) -> None:
        return None
