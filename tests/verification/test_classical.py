"""Claims that only the classical theorems prove, and the short proofs that are kept for others."""

import pytest

from curation.reading import read
from curation.statement.codec import to_json
from curation.verification.checker.errors import Rejected
from curation.verification.checker.lengths import classical_length, steps_of
from curation.verification.checker.replay import recheck
from curation.verification.verify import verify
from tests.verification.formulas import data

POSITIVE = r"Let $x_1,\dots,x_n$ be positive reals"
WHOLE = "Let $n$ be a positive integer"

# The domain, the claim, and a theorem that its proof uses.
GENERAL = [
    (POSITIVE + r" with $x_1 \cdots x_n = 1$", r"\sum_{i=1}^n x_i^5 \ge n", "am_gm"),
    (POSITIVE + " with sum 3", r"\sum_{i=1}^n \frac{1}{x_i^2} \ge \frac{n^3}{9}", "holder"),
    (POSITIVE + " with sum 1", r"\sum_{i=1}^n x_i \ln x_i \ge -\ln n", "jensen"),
    (
        r"Let $x_1 \le \dots \le x_n$ and $y_1 \le \dots \le y_n$ be reals",
        r"n\sum_{i=1}^n x_i y_i \ge \left(\sum_{i=1}^n x_i\right)\left(\sum_{i=1}^n y_i\right)",
        "chebyshev",
    ),
    (
        r"Let $x_1,\dots,x_n$ be distinct positive integers",
        r"\sum_{i=1}^n x_i^2 \ge \frac{n(n+1)(2n+1)}{6}",
        "termwise",
    ),
    (WHOLE, r"\sum_{k=1}^n \frac{1}{k^4} < \frac{4}{3}", "induction"),
    (WHOLE, r"5^n \ge 4n + 1", "bernoulli"),
    ("Let $a, b > 0$", r"a^a b^b \ge \left(\frac{a+b}{2}\right)^{a+b}", "logarithms"),
    ("Let $x > 0$", r"e^x > 1 + x + \frac{x^2}{2}", "increasing"),
]


def verdict_on(text):
    (question,) = read(text)
    return question, verify(question)


@pytest.mark.parametrize(("domain", "claim", "theorem"), GENERAL, ids=[row[2] for row in GENERAL])
def test_a_general_claim_is_proved_by_a_theorem(domain, claim, theorem):
    _, verdict = verdict_on(f"{domain}. Prove that ${claim}$.")
    assert (verdict.verdict, verdict.evidence) == ("confirmed", "certificate")
    assert theorem in {step.get("name") for step in steps_of(verdict.certificate["holds"][0])}


def test_a_hypothesis_on_an_angle_is_used():
    _, verdict = verdict_on(
        r"In triangle $ABC$ with sides $a,b,c$, $\angle C = 90^\circ$. Prove that $3a+4b \le 5c$."
    )
    assert verdict.evidence == "certificate"


def test_a_classical_proof_is_kept_beside_a_computed_one_and_is_replayed():
    question, verdict = verdict_on(r"Let $a,b,c>0$. Prove that $a^3+b^3+c^3 \ge a^2b+b^2c+c^2a$.")
    (fastest,), (classical,) = verdict.certificate["holds"], verdict.certificate["classical"]
    assert classical_length(fastest) is None
    assert classical_length(classical) == 1
    tampered = verdict.certificate | {"classical": [classical | {"rest": "1"}]}
    with pytest.raises(Rejected):
        recheck(question, tampered)


def test_sharpness_is_proved_at_a_point_whose_first_entry_is_unlike_the_rest():
    question, verdict = verdict_on(
        r"Let $n$ be a given positive integer and $x_1,\dots,x_n \ge 0$ with sum 2. Find the "
        r"smallest constant $C$, which may depend on $n$, such that $\sum_{i=1}^n x_i^3 \le C$."
    )
    sharp = verdict.certificate["sharp"]
    assert (verdict.evidence, verdict.value) == ("certificate", 8)
    assert sharp["point"] == {"x": "0", "x_1": "2"}
    for point in ({"x": "0", "x_1": "3"}, {"x": data("2 / n")}, {"x": "0"}):
        with pytest.raises(Rejected):
            recheck(question, verdict.certificate | {"sharp": sharp | {"point": point}})


def test_a_constant_that_is_reached_only_as_n_grows():
    question, verdict = verdict_on(
        r"Find the smallest constant $C$ such that for all positive integers $n$, "
        r"$\sum_{k=1}^n \frac{1}{k(k+1)} \le C$."
    )
    assert (verdict.evidence, to_json(verdict.constant)) == ("certificate", "1")
    growth = verdict.certificate["growth"]
    for change in ({"power": "0"}, {"power": "3"}, {"scale": "0"}, {"size": "C"}):
        with pytest.raises(Rejected):
            recheck(question, verdict.certificate | {"growth": growth | change})


def test_a_limit_that_a_hypothesis_forbids_is_no_answer():
    """Under C > 0, C = -5 holds for want of a point, and no smaller C is allowed."""
    (question,) = read(
        r"Find the smallest constant $C > 0$ such that for all positive integers $n$, "
        r"$\frac{n}{n+1} \le C$."
    )
    growth = {"size": "n", "start": 1, "point": {}, "scale": "0", "power": "1"}
    evident, constant = {"rule": "evident"}, data("-5")
    for count in range(1, 8):
        forged = {"version": 1, "constant": constant, "holds": [evident]}
        with pytest.raises(Rejected):
            recheck(question, forged | {"growth": growth | {"proofs": [evident] * count}})
