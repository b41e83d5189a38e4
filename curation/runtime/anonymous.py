"""Records without their problems' ids and places, so that a move is no change to a cache."""

from __future__ import annotations

from curation.records.problems import Place
from curation.support.jsonl import Row

_NOWHERE = {"file": "", "line": 1}


class Aliases:
    """Each problem goes by a number meanwhile: "0", "1" and so on. Rows are changed in place."""

    def __init__(self) -> None:
        self._aliases: dict[str, str] = {}
        self._originals: dict[str, tuple[str, Row]] = {}

    def hide_problem(self, problem: Row) -> Row:
        problem["id"], problem["place"] = self._alias(problem["id"], problem["place"]), _NOWHERE
        return problem

    def restore_problem(self, problem: Row) -> Row:
        problem["id"], problem["place"] = self._originals[problem["id"]]
        return problem

    def hide_item(self, item: Row) -> Row:
        for credit in item["credits"]:
            alias = self._alias(credit["problem_id"], credit["place"])
            credit["problem_id"], credit["place"] = alias, _NOWHERE
        for part in _mentions(item):
            part["problem_id"] = self._aliases[part["problem_id"]]
        return item

    def restore_item(self, item: Row) -> Row:
        for credit in item["credits"]:
            credit["problem_id"], credit["place"] = self._originals[credit["problem_id"]]
        for part in _mentions(item):
            part["problem_id"], _ = self._originals[part["problem_id"]]
        return item

    def ids(self) -> list[str]:
        """In the order of their numbers."""
        return list(self._aliases)

    def original(self, alias: str = "0") -> tuple[str, Place]:
        name, place = self._originals[alias]
        return name, Place(**place)

    def _alias(self, name: str, place: Row) -> str:
        alias = self._aliases.setdefault(name, str(len(self._aliases)))
        self._originals[alias] = name, place
        return alias


def _mentions(item: Row) -> list[Row]:
    """Its solutions and tags that come from one of the problems which it credits."""
    return [part for part in (*item["solutions"], *item["tags"]) if part["problem_id"] is not None]
