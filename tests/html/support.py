from functools import cache

from tests.items.support import by_variant, problem

AM_GM = r"Let $a, b \ge 0$. Prove that $a + b \ge 2\sqrt{ab}$."
LIMIT = r"Let $x > 0$. Prove that $\frac{x}{x+1} < 1$."


@cache
def items(text):
    return by_variant(problem(text))
