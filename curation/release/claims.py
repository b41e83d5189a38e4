"""All that one row claims, held against its certificate. Each check raises Fault."""

from __future__ import annotations

import json
import math
from typing import Any

from flint import ctx

from curation.items.assumed import spelled_out
from curation.items.read_back import misreading
from curation.reading import Unreadable, read, read_answer
from curation.release.evidence import Fault, expect, rerun_solver, sides_are_defined
from curation.release.rows import ABOUT_A_SOLUTION, Row, joined, whole_text
from curation.statement.codec import from_json
from curation.statement.expr import Expr, free_variables
from curation.statement.fingerprint import digest
from curation.statement.latex import name_latex
from curation.statement.model import OPTION_SPELLINGS, Answer, Question
from curation.statement.prose import RELATION_CLOSING, WHERE_DEFINED, question_text
from curation.verification.checker.balls import ball
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import assumed_positive
from curation.verification.checker.proofs import malformed_is_rejected
from curation.verification.checker.replay import recheck


def check_certified(row: Row, stored: dict[str, Any] | None, effort: float) -> None:
    """Raises NotRechecked only after all else has stood."""
    if stored is None or (stored["certificate"] is None and row["evidence"] != "unverified"):
        raise Fault("It has no certificate.")
    try:
        verified, certificate = from_json(Question, stored["question"]), stored["certificate"]
        question = spelled_out(verified)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise Fault(f"Its stored question is damaged: {error}") from None
    if row["evidence"] == "unverified":
        expect(certificate is None, "It is labelled as unverified, but has a certificate.")
        _check_row(row, question, _reading(row)[1])
        return
    try:
        with malformed_is_rejected():
            conclusion = recheck(verified, certificate)
            found, answer = conclusion.evidence, conclusion.constant or conclusion.relation
            if conclusion.verdict != "confirmed" or not answer:
                raise Fault("Its certificate confirms no answer.")
            claimed = row["evidence"]
            expect(claimed == found, f"It claims {claimed} evidence, but has {found}.")
            _check_row(row, question, answer)
            _check_assumptions(row, verified)
            expect(
                WHERE_DEFINED in row["problem"]
                or sides_are_defined(verified, certificate, conclusion, effort),
                "Its text does not say that the sides are compared only where both are defined.",
            )
            if found != "certificate":
                rerun_solver(verified, certificate, effort)
    except Rejected as error:
        raise Fault(f"Its certificate is rejected: {error}") from None


def check_uncertified(row: Row) -> None:
    """That the row agrees with itself. It may be a test row, which has no answer."""
    question, answer = _reading(row)
    _check_row(row, question, answer)


def check_review(row: Row, approvals: dict[str, int]) -> None:
    """`approvals` are the manifest's. Who approved is private, so only this much shows."""
    evidence, status = row["evidence"], row["review_status"]
    if evidence == "unverified":
        approved = status == "approved_unverified"
        expect(approved, "It is unverified, and reviewers have not approved it.")
    elif evidence:
        expect(status != "approved_unverified", f"Its status does not fit {evidence} evidence.")
    train = "train_numeric" if evidence == "numeric" else "train_proved"
    rules = (train if row["data_split"] == "train" else row["data_split"], evidence)
    needed = any(approvals.get(rule) for rule in rules)
    expect(status != "not_required" or not needed, "It needs review, but says that it does not.")


def _reading(row: Row) -> tuple[Question, Answer | None]:
    try:
        question, *others = read(row["problem"])
        expect(not others, "Its text asks more than one question.")
        return question, row["answer"] and read_answer(row["answer"], question)
    except Unreadable as error:
        raise Fault(f"The text cannot be read back: {error.message}") from None


def _check_row(row: Row, question: Question, answer: Answer | None) -> None:
    text, relation = row["problem"], question.kind == "relation"
    expect(row["type"] == question.kind, "Its `type` is for another kind of question.")
    options = list(OPTION_SPELLINGS.values()) if relation else None
    expect(row["choices"] == options, "Its `choices` are not those of its kind of question.")
    # The reader takes these words for granted, and the answer means nothing without them.
    expect(
        text.endswith(RELATION_CLOSING) == relation,
        "Its text does not end by asking for the strongest relation among the six options.",
    )
    if answer is not None and (fault := misreading(text, row["answer"], question, answer)):
        raise Fault(fault)
    if row["assumptions"] is not None:
        expect(
            (WHERE_DEFINED in text) == (WHERE_DEFINED in row["assumptions"]),
            "Only one of its text and its `assumptions` compares the sides where both are defined.",
        )
    # The reader also passes over asides, such as a hint. An id vouches for an earlier wording.
    expect(
        digest(text)[:16] == row["data_id"]
        or text == question_text(question, where_defined=WHERE_DEFINED in text),
        "Its text is neither the wording of its question nor the one that its id was made from.",
    )
    if answer is not None:
        _check_answer(row, question, answer)
        _check_repeats(row)


def _check_answer(row: Row, question: Question, answer: Answer) -> None:
    value = None
    if not isinstance(answer, Expr):
        expect(row["answer"] == OPTION_SPELLINGS[answer], "Its answer is not one of its `choices`.")
    else:
        label = f"${name_latex(question.constant or '')} = "
        expect(row["answer"].startswith(label), "Its answer names another constant than its text.")
        if not free_variables(answer) and row["evidence"] != "unverified":
            with ctx.workprec(256):
                value = float(ball(answer).mid())
    # A build rounds to 13 digits.
    fitting = [None] if value is None or math.isnan(value) else [value, float(f"{value:.13g}")]
    expect(row["value"] in fitting, f"Its `value` is {row['value']}, and should be {fitting[-1]}.")


def _check_assumptions(row: Row, verified: Question) -> None:
    expected = set(verified.assumptions)
    if verified.constant and assumed_positive(verified):
        expected.add(f"The constant {verified.constant} is taken to be positive.")
    expect(
        row["assumptions"] is not None and set(row["assumptions"]) ^ expected <= {WHERE_DEFINED},
        "Its `assumptions` are not those that it was verified under.",
    )


def _check_repeats(row: Row) -> None:
    """Columns that say again what others say. Trainers read the answer from the solution."""
    ending, solutions = row["solution_ending"] or "", row["solutions"] or []
    closing = f"The answer is {row['answer']}."
    expect(ending.endswith(closing), "Its `solution_ending` does not end with its answer.")
    generated = [
        " ".join(step["text"] for step in solution["steps"] if step["origin"] == "generated")
        for solution in solutions
    ]
    ends = all(steps.endswith(ending) for steps in generated)
    expect(ends, "One of its `solutions` does not end with its `solution_ending`.")
    best = solutions[0] if solutions else {"status": "none", "note": row["solution_note"]}
    credits, tags = row["credits"] or [], row["tags"] or []
    repeats = {
        "solution": whole_text(best) if solutions else "",
        "solution_status": best["status"],
        "solution_note": best["note"],
        "source": joined(credit["source"] for credit in credits),
        "license": joined(credit["license"] for credit in credits),
        "categories": list(dict.fromkeys(tag["category"] for tag in tags)),
    }
    repeats |= {f"solution_{name}": best.get(name) for name in ABOUT_A_SOLUTION}
    approved = row["review_status"] in ("approved", "approved_unverified")
    for solution in (solution for solution in solutions if "writer" in solution):
        by_person = solution["problem_id"] is not None
        expect((solution["writer"] != "program") == by_person, "A solution has the wrong `writer`.")
        reviewed = solution.get("reviewed") == (by_person and approved)
        expect(reviewed, "A solution's `reviewed` does not fit its writer and `review_status`.")
    for column, value in repeats.items():
        expect(row.get(column) == value, f"Its `{column}` does not agree with its other columns.")
    try:
        listed = set(json.loads(row["theorems"]))
    except (TypeError, ValueError):
        raise Fault("Its `theorems` is not a JSON object.") from None
    tagged = {tag["theorem"] for tag in tags if tag["theorem"]}
    expect(listed == tagged, "Its `theorems` does not agree with its `tags`.")
    faithful = row["variant"] == "faithful"
    expect(faithful == (row["variant_note"] is None), "Its `variant` does not fit `variant_note`.")
