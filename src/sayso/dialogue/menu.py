"""What the assistant can do for this speaker, and the offer of it."""

from collections.abc import Sequence

from sayso.dialogue.acts import NextAction, Say
from sayso.dialogue.scene import Scene
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import PERSON, Offer, Turn
from sayso.schema.models import Outcome

MOST_NAMED = 4


def introduce(turn: Turn, template: str, action: NextAction = "none", with_person: bool = False) -> None:
    outcomes = permitted(turn.scene)
    turn.say(template if outcomes else "nothing_permitted", titles=[outcome.title for outcome in outcomes[:MOST_NAMED]])
    if not turn.request:
        offer_outcomes(turn, action, outcomes, [PERSON] if with_person and turn.scene.actor.kind == "customer" else [])


def permitted(scene: Scene) -> list[Outcome]:
    """Less the reads that are only steps on the way, and with what begins something before what follows it up."""
    outcomes = (o for o in (*scene.schema.outcomes, *scene.schema.procedures) if scene.actor.may(o, scene.schema))
    plans = (scene.lexicon.form(outcome.id, scene.actor).plan for outcome in outcomes)
    order = {"book": 0, "reserve": 0, "purchase": 0, "change": 2, "cancel": 2, "list": 3, "lead": 3}
    return sorted((p.outcome for p in plans if not (p.product and p.sequel)), key=lambda o: order.get(o.type or "", 1))


def offer_outcomes(turn: Turn, action: NextAction, outcomes: Sequence[Outcome], extras: Sequence[Offer] = ()) -> None:
    def offer(outcome: Outcome) -> Offer:
        return Offer(Choice(action="start", value=outcome.id), Say("verbatim", {"text": outcome.title}), outcome.id)

    turn.ask(action).takes_yes = len(outcomes) == 1
    turn.offer_list(outcomes, offer, extras)
