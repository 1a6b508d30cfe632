"""A reviewed move, put into words and into the shape of a reply."""

from sayso.dialogue.acts import Option
from sayso.dialogue.events import Move
from sayso.runtime.exchange import Exchange
from sayso.runtime.messages import Pending, Reply, ReplyOption, plain_reply
from sayso.runtime.standing import Frozen
from sayso.wording.speaker import Speaker


def compose(move: Move, exchange: Exchange, frozen: Frozen | None) -> Reply:
    scene = exchange.occasion.scene
    speaker, outcome = (
        exchange.tenant.speaker.at(scene.now, scene.actor.kind == "staff"),
        scene.schema.outcome.get(move.intent or ""),
    )
    reply = plain_reply(speaker.text(move.acts), move.next_action, *exchange.results)
    reply.update(
        {
            "intent": move.intent,
            "category": outcome.agent if outcome else None,
            "interpretation_confidence": round(exchange.reading.confidence, 2) if exchange.reading else 1.0,
            "entities": move.entities,
            "missing": move.missing,
            "ambiguities": move.ambiguities,
            "asking": move.asking,
            "options": [_option(option, speaker) for option in move.options],
            "pending": _pending(frozen, speaker) if frozen else None,
            "model_calls": len(exchange.occasion.model_calls),
        }
    )
    return reply


def _option(option: Option, speaker: Speaker) -> ReplyOption:
    description = speaker.label(option.description) if option.description else None
    return {"id": option.id, "label": speaker.label(option.label), "value": option.value, "description": description}


def _pending(frozen: Frozen, speaker: Speaker) -> Pending:
    proposal = frozen.proposal
    return {
        "id": frozen.id,
        "outcome": proposal.outcome,
        "parameters": proposal.parameters,
        "summary": speaker.summary(proposal),
        "title": proposal.title,
        "rows": [list(row) for row in speaker.rows(proposal)],
    }
