"""The next question: for a value, for a name, or for whatever splits the candidates most evenly."""

from collections.abc import Collection, Sequence
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import Split, splits
from sayso.dialogue.acts import NextAction, Say, Value
from sayso.dialogue.portraits import portrait, portraits, shown
from sayso.dialogue.resolving import Pursuit
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import MOST_OPTIONS, PERSON, Offer
from sayso.language.when import Doubt, When
from sayso.schema.models import Field

MOST_TO_LIST = 30  # beyond this a list of values is no help, and the person types
MOST_TO_SPLIT = 5_000


def ask_for_value(pursuit: Pursuit, field: Field, key: str | None = None) -> None:
    """`key` is the blank that the answer goes to, if that is not the field's own."""
    turn, key = pursuit.turn, key or field.key
    blank = turn.form(pursuit.request).blank(key)
    if field.question:
        turn.say("verbatim", text=field.question)
    elif field.key == "name" and blank and blank.text == "person" and not field.label:
        turn.say("ask_name")
    elif field.title in ("date", "day", "when", "time", "period"):
        turn.say("ask_what_time" if field.type == "time" else "ask_what_day" if field.type == "date" else "ask_when")
    else:
        counted = field.type == "integer" and field.title.startswith("number of ")
        plural = field.type == "integer" and (field.title.split()[0].endswith("s") or field.title == "people")
        template = (
            "ask_how_many"
            if counted or plural
            else f"ask_{field.type}"
            if field.type in ("boolean", "enum")
            else "ask_value"
        )
        turn.say(template, label=field.title.removeprefix("number of "))
    turn.ask("ask_for_required_fields", key, field.key)
    values: Sequence[Any] = (True, False) if field.type == "boolean" else ()
    if field.type == "enum":
        values = turn.scene.lexicon.choices(field, turn.scene.view)
    if len(values) <= MOST_TO_LIST:
        turn.offer_list(
            values, lambda value: Offer(Choice(action="value", key=key, value=value), shown(field, value), value)
        )


def ask_about_doubt(pursuit: Pursuit, field: Field, when: When, doubt: Doubt) -> None:
    turn = pursuit.turn
    if doubt.reason in ("past", "future", "no_such_time"):
        turn.say(f"doubt_{doubt.reason}")
        kept = when.without_hours() if when.has_hour and when.days and when.days[0] == turn.scene.now.date() else None
        pursuit.request.wish(field.key).when = kept
        pursuit.request.wanted.append(field.key)
        return ask_for_value(pursuit, field)
    turn.say("ask_what_time" if doubt.reason == "needs_time" else "ask_what_day")
    turn.ask("ask_for_required_fields", field.key)
    if doubt.reason == "several_days":
        days = [day for day in when.admitted_days()[:62] if field.looks_back or day >= turn.scene.now.date()]
        turn.offer_list(days, lambda day: day_offer(field.key, day))


def day_offer(key: str, day: Any) -> Offer:
    return Offer(
        Choice(action="when", key=key, when=When(days=(day, day))), Value("date", day.isoformat()), day.isoformat()
    )


def ask_for_entity(pursuit: Pursuit, key: str) -> None:
    """For a key of the catalog's that is not settled."""
    turn, view, wish = pursuit.turn, pursuit.turn.scene.view, pursuit.wish(key)
    dimension = view.schema.dimension[pursuit.dimension(key)]
    pool, described = pursuit.pools.get(key), bool(wish.words or wish.traits)
    ids: Collection[str] = view.entities(dimension.id).keys() if pool is None else pool
    if not ids:
        turn.say("none_at_all", label=dimension.title)
        turn.ask("none")
        turn.offer(PERSON)
    elif len(ids) > MOST_TO_SPLIT or (dimension.scopes and not described):
        turn.say(
            "ask_fuller_name" if described else "ask_entity", label=pursuit.plan.fields[key].label or dimension.title
        )
        turn.ask("select_candidate" if described else "ask_for_required_fields", key)
    else:
        candidates = [entity for id in ids if (entity := view.get(dimension.id, id))]
        ask_among(pursuit, key, sorted(candidates, key=lambda entity: (entity.name, entity.id)), produced=False)


def ask_among(pursuit: Pursuit, key: str, candidates: list[Entity], produced: bool) -> None:
    turn, wish = pursuit.turn, pursuit.wish(key)
    ambiguous = bool(wish.words or wish.traits)
    if ambiguous:
        turn.move.ambiguities.append(key)
    unlisted = len(candidates) > MOST_OPTIONS or len({(e.name, e.fields.get("start")) for e in candidates}) < len(
        candidates
    )
    ranked: list[Split] = []
    if (
        len(candidates) > 1
        and not pursuit.plan.fields[key].many
        and (unlisted or (wish.words and key not in pursuit.doubted))
    ):
        said = [
            pursuit.dimension(other) for other, held in pursuit.request.wishes.items() if held.names_one or held.anyone
        ]
        spent = {*wish.skipped, *wish.traits, *said, *map(pursuit.dimension, pursuit.chosen)}
        ranked = splits(turn.scene.view, candidates, spent)
        if unlisted and not ranked:
            ranked = splits(turn.scene.view, candidates, spent, any_field=True)
    considered = {split.name: round(split.remaining, 2) for split in ranked}
    turn.move.reasons.append({"key": key, "candidates": len(candidates), "left_on_average": considered})
    if ranked:
        _ask_split(pursuit, key, candidates, ranked[0])
    else:
        _list(
            pursuit,
            key,
            candidates,
            produced,
            "select_candidate" if ambiguous or produced else "ask_for_required_fields",
        )


def _list(pursuit: Pursuit, key: str, candidates: list[Entity], produced: bool, action: NextAction) -> None:
    turn, field = pursuit.turn, pursuit.plan.fields[key]
    label = field.label or turn.scene.schema.dimension[pursuit.dimension(key)].title
    pictured = portraits(candidates, turn.scene)
    if len(candidates) == 1:
        turn.say("did_you_mean" if key in pursuit.doubted else "only_one", one=pictured[candidates[0].id], label=label)
    elif field.question and key not in pursuit.doubted:
        turn.say("verbatim", text=field.question)
    else:
        turn.say("did_you_mean_one" if key in pursuit.doubted else "ask_which", label=label)
    turn.ask(action, key).takes_yes = len(candidates) == 1
    extras = []
    if len(candidates) > 1 and (field.many or _can_try_each(pursuit, key)):
        extras.append(Offer(Choice(action="anyone", key=key), Say("option_all" if field.many else "option_any")))

    def offer(entity: Entity) -> Offer:
        choice = Choice(action="entity", key=key, value=entity.id, entity=entity if produced else None)
        return Offer(choice, pictured[entity.id], entity.id)

    turn.offer_list(candidates, offer, extras)


def _can_try_each(pursuit: Pursuit, key: str) -> bool:
    plan, schema = pursuit.plan, pursuit.turn.scene.schema
    finds_times = any(key in read.field and plan.is_timed(product, schema) for product, read in plan.reads.items())
    relied_on = any(link.target == pursuit.dimension(key) for link in schema.relationships)
    return finds_times and not relied_on and not pursuit.wish(key).words


def _ask_split(pursuit: Pursuit, key: str, candidates: list[Entity], split: Split) -> None:
    turn, scene, wish = pursuit.turn, pursuit.turn.scene, pursuit.wish(key)
    label = scene.schema.dimension[pursuit.dimension(key)].title
    if wish.words and key not in pursuit.doubted:
        turn.say("namesakes", count=len(candidates), label=label, words=wish.words)
    elif key in pursuit.plan.reads:
        turn.say("several_found", count=len(candidates), label=label)
    offers = {value: _answer(pursuit, key, split, value) for value in split.groups}
    turn.say(
        "ask_split",
        label=split.by.title if isinstance(split.by, Field) else scene.schema.dimension[str(split.other)].title,
    )
    blank = split.other or (
        split.name
        if split.name in pursuit.plan.fields
        and key in pursuit.plan.reads
        and split.name in pursuit.plan.reads[key].field
        else f"{key}.{split.name}"
    )
    turn.ask("select_candidate", blank, f"{key}.{split.name}")
    unanswered = len({entity.id for group in split.groups.values() for entity in group}) < len(candidates)
    extras = [Offer(Choice(action="skip", key=key, value=split.name), Say("option_skip"))] if unanswered else []
    ordered = sorted(
        offers.values(), key=lambda offer: (isinstance(offer.value, str), getattr(offer.label, "name", offer.value))
    )
    turn.offer_list(ordered, lambda offer: offer, extras)


def _answer(pursuit: Pursuit, key: str, split: Split, value: Any) -> Offer:
    scene, group = pursuit.turn.scene, split.groups[value]
    leaves = Value("text", group[0].name) if len(group) == 1 else None
    if isinstance(split.by, Field):
        return Offer(
            Choice(action="trait", key=f"{key}.{split.name}", value=value), shown(split.by, value), value, leaves
        )
    other = scene.view.entities(str(split.other))[value]
    target = next((k for k, field in pursuit.plan.fields.items() if field.target == split.other), str(split.other))
    return Offer(Choice(action="entity", key=target, value=value), portrait(other, scene), value, leaves)
