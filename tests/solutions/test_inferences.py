"""False steps in the shape of each inference. All are model-written.

Search would refute most of them before any inference is tried. So each is also put to the proving
side alone, where sampling has been told that it sees no failure.
"""

import pytest

from curation.solutions.proving import Obligation, proved
from curation.solutions.steps import check_steps, questions_of
from curation.solutions.walk import Walk

POSITIVE = r"Let $a, b, c > 0$. Prove that $a + b + c > 0$."
REAL = r"Let $a, b, c$ be real numbers. Prove that $a^2 + b^2 + c^2 \ge 0$."
ORDERED = r"Let $a \ge b \ge c > 0$. Prove that $a + b + c > 0$."
PRODUCT = r"Let $a, b, c > 0$ with $abc = 1$. Prove that $a + b + c \ge 3$."
MANY = r"Let $n \ge 2$ and $x_1, \dots, x_n > 0$. Prove that $\sum_{i=1}^n x_i > 0$."


@pytest.fixture
def shown(monkeypatch):
    """For each step, whether it is proved by inference alone, with no help from search."""
    monkeypatch.setattr("curation.solutions.points.Cloud.witness", lambda *_: None)
    monkeypatch.setattr(Obligation, "is_plausible", lambda _: True)
    monkeypatch.setattr(Obligation, "is_searchable", False)

    def each(problem, text):
        obligations = [visit.obligation for visit in Walk(text, questions_of(problem))]
        assert obligations and all(obligations)
        known = proved(obligations)
        return [one in known for one in obligations]

    return each


HOLDER = r"$(a^3 + b^3)(1 + 1)(1 + 1) \ge (a + b)^3$."
ENGEL = r"$\frac{a^2}{b} + \frac{b^2}{c} \ge \frac{(a + b)^2}{b + c}$."
FLAT = r"$\frac{a^2}{a + b} + \frac{c^2}{b + c} \ge \frac{(a + c)^2}{a + 2b + c}$."
MEAN = r"$a^3 + b^3 + c^3 \ge 3abc$."
MULTIPLIED = r"$a^2 + 1 \ge 2a$. Also $b^2 + 1 \ge 2b$. Hence $(a^2 + 1)(b^2 + 1) \ge 4ab$."
SUMMED = r"For {}, we have $x_i^2 + 1 \ge 2x_i$. Hence $\sum_{{i=1}}^n (x_i^2 + 1) \ge {}$."
FIRST = r"We show that $a^3 + 2 \ge 3a$. Put {}. We have $({})^3 + 2 \ge 3({})$."


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (POSITIVE, HOLDER),
        (POSITIVE, ENGEL),
        (POSITIVE, FLAT),
        (POSITIVE, MEAN),
        (POSITIVE, MULTIPLIED),
        (PRODUCT, r"$a^2 + b^2 + c^2 + ab + bc + ca \ge 6$."),
        (POSITIVE, r"$a^2 + b^2 \ge 2ab$. So $a^2 + b^2 + c^2 \ge ab + bc + ca$."),
        (MANY, SUMMED.format(r"$1 \le i \le n$", r"2 \sum_{i=1}^n x_i")),
        (
            POSITIVE,
            r"We show that $a + 2 \ge 3\sqrt[3]{a} + \sqrt{a} - \frac{a + 1}{2}$. "
            r"Put $a = t^6$ with $t > 0$. Then $t^6 + 2 \ge 3t^2$ and $t^6 + 1 \ge 2t^3$.",
        ),
    ],
)
def test_each_inference_proves_its_true_steps(shown, problem, text):
    assert all(shown(problem, text))


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        # A term is negative.
        (REAL, HOLDER),
        (REAL, ENGEL),
        (REAL, FLAT),
        (REAL, MEAN),
        (POSITIVE, r"$(a^2 - b^2)(c^2 - 1) \ge (ac - b)^2$."),
        (POSITIVE, r"$\frac{a^2}{a + b} + \frac{c^2}{c - b} \ge \frac{(a + c)^2}{a + c}$."),
        # The sides can meet.
        (POSITIVE, ENGEL.replace(r"\ge", ">")),
        (POSITIVE, MEAN.replace(r"\ge", ">")),
        (POSITIVE, MULTIPLIED.replace(r"\ge 4", "> 4")),
        (POSITIVE, r"$a^2 + 1 \ge 2a$. Also $b^2 + 1 \ge 2b$. So $a^2 + b^2 + 2 > 2a + 2b$."),
        # It is nearly the mean, or nearly the sum.
        (POSITIVE, r"$a^2 + b^2 + c^2 + ab + bc + ca \ge 6$."),
        (POSITIVE, FLAT.replace("2b", "b")),
        (POSITIVE, r"$a^2 + 1 \ge 2a$. So $a^2 + 1 \ge 2.00000001a$."),
        # A side is negative, or inequalities are divided or subtracted.
        (REAL, r"$a^2 \ge -1$. Also $b^2 \ge -4$. Hence $a^2 b^2 \ge 4$."),
        (REAL, r"$(a^2 + 1)^2 \ge 1$. Hence $-(a^2 + 1) \ge 1$."),
        (POSITIVE, r"$a + 1 \ge 1$. Also $b + 1 \ge 1$. Hence $\frac{a + 1}{b + 1} \ge 1$."),
        (POSITIVE, r"$a^2 + 1 \ge 2a$. Also $b^2 + 1 \ge 2b$. So $a^2 - b^2 \ge 2a - 2b$."),
        # The domain does not turn with the letters, and a case ends.
        (ORDERED, r"$a^2 \ge b^2$. Hence $c^2 \ge a^2$."),
        (POSITIVE, r"If $a \ge b$, then $a^2 \ge b^2$. If $a < b$, then $a^2 \ge b^2$."),
        # The lemma holds only where it is defined.
        (REAL, r"$\frac{a^4}{a^2} > 0$. Hence $a^2 > 0$."),
        (REAL, r"$\frac{a^4}{a^2} > 0$. Hence $b^2 + \frac{a}{a} > 1$."),
        (
            r"Let $a_1, \dots, a_n$ be real and let $b_1, \dots, b_n$ be their permutation. "
            r"Prove that $\sum_{i=1}^n a_i^2 \ge \sum_{i=1}^n a_i b_i$.",
            r"We have $\frac{a_i^2}{b_i} \ge 2a_i - b_i$.",
        ),
        # The range is another.
        (MANY, SUMMED.format(r"$1 \le i \le n$", r"2 \sum_{i=1}^{n-1} x_i + 3x_n")),
        (
            MANY,
            r"For $2 \le i \le n$, we have $i x_i \ge 2x_i$. "
            r"Hence $\sum_{i=1}^n i x_i \ge 2 \sum_{i=1}^n x_i$.",
        ),
    ],
)
def test_a_false_step_in_the_shape_of_an_inference_is_not_proved(shown, problem, text):
    assert not shown(problem, text)[-1]


@pytest.mark.parametrize(
    ("change", "value"),
    [("$a = t^2$", "t^2"), ("$a = t + 1$ with $t > 0$", "t + 1"), ("$a = |t|$", "|t|")],
)
def test_a_substitution_that_misses_a_part_of_the_domain_proves_nothing_before_it(
    shown, change, value
):
    text = FIRST.format(change, value, value)
    assert shown(REAL, text) == [False, True]


def test_a_permutation_is_not_written_out_for_each_pair_of_integers(monkeypatch):
    problem = (
        r"Let $a_1, \dots, a_n > 0$ and let $b_1, \dots, b_n$ be their permutation. "
        r"Prove that $\sum_{i=1}^n \frac{a_i^2}{b_i} \ge \sum_{i=1}^n a_i$."
    )
    for name in ("prove_general", "prove_by_theorems"):
        monkeypatch.setattr(f"curation.verification.provers.strategy.{name}", pytest.fail)
    text = (
        r"We have $\frac{a_i^2}{b_i} \ge 2a_i - b_i$. "
        r"Also $\frac{a_1^3}{b_1} + \cdots + \frac{a_n^3}{b_n} \ge a_1^2 + \cdots + a_n^2$."
    )
    assert [s.status for s in check_steps(text, questions_of(problem))] == ["proved", "unchecked"]
