import json
from dataclasses import replace

import pytest

from curation.items.merging import merge_twins
from curation.items.records import Gap, Item
from curation.items.study import salvage, study
from curation.items.understanding import understand
from curation.items.wording import items_of, misreading
from curation.reading import read
from curation.records import Place, Problem
from curation.statement.expr import number
from curation.verification.verdict import Budget
from curation.verification.workers import Stopped

RECIPROCAL = r"Let $x>0$. Prove that $x+\frac{4}{x}\ge 4$."
MINIMUM = r"Let $x>0$. Find the minimum value of $x+\frac{4}{x}$."


def problem(text, id="p", **fields):
    return Problem(id, Place("p.md", 1), text, **fields)


def studied(source, checkpoint=lambda _: None):
    return study(understand(source), checkpoint, Budget())


def made(source):
    return [item for part in studied(source).parts for item in items_of(source, part)]


@pytest.mark.parametrize(
    ("text", "answers", "partial"),
    [
        (RECIPROCAL, ["$C = 4$", r"(B) $\geq$"], [False, False]),
        (MINIMUM, ["$C = 4$", r"(B) $\geq$"], [False, False]),
        (RECIPROCAL.replace(r"\ge 4", "> 3"), ["$C = 4$", "(E) $>$"], [True, False]),
        (RECIPROCAL.replace(r"\ge 4", r"\ge 3"), ["$C = 4$", "(E) $>$"], [True, True]),
        (r"Let $x>0$. Prove that $x+\frac2x\ge\sqrt8$.", [r"$C = 2\sqrt{2}$"], [False]),
        (r"Let $A,C>0$. Prove that $A^2+C^2\ge2AC$.", ["$K = 2$"], [False]),
    ],
)
def test_items_and_what_the_source_leaves_unproved(text, answers, partial):
    items = made(problem(text))[: len(answers)]
    assert [item.answer for item in items] == answers
    assert [item.credits[0].shortfall is not None for item in items] == partial


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (r"Let $a,b$ be real. Prove that $(a-b)^2\ge0$.", "trivial_zero"),
        (r"Let $a,b$ be real. Prove that $(a+b)^2\ge a^2+2ab+b^2$.", "no_place_for_constant"),
    ],
)
def test_the_relation_item_stands_without_its_twin(text, reason):
    item, gap = made(problem(text))
    assert (item.type, gap.type, gap.reason) == ("relation", "bound", reason)


@pytest.mark.parametrize(
    ("text", "answer", "verdict"),
    [
        (RECIPROCAL, "C = 4", "confirmed"),
        (RECIPROCAL, r"(B) $\geq$", "confirmed"),
        (RECIPROCAL, "proof", "confirmed"),
        (RECIPROCAL, "C = 5", "wrong"),
        (RECIPROCAL, "(E) $>$", "wrong"),
        (MINIMUM, "5", "wrong"),
    ],
)
def test_a_given_answer_is_checked(text, answer, verdict):
    (part,) = studied(problem(text, answer=answer)).parts
    assert part.claim.verdict.verdict == verdict


def test_a_formal_statement_is_read_in_place_of_the_text():
    assert understand(problem("A riddle.", formal=RECIPROCAL)).questions == read(RECIPROCAL)


def test_a_stopped_study_keeps_what_it_had_finished():
    source = problem(r"Let $x>0$. Prove that $x^2+1\ge 2x\ge\frac{4x^2}{x^2+1}$.")
    steps = []
    studied(source, steps.append)
    so_far = next(step for step in steps if step.parts[0].relation)
    first, second = salvage(understand(source), Stopped("time_limit", "Late.", so_far)).parts
    assert first.relation.verdict.relation == "B"
    assert first.gaps == (Gap("bound", "time_limit", "Late."),)
    verdict = second.claim.verdict
    assert (verdict.verdict, verdict.reason) == ("undecided", "time_limit")


def test_twins_merge_and_the_authors_place_for_the_constant_wins():
    proof = problem(r"Let $x>0$. Prove that $x^2+1\ge 2x$.", "proof", solutions=("One.",))
    bound = problem(
        r"Let $x>0$. Find the smallest constant $C$ such that $x^2+C\ge 2x$.",
        "bound",
        solutions=("Two.",),
    )
    merged = merge_twins([*made(proof), *made(bound)])
    assert sorted(item.answer for item in merged) == ["$C = 1$", r"(B) $\geq$"]
    for item in merged:
        assert sorted(c.solutions for c in item.credits) == [("One.",), ("Two.",)]


def test_a_text_that_does_not_read_back_gives_no_item(monkeypatch):
    from curation.items import wording

    honest = wording.question_text
    monkeypatch.setattr(
        wording, "question_text", lambda question: honest(question).replace("{4}", "{5}")
    )
    assert [gap.reason for gap in made(problem(RECIPROCAL))] == ["does_not_read_back"] * 2


def test_a_bug_in_wording_costs_only_that_problem(monkeypatch):
    monkeypatch.setattr("curation.items.wording.question_text", lambda question: 1 / 0)
    assert [gap.reason for gap in made(problem(RECIPROCAL))] == ["internal_error"] * 2


def test_reading_back_notices_a_dropped_hypothesis_and_another_answer():
    bound = made(problem(RECIPROCAL))[0]
    (question,) = read(bound.problem)
    looser = replace(question, statement=replace(question.statement, hypotheses=()))
    assert misreading(bound.problem, bound.answer, question, number(4)) is None
    assert "another question" in misreading(bound.problem, bound.answer, looser, number(4))
    assert "answer" in misreading(bound.problem, bound.answer, question, number(3))


def test_items_hold_plain_json():
    for item in made(problem(RECIPROCAL)):
        assert isinstance(item, Item)
        assert json.loads(json.dumps(item.certificate)) == item.certificate != {}
