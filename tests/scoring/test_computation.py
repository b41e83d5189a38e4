from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import pytest

from curation.scoring.computation import false_steps, judge_computation
from curation.scoring.records import Response
from curation.solutions import steps

PROBLEM = r"Let $a, b, c > 0$ with $a + b + c = 3$. Prove that $a^2 + b^2 + c^2 \ge 3$."


def judged(text, problem=PROBLEM):
    return judge_computation(Response("1", problem, "bound", "", text))


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("So $2 + 3 = 6$.", "2 + 3 = 6"),
        ("Then 12 * 12 = 124.", "12 * 12 = 124"),
        ("Then sqrt(16) + 1 = 6.", "sqrt(16) + 1 = 6"),
        (r"\[ S = \frac13 + \frac13 = \frac{1}{6} \]", r"\frac13 + \frac13 = \frac{1}{6}"),
        (r"Thus \( \sqrt{2} + \sqrt{3} < \pi \).", r"\sqrt{2} + \sqrt{3} < \pi"),
        (r"\begin{align*} S &= 2^5 \\ &= 64 \end{align*}", r"2^5 \\ &= 64"),
        (r"\[ S = 2^5 \] \[ = 64. \]", r"2^5 \] \[ = 64"),
        (r"$x = 1 \implies 3 \cdot 4 = \boxed{13}$", r"3 \cdot 4 = \boxed{13}"),
        (r"$\sqrt{2} = 1.43$", r"\sqrt{2} = 1.43"),
        ("$1.5^2 = 2.5$", "1.5^2 = 2.5"),
        ("$10^{30} + 1 = 10^{30}$", "10^{30} + 1 = 10^{30}"),
        (r"$\sin 30^\circ = 1$", r"\sin 30^\circ = 1"),
        ("To check the case of equality, we add up the terms: $1 + 1 = 3$.", "1 + 1 = 3"),
    ],
)
def test_false_arithmetic_is_quoted(text, quote):
    found = judged(text)
    assert (found.outcome, found.quote) == ("fail", quote)


def test_the_reason_gives_the_true_values():
    reason = judged(r"$\frac12 + \frac13 = \sqrt2$").reason
    assert reason == "The left side is 5/6 and the right side is about 1.414213562."


@pytest.mark.parametrize(
    "text",
    [
        "$0.1 + 0.2 = 0.3$",
        r"$\sqrt{2}\sqrt{3} = \sqrt{6} \le \sqrt{6}$",
        r"$\pi \approx 3$",
        r"$\frac23 = 0.67$ and $\frac23 = 0.66$",
        "$1.414^2 = 2$",
        r"$\frac13 = 0.3\ldots$",
        r"We need $3 \ge 4$.",
        r"This gives $1 \ge 2$, so $C$ fails.",
        "Then\n\\[ 1 \\ge 2. \\]\n\nThis is a contradiction.",
        "Check: $1 + 1 = 3$.",
        "Is $2^3 > 3^2$?",
        r"$2 \stackrel{?}{=} 3$",
        r"If $1 = 2$, all is lost.",
        r"$3 \cdot 5 = 1 \pmod 7$",
        r"Modulo 7, $3 \cdot 5 = 1$.",
        r"$\sin 30 = \frac12$",
        r"$30^\circ + 60^\circ = 90$",
        r"$\log 100 = 2$",
        r"$2\frac12 = 2.5$",
        r"$999 + 1 = 1,000$ and $\frac12 = 0,5$",
        r"$8.18 = 144$",
        r"$\sum_{i=1}^{3} 1 = 3$",
        r"$x + 2 = 5$, or in words x + 2 = 5, and f(2) = 5.",
        r"$x$ + $2 = 5$",
        "So 3 * 4 = 2 times 6.",
        "$12 = 3$ times $4$, and $3$ times $4 = 12$.",
        "The ratio is 2:4 = 1:2.",
        "So 2 \N{DOT OPERATOR} 3 = 6, and 1 + 1 = 4 \N{EN DASH} 2.",
        r"For $C = 3$ we get $2 \ge 3$. Hence $C < 3$.",
        "Try $n = 1$: $2^1 > 3$.",
        "Half of 10 = 5, and 50% = 1/2.",
        r"\begin{align*} 6 &= 1 + 2 \\ &\quad + 3 = 6 \end{align*}",
        r"\[ 6 = 1 + 2 \] \[ + 3 \]",
        r"\[ 6 = 2 \\ (1 + 2) \]",
        r"$$ 3 \\sqrt[3]{27} = 9 $$",
        r"\begin{align*} x &< 5 \\ &< 4 \end{align*}",
        r"$(1) + (2) = (4)$",
        r"$\frac10 = 5$",
        r"\[ 12 \cdot 12 = 14",
    ],
)
def test_what_is_true_tested_or_unclear_passes(text):
    assert judged(text).outcome == "pass"


def test_a_general_step_is_refuted_inside_the_domain():
    found = judged(r"By AM-GM, $a + b + c \ge 3\sqrt[3]{abc}$. Hence $abc \ge 1$.")
    assert found.quote == r"abc \ge 1"
    assert found.reason.startswith("At a = 1/2, b = 1/2, c = 2,")


@pytest.mark.parametrize(
    "text",
    [
        r"By AM-GM, $abc \le 1$.",  # True only by the hypothesis.
        r"By AM-GM, $abc < 1$.",
        r"By AM-GM, it suffices to prove $abc \ge 1$.",
        r"We want $abc \ge 1$. This gives $2abc \ge 2$.",
        r"WLOG $a \ge b \ge c$. Clearly $a \ge 1$.",
        r"Case 1: $a \ge 2$. Clearly $a \ge b$.",
        r"Let $a \ge b$. Clearly $a^2 \ge b^2$.",
        r"By AM-GM, $a^2 \ge a$ for $a \ge 1$.",
        r"By AM-GM, $abc \ge C$.",
        r"By AM-GM, $xyz \ge 1$.",
    ],
)
def test_a_general_step_that_holds_or_has_conditions_passes(text):
    assert judged(text).outcome == "pass"


def test_a_problem_that_is_not_read_gives_no_counterexample():
    assert judged(r"By AM-GM, $abc \ge 1$.", "Let $a, b, c$ be as above.").outcome == "pass"


def test_threads_agree_with_exact_fractions():
    random, texts, expected = Random(0), [], []
    for _ in range(100):
        p, q, r, slip = *(random.randint(1, 99) for _ in range(3)), random.randint(0, 1)
        top, bottom = (Fraction(p, q) + r).as_integer_ratio()
        texts.append(
            rf"$\frac{{{p}}}{{{q}}} + \sqrt{{{r * r}}} = \frac{{{top + slip}}}{{{bottom}}}$"
        )
        expected.append("fail" if slip else "pass")
    with ThreadPoolExecutor(4) as pool:
        assert [found.outcome for found in pool.map(judged, texts)] == expected


@pytest.mark.parametrize(
    "text",
    ["$9^{9^{9^9}} = 1$", "$" + "(" * 5000 + "1 = 2$", "$" + "99^{9999}" * 50 + "= 1$", "=" * 9999],
    ids=["tower", "brackets", "powers", "signs"],
)
def test_huge_terms_are_left_unread(text):
    assert list(false_steps(text, PROBLEM)) == []


@pytest.mark.parametrize("text", ["x" * 200_001, "$1 = 1$, " * 4001], ids=["long", "steps"])
def test_past_a_limit_it_is_not_judged(text):
    assert judged(text).outcome == "not_judged"


def test_a_crash_is_not_judged(monkeypatch):
    monkeypatch.setattr(steps, "questions_of", lambda *_: 1 / 0)
    assert judged("$1 = 1$").outcome == "not_judged"
