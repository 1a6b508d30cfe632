"""All that the dialogue may know in one turn."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from sayso.catalog.view import View
from sayso.language.lexicon import Lexicon
from sayso.operations.actor import Actor
from sayso.schema.models import Schema


class Policy(Struct, frozen=True):
    min_confidence: float = 0.7
    investigation_calls: int = 6
    investigation_questions: int = 1


class Scene(Struct, frozen=True):
    lexicon: Lexicon
    view: View
    actor: Actor
    now: datetime
    """The message's `sent_at`, in the business's zone."""
    answers: Mapping[str, str]
    """answers.md, by heading."""
    policy: Policy = Policy()

    @property
    def schema(self) -> Schema:
        return self.view.schema
