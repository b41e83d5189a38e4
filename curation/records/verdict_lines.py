"""A verdict with all that `curate recheck` needs, under the names of `curate check --json`."""

from __future__ import annotations

from typing import Any

from curation.records.items import Finding
from curation.statement.codec import to_json
from curation.statement.expr import Expr
from curation.statement.latex import latex

# In the folder of the stage `verify`: the verdicts `wrong` and `ill_posed`.
REFUTED = "refuted.jsonl"


def verdict_line(name: str, finding: Finding, given: str | None = None) -> dict[str, Any]:
    verdict = finding.verdict
    answer = verdict.constant if finding.question.constant else verdict.relation
    return {
        "id": name,
        "verdict": verdict.verdict,
        "reason": verdict.reason,
        "evidence": verdict.evidence,
        "answer": f"${latex(answer)}$" if isinstance(answer, Expr) else answer,
        "given": given,
        "question": to_json(finding.question),
        "certificate": verdict.certificate,
    }
