import random

import pytest

from curation.tagging.catalogue import load_catalogue
from curation.tagging.tagger import find_tags

BOOK = load_catalogue(None)


def found(solution, problem=""):
    tags = find_tags(problem, [solution], BOOK)
    for tag in tags:
        assert tag.quote == (problem if tag.solution is None else solution)[slice(*tag.span)]
    return tags


NAMED = [
    ("By AM–GM and then Schur's inequality.", "am-gm schur"),
    (r"Since $A M \geq G M$, we are done.", "am-gm"),
    (r"As A.M. $\geq$ G.M., we are done.", "am-gm"),
    (r"By $\mathrm{AM}-\mathrm{HM}$.", "am-hm"),
    (r"$S \stackrel{A \geq G}{\geq} T$", "am-gm"),
    ("Use the QM-AM-GM chain.", "qm-am am-gm"),
    ("Use weighted AM-GM.", "weighted-am-gm"),
    (r"By H\"older.", "holder"),
    (r"By H\"{o}lder.", "holder"),
    ("By Ho\u0308lder.", "holder"),
    ("By Cauchy-Schwartz and Tchebycheff.", "cauchy-schwarz chebyshev"),
    ("By C-S, then Titu’s lemma.", "cauchy-schwarz engel-form"),
    ("The $S O S$ method and the $A B C$ theorem.", "sum-of-squares abc-method"),
    ("Use Young's inequality.", "young"),
    ("由柯西不等式可得", "cauchy-schwarz"),
    ("由AM-GM不等式與排序不等式", "am-gm rearrangement"),
    ("不难由均值不等式得到", "am-gm"),
    ("不妨用切比雪夫不等式", "chebyshev"),
    ("Without loss of generality, by Chebyshev, we are done.", "chebyshev"),
    ("It is not hard to see by AM-GM that this holds.", "am-gm"),
    ("The sum cannot exceed 3 by Jensen.", "jensen"),
    ("We can also use Hölder to get the second bound.", "holder"),
    ("By AM-GM the sum is at least 3, but equality fails.", "am-gm"),
    ("We try AM-GM. It works.", "am-gm"),
    ("We cannot use Jensen here, so we use Karamata.", "karamata"),
    ("Instead of AM-GM, apply Hölder.", "holder"),
    ("Jensen does not apply to $f$. For $g$, Jensen gives the bound.", "jensen"),
    ("不能用琴生不等式，改用柯西不等式。", "cauchy-schwarz"),
]
NOT_NAMED = [
    "I am sure that a placeholder and some rearrangement of terms will do.",
    "By rearrangement of the terms, a young reader sees a Cauchy sequence.",
    "That is the mean. Inequality (2) follows, with $abc$ method aside.",
    "We cannot use Jensen here.",
    "We can't directly apply the AM-GM inequality or Cauchy-Schwarz.",
    r"We do not need $A M \geq G M$.",
    "Here is a proof without using Muirhead.",
    "There is no need for Schur.",
    "Neither Jensen nor Karamata is of use.",
    "Jensen's inequality does not apply.",
    "Jensen's inequality cannot be applied, as $f$ is not convex.",
    "Jensen is not applicable.",
    "AM-GM alone is too weak.",
    "Cauchy-Schwarz goes the wrong way.",
    "A direct application of Hölder fails.",
    "It is tempting to use Jensen.",
    "One might try Chebyshev.",
    "We could use Muirhead, but the expansion is long.",
    "We first tried AM-GM. Unfortunately the sign is reversed.",
    "One could also use Lagrange multipliers.",
    "这里不能直接使用琴生不等式。",
    "無法用柯西不等式。",
    "均值不等式在这里不适用。",
    "尝试用均值不等式，但方向相反。",
]


@pytest.mark.parametrize(("solution", "theorems"), NAMED + [(text, "") for text in NOT_NAMED])
def test_names(solution, theorems):
    assert [tag.theorem for tag in found(solution)] == theorems.split()


STEPS = [
    (r"a + b \ge 2\sqrt{ab}", "am-gm"),
    (r"3abc \le a^3 + b^3 + c^3", "am-gm"),
    (r"x^3 + 2 \geq 3x", "am-gm"),
    (r"\frac{a}{b} + \frac{b}{c} + \frac{c}{a} \geq 3", "am-gm"),
    (r"(a+b)(b+c)(c+a) \geq 8abc", "am-gm"),
    (r"xyz \leq \left(\frac{x+y+z}{3}\right)^3", "am-gm"),
    (r"\sum_{cyc} \frac{a}{b^2+1} \leq \sum_{cyc} \frac{a}{2b}", "am-gm"),
    (r"a - \frac{ab^2}{1+b^2} \geq a - \frac{ab}{2}", "am-gm"),
    (r"a_1 + a_2 + \cdots + a_n \geq n\sqrt[n]{a_1 a_2 \cdots a_n}", "am-gm"),
    (r"\begin{aligned} S &= u^2 + 9 \\ &\stackrel{(1)}{\geq} 6u \end{aligned}", "am-gm"),
    (r"S \geq 0 \iff u^2 + 9 \geq 6u", "am-gm"),
    (r"\frac1x + \frac1y \geq \frac{4}{x+y}", "am-hm"),
    (r"(a+b+c)^2 \leq 3(a^2+b^2+c^2)", "qm-am"),
    (r"(a^2+b^2)(x^2+y^2) \geq (ax+by)^2", "cauchy-schwarz"),
    (r"3x + 4y \leq \sqrt{9+16}\sqrt{x^2+y^2}", "cauchy-schwarz"),
    (r"(x+2y+3z)^2 \leq 14(x^2+y^2+z^2)", "cauchy-schwarz"),
    (r"(a+b)(a+c) \geq (a+\sqrt{bc})^2", "cauchy-schwarz"),
    (
        r"\left(\sum_{i=1}^n a_i^2\right)\left(\sum_{i=1}^n b_i^2\right)"
        r"\geq \left(\sum_{i=1}^n a_i b_i\right)^2",
        "cauchy-schwarz",
    ),
    (r"\frac{a^2}{x} + \frac{b^2}{y} \geq \frac{(a+b)^2}{x+y}", "engel-form"),
    (r"\frac1a + \frac4b + \frac9c \geq \frac{36}{a+b+c}", "engel-form"),
    (r"\sum \frac{a}{b+2c} \geq \frac{(a+b+c)^2}{3(ab+bc+ca)}", "engel-form"),
    (r"(1+a^3)(1+b^3)(1+c^3) \geq (1+abc)^3", "generalised-holder"),
    (r"\sum_{cyc} a(a-b)(a-c) \geq 0", "schur"),
    (r"x^3+y^3+z^3+3xyz \geq xy(x+y)+yz(y+z)+zx(z+x)", "schur"),
    (r"abc \geq (a+b-c)(b+c-a)(c+a-b)", "schur"),
    (r"a^2+b^2+c^2+\frac{9abc}{a+b+c} \geq 2(ab+bc+ca)", "schur"),
    (r"r \geq \frac{4pq-p^3}{9}", "schur"),
    (r"\frac{x}{y+z}+\frac{y}{z+x}+\frac{z}{x+y} \geq \frac32", "nesbitt"),
    (r"p = a+b+c, q = ab+bc+ca, r = abc", "pqr"),
    (r"S_a = 1-bc, S_b = 1-ca", "sum-of-squares"),
    (r"27r \geq (p+q)^2(p-2q)", "product-range"),
    (r"\frac{\partial L}{\partial x} = y - \lambda", "lagrange-multipliers"),
    (r"a = y+z, b = z+x, c = x+y", "ravi"),
    (r"\frac{(x+y)^2}{x^2+y^2} \leq 2", "qm-am"),
    # Near misses.
    (r"(x+y)^2 + (x-y)^2 \geq (x+y)^2", ""),
    (r"a + b \le 2\sqrt{ab}", ""),
    (r"a + b \ge \sqrt{ab}", ""),
    (r"a + b = 2\sqrt{ab}", ""),
    (r"a + b + c \geq 3", ""),
    (r"(a-b)^2 \geq 0", ""),
    (r"(a^2+b^2)(x^2+y^2) \geq (ax+b)^2", ""),
    (r"\sum_{cyc} a(a-b)(a-c) \leq 0", ""),
    (r"\sum_{cyc} a(a-b)(a+c) \geq 0", ""),
    (r"\unknown + a + b \geq 2\sqrt{ab}", ""),
]


@pytest.mark.parametrize(("step", "theorem"), STEPS)
def test_steps(step, theorem):
    tags = found(f"We have $${step}$$ and so the claim follows.")
    assert [(tag.theorem, tag.basis) for tag in tags] == [(t, "step") for t in theorem.split()]


def test_a_substitution_needs_its_verb():
    assert [t.theorem for t in found(r"Let $x = \tan A$.")] == ["trigonometric-substitution"]
    assert not found(r"Equality holds at $x = \tan 1$.")


def test_the_evidence_is_the_link_of_the_chain():
    (tag,) = found(r"So $S = \left(x^2 + 1\right) \geq 2x > 0$.")
    assert tag.quote == r"\left(x^2 + 1\right) \geq 2x"


def test_the_authors_name_for_a_step_stands():
    assert [t.theorem for t in found(r"By Muirhead, $a^2+b^2 \geq 2ab$.")] == ["muirhead"]
    assert not found(r"We cannot use AM-GM to get $a+b \geq 2\sqrt{ab}$, as $a$ may be negative.")


def test_a_restated_claim_is_no_use_of_it():
    solution = r"Expand $(a-b)^2 \geq 0$ to get $a^2+b^2 \geq 2ab$."
    assert found(solution)
    assert not found(solution, r"Prove that $\frac{a^2+b^2}{2} \geq ab$.")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "(" * 5000 + r"a \geq b",
        "$" + "a+" * 50_000 + r"b \geq 1$",
        r"$9^{9^{9^{9^9}}} x \geq \frac{1}{0} + \sqrt[0]{x} + x^0$",
        r"$\sum_{i=1}^{10^{50}} a_i \geq \sum_{i=n}^{1} i$",
        "$" + r"\sum_{sym} " * 30 + r"a \geq d$",
        r"$0a + 0b \geq 1$ \ud800 \x00",
        "cannot use Jensen or " * 2000,
    ],
    ids=range(8),
)
def test_odd_texts_give_no_tag(text):
    assert not found(text)


def test_garbled_solutions_never_raise():
    draw = random.Random(0)
    pieces = [*(step for step, _ in STEPS), *(text for text, _ in NAMED)]
    for _ in range(400):
        first, second = draw.sample(pieces, 2)
        cut = first[: draw.randrange(len(first))] + second[draw.randrange(len(second)) :]
        assert all(tag.theorem in BOOK.theorems for tag in found(f"${cut}$"))
