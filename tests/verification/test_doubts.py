"""Samples confirm nothing that they cannot be expected to refute."""

import pytest

from curation.verification.messages import point_text
from tests.verification.test_verify import judged

WHOLE = "Let $n$ be a positive integer."
SUM = r"\sum_{i=1}^n"
CYCLE = r"$x_1,\ldots,x_n$ be positive reals, with $x_{n+1}=x_1$ and $x_{n+2}=x_2$."


@pytest.mark.parametrize(
    ("domain", "claim", "reason"),
    [
        (WHOLE, r"\sum_{k=1}^n\frac1k<20", "gap_still_shrinking"),
        (WHOLE, r"\sum_{k=1}^n\frac nk<50n", "gap_still_shrinking"),
        (WHOLE + " Let $x>0$.", r"x+\frac{40}x>\sum_{k=1}^n\frac1k", "gap_still_shrinking"),
        (WHOLE, r"(-1)^n\ln\ln(n+2)<9", "gap_still_shrinking"),
        ("Let $x>3$.", r"\ln\ln x<10", "gap_still_shrinking"),
        ("Let $x>3$.", r"(x+5)^2>x^2+x\ln\ln x", "gap_still_shrinking"),
        ("Let $a,b>0$ with $ae^a+be^b=2e$.", "a+b>1.5", "beyond_reach"),
        ("Let $1<x<2$.", r"\ln(x-1)>-10^4", "gap_still_shrinking"),
        ("Let $a,b>0$ with $ae^a+be^b=2e$.", r"\ln(ab)>-90", "gap_still_shrinking"),
        (r"Let $x_1,\dots,x_n>0$.", rf"10^9{SUM}x_i^2\ge({SUM}x_i)^2", "gap_still_shrinking"),
        (WHOLE, r"|\sin n|>10^{-5}", "needs_whole_numbers"),
        (WHOLE, r"\sum_{k=1}^n\sin(k^2)<200", "needs_whole_numbers"),
        ("Let $x,y$ be positive integers.", r"(x^2-991y^2-1)^2\ge1", "needs_whole_numbers"),
        ("Let $m,n$ be positive integers.", r"|\frac{2^m}{3^n}-1|>10^{-4}", "needs_whole_numbers"),
        ("Let $x$ be real.", r"\sin x+\sin(\sqrt2x)<1.999999999", "never_repeats"),
        ("Let $a,b>0$ with $a^a+b^b=2$.", "ab=1", "few_points"),
        (WHOLE, r"\sum_{k=1}^nk=\frac{n(n+1)}2+\lfloor\frac n{5000}\rfloor", "too_large"),
        (
            rf"Let $3\le n\le23$ and let {CYCLE}",
            SUM + r"\frac{x_i}{x_{i+1}+x_{i+2}}\ge\frac n2",
            "too_large",
        ),
        ("Let $a,b>0$.", r"a^{2.7183a}+b^{2.7183b}\ge a^{2.7183b}+b^{2.7183a}", "beyond_reach"),
    ],
)
@pytest.mark.slow
def test_a_false_claim_that_search_cannot_refute_is_undecided(domain, claim, reason):
    verdict = judged(f"{domain} Prove that ${claim}$.")
    assert (verdict.verdict, verdict.reason, verdict.evidence) == ("undecided", reason, None)


@pytest.mark.parametrize(
    ("domain", "claim", "option"),
    [
        (WHOLE, r"(1+\frac1n)^n<3", "D"),
        (WHOLE, r"\sum_{k=1}^n\frac1{\sqrt k}\ge\sqrt n", "B"),
        (WHOLE, r"\sum_{k=1}^nk=\frac{n(n+1)}2", "C"),
        (WHOLE + " Let $a,b>0$.", r"(a+b)^n(a^n+b^n)\le2^n(a^{2n}+b^{2n})", "A"),
        ("Let $x>1$.", r"\log_x(x+1)>\log_{x+1}(x+2)", "E"),
        ("Let $a,b>0$.", "a^b+b^a>1", "E"),
        ("Let $a,b>0$.", r"\ln(ab)=\ln a+\ln b", "C"),
        ("Let $x,y$ be real.", r"|\sin x-\sin y|\le|x-y|", "A"),
        (r"Let $a,b,c>0$ with $a+b+c=\sqrt[7]a+\sqrt[7]b+\sqrt[7]c$.", r"a^ab^bc^c\ge1", "B"),
    ],
)
@pytest.mark.slow
def test_a_true_claim_that_search_covers_is_not_refuted(domain, claim, option, without_theorems):
    verdict = judged(f"{domain} Prove that ${claim}$.")
    assert (verdict.verdict, verdict.evidence, verdict.relation) == ("confirmed", "numeric", option)


def test_a_bound_is_doubted_like_a_claim():
    text = r"Let $m,n$ be positive integers. Find the largest $C$ such that $|m^2-61n^2|\ge C$."
    assert judged(text, "3").reason == "needs_whole_numbers"


def test_a_step_of_1_between_integers_is_proved():
    verdict = judged(r"Let $m,n$ be positive integers with $m>n$. Prove that $m^2\ge n^2+3$.")
    assert (verdict.verdict, verdict.evidence) == ("confirmed", "certificate")


@pytest.mark.parametrize(
    ("given", "domain"),
    [
        ("$k$ be a given real number", r"x\ge0"),
        ("$k$ be a given integer", r"x\ge0"),
        ("$k>0$ be a given real number", r"0\le x\le100"),
        ("$k>0$ be a given real number", r"x\ge\frac1{1000}"),
        ("$0<k<1$ be a given real number", r"0\le x\le0.99"),
    ],
)
@pytest.mark.slow
def test_a_formula_must_be_sharp_over_the_whole_range_of_its_parameter(given, domain):
    verdict = judged(f"Let {given} and let ${domain}$. Find the minimum of $x^2-2kx$.", "-k^2")
    assert (verdict.verdict, verdict.reason) == ("wrong", "not_sharp")


@pytest.mark.parametrize(
    ("text", "point"),
    [
        (r"Let $x,y\ge0$ with $x+y+1=1$. Prove that $x^2+y^2\le1$.", "00"),
        (r"Let $x,y\ge0$ with $x+y+1=1$. Prove that $x^2+y^2\ge1$.", "00"),
        (r"Let $a,b,c>0$ with $a+b+c=3$ and $abc=1$. Prove that $a^2+b^2+c^2\ge3$.", "111"),
        (r"Let $x,y$ be real with $x^2+y^2=0$. Find the minimum of $x+y+1$.", "00"),
        (r"Let $x,y$ be positive integers with $x+y=2$. Prove that $xy\le5$.", "11"),
    ],
)
def test_a_domain_of_one_point_is_ill_posed(text, point):
    verdict = judged(text)
    assert (verdict.verdict, verdict.reason) == ("ill_posed", "single_point")
    assert "".join(point_text(verdict.witness).values()) == point


@pytest.mark.parametrize(
    ("domain", "reason"),
    [
        ("e^x=1+x", "one_point_found"),
        ("x^2=2", "proved"),
        ("|x-1|+|x|+|x+1|=x+2", "proved"),
        (r"1\le x\le1+10^{-20}", "proved"),
    ],
)
def test_a_domain_that_only_looks_like_one_point_is_not_ill_posed(domain, reason):
    assert judged(f"Let $x$ be real with ${domain}$. Prove that $x<2$.").reason == reason
