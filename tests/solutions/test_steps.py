"""The step checker. All solutions here are model-written."""

from fractions import Fraction

import pytest

from curation.solutions.steps import check_response, check_steps, false_steps, questions_of

SUM = r"Let $a, b, c > 0$ with $a + b + c = 3$. Prove that $a^2 + b^2 + c^2 \ge 3$."
FREE = r"Let $a, b, c > 0$. Prove that $a^2 + b^2 + c^2 \ge ab + bc + ca$."
REAL = r"Let $x, y$ be real numbers. Prove that $|x| + |y| \ge |x + y|$."
SIDES = r"Let $a, b, c$ be the sides of a triangle. Prove that $a^2 < a(b + c)$."
MANY = r"Let $x_1, \dots, x_n > 0$ with $x_1 + \dots + x_n = n$. Prove that $\sum x_i^2 \ge n$."
BOUND = r"Let $a, b > 0$. Find the largest constant $C$ such that $a^3 + b^3 \ge C(a^2 b + a b^2)$."


def statuses(problem, text):
    return [step.status for step in check_steps(text, questions_of(problem))]


# Each holds only by its context. With the sign after the ¦ turned, it is false there.
IN_CONTEXT = [
    (SUM, r"By AM-GM, $abc ¦\le 1$."),
    (SUM, r"Without loss of generality $a \ge b \ge c$. Then $c ¦\le 1$."),
    (SUM, r"W.l.o.g. assume $a = \max\{a, b, c\}$. Then $a^2 ¦\ge bc$."),
    (SUM, r"We may assume that $c$ is the smallest of $a, b, c$. Hence $3c^2 ¦\le 3$."),
    (SUM, r"Assume $a \geq b \geq$ $c$. So $$ab ¦\ge bc.$$"),
    (SUM, r"Put $q = ab + bc + ca$. We know that $q ¦\le 3$."),
    (SUM, r"We have $q ¦\le 3$, where $q = ab + bc + ca$."),
    (SUM, r"We have $$S = a^2 + b^2 + c^2 = 9 - 2(ab + bc + ca).$$ Thus $S ¦< 9$."),
    (SUM, r"Let $a = 1 + x$, $b = 1 + y$, $c = 1 + z$. Then $x^2 + y^2 + z^2 ¦\ge 2xy + 2xz$."),
    (SUM, r"**Case 1:** $a \ge 2$. Then $b + c ¦\le 1$. **Case 2:** $a < 2$. Then $b + c > 1$."),
    (SUM, r"**Case 1:** $a \ge 2$. Then $b + c \le 1$. **Case 2:** $a < 2$. Then $b + c ¦> 1$."),
    (SUM, r"If $a \ge 1$, then $a^2 \ge a$. If $a < 1$, then $a^2 ¦< a$."),
    (SUM, r"Clearly $a^2 + 2 ¦\ge 3a$ when $a \le 1$."),
    (SUM, r"Let $f(t) = t^2 - 2t$. Then $f(a) + f(b) + f(c) ¦\ge -3$."),
    (SUM, r"Define $f(t) = \frac1t$. For $t > 0$ we have $f''(t) ¦> 0$."),
    (SUM, r"It suffices to show that $ab + bc + ca ¦\le 3$, which is well known to be true."),
    (SUM, r"The claim is equivalent to $$\sum_{cyc} (a - 1)^2 ¦\ge 0,$$ and we are done."),
    (
        SUM,
        "\\begin{align*} 9 &= (a+b+c)^2 \\\\ &¦\\le 3a^2+3b^2 \\\\ &\\quad +3c^2 \\end{align*}",
    ),
    (SUM, r"$$a + b + c \stackrel{\text{AM-GM}}{¦\ge} 3\sqrt[3]{abc}$$"),
    (SUM, r"We have $a^2 + 1 ¦\ge 2a$, with equality if and only if $a = 1$."),
    (SUM, r"Equality holds iff $a = b$. Now $a^2 + b^2 ¦\ge 2ab$."),
    (SUM, r"The inequality is equivalent to $$ab + bc + ca ¦\le 3$$"),
    (SUM, r"We use $u + v \ge 2\sqrt{uv}$ for $u, v > 0$. It follows from $u^2 + v^2 ¦\ge 2uv$."),
    (SUM, "$$\\begin{gathered} a^2 + b^2 \\ge \\\\ ¦\\ge 2ab \\end{gathered}$$"),
    (FREE, r"By homogeneity we may assume that $abc = 1$. Then $a + b + c ¦\ge 3$."),
    (FREE, r"Normalise so that $a + b + c = 1$. Then $a^2 ¦< a$."),
    (FREE, r"For all $u, v \in (0, 1)$ we have $uv ¦< u$."),
    (REAL, r"If $x, y \ge 0$, we get $|x| + |y| ¦\le x + y + xy$."),
    (SIDES, r"Let $a = y + z$, $b = z + x$, $c = x + y$ with $x, y, z > 0$. Then $bc ¦> xy$."),
    (SIDES, r"Put $a = y + z$, $b = z + x$, $c = x + y$. Well. By AM-GM, $c^2 ¦\ge 4xy$."),
    (MANY, r"By Cauchy-Schwarz, $n \sum_{i=1}^n x_i^2 ¦\ge \left(\sum_{i=1}^n x_i\right)^2$."),
    (MANY, r"Clearly $x_i^2 ¦\ge 2x_i - 1$ for each $i$."),
    (MANY, r"Put $y_i = x_i - 1$. Then $x_1^2 + \dots + x_n^2 ¦\ge n + 2\sum y_i$."),
]


@pytest.mark.parametrize(("problem", "text"), IN_CONTEXT)
def test_a_step_is_proved_in_its_context(problem, text):
    assert set(statuses(problem, text.replace("¦", ""))) == {"proved"}


@pytest.mark.parametrize(("problem", "text"), IN_CONTEXT)
def test_a_turned_sign_is_refuted_in_its_context(problem, text):
    turns = {r"¦\ge": r"\le", r"¦\le": r"\ge", "¦<": ">", "¦>": "<"}
    (old,) = (sign for sign in turns if sign in text)
    (step,) = false_steps(turned := text.replace(old, turns[old]), problem)
    assert step.start <= text.index("¦") < step.start + len(step.quote)
    assert turned[step.start :].startswith(step.quote)


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        # What is supposed, sought, tested or taken back.
        (SUM, r"Suppose that $abc > 1$. Then $a + b + c \ge 3\sqrt[3]{abc} > 3$, which is absurd."),
        (SUM, r"Assume the contrary. Then $a^2 + b^2 + c^2 < 3$, so $ab + bc + ca > 3$."),
        (SUM, r"Arguing by contradiction, we have $a^2 + b^2 + c^2 < 3$. So $ab + bc + ca > 3$."),
        (SUM, r"If not, $a^2 + b^2 + c^2 < 3$. So $ab + bc + ca > 3$, against AM-GM."),
        (SUM, r"It would suffice to show $abc \ge 1$, but that is false. Use Cauchy instead."),
        (SUM, r"One might hope that $a^2 \ge a$. By Cauchy-Schwarz the claim holds."),
        (SUM, r"It is not true that $ab \le 1$."),
        (SUM, r"Is $ab \le 1$? No."),
        (SUM, r"A naive attempt gives $abc \ge 1$. This has the wrong direction."),
        (SUM, r"We cannot use $ab \le 1$ here."),
        (SUM, r"The bound $ab \le 1$ does not hold in general."),
        (SUM, r"Either $a \ge 1$ or $b + c \ge 2$."),
        (SUM, r"We have $a \ge 1$ or $b + c \ge 2$."),
        (SUM, r"Note that $a^2 \ge 1 \iff a \ge 1$. So we are done."),
        (SUM, r"Recall that $a \ge 1$ implies $a^2 \ge a$, as required."),
        (SUM, r"We have $a^2 \ge 1$ if and only if $a \ge 1$."),
        (SUM, r"Equality holds when $a^2 = b^2 = c^2$, that is $3a = 3$."),
        (SUM, r"Setting the derivative to zero gives $2a - 2b = 0$, so $2a + c = 3$."),
        # Conditions in words.
        (SUM, r"Two of the numbers lie on the same side of 1. Then $(a - 1)(b - 1) \ge 0$."),
        (SUM, r"By the pigeonhole principle, $(a - 1)(b - 1) \ge 0$."),
        (SUM, r"Order the variables decreasingly. Then $a^2 \ge bc$."),
        (SUM, r"Sort them from largest to smallest. Then $a^2 \ge bc$."),
        (SUM, r"Let $a$ be the largest. Then $a^2 \ge bc$."),
        (SUM, r"Call the largest number $a$. Then $a^2 \ge bc$."),
        (SUM, r"Take $a$ to be the largest. Then $a^2 \ge bc$."),
        (SUM, r"By symmetry, $a \ge b \ge c$. Then $a^2 \ge bc$."),
        (SUM, r"By symmetry, $a \ge 1$. Then $b + c \le 2$."),
        (SUM, r"The statement is symmetric, so we can take $a \ge 1$. Then $b + c \le 2$."),
        (SUM, r"Suppose that all three are less than 2. Then $a^2 < 4$."),
        (SUM, r"If $a \ge 2$ we are done. So $a^2 < 4$."),
        (SUM, r"If $a \ge 2$, then $a^2 \ge 4$. Otherwise $a^2 < 4$."),
        (SUM, r"For $a \ge 2$ the claim is trivial. In the remaining case, $a^2 < 4$."),
        (SUM, r"The case $a \ge 2$ is easy. Now $a^2 < 4$."),
        (SUM, r"For small $a$ we have $a^2 < a$."),
        (SUM, r"As $a \to 0$, we get $ab < 1$."),
        (SUM, r"Replace $a$ by $1/a$. Then $\frac1a + b + c \le 3$."),
        (SUM, r"By uvw it is enough to treat two equal variables. Then $2a + c \le 3$."),
        (SUM, r"Sea $a \ge b \ge c$. Entonces $a^2 \ge bc$."),
        (SUM, r"不妨设 $a \ge 1$，则 $b + c \le 2$。"),
        (FREE, r"The inequality is homogeneous, so $a + b + c = 1$ is no loss. Then $a^2 < a$."),
        (FREE, r"Scale the numbers to have sum 1. Then $a^2 < a$."),
        (FREE, r"By homogeneity, $abc = 1$. Then $a + b + c \ge 3$."),
        (REAL, r"Changing signs if necessary, $x \ge 0$. Then $|x| \le x$."),
        (REAL, r"The sides are even in $(x, y)$, so we may take $x \ge 0$. Then $|x| \le x$."),
        (MANY, r"Pick $k$ with $x_k$ least. Then $x_k \le 1$."),
        (MANY, r"For $j \ge 2$ we have $(j - n) x_j \le 0$."),
        (MANY, r"There is an index $i$ for which $x_i \le 1$."),
        (
            SUM,
            r"$$\begin{aligned} b &\le a \end{aligned}$$ $$\begin{aligned} &+ b \end{aligned}$$",
        ),
        (SUM, "- $a \\ge 1$: here $a^2 \\ge a$.\n- $a < 1$: here $a^2 < a$."),
        (SUM, r"\textbf{Case 1.} $a \ge 1$. Then $a^2 \ge a$."),
        (SUM, r"On $[1, 3)$ we have $a^2 \ge a$."),
        (SUM, r"At the minimum, $a^2 + b^2 + c^2 \le 3$."),
        (SUM, r"One of them, say $a$, is large. Then $b + c \le 2$."),
        (SUM, r"Some variable, $a$ for instance, has $a \ge 1$. Then $b + c \le 2$."),
        (SUM, r"For the sake of contradiction, $abc > 1$. Then $a^2 + b^2 < 2ab$. So $1 < abc$."),
        (REAL, r"If $x$ is negative, $-x > 0$."),
        (REAL, r"For negative $x$ this is clear, as $-x > 0$."),
        (REAL, r"1) $x^2 \ge 1$. Then $x^4 \ge x^2$."),
        (FREE, r"We can arrange that $a + b \ge 2c$. So $(a + b)^2 \ge 4c^2$."),
        (FREE, r"Rotate the variables until $a$ is biggest. So $a^2 \ge bc$."),
        # Letters that nothing fixes, and doubtful notation.
        (SUM, r"We have $R \ge 2r$."),
        (SUM, r"We get $9 = a^2 + b^2 + c^2 + k$, where $k > 0$. So $k < 9$."),
        (SUM, r"Let $M$ be the largest of them. Then $M \ge 1$."),
        (SUM, r"Clearly $\sum_{sym} a \le 3$."),
        (SUM, r"Clearly $\sum a^2 - ab \ge 0$ and $\sum a^2 - 4ab \le 0$."),
        (BOUND, r"We need $2 \ge 2C$. For $C = 2$ we get $a^3 + b^3 \ge 2a^2 b + 2ab^2$."),
        ("Let $a, b$ be as above.", r"Clearly $a^2 \ge ab$."),
    ],
)
def test_what_is_not_claimed_or_not_understood_is_never_refuted(problem, text):
    assert list(false_steps(text, problem)) == []


@pytest.mark.parametrize(
    ("problem", "text", "quote"),
    [
        (SUM, r"Expanding with some care, $(a + b)^2 = a^2 + b^2$.", "(a + b)^2 = a^2 + b^2"),
        (SUM, r"We have $(a + b)^2 = a^2 + ab + b^2$.", "(a + b)^2 = a^2 + ab + b^2"),
        (SUM, r"So $ab \le \frac{(a + b)^2}{4} = \frac94$.", r"\frac{(a + b)^2}{4} = \frac94"),
        (SUM, r"It suffices to show $abc \ge 1$. This is true by AM-GM.", r"abc \ge 1"),
        (
            SUM,
            r"Let $a = b = c = 1$. Then $a^2 = 1$. In general, by AM-GM, $ab \le 1$.",
            r"ab \le 1",
        ),
        (SUM, r"Taking square roots, $\sqrt{a} + \sqrt{b} \le 2$.", r"\sqrt{a} + \sqrt{b} \le 2"),
        (SUM, r"It is not hard to see that $ab \le 2$.", r"ab \le 2"),
        (REAL, r"Since $x \le |x|$, we have $x^3 \le x^2 |x| - 2xy$.", r"x^3 \le x^2 |x| - 2xy"),
        (REAL, r"By AM-GM, $x + y \ge 2\sqrt{xy}$.", r"x + y \ge 2\sqrt{xy}"),
    ],
)
def test_a_false_step_is_quoted(problem, text, quote):
    assert [step.quote for step in false_steps(text, problem)] == [quote]


def test_a_witness_meets_the_hypotheses_and_all_that_was_assumed():
    text = r"Assume $a \ge b \ge c$, and put $t = ab$. If $c \ge \frac12$, then $t \ge \frac32$."
    (step,) = check_steps(text, questions_of(SUM))
    a, b, c, t = (Fraction(step.witness[name]) for name in "abct")
    assert a + b + c == 3 and a >= b >= c >= Fraction(1, 2)
    assert t == a * b < Fraction(3, 2)


@pytest.mark.parametrize(
    "text",
    [
        r"Take $a = b = c = 1$. Hence $abc \ge 1$.",
        r"If $a = b = c = 5$, then $abc \le 1$.",
        r"Clearly $abc < 1$.",
        r"If $a \ge 1$ or $b \ge 1$, then $ab \ge 1$.",
        r"Replace $a$ by $2a$. Then $a + b + c \le 3$.",
    ],
)
def test_nothing_is_proved_from_what_may_not_be_in_force(text):
    assert statuses(SUM, text) == ["unchecked"]


def test_a_hard_step_follows_from_the_steps_before_it():
    problem = r"Let $a, b, c, d > 0$. Prove that $a + b + c + d > 0$."
    pairs = ("ab", "bc", "cd", "da")
    each = " ".join(rf"Also $\sqrt{{2{x}^2 + 2{y}^2}} \ge {x} + {y}$." for x, y in pairs)
    total = " + ".join(rf"\sqrt{{2{x}^2 + 2{y}^2}}" for x, y in pairs)
    assert statuses(problem, rf"{each} Adding, ${total} \ge 2(a + b + c + d)$.") == ["proved"] * 5


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (r"Take $a = b = 1$: $2 \ge 2C$. So the answer is $C = 1$.", ["toy_case"]),
        (r"Take $a = b = 1$. Both are 2. In general, $a^3 + b^3 \le a^2 b + ab^2$.", ["toy_case"]),
        (r"Note that $(a - b)^2 (a + b) \ge 0$. Take $a = b = 1$: $2 \ge 2C$. So $C = 1$.", []),
        (r"As $\sqrt2 \approx 1.41$, we get $2 \cdot 1.41 = 2.82$.", ["rounding"]),
        (r"Thus $\frac23 = 0.67$.", ["rounding"]),
        (r"As $\sqrt2 \approx 1.41$, it is less than 2.", []),
        (r"As $\frac14 \approx 0.25$, we get $2 \cdot 0.25 = 0.5$.", []),
    ],
)
def test_toy_cases_and_rounding_are_named_where_the_text_shows_them(text, kinds):
    assert [lapse.kind for lapse in check_response(text, BOUND)[1]] == kinds
