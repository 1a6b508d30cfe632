"""Lays out a picture of the schema: a box for each dimension, and a line for each relationship."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from textwrap import shorten

from sayso.catalog.view import View

WIDTH, HEIGHT, GAP_ACROSS, GAP_DOWN, MARGIN = 176, 78, 100, 20, 12
MOST_COLUMNS = 4


@dataclass(frozen=True, slots=True)
class Box:
    dimension: str
    title: str
    count: int | None
    """None when reads produce its entities, so that the catalog has none."""
    fields: str
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Line:
    path: str
    label: str
    kind: str
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Picture:
    width: int
    height: int
    boxes: list[Box]
    lines: list[Line]


_Edge = tuple[str, str, str, str]  # from, to, label and kind


def draw_schema(view: View) -> Picture:
    edges = _edges(view)
    boxes, top = dict[str, Box](), 0
    for columns in _bands([id for id in view.schema.dimension if view.sees(id)], edges):
        tallest = max(map(len, columns), default=0)
        for across, column in enumerate(columns):
            first = top + (tallest - len(column)) / 2
            boxes |= {id: _box(view, id, across, first + down) for down, id in enumerate(column)}
        top += tallest
    drawn: Counter[frozenset[str]] = Counter()
    lines = []
    for source, target, label, kind in edges:
        lines.append(_line(boxes[source], boxes[target], label, kind, drawn[pair := frozenset((source, target))]))
        drawn[pair] += 1
    right = max([box.x + WIDTH for box in boxes.values()] + [line.x + MARGIN for line in lines], default=0)
    height = top * (HEIGHT + GAP_DOWN) - GAP_DOWN + 2 * MARGIN
    return Picture(math.ceil(right) + MARGIN, height, list(boxes.values()), lines)


def _edges(view: View) -> list[_Edge]:
    edges: list[_Edge] = [
        (link.source, other, link.label or link.name.replace("_", " "), link.kind)
        for link in view.schema.relationships
        for other in sorted({link.target} | (view.joined_by(link) - {link.source}))
    ]
    for id, reads in view.schema.producers.items():
        needed = {field.target for read in reads for field in read.fields if field.target and field.required}
        edges += [(target, id, "", "needs") for target in sorted(needed - {id})]
    for id in view.schema.dimension:
        edges += [(id, field.target, "", "needs") for field in view.fields(id) if field.target]
    return [edge for edge in dict.fromkeys(edges) if view.sees(edge[0]) and view.sees(edge[1])]


def _bands(dimensions: list[str], edges: list[_Edge]) -> list[list[list[str]]]:
    """Rows of columns. Each group spreads from its best connected dimension, so most lines join neighbours."""
    near: dict[str, set[str]] = defaultdict(set)
    for source, target, _, _ in edges:
        near[source].add(target)
        near[target].add(source)
    waiting = sorted(dimensions, key=lambda id: -len(near[id]))
    bands: list[list[list[str]]] = [[]]
    while waiting:
        group, column = [], waiting[:1]
        while column:
            group.append(column)
            waiting = [id for id in waiting if id not in column]
            column = list(dict.fromkeys(id for placed in column for id in waiting if id in near[placed]))
        if bands[-1] and len(bands[-1]) + len(group) > MOST_COLUMNS:
            bands.append([])
        bands[-1] += group
    return bands


def _box(view: View, id: str, across: int, down: float) -> Box:
    count = len(view.entities(id))
    fields = shorten(", ".join(field.title for field in view.fields(id)), 25, placeholder="…")
    x, y = MARGIN + across * (WIDTH + GAP_ACROSS), MARGIN + down * (HEIGHT + GAP_DOWN)
    produced = not count and any(id in outcome.produces for outcome in view.schema.outcomes)
    return Box(id, view.schema.dimension[id].title, None if produced else count, fields, x, y)


def _line(one: Box, other: Box, label: str, kind: str, earlier: int) -> Line:
    """`earlier` counts the lines that already join the two, which this one keeps clear of."""
    left, right = sorted((one, other), key=lambda box: (box.x, box.y))
    shift = (-1) ** earlier * ((earlier + 1) // 2) * 18
    x1, y1, y2 = left.x + WIDTH, left.y + HEIGHT / 2 + shift, right.y + HEIGHT / 2 + shift
    if left.x == right.x:
        y1, y2, bulge = y1 - 14 * (left is right), y2 + 14 * (left is right), x1 + GAP_ACROSS / 2
        return Line(f"M{x1} {y1}C{bulge} {y1} {bulge} {y2} {x1} {y2}", label, kind, bulge - 8, (y1 + y2) / 2)
    middle = (x1 + right.x) / 2
    return Line(f"M{x1} {y1}C{middle} {y1} {middle} {y2} {right.x} {y2}", label, kind, middle, (y1 + y2) / 2)
