"""Replaying verdicts of every kind: a build's, or those in a file with one a line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from curation.deriving.placement import candidates
from curation.reading import Unreadable, read_answer
from curation.records.items import Study, asked
from curation.records.verdict_lines import REFUTED, verdict_line
from curation.release.evidence import Fault, NotRechecked, expect, rerun_solver
from curation.release.recheck import Replay, replayed
from curation.statement.codec import expr_from_json, from_json
from curation.statement.expr import Expr
from curation.statement.fingerprint import same_formula
from curation.statement.model import Answer, Question
from curation.support.errors import CannotRun
from curation.support.jsonl import read_lines
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected
from curation.verification.checker.replay import Certificate, Conclusion, recheck

Line = dict[str, Any]
_MOST_PLACEMENTS = 20


def holds_verdicts(path: Path) -> bool:
    return path.is_file() or (path / REFUTED).is_file()


def recheck_verdicts(path: Path) -> Iterator[Replay]:
    """`path` is a file, or the folder of the stage `verify`. An undecided line claims nothing."""
    for number, line in enumerate(_lines(path), 1):
        if not (isinstance(line, dict) and {"id", "verdict", "evidence"} <= line.keys()):
            raise CannotRun(f"{path}: record {number} is no verdict.")
        for part in line.get("parts") or [line]:
            if part["evidence"]:
                subject = f"{line['id']} ({part['verdict']}/{part.get('reason')})"
                yield replayed(subject, part["evidence"], partial(_check, part))


def _lines(path: Path) -> Iterator[Line]:
    if path.is_file():
        yield from read_lines(path)
        return
    yield from read_lines(path / REFUTED)
    for study in (from_json(Study, line) for line in read_lines(path / "kept.jsonl", "study")):
        for part in study.parts:
            findings = [part.claim, part.relation, part.bound, *(v.finding for v in part.variants)]
            for place, finding in enumerate(findings):
                if finding and finding not in findings[:place]:
                    yield verdict_line(study.problem.id, finding)


def _check(line: Line) -> None:
    if not (line.get("question") and (certificate := line.get("certificate"))):
        raise NotRechecked("It has no `question` and `certificate` to replay.")
    try:
        with malformed_is_rejected():
            question = from_json(Question, line["question"])
            if line["reason"] == "answer_mismatch":
                question = _item_question(question, certificate)
            found = recheck(question, certificate)
            _check_fields(line, question, certificate, found)
            if found.evidence != "certificate":
                rerun_solver(question, certificate, effort=1)
    except Rejected as error:
        raise Fault(f"Its certificate is rejected: {error}") from None


def _item_question(claim: Question, certificate: Certificate) -> Question:
    """The verdict on a proof problem's stated answer is one on an item that is made from it."""
    places = islice(candidates(claim, str(claim.relation)), _MOST_PLACEMENTS)
    for question in (claim, asked(claim), *(place.question for place in places)):
        with suppress(Rejected):
            recheck(question, certificate)
            return question
    raise NotRechecked("Its certificate fits none of the items that its claim gives.")


def _check_fields(
    line: Line, question: Question, certificate: Certificate, found: Conclusion
) -> None:
    shown = f"Its certificate shows {found.verdict}/{found.reason}, on {found.evidence} evidence."
    expect((line["verdict"], line["evidence"]) == (found.verdict, found.evidence), shown)
    expect(line["reason"] in (found.reason, "answer_mismatch"), shown)
    if answer := found.constant or found.relation:
        same = _says(line["answer"], question, answer)
        expect(same, "The answer is not the one that was verified.")
    if (judged := certificate.get("answer")) and line.get("given"):
        same = _says(
            line["given"], question, expr_from_json(judged) if question.constant else judged
        )
        expect(same, "Its certificate is about another answer than the given one.")


def _says(text: str, question: Question, answer: Answer) -> bool:
    try:
        found = read_answer(text, question)
    except Unreadable:
        return False
    if isinstance(found, Expr) and isinstance(answer, Expr):
        return same_formula(found, answer)
    return found == answer
