"""One turn in the making: the state, the scene, and the assistant's move so far."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import Struct, field

from sayso.catalog.digests import digest
from sayso.dialogue.acts import NextAction, Option, Say, Shown
from sayso.dialogue.events import Move
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Choice, Question, Request, State
from sayso.language.lexicon import Form
from sayso.language.reading import Signal
from sayso.language.when import Calendar

MOST_OPTIONS = 10
T = TypeVar("T")


class Offer(Struct, frozen=True):
    choice: Choice
    label: Say | Shown
    value: Any = None
    description: Shown | None = None


def signal(name: Signal, template: str, **values: Any) -> Offer:
    return Offer(Choice(action="signal", value=name), Say(template, values))


PERSON = signal("person", "option_person")


class Turn(Struct):
    state: State
    scene: Scene
    asked: Question | None
    """The question that this turn answers."""
    move: Move = field(default_factory=Move)
    turns_page: bool = False
    repeats: bool = False
    """The person asked to hear the question again."""
    progressed: bool = False
    """It did something for the person, although the request stands where it stood."""

    @property
    def request(self) -> Request | None:
        return self.state.agenda[0] if self.state.agenda else None

    def form(self, request: Request) -> Form:
        return self.scene.lexicon.form(request.outcome, self.scene.actor)

    def calendar(self, backward: bool = False) -> Calendar:
        return self.scene.lexicon.calendar(self.scene.now, backward)

    def say(self, template: str, **values: Any) -> None:
        self.move.acts.append(Say(template, values))

    def ask(self, action: NextAction, key: str | None = None, asking: str | None = None) -> Question:
        self.move.next_action, self.move.asking, self.move.options = action, asking or key, []
        self.state.question = Question(key=key, asking=asking or key)
        return self.state.question

    def offer_list(self, items: Sequence[T], offer: Callable[[T], Offer], extras: Sequence[Offer] = ()) -> None:
        """A page of the items, then the extras, within the limit on options."""
        question = self.state.question or self.ask("none")
        room = MOST_OPTIONS - len(extras)
        if len(items) > room:
            if self.asked and self.asked.asking == question.asking:
                question.page = self.asked.page + self.turns_page
            if question.page * (room - 1) >= len(items):
                question.page = 0
            items = items[question.page * (room - 1) :][: room - 1]
            extras = [signal("more", "option_more"), *extras]
        elif self.turns_page:
            self.move.acts.insert(0, Say("no_more"))
        question.listed = len(items)
        self.offer(*map(offer, items), *extras)

    def offer(self, *offers: Offer) -> None:
        question = self.state.question or self.ask("none")
        for offer in offers:
            # The id follows from what the option does, so an old button works for as long as it is still on offer.
            id = digest(offer.choice, 6)
            if id not in question.choices and len(question.choices) < MOST_OPTIONS:
                question.choices[id] = offer.choice
                self.move.options.append(Option(id, offer.value, offer.label, offer.description))
