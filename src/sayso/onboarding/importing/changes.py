"""The events that bring a catalog into line with changed files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sayso.catalog.events import Event, Fields, Members, Ref
from sayso.onboarding.importing.facts import combined, completed
from sayso.onboarding.importing.renames import Owner, renames
from sayso.onboarding.kinds import in_order, kinds_of
from sayso.onboarding.report import Part, Report, quoted, some
from sayso.onboarding.spreadsheets.cells import Custom
from sayso.onboarding.spreadsheets.draft import Draft
from sayso.onboarding.spreadsheets.groups import Thing
from sayso.onboarding.spreadsheets.reader import read_sheets
from sayso.onboarding.spreadsheets.sheets import Sheet
from sayso.onboarding.spreadsheets.source import Facts, Source, Subject
from sayso.onboarding.vocabulary import label_of


@dataclass(slots=True)
class Imported:
    """The files as they were last imported, and all that followed from them."""

    sources: dict[str, Source]
    facts: Facts


def reimport(
    last: Imported,
    sheets: list[Sheet],
    others: dict[str, Source],
    held: list[Event],
    custom: Custom,
    owner: Owner,
    report: Report,
    declared: Iterable[str] = (),
) -> Imported:
    """Reads the sheets, and sets them and the `others` in place of their earlier copies. `held` is the catalog."""
    before = [Event(*subject, 0, fields) for subject, fields in last.facts.items() if subject[0] or "name" in fields]
    given = [Event(*subject, 0, fields) for source in others.values() for subject, fields in source.facts.items()]
    draft = Draft(custom, report, [*held, *before, *given], declared)
    by_header = {tuple(source.header): source for source in last.sources.values()}
    earlier = {
        sheet.source: source
        for sheet in sheets
        if (
            source := last.sources.get(sheet.source)
            or (not sheet.substance and by_header.get(tuple(sheet.table.header)))
        )
    }
    read_sheets(sheets, draft, earlier)
    fresh = {name: Source.of(statement) for name, statement in draft.statements.items()} | others
    kept = {name: source for name, source in last.sources.items() if not _is_replaced(name, source, fresh, report)}
    if last.sources:
        _settle_renames(draft, combined(last.sources.values()), combined([*kept.values(), *fresh.values()]), owner)
        fresh = {name: Source.of(statement) for name, statement in draft.statements.items()} | others
    sources = dict(sorted((kept | fresh).items()))
    stated = combined(sources.values()).keys() | last.facts.keys()
    elsewhere = [event for event in held if event.subject not in stated]
    return Imported(sources, completed(list(sources.values()), elsewhere, report))


def _is_replaced(name: str, old: Source, fresh: dict[str, Source], report: Report) -> bool:
    """A file may come back under another name, and is then known by saying most of the same."""
    if name in fresh:
        return True
    said = _gist(old)
    for other, new in fresh.items():
        both_hours = old.usual_hours and new.usual_hours
        if both_hours or (set(new.defines) == set(old.defines) and len(said & _gist(new)) * 2 >= len(said) > 0):
            report.add(Part.ASSUMED, f"this takes the place of {name}", other)
            return True
    return False


def _gist(source: Source) -> set[object]:
    if source.defines:
        return {subject for subject, fields in source.facts.items() if "name" in fields}
    return {(subject, tuple(fields)) for subject, fields in source.facts.items() if subject[0] or fields}


def _settle_renames(draft: Draft, old: Facts, new: Facts, owner: Owner) -> None:
    gone: dict[str, dict[str, Fields]] = defaultdict(dict)
    come: dict[str, dict[Thing, Fields]] = defaultdict(dict)
    for subject, fields in old.items():
        if subject[0] is None and "name" in fields and "name" not in new.get(subject, {}):
            gone[subject[1][0][0]][subject[1][0][1]] = fields
    for group in draft.groups.values():
        for thing in (thing for thing in group.things.values() if thing.is_new):
            come[group.id][thing] = new[None, ((group.id, thing.id),)]
    for dimension in sorted(gone.keys() & come.keys()):
        for thing, id in renames(gone[dimension], come[dimension], draft.groups[dimension].kind == "staff", owner):
            thing.id = id


class Changes:
    """Only what differs between the old facts and the new is applied, and never over an edit made elsewhere.

    Wherever such an edit differs from what the files just `given` say, that is reported, or else it is overwritten.
    """

    def __init__(
        self,
        old: Facts,
        new: Facts,
        held: list[Event],
        report: Report,
        given: Facts | None = None,
        overwrite: bool = False,
    ) -> None:
        self._given, self._overwrite = given or {}, overwrite
        self._held, self._report = {event.subject: event for event in held}, report
        self._entities = {
            members[0]: fields for relation, members, _, fields in held if not relation and fields is not None
        }
        self._names = {ref: str(fields.get("name", ref[1])) for ref, fields in self._entities.items()}
        self._links: dict[tuple[str, Ref, str], list[str]] = defaultdict(list)
        changed = [subject for subject in old | new if old.get(subject) != new.get(subject) or self._given.get(subject)]
        self.events = [e for s in changed if not s[0] for e in self._entity(s, old.get(s, {}), new.get(s, {}))]
        self.events += [e for s in changed if s[0] for e in self._relation(s, old.get(s), new.get(s))]
        for (sign, ref, relation), names in self._links.items():
            report.add(Part.CHANGED, f"{sign} {self._names[ref]} {relation.replace('_', ' ')}: {some(names)}")

    def _event(self, subject: Subject, fields: Fields | None) -> Event:
        held = self._held.get(subject)
        ordered = fields and {key: fields[key] for key in sorted(fields, key=lambda key: (key != "name", key))}
        return Event(*subject, held.version + 1 if held else 0, ordered)

    def _entity(self, subject: Subject, old: Fields, new: Fields) -> Iterator[Event]:
        ref = subject[1][0]
        now, label = self._entities.get(ref), label_of(ref[0])
        if "name" in old and "name" not in new:
            if self._entities.pop(ref, None) is not None:
                self._report.add(Part.CHANGED, f"- {label} {self._names[ref]}")
                yield self._event(subject, None)
        elif now is None and "name" in old:
            self._report.add(Part.KEPT, f"{new['name']} stays deleted")
        elif now is None and "name" in new:
            self._entities[ref], self._names[ref] = new, new["name"]
            self._report.add(Part.CHANGED, f"+ {label} {new['name']}")
            yield self._event(subject, new)
        elif now is not None and (fields := self._updated(subject, old, new, now)) != now:
            self._names[ref] = str(fields.get("name", ref[1]))
            yield self._event(subject, fields)

    def _relation(self, subject: Subject, old: Fields | None, new: Fields | None) -> Iterator[Event]:
        relation, members = subject
        now = self._held[subject].fields if subject in self._held else None
        is_live = all(ref in self._entities for ref in members)
        if (new is None and now is not None) or (old is None and now is None and is_live):
            if is_live:
                first, *others = self._in_order(members)
                names = " at ".join(self._names[ref] for ref in others)
                self._links["-" if new is None else "+", first, str(relation)].append(names)
            yield self._event(subject, new)
        elif new is not None and now is not None and is_live:
            fields = self._updated(subject, old or {}, new, now)
            if fields != now:
                yield self._event(subject, fields)

    def _in_order(self, members: Members) -> list[Ref]:
        kinds = kinds_of({ref[0]: self._entities[ref].keys() for ref in members})
        return sorted(members, key=lambda ref: in_order(kinds).index(ref[0]))

    def _updated(self, subject: Subject, old: Fields, new: Fields, now: Fields) -> Fields:
        fields, name = dict(now), " and ".join(self._names[ref] for ref in subject[1])
        stated = (key for key in old | new if old.get(key) != new.get(key) or key in self._given.get(subject, ()))
        for key in (key for key in stated if new.get(key) != now.get(key)):
            shown = [quoted(side[key]) if key in side else "nothing" for side in (now, new)]
            if old and now.get(key) != old.get(key) and not self._overwrite:
                kept = f"{name}: {key} stays {shown[0]}, though the file now says {shown[1]}"
                self._report.add(Part.KEPT, f"{kept}. To take the file's, add --overwrite")
                continue
            self._report.add(Part.CHANGED, f"~ {name}: {key} {shown[0]} -> {shown[1]}")
            if key in new:
                fields[key] = new[key]
            else:
                del fields[key]
        return fields
