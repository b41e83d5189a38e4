"""What is proved in a part, and which of two attempts at it to keep."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import get_args

from curation.records.items import Finding, Part
from curation.runtime.workers import Cause
from curation.statement.fingerprint import same_formula

_NOTHING, _NUMERIC, _PROVED = range(3)
_OPEN_GAPS = ("undecided", *get_args(Cause))
# The strongest relations under which a claim holds.
_IMPLIED_BY = {">=": "BCE", ">": "E", "<=": "ACD", "<": "D", "=": "C"}


def is_open(part: Part) -> bool:
    """Whether a larger budget could add to it."""
    unproved = any(_level(finding) < _PROVED for finding in _findings(part))
    return unproved or any(gap.reason in _OPEN_GAPS for gap in part.gaps)


def proved_in(parts: Iterable[Part]) -> list[Finding]:
    """The findings that are confirmed and proved."""
    findings = (finding for part in parts for finding in _findings(part))
    return [f for f in findings if f.verdict.verdict == "confirmed" and _level(f) == _PROVED]


def better(old: Part, new: Part, finished: bool) -> Part:
    """Nothing proved is given up. `finished` says that no limit stopped the new attempt."""
    if new.claim.verdict.verdict in ("wrong", "ill_posed"):
        return new
    before, after = _levels(old), _levels(new)
    if any(was == _PROVED != now for was, now in zip(before, after, strict=True)):
        return old
    if old.claim.verdict.verdict in ("wrong", "ill_posed"):
        return old
    if finished:
        # A longer search may rightly doubt what a shorter one could not refute.
        lost_variants = before == after and len(proved_in([new])) < len(proved_in([old]))
        return old if lost_variants and _same_answers(old, new) else new
    if not any(before):
        return new  # It names the limit that stands now.
    return new if (after, len(proved_in([new]))) > (before, len(proved_in([old]))) else old


def still_certified(finding: Finding) -> bool:
    """Whether today's checker gives this verdict. It cannot vouch for a solver's word."""
    # Imported here, so that only workers pay for SymPy.
    from curation.verification.checker.errors import Rejected
    from curation.verification.checker.replay import recheck

    question, verdict = finding.question, finding.verdict
    try:
        found = recheck(question, verdict.certificate or {})
    except Rejected:
        return False
    if found.evidence != "certificate":
        return False
    if found.constant is not None:
        return verdict.constant is not None and same_formula(found.constant, verdict.constant)
    claimed = _IMPLIED_BY.get(question.relation or "", "") if question.kind == "proof" else "ABCDEF"
    return found.relation == verdict.relation and str(found.relation) in claimed


def _findings(part: Part) -> Iterator[Finding]:
    yield from filter(None, (part.claim, part.relation, part.bound))
    yield from (variant.finding for variant in part.variants)


def _level(finding: Finding | None) -> int:
    if finding is None or finding.verdict.verdict in ("undecided", "unreadable"):
        return _NOTHING
    return _PROVED if finding.verdict.evidence in ("certificate", "solver") else _NUMERIC


def _levels(part: Part) -> tuple[int, ...]:
    return _level(part.claim), _level(part.relation), _level(part.bound)


def _same_answers(old: Part, new: Part) -> bool:
    def answers(part: Part) -> tuple[object, object]:
        relation, bound = part.relation, part.bound
        return relation and relation.verdict.relation, bound and bound.verdict.constant

    return answers(old) == answers(new)
