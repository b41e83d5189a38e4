"""The queue and the server's tasks -> what a push must add and change.

No task is ever deleted. That would take an annotation or a draft made a moment ago with it,
and the server gives a deleted task's id to the next, where an open tab would then submit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from curation.records.reviews import Case
from curation.review.studio.annotations import AnnotationReader
from curation.review.studio.project import REVIEWERS
from curation.review.studio.tasks import RETIRED, Task


@dataclass(frozen=True, slots=True)
class Change:
    task: Task
    queue: str
    # How many annotations it takes. With none, it is offered to nobody.
    quota: int

    @property
    def full(self) -> bool:
        """By the server's own rule, which it applies only when an annotation is saved."""
        return len({each.owner for each in self.task.annotations if not each.skipped}) >= self.quota


@dataclass(frozen=True, slots=True)
class Plan:
    # The keys of the cases that need a task, in order of need.
    missing: tuple[str, ...]
    changes: tuple[Change, ...]


def plan(cases: Mapping[str, Case], tasks: Sequence[Task], reader: AnnotationReader) -> Plan:
    usable = defaultdict(list)
    for task in tasks:
        if task.key in cases and task.intact and not _shuts_out(task, cases[task.key], reader):
            usable[task.key].append(task)
    # Every push picks the same one of a case's copies.
    kept = {
        max(copies, key=lambda task: (task.queue != RETIRED, len(task.annotations), -task.id)).id
        for copies in usable.values()
    }
    changes = []
    for task in tasks:
        if task.id in kept:
            case = cases[task.key]
            change = Change(task, case.need, _quota(task, case, reader))
            if (change.queue, change.quota, change.full) != (task.queue, task.quota, task.full):
                changes.append(change)
        # A full task has left the views by itself, and one that we never sent is not ours to move.
        elif (task.key or task.ticket) and not task.full:
            changes.append(Change(task, RETIRED, 0))
    return Plan(tuple(key for key in cases if key not in usable), tuple(changes))


def first_quota(case: Case) -> int:
    return max(REVIEWERS, case.needed)


def _shuts_out(task: Task, case: Case, reader: AnnotationReader) -> bool:
    """Whether somebody's annotation was spoiled. The server never offers them that task again."""
    tried, heard = set(), set(case.decided)
    for annotation, decision in reader.decisions(task):
        if not annotation.skipped and annotation.owner is not None:
            tried.add(reader.member(annotation.owner).email.casefold())
        if decision.decision != "void":
            heard.add(decision.reviewer.casefold())
    return bool(tried - heard)


def _quota(task: Task, case: Case, reader: AnnotationReader) -> int:
    """The annotations made so far, and one for each approval that the case still lacks."""
    taken = sum(not annotation.skipped for annotation in task.annotations)
    unpulled = {
        decision.reviewer.casefold()
        for annotation, decision in reader.decisions(task)
        if decision.decision != "void" and not reader.is_recorded(annotation)
    }
    lacking = max(case.needed - case.approvals, 1) - len(unpulled - set(case.decided))
    return max(first_quota(case), taken + lacking if lacking > 0 else 0)
