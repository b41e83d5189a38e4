import pytest

from curation.deriving.placement import candidates, degeneracy, marked, with_constant
from curation.reading import read, read_answer
from curation.statement.expr import Expr, number
from curation.statement.latex import latex


def claim(formula, domain="Let $a,b,c,d>0$."):
    (question,) = read(f"{domain} Prove that ${formula}$.")
    return question


def written(statement, relation):
    return latex(Expr(relation, (statement.left, statement.right))).replace(" ", "")


@pytest.mark.parametrize(
    ("source", "bound", "sense", "placement"),
    [
        (r"a+b>2", r"a+b\geq C", "largest", "constant_side"),
        (r"-1\le 2a-b", r"C\leq 2a-b", "largest", "constant_side"),
        (r"ab<\frac14", r"ab\leq C", "smallest", "constant_side"),
        (r"2(a+b)\ge 4\sqrt{ab}", r"2(a+b)\geq C\sqrt{ab}", "largest", "factor"),
        (r"3(a^2+b^2)\ge ab", r"C(a^2+b^2)\geq ab", "smallest", "factor"),
        (r"a\ge\frac{9}{2(b+c)}", r"a\geq\frac{C}{b+c}", "largest", "factor"),
        (r"\frac{a+b}{2}\le c", r"C(a+b)\leq c", "largest", "factor"),
        (r"a^2+b^2\ge-2ab", r"a^2+b^2\geq-Cab", "smallest", "factor"),
        (r"1-cd\ge0", r"cd\leq C", "smallest", "added_constant"),
        (r"a+b-2\ge0", r"a+b\geq C", "largest", "added_constant"),
        (r"a^2+1\ge b", r"a^2+C\geq b", "smallest", "added_constant"),
        (r"a^2\ge b-1", r"a^2\geq b-C", "smallest", "added_constant"),
        (r"a^3+3abc\ge b^3", r"a^3+Cabc\geq b^3", "smallest", "coefficient"),
        (r"a^2+b^2\ge 2a+2b", r"a^2+b^2\geq Ca+Cb", "largest", "coefficient"),
        (r"a^2+b^2\ge ab+b", r"a^2+b^2\geq C(ab+b)", "largest", "new_factor"),
        (r"a^2-ab+b^2\ge0", r"a^2+b^2\geq Cab", "largest", "new_factor"),
        (r"(a-1)^2\ge0", r"(a-1)^2\geq C", "largest", "zero_side"),
    ],
)
def test_the_first_place(source, bound, sense, placement):
    question = claim(source)
    first = next(candidates(question, question.relation))
    assert written(first.question.statement, first.question.relation) == bound.replace(" ", "")
    assert (first.question.sense, first.placement) == (sense, placement)


def test_a_claim_that_uses_c_gets_another_letter():
    question = claim(r"A^2+C^2\ge 2AC", "Let $A,C>0$.")
    assert next(candidates(question, ">=")).question.constant == "K"


def test_the_constant_is_for_the_given_n():
    question = claim(r"(\sum_{i=1}^n x_i)(\sum_{i=1}^n 1/x_i)\ge n^2", r"Let $x_1,\dots,x_n>0$.")
    first = next(candidates(question, ">="))
    assert (first.placement, latex(first.original)) == ("constant_side", "n^2")
    assert [variable.given for variable in first.question.statement.variables] == [True]


@pytest.mark.parametrize(
    ("domain", "source", "best", "reason"),
    [
        ("Let $a,b$ be real.", r"(a-b)^2\ge0", 0, "trivial_zero"),
        ("Let $a,b>0$.", r"a+b\ge\sqrt{a}", 0, "trivial_zero"),
        ("Let $a>0$.", r"(a-1)(a^3-1)\ge0", 0, None),
        (r"Let $a,b>0$ with $a+b\ge2$.", r"b+a\ge2", 2, "stated_in_text"),
        (r"Let $a,b>0$ with $a+b=2$.", r"a^2+b^2\ge2", 2, None),
    ],
)
def test_degenerate_bounds(domain, source, best, reason):
    gap = degeneracy(next(candidates(claim(source, domain), ">=")), number(best))
    assert (gap and gap.reason) == reason


@pytest.mark.parametrize(
    ("bound", "value", "statement"),
    [
        (r"a+b\ge k\sqrt{ab}", "1", r"a+b\geq\sqrt{ab}"),
        (r"a\ge\frac{k}{a+b}", r"\frac92", r"a\geq\frac{9}{2(a+b)}"),
        (r"a\ge b+k", "0", r"a\geq b"),
        (r"a\ge b+kab", "-3", r"a\geq b-3ab"),
        (r"a\ge b-k", "-3", r"a\geq b+3"),
        (r"a\ge k(a+b)", r"1+\sqrt2", r"a\geq(1+\sqrt{2})(a+b)"),
    ],
)
def test_a_bound_goes_back_to_its_statement(bound, value, statement):
    (question,) = read(f"Let $a,b>0$. Find the largest constant $k$ such that ${bound}$.")
    back = with_constant(question, read_answer(value, question))
    assert written(back, ">=") == statement.replace(" ", "")


def test_a_marked_constant_is_published_as_a_weak_bound_on_c():
    (question,) = read("Let $a>0$. Find the largest constant $k$ such that $a+1>k$.")
    bound = marked(question).question
    assert (bound.constant, written(bound.statement, bound.relation)) == ("C", r"a+1\geqC")
