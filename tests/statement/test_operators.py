from typing import get_args

import numpy as np
import pytest
import sympy as sp

from curation.statement.codec import expr_from_json, to_json
from curation.statement.expr import Expr, Op, PlainOp, UnaryOp, call, number, substitute, var
from curation.statement.latex import latex
from curation.verification.checker.exact import sign
from curation.verification.checker.shape import require_well_formed
from curation.verification.checker.symbolic import to_sympy
from curation.verification.search.program import Program, to_float

FUNCTIONS = [op for op in get_args(PlainOp) if op not in ("num", "var", "pi", "e", "algebraic")]


def test_an_unknown_operator_is_refused():
    with pytest.raises(ValueError, match="'sinh' is not an operator"):
        expr_from_json(["add", "1", ["sinh", "x"]])


@pytest.mark.parametrize("op", get_args(Op))
def test_each_operator_survives_json(op):
    node = Expr(op, (var("x"),), "i", "dots")
    assert expr_from_json(to_json(node)) == node


@pytest.mark.parametrize("op", FUNCTIONS)
def test_the_evaluators_agree(op):
    formula = call(op, var("x")) if op in get_args(UnaryOp) else call(op, var("x"), 3)
    x = sp.Integer(5) if op in ("factorial", "binom") else sp.Rational(2, 3)
    require_well_formed(formula)
    assert "x" in latex(formula)
    exact = float(to_sympy(formula, {"x": x}, sign))
    assert to_float(substitute(formula, {"x": number(x.p) / x.q})) == pytest.approx(exact)
    assert Program([formula], ["x"]).values(np.array([[float(x)]]))[0, 0] == pytest.approx(exact)
