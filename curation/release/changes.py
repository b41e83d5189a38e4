"""What differs between two versions, and which version number that calls for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from curation.records.releases import Published, Record
from curation.support.terminal import counted

Bump = Literal["none", "patch", "minor"]
_NAMED = ("answer", "problem", "split", "type", "variant")
# After a change in one of these, an old score no longer stands.
_SCORED = frozenset(("answer", "split", "type"))


@dataclass(frozen=True, slots=True)
class Changed:
    item: Published
    # Names of columns, never their values.
    what: tuple[str, ...]
    old: Published


@dataclass(frozen=True, slots=True)
class Superseded:
    old: Published
    new: Published


@dataclass(frozen=True, slots=True)
class Changes:
    """Each released item is in at most one list. Held-back twins are only counted."""

    added: tuple[Published, ...]
    removed: tuple[Published, ...]
    changed: tuple[Changed, ...]
    superseded: tuple[Superseded, ...]
    twins: int

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed or self.superseded or self.twins)

    @property
    def rescored(self) -> tuple[Changed, ...]:
        return tuple(change for change in self.changed if _SCORED.intersection(change.what))

    @property
    def least_bump(self) -> Bump:
        if self.removed or self.superseded or self.rescored:
            return "minor"
        return "patch" if self else "none"

    def summary(self) -> str:
        return (
            f"{counted(len(self.added), 'item')} added, {len(self.removed):,} removed, "
            f"{len(self.changed):,} changed, {len(self.superseded):,} superseded."
        )

    def lines(self) -> list[str]:
        """One for each difference, the gravest first. None holds an answer."""
        lines = [f"removed    {_name(item)}" for item in self.removed]
        lines += [f"superseded {_name(s.old)} by {s.new.data_id}" for s in self.superseded]
        changed = sorted(self.changed, key=lambda change: _SCORED.isdisjoint(change.what))
        lines += [f"changed    {_name(c.item)}: {', '.join(c.what)}" for c in changed]
        lines += [f"added      {_name(item)}" for item in self.added]
        if self.twins:
            lines.append(f"key        {counted(self.twins, 'held-back twin')} new, gone or changed")
        return lines

    def as_json(self) -> dict[str, Any]:
        return {
            "added": [_json(item) for item in self.added],
            "removed": [_json(item) for item in self.removed],
            "changed": [_json(c.item) | {"what": list(c.what)} for c in self.changed],
            "superseded": [_json(s.old) | {"by": s.new.data_id} for s in self.superseded],
            "held_back_twins": self.twins,
            "least_bump": self.least_bump,
        }


def compare(old: Record, new: Record) -> Changes:
    before, after = _by_id(old, held_back=False), _by_id(new, held_back=False)
    gone = {name: item for name, item in before.items() if name not in after}
    added, changed, superseded = [], [], []
    for name, item in after.items():
        if name in before:
            if what := _differences(before[name], item):
                changed.append(Changed(item, what, before[name]))
        elif item.supersedes in gone:
            superseded.append(Superseded(gone.pop(item.supersedes), item))
        else:
            added.append(item)
    twins = [
        {name: (twin.answer, twin.row) for name, twin in _by_id(record, held_back=True).items()}
        for record in (old, new)
    ]
    differing = {name for name, _ in twins[0].items() ^ twins[1].items()}
    return Changes(
        tuple(added), tuple(gone.values()), tuple(changed), tuple(superseded), len(differing)
    )


def public_view(record: Record) -> Record:
    """Only what the release itself shows, so that a comparison of two may be published."""
    items = (
        _unnamed(replace(item, answer="", variant="", row="", supersedes=None, erratum=None))
        if item.split == "test"
        else item
        for item in record.items
        if not item.held_back
    )
    return replace(record, items=tuple(items))


def _unnamed(item: Published) -> Published:
    return replace(item, problems=(), title=None, place=None, parts=())


def version_fault(old: Record, new: Record) -> str | None:
    """Why `new` cannot follow `old` under its number, in a sentence."""
    changes = compare(old, new)
    least = least_version(old, "minor" if changes.least_bump == "minor" else "patch")
    advice = f"Set release.version to {least} or higher in params.yaml."
    if new.number <= old.number:
        return (
            f"Version {new.version} must be higher than {old.version}, which is published. {advice}"
        )
    if changes.least_bump == "minor" and new.number[:2] == old.number[:2]:
        causes = {
            "removed": changes.removed,
            "superseded": changes.superseded,
            "with a changed answer, split or type": changes.rescored,
        }
        said = ", ".join(f"{counted(len(v), 'item')} {k}" for k, v in causes.items() if v)
        return (
            f"Version {new.version} is a patch of {old.version}, "
            f"and it needs more than a patch version: {said}. {advice}"
        )
    return None


def least_version(old: Record, bump: Bump) -> str:
    major, minor, patch = old.number
    if bump == "none":
        return old.version
    return f"{major}.{minor + 1}.0" if bump == "minor" else f"{major}.{minor}.{patch + 1}"


def _by_id(record: Record, held_back: bool) -> dict[str, Published]:
    return {item.data_id: item for item in record.items if item.held_back == held_back}


def _differences(old: Published, new: Published) -> tuple[str, ...]:
    named = tuple(name for name in _NAMED if getattr(old, name) != getattr(new, name))
    return named or (("other columns",) if old.row != new.row else ())


def _json(item: Published) -> dict[str, Any]:
    source = {"title": item.title, "place": item.place, "problems": list(item.problems)}
    return {"data_id": item.data_id, "split": item.split, "type": item.type, **source}


def _name(item: Published) -> str:
    return f"{item.data_id} ({item.split}, {item.type})"
