"""The verifier behind a memory, so that duplicates do not pay twice for one question."""

from __future__ import annotations

from collections.abc import Iterable

from curation.records.items import Finding
from curation.records.verdicts import Budget, Verdict
from curation.statement.expr import Expr
from curation.statement.fingerprint import same_formula
from curation.statement.model import Answer, Question


class CachingVerifier:
    def __init__(self, budget: Budget, proved: Iterable[Finding] = ()) -> None:
        """`proved` has confirmed findings of an earlier run, which are not asked again."""
        self.budget = budget
        self._verdicts: dict[tuple[Question, Answer | None], Verdict] = {
            (finding.question, None): finding.verdict for finding in proved
        }

    def __call__(self, question: Question, answer: Answer | None = None) -> Finding:
        # Imported here, so that only workers pay for the search libraries.
        from curation.verification.verify import verify

        verdict = self._verdicts.get((question, None))
        if not (verdict and _gives(verdict, answer)):
            verdict = self._verdicts.get((question, answer)) or verify(
                question, answer, self.budget
            )
        self._verdicts[question, None if verdict.verdict == "confirmed" else answer] = verdict
        return Finding(question, verdict)


def _gives(verdict: Verdict, answer: Answer | None) -> bool:
    if verdict.verdict != "confirmed":
        return False
    if isinstance(answer, Expr):
        return verdict.constant is not None and same_formula(verdict.constant, answer)
    return answer in (None, verdict.relation)
