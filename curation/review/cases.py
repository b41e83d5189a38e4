"""A family or a problem that was set aside -> its screen, and the items that go on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from curation.ledger import fixes, policy
from curation.ledger.hashes import seen_hash, set_aside_hash
from curation.ledger.history import History
from curation.ledger.policy import Source, Tally
from curation.records.items import Item
from curation.records.params import Approvals
from curation.records.problems import SetAside
from curation.records.reviews import Case, Need
from curation.review.tickets import ticket_of
from curation.review.waiting import Standing, waits
from curation.statement.fingerprint import digest
from curation.tagging.catalogue import CURATED, Catalogue
from curation.tagging.people import given_by


@dataclass(frozen=True, slots=True)
class Reviewer:
    """Applies the ledger."""

    history: History
    needed: Approvals
    book: Catalogue
    standing: Standing = frozenset()

    def family(
        self, items: Sequence[Item], sources: Sequence[Source], losses: Sequence[SetAside]
    ) -> tuple[Case, list[Item | SetAside]]:
        seen = seen_hash(items)
        votes = policy.tally(seen, sources, self.history)
        items, notes = self._retagged(items, sources)
        items = [replace(i, review_status=policy.status(i, votes, self.needed)) for i in items]
        needed = max(int(votes.doubted), *(policy.required(i, self.needed) for i in items))
        case = replace(
            self._case(seen, sources, items, losses, votes, _stale_objections(votes)),
            id=str(items[0].family),
            need=_need(items),
            state=policy.state(votes, needed),
            split=items[0].split,
            needed=needed,
        )
        if votes.rejections:
            reason = "disputed" if case.state == "disputed" else "rejected"
            message = f"Rejected in review: {' '.join(d.reason for d in votes.rejections)}"
            return case, [_loss(source, reason, message) for source in sources]
        by_id = {source.original.id: source for source in sources}
        for old in votes.stale:
            message = f"It has changed since a decision to {old.decision} it, made {old.time}."
            notes.append(_loss(by_id[old.problem], "stale_decision", message))
        outcomes: list[Item | SetAside] = []
        waiting = waits(items, votes, self.needed, self.standing)
        # The shown item first, since a problem's first loss is why it was set aside.
        for item in sorted(items, key=lambda item: item.held_back and item.key in waiting):
            if wait := waiting.get(item.key):
                outcomes += [_loss(by_id[c.problem_id], *wait) for c in item.credits]
            else:
                outcomes.append(item)
        return case, [*outcomes, *notes]

    def set_aside(self, source: Source, losses: Sequence[SetAside]) -> Case:
        """Only a fix brings it back. The first loss is why it was set aside."""
        seen = set_aside_hash(source.in_force, source.readings)
        votes = policy.tally(seen, [source], self.history)
        alerts = []
        if any(not (d.objects or d.settles) for d in (*votes.approvals, *votes.stale)):
            alerts.append(f"An approval cannot override this. {_with_witness(losses[0])}")
        case = self._case(seen, [source], (), losses, votes, alerts)
        return replace(case, state=policy.state(votes, 1)) if votes.rejections else case

    def _case(
        self,
        seen: str,
        sources: Sequence[Source],
        items: Sequence[Item],
        losses: Sequence[SetAside],
        votes: Tally,
        alerts: Iterable[str],
    ) -> Case:
        failed = [loss for loss in losses if loss.reason == fixes.FAILED]
        # A solution that is put back as it was brings an old screen back, with its fix on it.
        undone = [d.fix.words for d in votes.failed_fixes if d.fix and d.fix.solution]
        alerts = (
            *map(_with_witness, failed),
            *(f"A fix of a solution was undone by a later one: {words}" for words in undone),
            *alerts,
        )
        return Case(
            id=sources[0].original.id,
            ticket=ticket_of(seen, sources, items),
            version=digest(seen, list(alerts)),
            need="set_aside",
            state="open",
            split=None,
            approvals=len(votes.approvals) if items else 0,
            needed=1,
            problems=tuple(source.in_force for source in sources),
            readings=tuple(source.readings for source in sources),
            items=tuple(items),
            losses=tuple(loss for loss in losses if loss not in failed),
            alerts=alerts,
            decided=tuple(sorted({d.reviewer.strip().casefold() for d in votes.counted})),
            solutions=tuple(source.solutions for source in sources),
            earlier=self._earlier(sources),
            former_readings={
                s.original.id: s.former_readings for s in sources if s.former_readings
            },
            standing=votes.standing,
        )

    def _earlier(self, sources: Sequence[Source]) -> dict[str, str]:
        return {
            problem.id: text
            for problem in (source.in_force for source in sources)
            if (text := self.history.reviewed_as(problem.id, problem.formal or problem.text))
        }

    def _retagged(
        self, items: Sequence[Item], sources: Sequence[Source]
    ) -> tuple[list[Item], list[SetAside]]:
        """The newest tags from a reviewer replace the family's, while the source stays as it is."""
        by_id = {source.original.id: source for source in sources}
        given = [
            (by_id[d.problem], d.fix.tags)
            for d in self.history.about(by_id)
            if d.fix
            and d.fix.tags is not None
            and by_id[d.problem].original.written_hash in d.fix.written
        ]
        if not given:
            return list(items), []
        source, names = given[-1]
        retagged, unknown = [], list[str]()
        for item in items:
            tags, unknown = given_by("reviewer", names, item.tags, self.book)
            retagged.append(replace(item, tags=tags))
        advice = f"is not in the theorem catalogue. Add it under {CURATED}/."
        return retagged, [_loss(source, "unknown_tag", f"The tag `{n}` {advice}") for n in unknown]


def _need(items: Sequence[Item]) -> Need:
    if items[0].split != "train":
        return "dev_and_test"
    return "weak_evidence" if any(i.assumptions or not i.is_proved for i in items) else "rest"


def _stale_objections(votes: Tally) -> list[str]:
    alerts = []
    for old in votes.stale:
        if old.decision == "reject":
            alerts.append(f"An earlier version was rejected: {old.reason}")
        elif old.objects and old.fix:
            alerts.append(f"A fix of an earlier version is not in force: `{old.fix.words}`")
    return alerts


def _with_witness(loss: SetAside) -> str:
    point = ", ".join(f"{name} = {value}" for name, value in (loss.witness or {}).items())
    return f"{loss.message} Counterexample: {point}." if point else loss.message


def _loss(source: Source, reason: str, message: str) -> SetAside:
    return SetAside(source.original.id, source.original.place, "review", reason, message)
