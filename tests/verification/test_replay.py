"""Whole certificates: those that `verify` makes are accepted, and tampered ones are not."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

from curation.records.verdicts import Budget
from curation.statement.expr import ONE, ZERO, Expr, compare, number, rewrite, var
from curation.statement.model import Definition, Question, Sequence, Statement, Variable
from curation.verification.checker import obligations
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import with_values
from curation.verification.checker.replay import VERSION, check_holding, recheck
from curation.verification.provers.tangent_line import prove_termwise
from curation.verification.verify import verify
from tests.verification.formulas import data, formula, point

EVIDENT = {"rule": "evident"}
LINE = {"rule": "line", "degree": 100}
# Stands in for a proof that is not under test.
ANYTHING = {"rule": "z3"}
MISSING = object()


def term(text):
    """A formula in which `x(i)` is an entry, and `sum`, `prod` and `each` range over i = 1..n."""

    def convert(node):
        if node.op == "x":
            return Expr("entry", node.args, "x")
        if node.op in ("sum", "prod", "each"):
            return Expr(node.op.replace("each", "all"), (ONE, var("n"), *node.args), "i")
        return node

    return rewrite(formula(text), convert)


def statement(text, names="x", given=""):
    """From "x > 0; y > 0 => x + y >= C". The letter n is whole, and counts the entries."""
    hypotheses, _, claim = text.rpartition("=>")
    return Statement(
        *term(claim).args,
        variables=tuple(Variable(name, name == "n", name in given) for name in names),
        hypotheses=tuple(term(part) for part in hypotheses.split(";") if part.strip()),
        sequences=(Sequence("x", 1, var("n")),) if "x(" in text else (),
    )


def relation(text, names="x"):
    return Question("relation", statement(text, names))


def bound(text, sense="largest", names="x", given="", kind="bound"):
    claim = term(text.rpartition("=>")[2])
    return Question(kind, statement(text, names, given), claim.op, "C", sense)


def at(**values):
    return {name: data(str(value)) for name, value in values.items()}


# Each question, with its answer.
ITEMS = {
    "weak": (relation("x > 0 => x + 1/x >= 2"), "B"),
    "strict": (relation("x < x**2 + 1"), "D"),
    "identity": (relation("(x + 1)**2 == x**2 + 2*x + 1"), "C"),
    "neither": (relation("x**3 >= x"), "F"),
    "attained": (bound("x > 0; y > 0 => x + y >= C*sqrt(x*y)", names="xy"), "2"),
    "limit": (bound("x > 0 => x/(x + 1) <= C", "smallest"), "1"),
    "non-linear": (bound("x**2 + 8 >= C**3"), "2"),
    "given": (bound("k > 0; x > 0 => x + k**2/x >= C", names="xk", given="k"), "2*k"),
    "termwise": (
        bound("n >= 2; each(x(i) > 0); sum(x(i)) == n => sum(x(i)**3) >= C", names="n", given="n"),
        "n",
    ),
}


@cache
def stored(item):
    question, answer = ITEMS[item]
    certificate = verify(question).certificate
    if item == "termwise":  # Search would first find a chain of theorems.
        statement = with_values(question.statement, {"C": formula(answer)})
        certificate["holds"] = [prove_termwise(statement, ">=", [], Budget()).proof]
    return json.dumps(certificate)


def tampered(item, place, value):
    certificate = inner = json.loads(stored(item))
    *outer, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in outer:
        inner = inner[key]
    assert inner[last] != value
    if value is MISSING:
        del inner[last]
    else:
        inner[last] = value
    return certificate


@pytest.mark.parametrize("item", ITEMS)
def test_a_stored_certificate_establishes_the_answer(item):
    question, answer = ITEMS[item]
    conclusion = recheck(question, json.loads(stored(item)))
    assert conclusion.evidence == "certificate"
    if question.kind == "relation":
        assert conclusion.relation == answer
    else:
        difference = Statement(conclusion.constant, formula(answer))
        assert {obligations.sign_at(difference, point(k=k, n=k)) for k in (2, 3, 99)} == {0}


@pytest.mark.parametrize(
    ("item", "place", "value"),
    [
        ("weak", "version", VERSION + 1),
        ("weak", "version", MISSING),
        *(("weak", "relation", option) for option in "ACDEFG"),
        *(("strict", "relation", option) for option in "ABCEF"),
        *(("identity", "relation", option) for option in "ABDEF"),
        *(("neither", "relation", option) for option in "ABCDE"),
        ("weak", "equality", at(x=2)),
        ("weak", "equality", at(x="1 + 1/10**30")),
        ("weak", "equality", {}),
        ("weak", "above", at(x=1)),
        ("weak", "above", at(x=0)),
        ("weak", "above", at(x="epsilon")),
        ("weak", "holds", []),
        ("weak", "defined.signs.0", -1),
        ("weak", "defined.proofs", []),
        ("weak", "defined.proofs.0", ANYTHING),
        ("strict", "below", MISSING),
        ("identity", "holds.1", MISSING),
        ("neither", "above", at(x=-2)),
        ("neither", "below", at(x=2)),
        ("attained", "constant", data("2 + 1/10**6")),
        ("attained", "constant", data("2 - 1/10**6")),
        ("attained", "constant", data("(x + y)/sqrt(x*y)")),
        ("attained", "equality", at(x=1, y=4)),
        ("attained", "equality", at(x=1, y=4, C="5/2")),
        ("attained", "equality", at(x=0, y=0)),
        ("limit", "constant", data("1 + 1/10**6")),
        ("limit", "constant", data("1 - 1/10**6")),
        ("limit", "limit", at(x="epsilon")),
        ("limit", "limit", at(x="-1/epsilon")),
        ("limit", "limit", at(x="10**50")),
        ("limit", "limit", at(x="1", C="1/2")),
        ("non-linear", "constant", "1"),
        ("non-linear", "equality", at(x=1)),
        ("non-linear", "sharp.point", at(x=1)),
        ("non-linear", "sharp.proofs", []),
        ("given", "constant", data("k")),
        ("given", "constant", data("k**2")),
        ("given", "equality", at(x=1, k=2)),
        ("given", "sharp.point", at(x=2, k=2)),
        ("given", "sharp.point", at(x="-k")),
        ("given", "sharp.point", at(x="C/2")),
        ("termwise", "constant", "2"),
        ("termwise", "constant", data("n + 1")),
        ("termwise", "equality.n", "1"),
        ("termwise", "equality.n", data("5/2")),
        ("termwise", "sharp.point", at(n=2, x_1=1, x_2=1)),
        ("termwise", "sharp.point", at(x=2)),
        ("termwise", "holds.0.lemmas", []),
        ("termwise", "holds.0.lemmas.0.constant", "1"),
        ("termwise", "holds.0.lemmas.0.constant", "3"),
        ("termwise", "holds.0.lemmas.0.weights.sum0", data("-4")),
        ("termwise", "holds.0.lemmas.0.weights.sum1", "2"),
    ],
)
def test_a_certificate_with_one_field_changed_is_rejected(item, place, value):
    certificate = tampered(item, place, value)
    with pytest.raises(Rejected):
        recheck(ITEMS[item][0], certificate)


@pytest.mark.parametrize(
    ("item", "place", "value", "evidence"),
    [
        ("weak", "holds.0", None, "numeric"),
        ("weak", "holds.0", ANYTHING, "solver"),
        ("non-linear", "sharp", None, "numeric"),
        ("given", "sharp", None, "numeric"),
        ("given", "sharp.proofs.0", ANYTHING, "solver"),
        ("termwise", "holds.0.then.0", None, "numeric"),
    ],
)
def test_a_missing_proof_weakens_the_evidence(item, place, value, evidence):
    assert recheck(ITEMS[item][0], tampered(item, place, value)).evidence == evidence


def claiming(constant, holds=ANYTHING, **fields):
    return {"version": VERSION, "constant": data(constant), "holds": [holds], **fields}


@pytest.mark.parametrize(
    ("question", "certificate", "complaint"),
    [
        (
            bound("x >= C; x >= 1 => x >= C"),
            claiming("1", EVIDENT, equality=at(x=1)),
            "domain depends on the constant",
        ),
        (bound("x**2 > C"), claiming("0", None, equality=at(x=0)), "strict bound"),
        (bound("x**2 == C"), claiming("0", EVIDENT, equality=at(x=0)), "no inequality"),
        (
            bound("x > 0 => x >= C", kind="extremum"),
            claiming("0", limit=at(x="epsilon")),
            "must be attained",
        ),
        (bound("C > 0 => x**2 >= C"), claiming("0", equality=at(x=0)), "hypothesis fails"),
        (bound("x**2 >= C*x**2"), claiming("0", equality=at(x=0)), "does no harm"),
        (bound("x**2 >= C", "smallest"), claiming("0", equality=at(x=0)), "does no harm"),
        (
            bound("n >= 1 => 1/n >= C", names="n"),
            claiming("0", limit=at(n="1/epsilon")),
            "not whole",
        ),
        (
            bound("epsilon > 0 => epsilon >= C", names=["epsilon"]),
            claiming("epsilon", limit=at(epsilon="epsilon")),
            "depends on a variable",
        ),
    ],
)
def test_a_false_best_constant_is_rejected(question, certificate, complaint):
    with pytest.raises(Rejected, match=complaint):
        recheck(question, certificate)


@pytest.mark.parametrize(
    ("text", "sense", "where"),
    [
        # Values just under 1 fail, and yet -5 holds.
        ("x**2 + C**2 >= C", "smallest", "0"),
        # Every constant holds wherever the sides are defined, which is not at the point.
        ("x >= 1 => sqrt(x - C) >= 0", "largest", "1"),
    ],
)
def test_every_better_constant_must_fail_at_the_point(text, sense, where):
    question = bound(text, sense)
    goals = obligations.sharpness_goals(question, ONE, point(x=where))
    sharp = {"point": at(x=where), "proofs": [EVIDENT] * len(goals)}
    with pytest.raises(Rejected, match="not evident"):
        recheck(question, claiming("1", equality=at(x=where), sharp=sharp))


def test_only_a_path_in_a_fixed_domain_shows_that_no_constant_works():
    obligations.require_unbounded(bound("x >= C"), point(x="-1/epsilon"))
    for question, path in [
        (bound("x >= C => x >= C"), point(x="-1/epsilon")),
        (bound("x**2 + k >= C", names="xk", given="k"), point(x=0, k="-1/epsilon")),
        (bound("x >= C*x**2"), point(x="-1/epsilon")),
    ]:
        with pytest.raises(Rejected):
            obligations.require_unbounded(question, path)


@pytest.mark.parametrize(
    ("text", "names", "signs", "accepted"),
    [
        ("n >= 1 => factorial(n) > 0", "n", [1], True),
        ("x >= 1 => factorial(x) > 0", "x", [], False),
        ("factorial(n) > 0", "n", [], False),
        ("x > 0 => root(2, x) > 0", "x", [1, 1], True),
        ("root(2, x) > 0", "x", [1], False),
    ],
)
def test_the_sides_are_defined_everywhere_only_if_shown(text, names, signs, accepted):
    certificate = {"version": VERSION, "relation": "E", "above": at(x=1, n=1), "holds": [None]}
    certificate["defined"] = {"signs": signs, "proofs": [EVIDENT] * len(signs)}
    if accepted:
        assert recheck(relation(text, names), certificate).defined_everywhere
    else:
        with pytest.raises(Rejected):
            recheck(relation(text, names), certificate)


def termwise(weights, constant="0", **fields):
    lemma = {"weights": at(**weights), "constant": data(constant), **fields}
    return {"rule": "termwise", "lemmas": [lemma], "then": [EVIDENT] * (2 + ("spent" in fields))}


SUM_IS_POSITIVE = statement("n >= 1 => sum(x(i)) >= 0", "n")
AM_GM = termwise({"sum0": 1}, "-1", product="prod0", spent="1", power="1")


def test_a_product_of_1_may_be_spent():
    sums = statement("n >= 1; each(x(i) > 0); prod(x(i)) == 1 => sum(x(i)) >= n", "n")
    assert check_holding(sums, ">=", AM_GM) == "certificate"


@pytest.mark.parametrize(
    ("sums", "proof"),
    [
        # A sum that may be undefined must not narrow the goal for one term.
        (
            replace(SUM_IS_POSITIVE, definitions=(Definition("S", term("sum(sqrt(x(i)))")),)),
            termwise({"sum0": 0, "sum1": 1}),
        ),
        (
            statement("n >= 1; sum(sqrt(x(i))) > 0 or n > 0 => sum(x(i)) >= 0", "n"),
            termwise({"sum0": 0, "sum1": 1}),
        ),
        (SUM_IS_POSITIVE, termwise({"sum0": 1}, carry=["mul", "0", ["root", "x@0", "2"]])),
        (
            statement("n >= 1 => sum(x(i)**2) * sum0 >= 0", ["n", "sum0"]),
            termwise({"sum0": 1}),
        ),
        (statement("n >= 0 => sum(x(i)**2 + 1) >= 1", "n"), termwise({"sum0": 1}, "-1")),
        (statement("n >= 1; prod(x(i)) == 1 => sum(x(i)) >= n", "n"), AM_GM),
        (statement("n >= 1; each(x(i) > 0); prod(x(i)) <= 1 => sum(x(i)) >= n", "n"), AM_GM),
        (
            replace(
                SUM_IS_POSITIVE,
                hypotheses=(
                    compare(var("n"), ">=", 2),
                    Expr("all", (number(2), var("n"), compare(term("x(i)"), ">", ZERO)), "i"),
                ),
            ),
            termwise({"sum0": 1}),
        ),
    ],
)
def test_a_false_termwise_proof_is_rejected(sums, proof):
    with pytest.raises(Rejected) as rejection:
        check_holding(sums, ">=", proof)
    assert "malformed" not in str(rejection.value)


def test_the_checker_imports_no_search_code():
    script = """
import importlib, pkgutil, sys
from curation.verification import checker
for module in pkgutil.walk_packages(checker.__path__, checker.__name__ + "."):
    importlib.import_module(module.name)
print(*sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.split())
    assert "curation.verification.checker.rules.cells" in loaded
    assert not loaded & {"numpy", "scipy", "z3", "triples"}
    trusted = ("curation.statement", "curation.verification.checker")
    others = {
        name for name in loaded if name.startswith("curation.") and not name.startswith(trusted)
    }
    assert others == {"curation.verification", "curation.records", "curation.records.verdicts"}
