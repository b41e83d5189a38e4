"""What has become of each line of the ledger, so that its counts and the queue's add up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from curation.ledger.files import moment
from curation.ledger.history import History
from curation.ledger.people import NOBODY
from curation.records.reviews import Case, Decision

_KINDS = ("accept", "fix", "reject")
_FATES = (
    _IN_FORCE := "in force",
    _DISPUTED := "in dispute",
    _FAILED := "did not stand",
    _REPLACED := "withdrawn or overruled",
    _STALE := "on an earlier version",
    _POWERLESS := "cannot approve",
    _UNBUILT := "not built yet",
)


class Fates:
    def __init__(self, history: History) -> None:
        self._history = history
        self._known: dict[Decision, str] = {}

    def add(self, case: Case) -> None:
        seen, history = case.ticket.seen, self._history
        authors = [problem.author for problem in case.problems]

        def is_powerless(word: Decision) -> bool:
            unfit = word.reviewer == NOBODY or history.people.wrote(word, authors)
            return not word.objects and (unfit or not case.items)

        if settled := [word for word in case.standing if word.settles]:
            mended = {word.seen for word in case.standing if word.fix} - {seen}
            for word in (word for screen in mended for word in history.standing(screen)):
                if word.decision == "reject" and moment(word) < moment(settled[-1]):
                    self._known[word] = _REPLACED
        for word in history.standing(seen):
            self._known[word] = _POWERLESS if is_powerless(word) else _UNBUILT
        for word in case.standing:
            if word not in history.standing(word.seen):
                continue  # The ledger is newer than the build.
            if case.state == "disputed":
                self._known[word] = _DISPUTED
            elif word.decision == "fix" and word.objects and word.seen == seen:
                self._known[word] = _FAILED  # A fix that stands makes another screen.
            elif word.decision == "fix" and case.state == "rejected":
                self._known[word] = _REPLACED
            elif not is_powerless(word):
                self._known[word] = _IN_FORCE

    def lines(self, ledger: Sequence[Decision]) -> Iterator[str]:
        """A table of all but the void lines. Every case must have been added."""
        counts: Counter[tuple[str, str]] = Counter(
            (self._of(d), d.decision) for d in ledger if d.decision != "void"
        )
        if not counts:
            return
        width = max(map(len, _FATES))
        yield ""
        yield f"{'Of these decisions':<{width}}" + "".join(f"{kind:>10}" for kind in _KINDS)
        for fate in _FATES:
            if any(row := [counts[fate, kind] for kind in _KINDS]):
                yield f"{fate:<{width}}" + "".join(f"{count:>10,}" for count in row)
        yield ""

    def _of(self, word: Decision) -> str:
        if word in self._known:
            return self._known[word]
        return _STALE if word in self._history.standing(word.seen) else _REPLACED
