"""From a problem's text to its verdict. Each row is a kind of problem that must stay solved."""

import pytest

from curation.reading import read, read_answer
from curation.statement.codec import from_json
from curation.statement.model import Statement
from curation.statement.prose import WHERE_DEFINED
from curation.verification.checker.exact import constant_sign
from curation.verification.checker.obligations import sign_at
from curation.verification.checker.replay import check_holding
from curation.verification.provers import sos, strategy
from curation.verification.verify import verify
from tests.verification.formulas import formula, goal

POSITIVE = "Let $a,b,c>0$."
N_POSITIVE = r"Let $n \ge 2$ and let $x_1, x_2, \ldots, x_n$ be positive reals"


def judged(text, answer=None):
    (question,) = read(text)
    return verify(question, answer and read_answer(answer, question))


def bound(domain, sense, inequality):
    return f"{domain} Find the {sense} constant $C$ such that ${inequality}$."


def relation(domain, left, right):
    return (
        f"{domain} Consider the following expressions: $${left} \\quad () \\quad {right}$$ "
        "Determine the correct inequality relation to fill in the blank."
    )


@pytest.mark.parametrize(
    ("text", "option", "prover"),
    [
        (r"Let $x \ge 0$. Prove that $x^5 + 1 > x^2$.", "E", "sturm"),
        (r"Let $x \ge 0$. Prove that $x + 2 > \sqrt{x} + \sqrt[3]{x}$.", "E", "line"),
        (POSITIVE + r" Prove that $a^4 + b^4 + c^4 \ge a^3b + b^3c + c^3a$.", "B", "cones"),
        (r"For real $x, y$, prove that $x^4 + y^4 + 8 \ge 8xy$.", "B", "cells"),
        (r"Let $a,b,c \ge 0$ and $ab+bc+ca+abc=4$. Prove that $a+b+c \ge 3$.", "B", "uvw"),
        (
            POSITIVE + r" Prove that $\sum_{cyc} \frac{a}{\sqrt{b^2+bc+c^2}} \ge \sqrt3$.",
            "B",
            "holder",
        ),
        (
            r"Let $a,b,c,d > 0$, $a+b+c+d=4$. Prove that $\sum_{cyc} \sqrt{3a+1} \le 8$.",
            "A",
            "parts",
        ),
        (r"Let $0 \le x \le 2$. Prove that $e^x + \cos x > x + \frac12$.", "E", "boxes"),
        (
            r"Let $A,B,C$ be the angles of a triangle. Prove $\cos A+\cos B+\cos C \le \frac32$.",
            "A",
            None,
        ),
        (r"Let $x$ be real. Prove that $3\sin x + 4\cos x \le 5$.", "A", None),
        (
            N_POSITIVE + r" with sum $n$. Prove that $\sum_{i=1}^n \frac{1}{1+x_i} \ge \frac n2$.",
            "B",
            "termwise",
        ),
        (
            N_POSITIVE + r" with product 1. Prove that $\sum_{i=1}^n x_i^2 \ge \sum_{i=1}^n x_i$.",
            "B",
            "termwise",
        ),
        (
            N_POSITIVE + r". Prove that $(\sum_{i=1}^n x_i)(\sum_{i=1}^n \frac{1}{x_i}) \ge n^2$.",
            "B",
            "termwise",
        ),
        (r"For real $a,b$, prove that $|a| + |b| \ge |a - b|$.", "B", None),
        (r"Let $a,b>0$. Prove that $\max(a,b) + \frac{1}{\min(a,b)} \ge 2$.", "B", None),
    ],
)
def test_a_true_claim_gets_a_certificate(text, option, prover, without_theorems):
    verdict = judged(text)
    assert (verdict.verdict, verdict.evidence, verdict.relation) == (
        "confirmed",
        "certificate",
        option,
    )
    assert prover is None or prover in verdict.provers


@pytest.mark.parametrize(
    ("text", "constant", "attained"),
    [
        (bound("Let $x>0$.", "largest", r"x^2 + \frac{1}{x} \ge C"), "3/root(4, 3)", True),
        (bound(r"Let $0 \le x, y \le 2$.", "smallest", r"x(y - x) \le C"), "1", True),
        (bound(r"Let $a,b>0$ and $a \ge 3b$.", "largest", r"a^2 + b^2 \ge Cab"), "10/3", True),
        (bound("Let $x,y$ be real with $xy=4$.", "largest", r"|x + y + 1| \ge C"), "3", True),
        (bound("Let $x$ be real.", "largest", r"(x^2 - 2x + 1)^2 + 7 \ge C"), "7", True),
        (
            bound(POSITIVE, "smallest", r"\frac{a}{a+b} + \frac{b}{b+c} + \frac{c}{c+a} \le C"),
            "2",
            False,
        ),
        (bound("Let $x>0$.", "largest", r"\sqrt{x^2 + x} - x + C \le 1"), "1/2", False),
        (
            bound("Let $a,b>0$.", "largest", r"\frac{a+b}{2} - \sqrt{ab} \ge C\frac{(a-b)^2}{a+b}"),
            "1/4",
            False,
        ),
        (bound("Let $a,b>0$.", "largest", r"a + b \ge \sqrt{Cab}"), "4", True),
        (bound("Let $a,b>0$.", "smallest", r"\frac{a+b}{C} \le \sqrt{a^2+b^2}"), "sqrt(2)", True),
        (bound(r"Let $0 \le x \le \pi$.", "smallest", r"x(\pi - x) \le C"), "pi**2/4", True),
    ],
)
def test_the_best_constant_is_found_and_proved(text, constant, attained):
    verdict = judged(text)
    assert (verdict.verdict, verdict.evidence) == ("confirmed", "certificate")
    assert constant_sign(verdict.constant - formula(constant)) == 0
    assert (verdict.equality is not None, verdict.limit is None) == (attained, attained)


def test_a_constant_may_depend_on_a_given_n():
    verdict = judged(
        bound(N_POSITIVE + " with sum 1.", "largest", r"\sum_{i=1}^n \frac{1}{x_i} \ge C")
    )
    assert (verdict.evidence, verdict.constant, verdict.value) == (
        "certificate",
        formula("n**2"),
        None,
    )


@pytest.mark.parametrize(
    ("text", "answer", "outcome", "reason"),
    [
        (bound("Let $x>0$.", "largest", r"x - x^2 \ge C"), "0", "ill_posed", "unbounded"),
        (
            bound("Let $x$ be real.", "smallest", r"x^2 + C^2 \ge C"),
            "1",
            "ill_posed",
            "no_extremum",
        ),
        (bound("Let $x>0$.", "largest", r"x + \frac1x > C"), "2", "ill_posed", "attained"),
        (bound("Let $x>0$.", "largest", r"x + \frac1x > C"), "1", "ill_posed", "attained"),
        (r"Let $x>0$. Find the minimum value of $x^2 + 1$.", "1", "ill_posed", "not_attained"),
        (
            r"Find the largest constant $C$ such that $x^2 \ge C$ for all $x>0$.",
            "2x",
            "ill_posed",
            "not_a_constant",
        ),
        (
            bound(r"Let $x>1$ with $x^3 < x$.", "largest", r"x \ge C"),
            "1",
            "ill_posed",
            "empty_domain",
        ),
        (r"Let $x<0$. Prove that $\sqrt{x} \ge 1$.", None, "ill_posed", "empty_domain"),
        (
            bound("Let $x>0$.", "smallest", r"\frac{x}{x+1} \le C"),
            "0.999999",
            "wrong",
            "counterexample",
        ),
        (bound("Let $x>0$.", "smallest", r"\frac{x}{x+1} \le C"), "1.000001", "wrong", "not_sharp"),
        (relation("Let $x>0$.", "x", "x+1"), "(A)", "wrong", "not_strongest"),
        (relation("Let $x>0$.", "x^2+1", "2x"), "(F)", "wrong", "not_strongest"),
        (relation("Let $x>0$.", "x^2+1", "2x"), "(E)", "wrong", "counterexample"),
    ],
)
def test_a_faulty_item_is_shown_to_be_so(text, answer, outcome, reason):
    verdict = judged(text, answer)
    assert (verdict.verdict, verdict.reason, verdict.evidence) == (outcome, reason, "certificate")


def test_a_counterexample_satisfies_its_equation_exactly():
    (question,) = read(r"Let $a,b,c>0$ with $a^3+b^3+c^3+a+b+c=7$. Prove that $a+b+c \le 3$.")
    verdict = verify(question)
    assert verdict.verdict == "wrong"
    assert sign_at(question.statement, verdict.witness) == 1


@pytest.mark.parametrize(
    ("text", "outcome", "says"),
    [
        (r"Prove that $x^3 + y^3 \ge x^2y + xy^2$.", "wrong", "It holds for positive numbers"),
        (
            r"Prove that $3^n \ge 2n + 1$ for every positive integer $n$.",
            "confirmed",
            "for n = 1, 2, 3",
        ),
    ],
)
def test_the_message_says_what_the_verdict_leaves_open(text, outcome, says, without_theorems):
    verdict = judged(text)
    assert verdict.verdict == outcome
    assert says in verdict.message


def test_search_alone_never_proves_or_refutes(without_theorems):
    text = relation("Let $x>0$.", "e^x", "1 + x")
    assert judged(text, "(E)").evidence == "numeric"
    assert (judged(text, "(B)").verdict, judged(text, "(B)").evidence) == ("undecided", None)


@pytest.mark.parametrize(("domain", "assumed"), [(r"x \ge 0", True), ("x > 0", False)])
def test_undefined_points_are_recorded_as_an_assumption(domain, assumed):
    verdict = judged(rf"Let ${domain}$. Prove that $x + \frac1x \ge 2$.")
    assert (WHERE_DEFINED in verdict.assumptions) == assumed


def only(monkeypatch, provers):
    monkeypatch.setattr(strategy, "_ROUNDS", ((provers, 2000, 20),))


def test_z3_gives_solver_evidence_and_leads(monkeypatch):
    only(monkeypatch, strategy._SOLVER)
    budget = strategy.Budget()
    assert strategy.prove(goal("x**4 + y**4 + 2 >= 4*x*y"), [], budget).evidence == "solver"
    refuted = strategy.prove(goal("x**2 == 2; x > 0 => x >= 2"), [], budget)
    assert refuted.proof is None
    assert constant_sign(refuted.leads[0]["x"] - formula("sqrt(2)")) == 0


def test_a_sum_of_squares_counts_only_once_it_is_checked(monkeypatch):
    pytest.importorskip("triples")
    only(monkeypatch, (sos.sum_of_squares, *strategy._PREPARE))
    claim = goal("a**4 + b**4 + c**4 + d**4 >= 4*a*b*c*d")
    assert strategy.prove(claim, [], strategy.Budget()).evidence == "certificate"
    monkeypatch.setattr(sos, "_decompose", lambda *_: (formula("(a**2 - b**2)**2"), formula("1")))
    assert strategy.prove(claim, [], strategy.Budget()).proof is None


def test_a_refutation_keeps_the_claim_that_it_rests_on():
    claim = judged(bound("Let $x>0$.", "smallest", r"x + 1 \ge C")).certificate["claim"]
    statement = from_json(Statement, claim["statement"])
    assert check_holding(statement, claim["relation"], claim["proof"]) == "certificate"


@pytest.mark.slow
def test_an_answer_is_not_proved_by_fitting_the_first_few_n():
    text = bound(N_POSITIVE + " with sum $n$.", "largest", r"\sum_{i=1}^n x_i^3 \ge Cn")
    assert judged(text, "1").evidence == "certificate"
    assert judged(text, r"\min(1, \frac{100}{n})").evidence in ("numeric", None)


def test_a_huge_statement_is_undecided_at_once():
    verdict = judged(r"Prove that $\sum_{k=1}^{9000} \frac{1}{\sqrt{k}} < 190$.")
    assert (verdict.verdict, verdict.reason) == ("undecided", "too_large")


def test_a_bound_that_needs_positive_numbers_is_wrong_and_says_so():
    verdict = judged(r"Find the largest constant $C$ such that $x + \frac1x \ge C$.", "2")
    assert verdict.verdict == "wrong"
    assert "It holds for positive numbers" in verdict.message


def test_a_claim_that_fails_only_for_large_n_is_refuted():
    verdict = judged(r"Let $n$ be a positive integer. Prove that $n^2 + 1000 > 2^{n/50}$.")
    assert (verdict.verdict, verdict.witness) == ("wrong", {"n": formula("2000")})


def test_a_gap_that_only_shrinks_as_n_grows_is_no_near_miss():
    verdict = judged(r"Let $n$ be a positive integer. Prove that $1 - \frac{1}{2^n} < 1$.")
    assert (verdict.verdict, verdict.relation) == ("confirmed", "D")
