import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from curation.items.prompts import standard_prompt
from curation.scoring import comparison
from curation.scoring.answers import STATUSES, score_answer

IN_N = (
    r"Let $n \geq 2$ be an integer and $x_1, \ldots, x_n$ be positive real numbers. Find the "
    r"largest constant $C$ such that $\sum_{i=1}^n x_i \sum_{i=1}^n \frac{1}{x_i} \geq C$."
)
WITH_K = (
    r"Let $A, B, C$ be the angles of a triangle. Find the smallest constant $k$ such that "
    r"$\cos A + \cos B + \cos C \leq k$."
)
VALUES = [
    (r"\frac{1}{2}", "0.5", "correct"),
    (r"\frac{1}{2}", r"\dfrac12", "correct"),
    (r"\frac{3}{2}", r"\frac{3}{2} = 1.5", "correct"),
    (r"\frac{3}{2}", r"\frac{3}{2} = 2", "wrong"),
    (r"\frac{1}{3}", "0.3333333333333333333333", "wrong"),
    (r"-\frac{1}{3}", "−1/3", "correct"),
    (r"2\pi", "6.283185", "wrong"),
    (r"2\pi", r"2\pi \approx 6.28", "correct"),
    (r"2\pi", "2π", "correct"),
    (r"2\sqrt{2}", "2√2", "correct"),
    (r"2\sqrt{2}", "2*sqrt(2)", "correct"),
    (r"2\sqrt{2}", "2^{3/2}", "correct"),
    (r"2\sqrt{2}", "2", "wrong"),
    (r"1+\sqrt{2}", r"\sqrt{3+2\sqrt{2}}", "correct"),
    ("1", r"\sqrt[3]{2+\sqrt5} + \sqrt[3]{2-\sqrt5}", "correct"),
    (r"\frac{1+\sqrt5}{4}", r"\cos\frac{\pi}{5}", "correct"),
    (r"\ln 4", r"2\ln 2", "correct"),
    (r"\frac{1}{e}", "e^{-1}", "correct"),
    ("3", r"\log_2 8", "correct"),
    ("2^{-99}", "2^{-98}", "wrong"),
    (r"\sqrt2", r"\sqrt2 + 10^{-900}", "wrong"),
    ("23052", "23,052", "correct"),
    ("23052", "23{,}052", "correct"),
    ("23052", r"23\,052", "correct"),
    ("55", r"\sum_{k=1}^{10} k", "correct"),
    ("1", r"\frac{1}{0}", "unreadable"),
    ("1", r"\sqrt{-1}", "unreadable"),
    ("1", "X", "wrong"),
    ("1", "9^{9^{9^9}}", "timed_out"),
    ("1", "((9^{9999})^{9999})^{9999}", "timed_out"),
    ("1", "9^{9999}" * 200, "timed_out"),
    ("1", "(9999!)!", "timed_out"),
]


@pytest.mark.parametrize(("gold", "value", "status"), VALUES)
def test_values_are_compared_exactly(gold, value, status):
    assert (
        score_answer("", "bound", f"$C = {gold}$", f"The answer is $C={value}$.").status == status
    )


@pytest.mark.parametrize(
    ("gold", "value", "status"),
    [
        ("n^2", r"n \cdot n", "correct"),
        ("n^2", "n", "wrong"),
        ("n^2", "49", "wrong"),
        (r"\frac{n}{n-1}", r"1 + \frac{1}{n-1}", "correct"),
        (r"\sqrt{\frac{n}{n-1}}", r"\frac{\sqrt{n^2-n}}{n-1}", "correct"),
        (r"3^{\frac{n+2}{2}}", r"3\sqrt{3^n}", "correct"),
        ("2^{n-1}", r"\frac{2^n}{2}", "correct"),
        ("n - 2", "|n-2|", "correct"),
        (r"\frac{n}{2}", r"\lfloor \frac{n}{2} \rfloor", "wrong"),
        # Agreement at every value that is tried is no proof.
        ("n", r"\min(n, 1000)", "timed_out"),
    ],
)
def test_formulas_in_n(gold, value, status):
    assert score_answer(IN_N, "bound", gold, f"The answer is $C={value}$").status == status


@pytest.mark.parametrize(
    "response",
    [
        "At first the answer is $C=2$. That fails, so the final answer is $C=3$.",
        "\\boxed{2}\n\nNo. The answer is 3",
        r"The answer is $C=2$. No, it is \boxed{3}.",
        "\\[\n\\text{The answer is } C=3.\n\\]\nDone.",
        "$$\n\\text{The answer is } C=3\n$$\nSee $$x$$",
        "The answer is:\n\\[\nC =\n1\n+ 2\n\\]\nDone.",
        "**The answer is $C=3$.**",
        "The answer is **3**.",
        "**Answer:** $C = 3$",
        "### Final Answer\n\n$$\\boxed{C = 3}$$",
        r"\boxed{\text{The answer is } C = 3}",
        r"Final Answer: The final answer is $\boxed{3}$. I hope it is correct.",
        "Answer: The largest constant is $C=3$.",
        "The answer is $C_{\\max}=3$, attained when $a=b$ or $b=c$.",
        "The answer is $C=3$ (with equality at $a=b=c=1$).",
        "The answer is $C=3$. Let me check that the answer is correct.",
        r"Thus $\boxed{3}$ is the best constant.",
        r"So $C = \boxed{3}$ works for all $a, b$.",
        r"Hence \(\boxed{3}\) satisfies the inequality.",
        "\\boxed{3}\n\\boxed{C=3}",
        "<think>The answer is 2.</think><answer>3</answer>",
        "The answer is $C=3$\r\n\r\n- a remark",
        "C = 3",
        "C = 3\n\\boxed{3}",
        "## Answer\n$C=3$",
        r"\boxed{3}. Note that the answer is independent of $n$.",
    ],
)
def test_the_last_stated_answer_counts(response):
    assert score_answer("", "bound", "$C = 3$", response).status == "correct"
    assert score_answer("", "bound", "$C = 2$", response).status == "wrong"


@pytest.mark.parametrize(
    "response",
    [
        "The answer is $C=2$ or $C=3$.",
        "The answer is $C=3$ or $C=2$.",
        "The answer is $C=3$. Or maybe $C=2$.",
        "The answer is $C=3$\nor\n$C=2$",
        "The answer is $C=2$, or the answer is $C=3$.",
        "The answer is $C=3$ for odd n and $C=2$ for even n.",
        "The answer is $C=3$ for odd n and $2$ for even n.",
        "The answer is 3, which may be 2 or 4.",
        "The answer is 3, 2.",
        r"\boxed{2} or \boxed{3}",
        r"\boxed{3} or \boxed{2}",
        r"\boxed{2}, \boxed{3}",
        r"It is not \boxed{3}.",
        r"So $C = -\boxed{3}$.",
        r"So $C = 2\boxed{3}$.",
        "The answer is not 3.",
        "The answer is 3 squared.",
        r"The answer is $C \geq 3$.",
        r"The answer is $C \approx 3$.",
        r"The answer is $C = \pm 3$.",
        r"The answer is $C=3\sqrt{$",
        r"The answer is \boxed{3",
        "The answer is 3" + " " * 3000 + "+ 1",
    ],
    ids=lambda response: response[:60],
)
def test_hedges_and_fragments_are_not_right(response):
    assert score_answer("", "bound", "$C = 3$", response).status == "unreadable"


@pytest.mark.parametrize(
    ("response", "status"),
    [
        (r"The answer is (B) $\geq$.", "correct"),
        (r"The answer is **(B) ≥**", "correct"),
        (r"\[\text{The answer is (B) } \geq.\]", "correct"),
        (r"The answer is $\boxed{\textbf{(B)}\ \geqslant}$", "correct"),
        (r"The correct option is B: $\ge$", "correct"),
        (r"The answer is option (B) ($\ge$)", "correct"),
        (r"The answer is $\geq$ (B)", "correct"),
        (r"The answer is $\boxed{B}$, since $a^2 \ge 0$.", "correct"),
        ("The answer is: >=", "correct"),
        (r"The answer is (B) $\geq$ (greater than or equal to)", "correct"),
        (r"The answer is $\geq$ (Option B)", "correct"),
        ("The answer is (B) (E)", "unreadable"),
        ("The answer is (C) $=$\nDone.", "wrong"),
        ("The answer is (E) $>$", "wrong"),
        ("The answer is (F) None of the above.", "wrong"),
        (r"The answer is (B) $\leq$", "unreadable"),
        ("The answer is (B) or (E).", "unreadable"),
        ("The answer is (B) and (E).", "unreadable"),
        ("I cannot solve this.", "no_answer"),
        ("The answer is", "no_answer"),
        ("", "no_answer"),
    ],
)
def test_options(response, status):
    assert score_answer("", "relation", r"(B) $\geq$", response).status == status


def test_a_variables_value_is_not_the_constants():
    assert score_answer(IN_N, "bound", "3", "The answer is $n=3$.").status == "unreadable"
    assert score_answer(IN_N, "bound", "3", "The answer is $M=3$.").correct


def test_a_constant_with_another_letter():
    assert "calls the constant $k$" in standard_prompt(WITH_K, "bound")
    assert "calls the constant" not in standard_prompt(IN_N, "bound")
    for said in ("k = 1.5", "C = 1.5", r"k = 1.5, with $A = B = C = \pi/3$"):
        assert score_answer(WITH_K, "bound", r"$k = \frac32$", f"The answer is {said}").correct


@pytest.mark.parametrize("gold", ["", "see the proof", None])
def test_an_unreadable_gold_is_not_blamed_on_the_model(gold):
    assert score_answer("", "bound", gold, "The answer is 3").status == "gold_unreadable"


@pytest.mark.parametrize(
    "response",
    [
        None,
        17,
        [{"content": "x"}],
        "The answer is \ud800\x00",
        "The answer is " + "(" * 900 + "1" + ")" * 900,
        "The answer is " + "-" * 1901 + "1",
        "The answer is 1" + "!" * 1900,
        "The answer is " + "9" * 10**6,
        "The answer is 9^9^9^9",
        "\\boxed{" * 200_000,
        "The answer is " * 100_000,
    ],
    ids=lambda response: ascii(response)[:30],
)
def test_any_output_gets_a_status(response):
    scored = score_answer("", "bound", "7", response)
    assert scored.status in ("no_answer", "unreadable", "timed_out", "wrong")
    assert "\ud800" not in (scored.stated or "")


def test_random_formulas_get_a_status():
    pieces = [*"0129nex+-/^_{}()[]|!=,. $", r"\frac", r"\sqrt", r"\pi", r"\ln ", r"\sum", r"\dots"]
    rng = random.Random(0)
    seen = set()
    for _ in range(1500):
        said = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        seen.add(score_answer(IN_N, "bound", "2", f"The answer is {said}").status)
    assert {"correct", "wrong", "unreadable"} <= seen <= set(STATUSES)


def test_threads_score_alike():
    def status(case):
        return score_answer("", "bound", case[0], f"The answer is {case[1]}").status

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(status, VALUES * 4)) == [case[2] for case in VALUES * 4]


def test_work_is_bounded_and_leaves_no_hook(monkeypatch):
    monkeypatch.setattr(comparison, "_MOST_CALLS", 20)
    before = sys.getprofile()
    assert score_answer("", "bound", r"\sqrt8", r"\boxed{2\sqrt2}").status == "timed_out"
    assert sys.getprofile() is before
