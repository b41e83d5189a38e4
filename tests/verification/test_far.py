"""Claims that hold wherever search goes, and fail beyond it."""

import pytest

from curation.reading import read
from curation.verification.checker.exact import ALLOWED_SIGNS
from curation.verification.checker.obligations import sign_at
from curation.verification.messages import point_text
from curation.verification.search import far
from tests.verification.test_verify import judged

WHOLE = "Let $n$ be a positive integer."


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        (r"Let $x>10^6$. Prove that $\ln\ln x<5$.", "x", "10**100"),
        (r"Let $0<x<1$. Prove that $\ln(-\ln x)<4$.", "x", "1/10**100"),
        (WHOLE + r" Prove that $\sum_{k=1}^n\frac1{k^2}<1.64$.", "n", "300"),
        (WHOLE + r" Let $n\le203$. Prove that $\sum_{k=1}^n\frac1{k^2}<1.64$.", "n", "203"),
        (WHOLE + r" Prove that $\sum_{k=1}^n\frac1k<8$.", "n", "3000"),
        (WHOLE + r" Prove that $(1+1/n)^n<2.718$.", "n", "10000"),
        (WHOLE + r" Let $x>0$. Prove that $x^n+20\ge nx$.", "n", "30"),
        (
            r"Let $x_1,\dots,x_n>0$. Prove that $12\sum_{i=1}^n x_i^2\ge(\sum_{i=1}^n x_i)^2$.",
            "n",
            "30",
        ),
        (WHOLE + r" Prove that $(n-777)^2+2^{-n}>\frac12$.", "n", "777"),
        (r"Let $a,b>0$ with $a+b=1$. Prove that $\ln a+\ln b>-200$.", "a", "1/10**100"),
        (r"Let $x$ be real. Prove that $x^2+1>2e^{-10^{12}(x-0.1234)^2}$.", "x", "617/5000"),
        (r"Let $x>0$. Prove that $x-1000\ln x\ge 1000-1000\ln 1000+10^{-20}$.", "x", "1000"),
        (
            r"Let $n\ge 3$ and let $x_1,\ldots,x_n>0$, with $x_{n+1}=x_1$ and $x_{n+2}=x_2$. "
            r"Prove that $\sum_{i=1}^{n}\frac{x_i}{x_{i+1}+x_{i+2}}\ge\frac{n}{2}$.",
            "n",
            "400",
        ),
        (r"Let $x_1,\dots,x_n>0$ with sum 1. Prove that $\prod_{i=1}^n(1+x_i)<2.71$.", "n", "400"),
    ],
)
@pytest.mark.slow
def test_a_late_failure_is_found(text, name, value):
    (question,), verdict = read(text), judged(text)
    assert (verdict.verdict, point_text(verdict.witness)[name]) == ("wrong", value)
    assert sign_at(question.statement, verdict.witness) not in ALLOWED_SIGNS[question.relation]


def test_a_chain_of_conditions_is_not_searched_at_length():
    """At n = 30 that takes most of a worker's minute."""
    (question,) = read(r"Let $0<x_1\le\dots\le x_n$. Prove that $x_1^n\le x_1x_2\cdots x_n$.")
    assert not far.longer(question.statement, "<=")


@pytest.mark.slow
def test_a_failure_too_large_to_check_is_not_confirmed():
    verdict = judged(WHOLE + r" Prove that $1.001^n<n^{10}+2$.")
    assert (verdict.verdict, verdict.reason) == ("undecided", "beyond_reach")
    assert "n = 1000000" in verdict.message


@pytest.mark.parametrize(
    "text",
    [
        r"Let $n\le200$ be a positive integer. Prove that $\sum_{k=1}^n\frac1{k^2}<1.64$.",
        r"Let $10<x<10^{30}$. Prove that $\ln\ln x<5$.",
        WHOLE + r" Prove that $2^{2^n}>n!$.",
        r"Let $n\le15$ be a positive integer and $x>0$. Prove that $x^n+20>nx$.",
    ],
)
def test_a_far_point_counts_only_inside_the_domain_and_where_it_fails(text):
    assert judged(text).verdict == "confirmed"
