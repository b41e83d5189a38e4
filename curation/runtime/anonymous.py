"""Encoded records without their problems' ids and places, so that a move is no change to a cache.

This works on the bytes, since decoding costs more than all else that an unchanged problem needs.
No text can be taken for a field: within a JSON string, every quote has a backslash before it.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

from curation.records.problems import Place

_STRING = rb'"[^"\\]*(?:\\.[^"\\]*)*"'
_PLACE = rb'\{"file": ' + _STRING + rb', "line": -?\d+\}'
# A problem opens with its id and place. So does a credit, and a solution or a tag has the id alone.
_PROBLEM = re.compile(rb'(\{"id": )(' + _STRING + rb'), "place": (' + _PLACE + rb")")
_MENTION = re.compile(rb'("problem_id": )(' + _STRING + rb')(?:, "place": (' + _PLACE + rb"))?")
_NOWHERE = b'{"file": "", "line": 1}'


@dataclass(slots=True)
class Names:
    """What was taken out. Each problem has a number for its id meanwhile: "0", "1" and so on."""

    _numbers: dict[bytes, int] = field(default_factory=dict)
    _ids: list[bytes] = field(default_factory=list)
    _places: dict[int, bytes] = field(default_factory=dict)

    def hide_problem(self, line: bytes) -> bytes:
        """For a problem, a reading or a study."""
        return _PROBLEM.sub(self._hidden, line, count=1)

    def hide_credits(self, lines: bytes) -> bytes:
        """For items."""
        return _MENTION.sub(self._hidden, lines)

    def restore_problem(self, line: bytes) -> bytes:
        return _PROBLEM.sub(self._restored, line, count=1)

    def restore_credits(self, lines: bytes) -> bytes:
        return _MENTION.sub(self._restored, lines)

    def ids(self) -> list[str]:
        """In the order of their numbers."""
        return [json.loads(name) for name in self._ids]

    def place(self, number: int = 0) -> Place:
        return Place(**json.loads(self._places[number]))

    def _hidden(self, found: re.Match[bytes]) -> bytes:
        opening, name, place = found.groups()
        number = self._numbers.setdefault(name, len(self._ids))
        if number == len(self._ids):
            self._ids.append(name)
        if not place:
            return b'%s"%d"' % (opening, number)
        self._places[number] = place
        return b'%s"%d", "place": %s' % (opening, number, _NOWHERE)

    def _restored(self, found: re.Match[bytes]) -> bytes:
        number = int(found[2][1:-1])
        place = b', "place": ' + self._places[number] if found[3] else b""
        return found[1] + self._ids[number] + place


def first_credited(item: bytes) -> bytes:
    """The id of an item's first problem, as it is spelled there."""
    found = _MENTION.search(item)
    assert found
    return found[2]


def id_of(problem: bytes) -> str:
    found = _PROBLEM.search(problem)
    assert found
    name: str = json.loads(found[2])
    return name
