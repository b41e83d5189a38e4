"""The ledger, arranged for the questions that the stages ask of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from curation.ledger.files import LEDGER, in_order, read_ledger
from curation.ledger.people import People
from curation.records.params import Params
from curation.records.reviews import Decision


class History:
    def __init__(self, ledger: Iterable[Decision], people: People) -> None:
        self.people = people
        self._by_seen: dict[str, list[Decision]] = defaultdict(list)
        self._by_problem: dict[str, list[Decision]] = defaultdict(list)
        self._stated: dict[str, list[str]] = defaultdict(list)
        for decision in in_order(d for d in ledger if d.decision != "void"):
            for problem, text in decision.stated:
                self._stated[problem].append(text)
            self._by_seen[decision.seen].append(decision)
            self._by_problem[decision.problem].append(decision)

    @property
    def is_empty(self) -> bool:
        return not self._by_seen

    def standing(self, seen: str) -> list[Decision]:
        """Each person's last word on one screen, less what the curator overruled. Oldest first."""
        words: list[Decision] = []
        for decision in self._by_seen.get(seen, ()):
            if decision.settles:
                words = [w for w in self.last_words(words) if _side(w) == _side(decision)]
            words.append(decision)
        return self.last_words(words)

    def about(self, problems: Iterable[str]) -> list[Decision]:
        """Every decision that names one of these problems, oldest first."""
        return in_order(d for problem in problems for d in self._by_problem.get(problem, ()))

    def standing_about(self, problems: Iterable[str]) -> list[Decision]:
        """The same, on screens old and new, less those that were withdrawn or overruled."""
        return [d for d in self.about(problems) if d in self.standing(d.seen)]

    def reviewed_as(self, problem: str, now: str) -> str | None:
        """The last statement of this problem that somebody decided on, other than `now`."""
        texts = reversed(self._stated.get(problem, ()))
        return next((text for text in texts if text.split() != now.split()), None)

    def last_words(self, decisions: Iterable[Decision]) -> list[Decision]:
        return in_order({self.people.person(d): d for d in in_order(decisions)}.values())


def _side(decision: Decision) -> str:
    return decision.decision if decision.objects else "accept"


def load_history(params: Params) -> History:
    return History(read_ledger(LEDGER), People(params.review.people))
