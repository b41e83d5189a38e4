import json
from dataclasses import replace

import pytest

from curation.deriving.batches import likely_statement_key, together
from curation.deriving.study import salvage, study
from curation.families.duplicates import merge_duplicates
from curation.items.read_back import misreading
from curation.reading import read
from curation.reading.problems import understand
from curation.records.items import Gap, Item
from curation.records.verdicts import Budget
from curation.runtime.workers import Stopped
from curation.statement.expr import number
from curation.statement.prose import WHERE_DEFINED
from tests.items.support import made, problem, studied

RECIPROCAL = r"Let $x>0$. Prove that $x+\frac{4}{x}\ge 4$."
MINIMUM = r"Let $x>0$. Find the minimum value of $x+\frac{4}{x}$."


@pytest.mark.parametrize(
    ("text", "answers", "statuses"),
    [
        (RECIPROCAL, ["$C = 4$", r"(B) $\geq$"], ["complete", "complete"]),
        (MINIMUM, ["$C = 4$", r"(B) $\geq$"], ["complete", "complete"]),
        (RECIPROCAL.replace(r"\ge 4", "> 3"), ["$C = 4$", "(E) $>$"], ["none", "complete"]),
        (RECIPROCAL.replace(r"\ge 4", r"\ge 3"), ["$C = 4$", "(E) $>$"], ["none", "partial"]),
        (r"Let $x>0$. Prove that $x+\frac2x\ge\sqrt8$.", [r"$C = 2\sqrt{2}$"], ["complete"]),
        (r"Let $A,C>0$. Prove that $A^2+C^2\ge2AC$.", ["$K = 2$"], ["complete"]),
    ],
)
def test_items_and_what_the_source_leaves_unproved(text, answers, statuses):
    items = made(problem(text, solutions=("By AM-GM.",)))[: len(answers)]
    assert [item.answer for item in items] == answers
    assert [item.solution_status for item in items] == statuses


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


@pytest.mark.slow
def test_a_constant_with_no_formula_in_n_may_be_the_best_for_all_n():
    text = r"Let $x_1,\dots,x_n\ge0$, where $n\ge2$ and $x_1+\cdots+x_n=1$. Prove that "
    bound = made(problem(text + r"$x_1x_2+x_2x_3+\cdots+x_nx_1\le\frac12$."))[0]
    assert (bound.answer, "independent of $n$" in bound.problem) == (r"$C = \frac{1}{2}$", True)


def test_a_formal_statement_is_read_in_place_of_the_text():
    assert understand(problem("A riddle.", formal=RECIPROCAL)).questions == read(RECIPROCAL)


def test_a_stopped_study_keeps_what_it_had_finished():
    source = problem(r"Let $x>0$. Prove that $x^2+1\ge 2x\ge\frac{4x^2}{x^2+1}$.")
    steps = []
    studied(source, steps.append)
    so_far = next(step for step in steps if step[0].parts[0].relation)
    (rescued,) = salvage([understand(source)], Stopped("time_limit", "Late.", so_far))
    first, second = rescued.parts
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
    merged = merge_duplicates([*made(proof), *made(bound)])
    assert sorted(item.answer for item in merged) == ["$C = 1$", r"(B) $\geq$"]
    for item in merged:
        assert sorted(c.solutions for c in item.credits) == [("One.",), ("Two.",)]
        assert sorted(solution.text for solution in item.solutions) == ["One.", "Two."]


def test_twins_are_studied_together_and_pay_once(monkeypatch):
    from curation.verification import verify

    bound = r"Let $x>0$. Find the largest constant $C$ such that $x+\frac{4}{x}\ge C$."
    other = problem(r"Let $x>0$. Prove that $x^3+2\ge3x$.", "other")
    readings = list(map(understand, (problem(bound, answer="4"), other, problem(RECIPROCAL))))
    alone, twins = together(readings, list(map(likely_statement_key, readings)))
    assert (alone, twins) == ((readings[1],), (readings[0], readings[2]))

    kinds, honest = [], verify.verify
    monkeypatch.setattr(verify, "verify", lambda q, *rest: kinds.append(q.kind) or honest(q, *rest))
    first, second = study(twins, lambda _: None, Budget(), with_variants=False)
    assert kinds.count("bound") == 1
    assert first.parts[0].bound == second.parts[0].bound


def test_a_study_that_is_stopped_among_its_variants_says_so():
    source, steps = problem(RECIPROCAL), []
    studied(source, steps.append, with_variants=True)
    (rescued,) = salvage([understand(source)], Stopped("time_limit", "Late.", steps[-2]))
    assert rescued.parts[0].gaps == (Gap("variant", "time_limit", "Late."),)
    assert rescued.parts[0].variants


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"Let $x$ be real. Prove that $x^2+\frac{1}{x^2}\ge2$.", [WHERE_DEFINED] * 2),
        (
            r"Let $a,b>0$. Find the smallest constant $C$ such that $\frac{ab}{C}\le a^2+b^2$.",
            ["smallest positive constant $C$"],
        ),
    ],
)
def test_what_the_verifier_assumes_stands_in_the_text(text, words):
    for item, expected in zip(made(problem(text)), words, strict=False):
        assert expected in item.problem
    assert WHERE_DEFINED not in made(problem(RECIPROCAL))[0].problem


def test_a_text_that_does_not_read_back_gives_no_item(monkeypatch):
    from curation.items import wording

    honest = wording.question_text
    monkeypatch.setattr(
        wording,
        "question_text",
        lambda question, **how: honest(question, **how).replace("{4}", "{5}"),
    )
    assert [gap.reason for gap in made(problem(RECIPROCAL))] == ["does_not_read_back"] * 2


def test_a_formula_that_does_not_typeset_gives_no_item(monkeypatch):
    monkeypatch.setattr("curation.items.endings.point_latex", lambda *_: r"$\nosuch{x}$")
    assert [gap.reason for gap in made(problem(RECIPROCAL))] == ["does_not_typeset"] * 2


def test_a_bug_in_wording_costs_only_that_problem(monkeypatch):
    monkeypatch.setattr("curation.items.wording.question_text", lambda question, **how: 1 / 0)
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
