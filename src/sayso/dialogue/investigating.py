"""Investigates a "why": a bounded run of reads, in which each result decides the next. It cannot reach a write."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from sayso.catalog.entity import Entity
from sayso.catalog.events import Ref, canonical
from sayso.dialogue import agenda
from sayso.dialogue.acts import Report
from sayso.dialogue.events import Prefer, Read, Steps
from sayso.dialogue.gathering import begin, gather
from sayso.dialogue.portraits import portrait
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.state import Request
from sayso.dialogue.turn import Turn
from sayso.language.english import terms
from sayso.operations.result import Result
from sayso.schema.models import Field, Outcome

MOST_LEADS, MOST_SHOWN = 3, 8  # of one result's entities: followed up, and reported


class Evidence(Struct):
    entities: list[Entity]
    """In the order found, which is what makes the search breadth first."""
    values: dict[str, Any]
    results: list[tuple[Read, Result]] = []
    companions: dict[Ref, list[Entity]] = {}
    """For each entity, those that the same record links to."""


def investigate(turn: Turn, request: Request) -> Steps[None]:
    pursuit, reads = begin(turn, request), _permitted_reads(turn, request)
    if not (yield from _settle_subject(pursuit, reads)):
        return
    evidence = Evidence([entity for found in pursuit.chosen.values() for entity in found], dict(pursuit.wire))
    budget = turn.scene.policy.investigation_calls
    while (leads := list(_leads(turn, request, reads, evidence))) and len(evidence.results) < budget:
        done = tuple(read.outcome for read, _ in evidence.results)
        index = (yield Prefer(request.question, tuple(lead.outcome for lead in leads), done)) if len(leads) > 1 else 0
        read = leads[index if 0 <= index < len(leads) else 0]
        (result,) = yield [read]
        evidence.results.append((read, result))
        _learn(turn, evidence, result)
    turn.move.reasons.append({"investigated": [read.outcome for read, _ in evidence.results], "leads_left": len(leads)})
    _report(turn, evidence, cut_short=bool(leads))
    agenda.finish(turn, request, pursuit.chosen, ())


def _permitted_reads(turn: Turn, request: Request) -> list[Outcome]:
    """Those nearest to the question first. Free times explain nothing, so they are left out."""
    scene = turn.scene
    plans = [
        scene.lexicon.form(outcome.id, scene.actor).plan
        for outcome in scene.schema.outcomes
        if not outcome.write_operation and outcome.type != "investigate" and scene.actor.may(outcome, scene.schema)
    ]
    reads = [
        plan.outcome for plan in plans if not (plan.sequel and plan.sequel.type in ("book", "reserve") and plan.product)
    ]
    investigation = scene.schema.outcome[request.outcome]
    if investigation.reads:
        return [plan.outcome for id in investigation.reads for plan in plans if plan.outcome.id == id]
    agent = investigation.agent
    return sorted(reads, key=lambda read: (not agent or read.agent != agent, -_relevance(turn, request, read)))


def _relevance(turn: Turn, request: Request, read: Outcome) -> float:
    profile = turn.scene.lexicon.profiles(turn.scene.actor.kind).words[read.id]
    return sum(weight * profile.get(sense, 0) for sense, weight in terms((request.question, 1)).items())


def _settle_subject(pursuit: Pursuit, reads: list[Outcome]) -> Steps[bool]:
    """Work out what it is about, within the limit on questions. False while one is open, or if it has to give up."""
    turn, request, plan = pursuit.turn, pursuit.request, pursuit.plan
    needed = [f for f in plan.outcome.fields if f.required or pursuit.wish(f.key).words or f.key in request.wanted]
    blank = Evidence([entity for found in pursuit.chosen.values() for entity in found], pursuit.wire)
    if not needed and reads and not any(_leads(turn, request, reads, blank)):
        needed = [plan.fields[f.key] for f in reads[0].fields if f.required and f.key in plan.fields][:1]
        request.wanted += [field.key for field in needed]
    said = len(turn.move.acts)
    if (yield from gather(pursuit, needed)):
        return True
    # A question is new unless it is being put again after a side question or a slip.
    request.step += not turn.asked or turn.asked.asking != turn.move.asking or request.step == 0
    if request.step > turn.scene.policy.investigation_questions:
        del turn.move.acts[said:]
        turn.say("investigation_unclear")
        turn.ask("none")
        agenda.stop(turn, request)
    return False


def _leads(turn: Turn, request: Request, reads: list[Outcome], evidence: Evidence) -> Iterator[Read]:
    """The reads not yet made whose required fields the evidence fills."""
    seen = {(read.outcome, canonical(read.parameters)) for read, _ in evidence.results}
    for subject in (None, *evidence.entities):
        for outcome in reads:
            read = _read_about(subject, outcome, evidence)
            unprompted = (
                read is not None
                and not read.parameters
                and not evidence.entities
                and _relevance(turn, request, outcome) >= 0.5
            )
            if (
                read
                and (read.parameters or unprompted)
                and (made := (outcome.id, canonical(read.parameters))) not in seen
            ):
                seen.add(made)
                yield read


def _read_about(subject: Entity | None, outcome: Outcome, evidence: Evidence) -> Read | None:
    parameters: dict[str, Any] = {}
    entities: dict[str, tuple[Entity, ...]] = {}
    about = subject and any(wanted.target == subject.type for wanted in outcome.fields)
    others = [
        *(evidence.companions.get((subject.type, subject.id), ()) if subject and about else ()),
        *evidence.entities,
    ]
    for wanted in outcome.fields:
        known = [e for e in (subject, *(others if wanted.required else ())) if e and e.type == wanted.target]
        if known and subject:
            parameters[wanted.key], entities[wanted.key] = [known[0].id] if wanted.many else known[0].id, (known[0],)
        elif wanted.required and not wanted.target and (value := _value(subject, wanted, evidence)) is not None:
            parameters[wanted.key] = value
        elif wanted.required:
            return None
    return Read(outcome.id, parameters, entities)


def _value(subject: Entity | None, wanted: Field, evidence: Evidence) -> Any:
    value = subject.fields.get(wanted.key) if subject and wanted.key != "name" else None
    return evidence.values.get(wanted.key) if value is None else value


def _learn(turn: Turn, evidence: Evidence, result: Result) -> None:
    view = turn.scene.view
    evidence.values = {
        key: v for key, v in result.data.items() if key != "message" and isinstance(v, str | int | float)
    } | evidence.values
    for found in result.entities[:MOST_LEADS]:
        linked = [e for dimension, id in links_of(found, view.schema).items() if (e := view.get(dimension, id))]
        # Whom a record is with is not its subject, and leads to other people's records.
        for entity in (found, *(e for e in linked if not turn.scene.lexicon.kind_of(e.type, view))):
            if not any((known.type, known.id) == (entity.type, entity.id) for known in evidence.entities):
                evidence.entities.append(entity)
                evidence.companions[entity.type, entity.id] = linked


def _report(turn: Turn, evidence: Evidence, cut_short: bool) -> None:
    scene = turn.scene
    turn.progressed = True
    turn.say("investigation_found" if evidence.results else "investigation_nothing")
    for read, result in evidence.results:
        title = scene.schema.outcome[read.outcome].title
        if result.status == "succeeded":
            turn.move.acts.append(
                Report(title, result, tuple(portrait(e, scene, "all") for e in result.entities[:MOST_SHOWN]))
            )
        else:
            turn.say("investigation_gap", title=title)
    if cut_short:
        turn.say("investigation_stopped", count=len(evidence.results))
