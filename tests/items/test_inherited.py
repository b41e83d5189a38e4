"""A problem is restated, and its author's solution was written for the statement before."""

import json
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from curation.items.inherited import inherited
from curation.ledger.files import LEDGER, append
from curation.reading.problems import understand
from curation.records.items import Finding, Part, Study
from curation.records.problems import Place, Problem
from curation.records.reviews import Entry
from curation.records.verdicts import Verdict
from curation.review.decisions import decide
from curation.review.queue import load_queue
from curation.solutions.checking import checked
from tests.pipeline.support import run_stages

TRUE = r"Let $a,b>0$. Prove that $(a+4b)(a+b)\ge 9ab$."
FALSE = TRUE.replace("9", "10")
IN_WORDS = "By Cauchy-Schwarz, the left side is at least $10ab$."


@pytest.mark.parametrize(
    ("former", "solution", "status"),
    [
        (FALSE, IN_WORDS, "flawed"),
        (FALSE, r"We have $a^2+4b^2\ge4ab$, and the rest gives the missing $6ab$.", "flawed"),
        (FALSE, r"We have $(a+4b)(a+b)=a^2+4b^2+5ab\ge4ab+5ab=9ab$.", "complete"),
        (FALSE, r"As $(a-2b)^2\ge0$, the left side is at least $10ab$.", "flawed"),
        (FALSE, r"We have $9ab-(a+4b)(a+b)=-(a-2b)^2\le0$.", "complete"),
        (TRUE.replace("0$", "-1$"), "Apply AM-GM.", "flawed"),
        (TRUE.replace("$a,b>0$", "$a,b$ be real"), "Apply AM-GM.", "complete"),
        (r"For $a,b>0$, show $(a+4b)(a+b)\geq 9ab$.", "Apply AM-GM.", "complete"),
        (TRUE.replace(">0$", "$ be nice"), "Apply AM-GM.", "partial"),
    ],
)
def test_it_stays_only_if_it_is_shown_to_fit(former, solution, status):
    before = Problem("p", Place("p.md", 1), former, (solution,))
    now = replace(before, formal=TRUE, former=former)
    (question,) = understand(now).questions
    studied = Study(now, (Part(Finding(question, Verdict("confirmed", "certificate", "", ""))),))
    assert inherited(checked(solution, [question]), before, studied).status == status


def by_a_reviewer():
    (case,) = load_queue()
    fix = Entry("fix", statement=TRUE)
    append(LEDGER, [decide(case.ticket, fix, "a@example.org", "2026-01-02T03:04:05Z")])


def by_the_curator():
    Path("raw/edits.yaml").write_text(f"edits:\n  - problem: p\n    restate: '{TRUE}'")


@pytest.mark.slow
@pytest.mark.parametrize("restate", [by_a_reviewer, by_the_curator])
def test_the_old_proof_is_not_published_for_the_new_statement(tmp_path, monkeypatch, restate):
    monkeypatch.chdir(tmp_path)
    Path("raw/problems").mkdir(parents=True)
    row = {"id": "p", "problem": FALSE, "solution": IN_WORDS, "split": "train"}
    Path("raw/problems/set.jsonl").write_text(json.dumps(row))
    Path("params.yaml").write_text("verify: {jobs: 1}")
    run_stages(tmp_path)
    restate()
    run_stages(tmp_path)

    rows = pq.read_table("processed/release/data/train.parquet").to_pylist()
    assert "$C = 9$" in [row["answer"] for row in rows]
    assert "10ab" not in str(rows)
    assert "outdated_solution" in Path("processed/report.txt").read_text()
