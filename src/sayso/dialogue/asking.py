"""The next question: for a value, for a name, or for whatever splits the candidates most evenly."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import partial
from typing import Any

from sayso.catalog.entity import Entity
from sayso.catalog.narrowing import Split, splits
from sayso.dialogue.acts import NextAction, Portrait, Say, Value
from sayso.dialogue.portraits import portrait, portraits, prices, shown
from sayso.dialogue.pursuit import Pursuit
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import MOST_OPTIONS, PERSON, Offer
from sayso.language.when import Doubt, When
from sayso.schema.models import Field

MOST_TO_LIST = 30  # beyond this a list of values is no help, and the person types
MOST_TO_SPLIT = 5_000
_PLAIN_QUESTIONS = {"name": "ask_name", "phone": "ask_phone", "email": "ask_email", "time": "ask_what_time"}
_PLAIN_QUESTIONS |= dict.fromkeys(("date", "day", "when", "period"), "ask_when")


def ask_for_value(pursuit: Pursuit, field: Field, key: str | None = None) -> None:
    """`key` is the blank that the answer goes to, if that is not the field's own."""
    turn, key = pursuit.turn, key or field.key
    turn.say(_template(field), label=field.title.removeprefix("number of "), text=field.question)
    turn.ask("ask_for_required_fields", key, field.key)
    values: Sequence[Any] = (True, False) if field.type == "boolean" else ()
    if field.type == "enum":
        values = turn.scene.lexicon.choices(field, turn.scene.view)
    if len(values) <= MOST_TO_LIST:
        turn.offer_list(values, lambda v: Offer(Choice(action="value", key=key, value=v), shown(field, v), v))


def _template(field: Field) -> str:
    title = field.title
    if field.question:
        return "verbatim"
    if title in _PLAIN_QUESTIONS and (title != "name" or field.type == "text"):
        return "ask_what_day" if field.type == "date" else _PLAIN_QUESTIONS[title]
    if field.type == "integer" and (title.startswith(("number of ", "people")) or title.split()[0].endswith("s")):
        return "ask_how_many"
    if field.type == "enum" and "'s " in title.replace("’", "'"):
        return "ask_value"
    return f"ask_{field.type}" if field.type in ("boolean", "enum") else "ask_value"


def ask_about_doubt(pursuit: Pursuit, field: Field, when: When, doubt: Doubt) -> None:
    turn, today = pursuit.turn, pursuit.turn.scene.now.date()
    if doubt.reason in ("past", "future", "no_such_time"):
        turn.say(f"doubt_{doubt.reason}")
        day_stands = field.type == "datetime" and when.days and when.days[0] >= today and not when.impossible
        pursuit.request.wish(field.key).when = when.without_hours() if day_stands else None
        pursuit.request.want(field.key)
        ask_for_value(pursuit, field)
        return
    turn.say("ask_what_time" if doubt.reason == "needs_time" else "ask_what_day")
    turn.ask("ask_for_required_fields", field.key)
    if doubt.reason == "several_days":
        days = [day for day in when.admitted_days()[:MOST_TO_LIST] if field.looks_back or day >= today]
        turn.offer_list(days, lambda day: day_offer(field.key, day))


def day_offer(key: str, day: date) -> Offer:
    return Offer(
        Choice(action="when", key=key, when=When(days=(day, day))), Value("date", day.isoformat()), day.isoformat()
    )


def ask_for_entity(pursuit: Pursuit, key: str) -> None:
    """For a key of the catalog's that is not settled. People on the books are never listed unless described."""
    turn, view, wish = pursuit.turn, pursuit.turn.scene.view, pursuit.wish(key)
    dimension, question = pursuit.dimension(key), pursuit.plan.fields[key].question
    pool, described = pursuit.pools.get(key), bool(wish.words or wish.traits)
    ids: Collection[str] = view.entities(dimension.id).keys() if pool is None else pool
    on_the_books = turn.scene.lexicon.is_on_the_books(dimension.id, view)
    if not ids:
        turn.say("none_at_all", label=dimension.title)
        turn.ask("none")
        turn.offer(PERSON)
    elif len(ids) > MOST_TO_SPLIT or (on_the_books and not described):
        template = "ask_fuller_name" if described else "verbatim" if question else "ask_entity"
        turn.say(template, label=pursuit.label(key), text=question)
        turn.ask("select_candidate" if described else "ask_for_required_fields", key)
    else:
        candidates = [entity for id in ids if (entity := view.get(dimension.id, id))]
        ask_among(pursuit, key, sorted(candidates, key=lambda entity: (entity.name, entity.id)), produced=False)


def ask_among(pursuit: Pursuit, key: str, candidates: list[Entity], produced: bool) -> None:
    wish = pursuit.wish(key)
    ambiguous = bool(wish.words or wish.traits)
    if ambiguous:
        pursuit.turn.move.ambiguities.append(key)
    ranked = _splits(pursuit, key, candidates)
    considered = {split.name: round(split.remaining, 2) for split in ranked}
    pursuit.turn.move.reasons.append({"key": key, "candidates": len(candidates), "left_on_average": considered})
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


def _splits(pursuit: Pursuit, key: str, candidates: list[Entity]) -> list[Split]:
    """None are wanted where a short list of names is the plainer question."""
    wish = pursuit.wish(key)
    unlistable = len(candidates) > MOST_OPTIONS or len({entity.name for entity in candidates}) < len(candidates)
    on_the_books = pursuit.scene.lexicon.is_on_the_books(pursuit.dimension(key).id, pursuit.view)
    namesakes = wish.words and key not in pursuit.doubted and not on_the_books
    if len(candidates) < 2 or pursuit.plan.fields[key].many or not (unlistable or namesakes):
        return []
    said = (other for other, held in pursuit.request.wishes.items() if held.names_one or held.anyone)
    known = (other for other in (*said, *pursuit.chosen) if other in pursuit.plan.fields or other in pursuit.pools)
    spent = {*wish.skipped, *wish.traits, *(pursuit.dimension(other).id for other in known)}
    ranked = splits(pursuit.view, candidates, spent)
    kind_of = partial(pursuit.scene.lexicon.kind_of, view=pursuit.view)
    if not unlistable and not kind_of(pursuit.dimension(key).id):  # nobody picks a service by who gives it
        ranked = [split for split in ranked if not split.other or kind_of(split.other) != "people"]
    return ranked or (splits(pursuit.view, candidates, spent, any_field=True) if unlistable else [])


def _list(pursuit: Pursuit, key: str, candidates: list[Entity], produced: bool, action: NextAction) -> None:
    turn, field = pursuit.turn, pursuit.plan.fields[key]
    label = pursuit.label(key)
    pictured = portraits(candidates, turn.scene)
    if len(candidates) == 1:
        turn.say("did_you_mean" if key in pursuit.doubted else "only_one", one=pictured[candidates[0].id], label=label)
    elif field.question and key not in pursuit.doubted:
        turn.say("verbatim", text=field.question)
    else:
        exists = pursuit.wish(key).words or (
            produced and not pursuit.plan.sequel and pursuit.plan.outcome.type in ("change", "cancel")
        )
        turn.say(
            "did_you_mean_one" if key in pursuit.doubted else "ask_which_is_meant" if exists else "ask_which",
            label=label,
        )
    turn.ask(action, key).takes_yes = len(candidates) == 1
    extras = []
    if len(candidates) > 1 and (field.many or _can_try_each(pursuit, key)):
        extras.append(Offer(Choice(action="anyone", key=key), Say("option_all" if field.many else "option_any")))

    def offer(entity: Entity) -> Offer:
        choice = Choice(action="entity", key=key, value=entity.id, entity=entity if produced else None)
        price = next((price for _, price in prices(entity, turn.scene)), None) if produced else None
        return Offer(choice, pictured[entity.id], entity.id, None if pictured[entity.id].details else price)

    turn.offer_list(candidates, offer, extras)


def _can_try_each(pursuit: Pursuit, key: str) -> bool:
    """Whether "no preference" makes sense: it does for who or where, and not for what."""
    scene = pursuit.turn.scene
    interchangeable = scene.lexicon.kind_of(pursuit.dimension(key).id, scene.view) is not None
    return interchangeable and pursuit.plan.leads_to_times(key, scene.schema) and not pursuit.wish(key).words


def _ask_split(pursuit: Pursuit, key: str, candidates: list[Entity], split: Split) -> None:
    turn, dimensions, wish = pursuit.turn, pursuit.turn.scene.schema.dimension, pursuit.wish(key)
    label, read = pursuit.dimension(key).title, pursuit.plan.reads.get(key)
    if wish.words and key not in pursuit.doubted:
        turn.say("namesakes", count=len(candidates), label=label, words=wish.words)
    elif read:
        turn.say("several_found", count=len(candidates), label=label)
    turn.say("ask_split", label=(split.by if isinstance(split.by, Field) else dimensions[str(split.other)]).title)
    asking = f"{key}.{split.name}"
    turn.ask("select_candidate", split.other or (split.name if read and split.name in read.field else asking), asking)
    reached = {entity.id for group in split.groups.values() for entity in group}
    skip = Offer(Choice(action="skip", key=key, value=split.name), Say("option_skip"))
    offers = sorted((_answer(pursuit, key, split, value) for value in split.groups), key=_alphabetical)
    turn.offer_list(offers, lambda offer: offer, [skip] if len(reached) < len(candidates) else [])


def _alphabetical(offer: Offer) -> tuple[bool, Any]:
    return isinstance(offer.value, str), offer.label.name if isinstance(offer.label, Portrait) else offer.value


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
