import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from curation.items.endings import bound_ending, relation_ending
from curation.reading import read
from curation.records.items import Finding
from curation.records.verdicts import Budget
from curation.solutions.steps import check_steps
from curation.solutions.writing import written_proofs
from curation.statement.expr import number
from curation.support.typesetting import typesetting_fault
from curation.verification.verify import verify
from tests.items.support import problem, studied

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/reference/written-solutions.md"
POSITIVE = "Let $a,b,c>0$. Prove that "


@cache
def finding(text):
    (question,) = read(text)
    return Finding(question, verify(question))


def proofs(found):
    return written_proofs(found, Budget())


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (r"Let $x$ be real. Prove that $x^4+3\ge4x$.", "(x - 1)^2((x + 1)^2 + 2)"),
        (r"Let $a>1$ and $b<1$. Prove that $a+b>1+ab$.", "$1 - b > 0$ and $a - 1 > 0$"),
        (r"Let $x,y>0$ with $y^3+y\le x-x^3$. Prove that $y<x$.", r"x - y \geq x^3 + y^3 > 0"),
        (r"Let $a>b>0$. Prove that $a+\frac{1}{b(a-b)}\ge3$.", "Put $a = b + t$ with $t > 0$"),
        (r"Let $x$ be real. Prove that $|x-1|+|x-2|+|x-4|\ge3$.", r"$|x - 4| \geq 4 - x$"),
        (r"Let $a,b>0$ with $ab=a+b+3$. Prove that $ab\ge9$.", "so $a - 1 > 0$"),
        (r"Let $x,y>0$ with $x+y=1$. Prove that $\frac1x+\frac4y\ge9$.", "Engel form"),
        (r"Let $a,b$ be real. Prove that $(a+b)^2-(a-b)^2=4ab$.", "a^2 + 2ab + b^2"),
        (r"Let $a+b+c=0$. Prove that $a^3+b^3+c^3=3abc$.", "because $a + b + c = 0$"),
        (r"Let $ab>0$. Prove that $\frac ab+\frac ba\ge2$.", "$ab > 0$"),
        (r"Let $x^2+y^2+z^2=1$. Prove that $3x+4y+12z\le13$.", "$9 + 16 + 144 = 169$"),
        (r"Let $a,b>0$ with $a+b=5$. Prove that $a^2b^3\le108$.", "with weights 2 and 3"),
        slow(r"Let $9a^2+8ab+7b^2\le6$. Prove that $7a+5b+12ab\le9$.", "multiple of the condition"),
        slow(
            r"Let $a\ne0$ and $b$ be real. Prove that $a^2+b^2+\frac1{a^2}+\frac ba\ge\sqrt3$.",
            "discriminant",
        ),
        slow(r"Let $x,y,z\in[0,1]$. Prove that $x(x-y)(z-x)\le\frac4{27}$.", "linear in $y$"),
        slow(
            r"Let $a,b\ge0$ with $(a+b)(1+4ab)=2$. Prove that $ab(a+b+ab)\le\frac5{16}$.",
            r"so $p \leq \frac{1}{4}$",
        ),
        slow(r"Let $a,b,c>0$ with $abc\ge1$. Prove that $a^3+b^3+c^3\ge ab+bc+ca$.", "homogeneous"),
        slow(
            r"Let $a,b,c>0$ with $a^2+b^2+c^2+abc=4$. Prove that $ab+bc+ca-abc\le2$.",
            "linear in $q$",
        ),
        slow(POSITIVE + r"$\frac{abc}{(1+a)(a+b)(b+c)(c+16)}\le\frac1{81}$.", "each factor"),
        slow(POSITIVE + r"$a^3+b^3+c^3+3abc\ge ab(a+b)+bc(b+c)+ca(c+a)$.", "Schur's"),
        slow(POSITIVE + r"$a^2+b^2+c^2+2abc+1\ge2(ab+bc+ca)$.", "the same side of $1$"),
        slow(r"Let $a,b,c\in[0,1]$. Prove that $a(1-b)+b(1-c)+c(1-a)\le1$.", "+ abc"),
        slow(
            r"Let $a,b,c\ge0$ with $a+b+c=3$. Prove that $a^2b+b^2c+c^2a\le4$.",
            r"Without loss of generality, $a \leq b$ and $a \leq c$",
        ),
        slow(
            r"Let $a,b,c$ be the sides of a triangle. Prove that "
            r"$\sqrt{a+b-c}+\sqrt{b+c-a}+\sqrt{c+a-b}\le\sqrt a+\sqrt b+\sqrt c$.",
            "$a = y + z$",
        ),
        slow(
            r"Let $x_1,\dots,x_n>0$. Prove that "
            r"$(x_1+\cdots+x_n)(\frac1{x_1}+\cdots+\frac1{x_n})\ge n^2$.",
            "By the Cauchy-Schwarz inequality",
        ),
    ],
)
def test_a_proof_names_its_steps_and_none_is_refuted(text, said):
    found = finding(text)
    written = proofs(found)
    assert said in " ".join(written)
    for proof in written:
        assert not typesetting_fault(proof)
        statuses = [step.status for step in check_steps(proof, [found.question])]
        assert "proved" in statuses and "refuted" not in statuses


def test_each_variant_is_proved_with_its_own_sides():
    source = problem(r"Let $x>0$. Prove that $x+\frac{4}{x}\ge 4$.")
    (part,) = studied(source, with_variants=True).parts
    written = {(v.change, v.swapped): proofs(v.finding) for v in part.variants}
    assert r"4 \leq x + \frac{4}{x}" in written["faithful", True][0]
    assert written["pushed", False] == ()
    (loosened,) = written["loosened", False]
    assert r"x + \frac{4}{x} \geq 4" in loosened and "the strict inequality follows" in loosened
    assert proofs(part.bound) == proofs(part.relation)


def test_a_sum_that_only_looks_cyclic_is_not_taken_for_one():
    text = r"Let $a,b,c,d>0$. Prove that $\frac ac+\frac ca+\frac{b}{d}+\frac{d}{b}\ge4$."
    found = finding(text)
    steps = [step for proof in proofs(found) for step in check_steps(proof, [found.question])]
    assert steps and all(step.status != "refuted" for step in steps)


@pytest.mark.parametrize(
    "holds", [[], [None], [{}], [{"rule": "margin"}], [{"rule": "general"}], 7]
)
def test_an_odd_certificate_raises_nothing_and_proves_nothing_false(holds):
    false = finding(r"Let $x$ be real. Prove that $x^4+2\ge4x$.")
    verdict = finding(r"Let $x$ be real. Prove that $x^4+3\ge4x$.").verdict
    odd = replace(verdict, certificate={"holds": holds})
    assert proofs(Finding(false.question, odd)) == ()


@pytest.mark.parametrize(
    ("domain", "false"),
    [
        # Each holds where two letters are equal, or at the point that guides the search.
        ("$a,b,c\\ge0$", r"(a+b+c)^6\ge109(a-b)^2(b-c)^2(c-a)^2"),
        ("$a,b,c\\ge0$", r"a^3+b^3+c^3+4abc\ge\frac{7}{27}(a+b+c)^3"),
        ("$a,b,c$ be real", r"a^3+b^3+c^3\ge3abc"),
        ("$a,b,c>0$ with $abc\\le1$", r"a^3+b^3+c^3\ge ab+bc+ca"),
        ("$a,b,c>0$ with $a+b+c\\ge3$", r"1\ge abc"),
        ("$a,b,c$ be real with $a+b+c=3$", r"1\ge abc"),
    ],
)
def test_no_move_proves_a_false_claim_where_sampling_misses_it(monkeypatch, domain, false):
    monkeypatch.setattr("curation.solutions.writing.claims.Claim.seems", lambda *_: True)
    (question,) = read(f"Let {domain}. Prove that ${false}$.")
    verdict = finding(POSITIVE + r"$a^2+b^2+c^2\ge ab+bc+ca$.").verdict
    assert proofs(Finding(question, replace(verdict, certificate={"holds": []}))) == ()


def test_an_ending_has_short_numbers_where_such_a_point_will_do():
    found = finding(r"Let $x,y>0$ with $x+y=3$. Prove that $xy\le\frac94$.")
    ugly = {"x": number(Fraction(410, 731)), "y": number(Fraction(1783, 731))}
    ending = relation_ending(replace(found, verdict=replace(found.verdict, below=ugly)))
    assert ending[1].startswith("At $x = 1$, $y = 2$, the left side is $2$")


@pytest.mark.slow
def test_the_certificate_of_a_weak_inequality_does_not_prove_the_strict_one():
    found = finding(
        r"Let $x_1,\dots,x_n>0$. Prove that $\sum_{i=1}^n x_i\sum_{i=1}^n\frac1{x_i}\ge n^2$."
    )
    assert proofs(found)
    assert proofs(replace(found, verdict=replace(found.verdict, relation="E"))) == ()


def test_what_is_not_proved_gets_no_proof():
    found = finding(r"Let $x$ be real. Prove that $x^4+3\ge4x$.")
    assert proofs(replace(found, verdict=replace(found.verdict, evidence="numeric"))) == ()


def test_the_ending_of_a_strict_relation_says_why_it_is_the_strongest():
    (ending,) = relation_ending(finding(r"Let $a>1$ and $b<1$. Prove that $a+b>1+ab$."))
    assert "never equal, so $>$ is the strongest" in ending


def test_the_ending_of_a_constant_under_a_root_shows_what_the_inequality_reads():
    text = r"Find the smallest $C$ such that $x+1\le\sqrt{C(x^2+1)}$ for all $x>0$."
    steps, lack = bound_ending(finding(text))
    assert lack is None and r"reads $2 \leq \sqrt{2C}$, which fails for every smaller" in steps[1]


@pytest.mark.slow
def test_the_manual_shows_what_the_program_writes():
    shown = re.findall(r"\n### `(.+?)`\n\n(.+?)(?=\n\n#|\n$)", PAGE.read_text("utf-8"), re.S)
    assert len(shown) == 3
    for name, section in shown:
        source = (ROOT / f"raw/problems/starter/{name}.md").read_text("utf-8")
        text = re.sub(r"^#.*\n", "", source.split("---\n")[2].split("## Solution")[0], flags=re.M)
        found = finding(text.strip())
        solution = f"{proofs(found)[0]}\n\n{' '.join(relation_ending(found))}"
        assert section == f"{text.strip()}\n\n**Solution.** {solution}"
