"""Choosing among entities that are times: by day, then by hour, and the nearest when the one wanted has gone."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise

from sayso.catalog.entity import Entity
from sayso.dialogue.acts import Say, Value
from sayso.dialogue.asking import day_offer
from sayso.dialogue.portraits import portrait
from sayso.dialogue.pursuit import Pursuit, links_of
from sayso.dialogue.state import Choice
from sayso.dialogue.turn import MOST_OPTIONS, PERSON, Offer
from sayso.language.when import When

Timed = tuple[datetime, Entity]
NEAREST = 6
_PARTS_OF_DAY = ((0, 12, 17, 24), tuple(range(0, 25, 2)), tuple(range(25)))


def in_order(pursuit: Pursuit, entities: Sequence[Entity]) -> list[Timed]:
    """Soonest first. Of nameless times that begin together, as with "anyone", the first stands for all."""
    zone = pursuit.turn.scene.now.tzinfo
    distinct: dict[tuple[datetime, str], Timed] = {}
    for entity in entities:
        if start := entity.start(zone):
            distinct.setdefault((start, entity.name and entity.id), (start, entity))
    return sorted(distinct.values(), key=lambda timed: timed[0])


def admitted(times: list[Timed], when: When | None) -> list[Timed]:
    fitting = [timed for timed in times if when.admits(timed[0])] if when else times
    if when and when.prefer:
        return (
            fitting[:1]
            if when.prefer == "earliest"
            else [t for t in fitting if t[0].date() == fitting[0][0].date()][-1:]
        )
    return fitting


def with_whom(pursuit: Pursuit, entities: Sequence[Entity], times: list[Timed]) -> list[Timed]:
    """Whoever asks who is free is offered each at a single time, and is told their names for several."""
    scene, starts, pursuit.request.asks_who = pursuit.scene, {start for start, _ in times}, False
    every = [
        (start, e) for e in entities if e.is_free_time and (start := e.start(scene.now.tzinfo)) and start in starts
    ]
    if len(starts) == 1:
        return every or times
    links = dict.fromkeys(link for _, entity in every for link in links_of(entity, scene.schema).items())
    people = [
        e
        for kind, id in links
        if scene.lexicon.kind_of(kind, scene.view) == "people" and (e := scene.view.get(kind, id))
    ]
    if 1 < len(people) <= MOST_OPTIONS:
        pursuit.turn.say("free_with", found=[portrait(person, scene) for person in people])
    return times


def ask_for_time(pursuit: Pursuit, key: str, times: list[Timed]) -> None:
    turn, first = pursuit.turn, times[0][1]
    days = list(dict.fromkeys(start.date() for start, _ in times))
    day, crowded = Value("date", days[0].isoformat()), len(times) > MOST_OPTIONS
    turn.move.reasons.append({"key": key, "candidates": len(times), "days": len(days)})
    if crowded and len(days) > 1:
        turn.say("ask_day" if first.is_free_time else "ask_what_day_is_it")
        turn.ask("select_candidate", key, f"{key}.start")
        turn.offer_list(days, lambda day: day_offer(key, day))
    elif crowded and first.is_free_time and (windows := _windows(times)):
        turn.say("ask_hour", day=day)
        turn.ask("select_candidate", key, f"{key}.start")
        turn.offer_list(windows, lambda window: _window_offer(key, window))
    elif first.is_free_time:
        template = "one_time" if len(times) == 1 else "ask_time_on" if len(days) == 1 else "ask_time"
        turn.say(template, day=day, one=portrait(first, turn.scene))
        _offer_times(pursuit, key, times, day_was_said=len(days) == 1)
    else:
        turn.say(
            "only_one" if len(times) == 1 else "ask_which_is_meant",
            label=pursuit.label(key),
            one=portrait(first, turn.scene),
        )
        _offer_times(pursuit, key, times)


def _windows(times: list[Timed]) -> list[tuple[datetime, datetime]]:
    """The fewest parts of the day that each hold a page of times at most, if the times span several."""
    midnight = datetime.combine(times[0][0].date(), time(), times[0][0].tzinfo)
    for edges in _PARTS_OF_DAY:
        parts = [[start for start, _ in times if low <= start.hour < high] for low, high in pairwise(edges)]
        if all(len(part) <= MOST_OPTIONS for part in parts):
            break
    filled = [part for part in parts if part]
    windows = [
        (midnight + timedelta(hours=part[0].hour), midnight + timedelta(hours=part[-1].hour + 1)) for part in filled
    ]
    return windows if len(windows) > 1 else []


def _window_offer(key: str, window: tuple[datetime, datetime]) -> Offer:
    start, end = window
    when = When(days=(start.date(), start.date()), hours=((start.time(), end.time()),))
    label = Say("option_hours", {"start": Value("time", f"{start:%H:%M}"), "end": Value("time", f"{end:%H:%M}")})
    return Offer(Choice(action="when", key=key, when=when), label, {"start": start.isoformat(), "end": end.isoformat()})


def _offer_times(
    pursuit: Pursuit, key: str, times: list[Timed], extras: Sequence[Offer] = (), day_was_said: bool = False
) -> None:
    turn = pursuit.turn

    def offer(timed: Timed) -> Offer:
        start, entity = timed
        label = Value("time", f"{start:%H:%M}") if day_was_said else portrait(entity, turn.scene)
        choice = Choice(action="entity", key=key, value=entity.id, entity=entity)
        return Offer(choice, label, entity.id, _whose(pursuit, entity))

    turn.ask("select_candidate", key).takes_yes = len(times) == 1
    turn.offer_list(times, offer, extras)


def _whose(pursuit: Pursuit, entity: Entity) -> Value | None:
    """Whom a free time is with, and where, as far as the person has not chosen that."""
    view, chosen = pursuit.turn.scene.view, {found[0].type for found in pursuit.chosen.values()}
    links = (view.get(kind, id) for kind, id in links_of(entity, view.schema).items() if kind not in chosen)
    names = [link.name for link in links if link]
    return Value("text", ", ".join(names)) if names and entity.is_free_time else None


def offer_nearest(pursuit: Pursuit, key: str, times: list[Timed], others: Sequence[Offer]) -> None:
    """Nothing fits the wish. `others` are the offers of other people and places."""
    turn, wish = pursuit.turn, pursuit.request.wish(key)
    when = wish.when or When()
    if not times:
        turn.say("nothing_free_then" if when.has_day or when.has_hour else "nothing_free")
        turn.say("try_otherwise" if others else "try_another_day" if when.has_day else "offer_person")
        turn.ask("select_candidate" if others or when.has_day else "none", key)
        turn.offer(*others, PERSON)
        return
    if not times[0][1].is_free_time:
        turn.say("none_then", label=pursuit.dimension(key).title)
    else:
        if not wish.ask:
            _say_nothing_is_free(pursuit, when, times)
        turn.say("nearest_times")
    nearest = sorted(
        sorted(times, key=lambda timed: _distance(timed[0], when, turn.scene.now))[:NEAREST], key=lambda t: t[0]
    )
    wish.offered = When(days=(nearest[0][0].date(), nearest[-1][0].date()))
    _offer_times(pursuit, key, nearest, others)


def _say_nothing_is_free(pursuit: Pursuit, when: When, times: list[Timed]) -> None:
    """If no other hour of the day would do either, say so."""
    day = when.only_day
    if day and all(start.date() != day for start, _ in times):
        pursuit.turn.say("nothing_free_on", day=Value("date", day.isoformat()))
    else:
        pursuit.turn.say("nothing_free_then")


def _distance(start: datetime, when: When, now: datetime) -> tuple[float, datetime]:
    """In hours, where a day's difference counts as four: the same hour tomorrow may beat the far end of today."""
    first, last = when.days or (now.date(), now.date())
    days = max((first - start.date()).days, (start.date() - last).days, 0) if when.days else 0
    clocks = [*when.times, *(edge for window in when.hours for edge in window)]
    hours = min((abs(start.hour - c.hour + (start.minute - c.minute) / 60) for c in clocks), default=0)
    refused = any(exclusion.admits(start) for exclusion in when.excluded)
    return 4 * days + hours + 1000 * refused + (0 if when.days else (start - now).days), start
