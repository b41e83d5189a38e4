"""Only the checker says "certificate", and it can replay each verdict that does."""

import ast
import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import curation
from curation.reading import read, read_answer
from curation.statement.codec import to_json
from curation.verification.checker.answers import check_holding
from curation.verification.checker.errors import Rejected
from curation.verification.checker.faults import FAULTS
from curation.verification.checker.replay import Conclusion, recheck
from curation.verification.verify import verify
from tests.verification.test_replay import EVIDENT, statement
from tests.verification.test_verify import bound, relation

X = "Let $x>0$."
# By reason: a faulty problem, its answer, and a sound problem that differs little from it.
CASES = {
    "counterexample": (rf"{X} Prove that $x^2\ge x$.", None, rf"{X} Prove that $x^2+1\ge x$."),
    "counterexample to an option": (
        relation(X, "x^2+1", "2x"),
        "(E)",
        relation(X, "x^2+2", "2x"),
    ),
    "counterexample to a constant": (
        bound(X, "largest", r"x+\frac1x\ge C"),
        "3",
        bound(X, "largest", r"x+\frac1x+1\ge C"),
    ),
    "not_strongest": (relation(X, "x", "x+1"), "(A)", relation(X, "2x", "x^2+1")),
    "not_sharp": (
        bound(X, "largest", r"x+\frac1x\ge C"),
        "1",
        bound(X, "largest", r"x+\frac1x-1\ge C"),
    ),
    "not_sharp for one value": (
        r"Let $k$ be a given real number. Find the minimum of $x^2-2kx$ for $x\ge0$.",
        "-k^2",
        r"Let $k>0$ be a given real number. Find the minimum of $x^2-2kx$ for $x\ge0$.",
    ),
    "not_a_constant": (
        r"Find the largest constant $C$ such that $x^2\ge C$ for all $x>0$.",
        "2x",
        r"Let $x$ be a given real number. Find the minimum of $y^2+2x$ for $y\ge0$.",
    ),
    "empty_domain": (
        bound("Let $x>1$ with $x^3<x$.", "largest", r"x\ge C"),
        None,
        bound("Let $x>1$ with $x^3>x$.", "largest", r"x\ge C"),
    ),
    "single_point": (
        r"Let $x,y\ge0$ with $x+y=0$. Prove that $x\le1$.",
        None,
        r"Let $x,y\ge0$ with $x+y\le1$. Prove that $x\le1$.",
    ),
    "unbounded": (bound(X, "largest", r"x-x^2\ge C"), None, bound(X, "largest", r"x^2-x\ge C")),
    "no_extremum": (bound(X, "smallest", r"x+1\ge C"), None, bound(X, "largest", r"x+1\ge C")),
    "no_extremum beyond a gap": (
        bound("Let $x$ be real.", "smallest", r"x^2+C^2\ge C"),
        "1",
        bound("Let $x$ be real.", "smallest", r"x^2+C^3\ge 1"),
    ),
    "attained": (bound(X, "largest", r"x+\frac1x>C"), "2", bound(X, "largest", r"x+\frac1x\ge C")),
    "not_attained": (
        f"{X} Find the minimum value of $x^2+1$.",
        "1",
        r"Let $x\ge0$. Find the minimum value of $x^2+1$.",
    ),
    "unbounded for want of a domain": (
        r"Find the largest constant $C$ such that $x+\frac1x\ge C$.",
        "2",
        bound(X, "largest", r"x+\frac1x\ge C"),
    ),
    "proved without the strongest relation": (
        r"Let $x$ be real. Prove that $(x-\cos x)^2\ge0$.",
        None,
        r"Let $x$ be real. Prove that $(x-\cos x)^2>0$.",
    ),
}


@cache
def stored(case):
    text, answer, _ = CASES[case]
    (question,) = read(text)
    verdict = verify(question, answer and read_answer(answer, question))
    return question, verdict, json.loads(json.dumps(verdict.certificate))


def test_every_kind_of_fault_has_a_case():
    assert {case.split()[0] for case in CASES} == {*FAULTS, "proved"}


@pytest.mark.parametrize("case", CASES)
def test_a_verdict_is_what_its_stored_certificate_replays_to(case):
    question, verdict, certificate = stored(case)
    found = recheck(question, certificate)
    assert (found.reason, found.evidence) == (case.split()[0], "certificate")
    assert (verdict.verdict, verdict.reason, verdict.evidence) == (
        found.verdict,
        found.reason,
        found.evidence,
    )
    assert (found.relation, found.constant) == (None, None)


@pytest.mark.parametrize("case", CASES)
def test_it_does_not_replay_for_another_problem(case):
    (other,) = read(CASES[case][2])
    with pytest.raises(Rejected):
        recheck(other, stored(case)[2])


@pytest.mark.parametrize(
    ("case", "change"),
    [
        ("counterexample", {"witness": {"x": "2"}}),
        ("counterexample", {"witness": {"x": ["neg", "1"]}}),
        ("counterexample to an option", {"answer": "B"}),
        ("counterexample to a constant", {"answer": "2"}),
        ("not_strongest", {"answer": "D"}),
        ("not_strongest", {"holds": [None]}),
        ("not_sharp", {"answer": "2"}),
        ("not_sharp", {"better": "3"}),
        ("not_sharp for one value", {"inside": {"k": "1", "x": "1"}}),
        ("not_a_constant", {"answer": "2"}),
        ("single_point", {"inside": {"x": "0", "y": "1"}}),
        ("single_point", {"verdict": "wrong"}),
        ("unbounded", {"limit": {"x": "epsilon"}}),
        ("no_extremum beyond a gap", {"better": "1"}),
        ("attained", {"equality": {"x": "2"}}),
        ("not_attained", {"limit": {"x": ["add", "1", "epsilon"]}}),
        ("unbounded for want of a domain", {"verdict": "confirmed"}),
    ],
)
def test_a_changed_field_is_rejected(case, change):
    question, _, certificate = stored(case)
    with pytest.raises(Rejected):
        recheck(question, certificate | change)


@pytest.mark.parametrize("case", ["not_sharp", "empty_domain", "single_point", "attained"])
def test_no_fault_rests_on_search(case):
    question, _, certificate = stored(case)
    with pytest.raises(Rejected, match="a proof is missing"):
        recheck(question, certificate | {"claim": certificate["claim"] | {"proof": None}})


def test_only_whole_numbers_are_a_step_apart():
    proof = {"rule": "whole", "then": [EVIDENT]}
    assert check_holding(statement("n > 0 => n >= 1", "n"), ">=", proof) == "certificate"
    for text, names in (("x > 0 => x >= 1", "x"), ("n > 1/2 => n >= 3/2", "n")):
        with pytest.raises(Rejected):
            check_holding(statement(text, names), ">=", proof)


def test_a_relation_confirms_only_a_claim_that_follows_from_it():
    (question,) = read(rf"{X} Prove that $x^2+1\ge2x$.")
    certificate = to_json(verify(question).certificate)
    with pytest.raises(Rejected, match="does not follow"):
        recheck(replace(question, relation=">"), certificate)


def test_only_the_checker_makes_a_conclusion():
    with pytest.raises(TypeError, match="only the checker"):
        Conclusion(object(), "confirmed", "proved", "certificate")
    question, _, certificate = stored("counterexample")
    with pytest.raises((TypeError, ValueError), match="seal"):
        replace(recheck(question, certificate), verdict="confirmed")


def test_a_verdict_has_no_evidence_but_a_conclusions():
    root, given = Path(curation.__file__).parent, set()
    for path in (p for p in root.rglob("*.py") if "checker" not in p.parts):
        source = path.read_text("utf-8")
        assert "_SEAL" not in source, path
        if "records.verdicts import" not in source:
            continue
        for call in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)):
            name = ast.unparse(call.func)
            evidence = [k.value for k in call.keywords if k.arg == "evidence"]
            if name == "Verdict":
                given.update(map(ast.unparse, call.args[1:2] + evidence))
            elif name == "replace":
                given.update(map(ast.unparse, evidence))
    assert given == {"None", "conclusion.evidence"}
