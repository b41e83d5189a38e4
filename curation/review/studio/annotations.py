"""A task's annotations -> lines for the ledger: who said what, and whether it counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from curation.records.reviews import Decision, Ticket
from curation.review.decisions import Malformed, decide, void
from curation.review.screen.entries import entry_of
from curation.review.studio.accounts import Member
from curation.review.studio.tasks import Annotation, Task


class AnnotationReader:
    def __init__(self, accounts: dict[int | None, Member], ledger: Iterable[Decision]) -> None:
        self._accounts = accounts
        self._recorded: dict[str, list[Decision]] = defaultdict(list)
        for decision in ledger:
            self._recorded[decision.origin.partition("-")[0]].append(decision)

    def is_recorded(self, annotation: Annotation) -> bool:
        return self._line_of(annotation) is not None

    def _line_of(self, annotation: Annotation) -> Decision | None:
        """To erase an account changes the `origin` of its annotations, but not their time."""
        for line in self._recorded[annotation.identity]:
            erased = annotation.editor is None and line.time == annotation.updated
            if erased or line.origin == annotation.origin:
                return line
        return None

    def member(self, account: int | None) -> Member:
        return self._accounts.get(account, Member(f"unknown account {account or ''}".strip()))

    def decisions(self, task: Task) -> Iterator[tuple[Annotation, Decision]]:
        """One for each annotation, in the name of whoever saved it last."""
        if task.ticket is None:
            return
        spoken: set[str] = set()
        for annotation in task.annotations:
            if annotation.editor is None and (line := self._line_of(annotation)):
                yield annotation, line
                continue
            who = self.member(annotation.editor or annotation.owner)
            decision = _as_written(task.ticket, annotation, who.email)
            if cause := self._why_void(task, annotation, decision, who.email in spoken):
                reason = f"{cause} {_words(decision)}".strip()
                decision = void(task.ticket, who.email, annotation.updated, reason)
            elif decision.decision != "void" and annotation.editor == annotation.owner:
                spoken.add(who.email)
            yield annotation, replace(decision, name=who.name, origin=annotation.origin)

    def _why_void(self, task: Task, annotation: Annotation, said: Decision, again: bool) -> str:
        """An objection is kept wherever its maker is known. An approval needs more."""
        if said.decision == "void":
            return ""
        if not task.intact:
            return "Its task was edited on the server after the push."
        if annotation.owner is None:
            return "Its account was erased before a pull, so nobody can tell whose it is."
        if annotation.editor is None:
            return "It was imported or copied, not submitted by its reviewer."
        if annotation.editor != annotation.owner and (
            not said.objects or self._repeats_another(annotation, said)
        ):
            return f"It was saved over, or in the name of, {self.member(annotation.owner).email}."
        if said.objects:
            return ""
        if annotation.editor not in self._accounts:
            return "Its account is no longer on the server."
        return "It is this reviewer's second annotation. Edit the first instead." if again else ""

    def _repeats_another(self, annotation: Annotation, said: Decision) -> bool:
        """Pressing Update on somebody's fix must not make it the fix of two people."""
        return any(
            old.reviewer != said.reviewer and old.objects and _gist(old) == _gist(said)
            for old in self._recorded[annotation.identity]
        )


def _as_written(ticket: Ticket, annotation: Annotation, reviewer: str) -> Decision:
    if annotation.skipped:
        return void(ticket, reviewer, annotation.updated, "It was skipped.")
    try:
        return decide(ticket, entry_of(annotation.result), reviewer, annotation.updated)
    except Malformed as error:
        return void(ticket, reviewer, annotation.updated, str(error))


def _gist(decision: Decision) -> object:
    return replace(decision.fix, tags=None) if decision.fix else decision.reason


def _words(decision: Decision) -> str:
    """What a void annotation said, so that the curator can still read it."""
    fix = decision.fix
    typed = (fix.words, ", ".join(fix.tags or ())) if fix else ()
    return f"It said: {'; '.join(filter(None, (decision.decision, decision.reason, *typed)))}"
