"""Formulas as LaTeX, in the author's order and with no more brackets than they need."""

from __future__ import annotations

import re
from itertools import pairwise

from curation.statement.expr import (
    ONE,
    PERMUTED,
    RANGED,
    TRIGONOMETRIC,
    Expr,
    ReaderOp,
    free_variables,
    number,
    product,
    rewrite,
    var,
    walk,
)
from curation.statement.indices import affine, at_index, combine, shifted

GREEK = frozenset(
    {"alpha", "beta", "gamma", "delta", "epsilon", "varepsilon", "zeta", "eta", "theta", "iota"}
    | {"vartheta", "kappa", "lambda", "mu", "nu", "xi", "rho", "sigma", "tau", "upsilon", "phi"}
    | {"varphi", "chi", "psi", "omega", "Gamma", "Delta", "Theta", "Lambda", "Phi", "Psi"}
    | {"Omega", "ell"}
)
RELATION_SIGNS = {"<": "<", "<=": r"\leq", "=": "=", "!=": r"\neq", ">=": r"\geq", ">": ">"}
# The styles of a ranged operator that is written out with an ellipsis. With the second,
# the last terms wrap around, as in a_1 a_2 + ... + a_n a_1.
DOTTED = ("dots", "cyclic_dots")

_FUNCTIONS = TRIGONOMETRIC | {"ln", "log", "exp", "arcsin", "arccos", "arctan"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_TALL = re.compile(r"\\(frac|sum|prod|binom|left)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
# Letters side by side must not spell what the reader takes for a function.
_SPELLS_A_NAME = re.compile(r"(?:ln|lg|pi|sin|cos|tan|cot|sec|csc|log|exp|min|max|abs|tg)$")


def latex(expr: Expr) -> str:
    """A term or a condition, without dollar signs."""
    op, args = expr.op, expr.args
    match op:
        case "<" | "<=" | "=" | "!=" | ">=" | ">":
            return f"{latex(args[0])} {RELATION_SIGNS[op]} {latex(args[1])}"
        case "sum" | "prod" | "min_over" | "max_over":
            return _dotted(expr) if expr.style in DOTTED else _big_operator(expr)
        case "cyc_sum" | "cyc_prod" | "sym_sum" | "sym_prod":
            return _big_operator(expr)
        case "sin" | "cos" | "tan" | "cot" | "sec" | "csc":
            return _function(expr)
        case "ln" | "log" | "exp" | "arcsin" | "arccos" | "arctan":
            return _function(expr)
        case "abs" | "floor" | "ceil":
            inner = latex(args[0])
            return _fenced(inner, *_FENCES[op], stretch="|" in inner)
        case "num":
            return expr.name
        case "var":
            return name_latex(expr.name)
        case "pi":
            return r"\pi"
        case "e":
            return "e"
        case "entry":
            return f"{name_latex(expr.name)}_{_script(args[0])}"
        case "add":
            return _signed_terms(args)
        case "neg":
            return "-" + _operand(args[0])
        case "mul":
            return _product(_factors(expr))
        case "div" if _is_degrees(expr):
            return latex(args[0].args[0]) + r"^\circ"
        case "div":
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}"
        case "pow":
            return _power(*args)
        case "root":
            index = "" if args[1] == number(2) else f"[{latex(args[1])}]"
            return rf"\sqrt{index}{{{latex(args[0])}}}"
        case "binom":
            return rf"\binom{{{latex(args[0])}}}{{{latex(args[1])}}}"
        case "factorial":
            return _base(args[0]) + "!"
        case "min" | "max":
            return "\\" + op + _fenced(", ".join(map(latex, args)), r"\{", r"\}")
        case "and" | "or":
            parts = (_bracketed(a) if a.op in ("and", "or", "all") else latex(a) for a in args)
            return rf" \text{{ {op} }} ".join(parts)
        case "all":
            return rf"{latex(args[2])} \text{{ for all }} {index_range(expr)}"
        case "algebraic":
            return rf"\operatorname{{root}}_{_script(args[0])}({', '.join(map(latex, args[1:]))})"
    unread: ReaderOp = op  # mypy names here any other operator that has no case
    raise ValueError(f"no LaTeX for the operator {unread!r}")


def name_latex(name: str) -> str:
    stem, _, subscript = name.partition("_")
    letter = stem.rstrip("'")
    if letter in GREEK:
        stem = "\\" + stem
    elif len(letter) != 1:
        stem = rf"\mathit{{{stem}}}"
    if not subscript:
        return stem
    subscript = "\\" + subscript if subscript in GREEK else subscript.replace("_", ",")
    return f"{stem}_{subscript}" if len(subscript) == 1 else f"{stem}_{{{subscript}}}"


def index_range(binder: Expr) -> str:
    first, last, _ = binder.args
    return rf"{latex(first)} \leq {name_latex(binder.name)} \leq {latex(last)}"


def runs_over_pairs(binder: Expr) -> bool:
    """Whether this binder and the one inside it run over all i < j."""
    _, last, inner = binder.args
    if inner.op != binder.op or inner.style in DOTTED:
        return False
    return inner.args[0] == var(binder.name) + 1 and shifted(inner.args[1], -1) == last


def pair_range(binder: Expr) -> str | None:
    if not runs_over_pairs(binder):
        return None
    first, _, inner = binder.args
    pair = f"{name_latex(binder.name)} < {name_latex(inner.name)}"
    return rf"{latex(first)} \leq {pair} \leq {latex(inner.args[1])}"


def _fenced(inner: str, left: str, right: str, *, stretch: bool = False) -> str:
    if stretch or _TALL.search(inner):
        return rf"\left{left}{inner}\right{right}"
    return left + inner + (" " if right.startswith(r"\r") else "") + right


def _bracketed(expr: Expr) -> str:
    return _fenced(latex(expr), "(", ")")


def _script(expr: Expr) -> str:
    if expr.op == "div" and expr.style == "slash" and all(not a.args for a in expr.args):
        return f"{{{latex(expr.args[0])}/{latex(expr.args[1])}}}"
    text = latex(expr)
    if affine(expr) is not None:
        text = text.replace(" + ", "+").replace(" - ", "-")
    return text if len(text) == 1 else f"{{{text}}}"


def _is_degrees(expr: Expr) -> bool:
    top, bottom = expr.args
    if expr.style != "degrees" or bottom != number(180) or top.op != "mul":
        return False
    return [arg.op for arg in top.args] == ["num", "pi"]


def _is_sum(expr: Expr) -> bool:
    if expr.op == "mul" and len(factors := _factors(expr)) == 1:
        return _is_sum(factors[0])
    return expr.op in ("add", "neg") or (expr.op == "sum" and expr.style in DOTTED)


def _is_big(expr: Expr) -> bool:
    return expr.op in PERMUTED or (expr.op in RANGED and expr.style not in DOTTED)


def _operand(expr: Expr) -> str:
    return _bracketed(expr) if _is_sum(expr) else latex(expr)


def _signed_terms(terms: tuple[Expr, ...]) -> str:
    parts: list[str] = []
    for term in terms:
        if term.op == "neg":
            parts.append((" - " if parts else "-") + _operand(term.args[0]))
        else:
            text = _bracketed(term) if term.op == "add" else latex(term)
            parts.append(" + " + text if parts else text)
    return "".join(parts)


def _factors(expr: Expr) -> list[Expr]:
    if expr.op != "mul":
        return [expr]
    return [factor for arg in expr.args for factor in _factors(arg) if factor != ONE] or [ONE]


def _product(factors: list[Expr]) -> str:
    if len(factors) == 1:
        return latex(factors[0])
    texts = [
        _bracketed(f) if _is_big(f) and k < len(factors) - 1 else _operand(f)
        for k, f in enumerate(factors)
    ]
    pieces = [texts[0]]
    for (before, after), text in zip(pairwise(factors), texts[1:], strict=True):
        tail = "".join(pieces[-6:])[-24:]
        pieces += [_times(before, after, tail, text), text]
    return "".join(pieces)


def _is_function(expr: Expr) -> bool:
    return expr.op in _FUNCTIONS or (expr.op == "pow" and _takes_inner_power(*expr.args))


def _times(before: Expr, after: Expr, left: str, right: str) -> str:
    """What stands between two factors."""
    open_ended = _is_function(before) and not left.endswith(")") and not _is_function(after)
    mixed_number = before.op == "num" and right.startswith(r"\frac")
    if right[0].isdigit() or open_ended or mixed_number or before.op == after.op == "div":
        return r" \cdot "
    if right[0].isalpha() and (
        _ENDS_IN_COMMAND.search(left)
        or _SPELLS_A_NAME.search(left + right[0])
        or before.op in ("entry", "pow", "prod")
        or "_" in before.name
    ):
        return " "
    return " " if _is_function(after) or _is_big(after) else ""


def _base(expr: Expr) -> str:
    atomic = expr.op in ("num", "var", "pi", "e", "entry", "binom", *_FENCES)
    return latex(expr) if atomic else _bracketed(expr)


def _takes_inner_power(base: Expr, exponent: Expr) -> bool:
    """As in sin^2 x. Never for a negative power, which would name the inverse function."""
    return base.op in TRIGONOMETRIC | {"ln"} and exponent.op in ("num", "var")


def _power(base: Expr, exponent: Expr) -> str:
    if _takes_inner_power(base, exponent):
        return _function(base, "^" + _script(exponent))
    return f"{_base(base)}^{_script(exponent)}"


def _function(expr: Expr, power: str = "") -> str:
    argument = expr.args[0]
    head = "\\" + expr.op + (f"_{_script(expr.args[1])}" if expr.op == "log" else "") + power
    shape = [factor.op for factor in _factors(argument)]
    bare = shape in (["var"], ["entry"], ["num"], ["pi"], ["div"], ["num", "var"])
    return f"{head} {latex(argument)}" if bare and expr.op != "exp" else head + _bracketed(argument)


def _big_operator(expr: Expr) -> str:
    if expr.op in PERMUTED:
        kind, _, op = expr.op.partition("_")
        head, body = rf"\{op}_{{\text{{{kind}}}}}", expr.args[0]
    else:
        op, (first, last, body) = expr.op.removesuffix("_over"), expr.args
        if pairs := pair_range(expr):
            head, body = rf"\{op}_{{{pairs}}}", body.args[2]
        elif op in ("min", "max"):
            head = rf"\{op}_{{{index_range(expr)}}}"
        else:
            head = rf"\{op}_{{{name_latex(expr.name)}={latex(first)}}}^{{{latex(last)}}}"
    enclose = _is_sum(body) or (body.op == "mul" and _is_big(_factors(body)[-1]))
    return f"{head} {_bracketed(body) if enclose else latex(body)}"


def written_terms(binder: Expr) -> tuple[list[Expr], list[Expr]]:
    """The terms to show before and after the dots."""
    first, last, body = binder.args
    subscripts = sum(
        binder.name in free_variables(node) for node in walk(body) if node.op == "entry"
    )
    only_subscripts = subscripts == sum(node == var(binder.name) for node in walk(body))
    length = affine(last - first + 1)
    room = length.get("", 0) - 1 if length is not None and length.keys() <= {""} else 3
    heads = [
        rewrite(at_index(body, binder.name, shifted(first, k)), _without_units)
        for k in range(max(1, min(2 if only_subscripts else 3, room)))
    ]

    def wrapped(node: Expr) -> Expr:
        index, end = (affine(node.args[0]) if node.op == "entry" else None), affine(last)
        if binder.style != "cyclic_dots" or index is None or end is None:
            return node
        beyond = combine(index, end, -1)
        if beyond.keys() == {""} and beyond[""] > 0:
            return node.with_args([shifted(first, beyond[""] - 1)])
        return node

    tail = rewrite(at_index(body, binder.name, last), wrapped)
    return heads, [rewrite(tail, _without_units)]


def _without_units(node: Expr) -> Expr:
    if node.op in ("pow", "div") and node.args[1] == ONE:
        return node.args[0]
    if node.op == "pow" and node.args[1] == number(0):
        return ONE
    return product(_factors(node)) if node.op == "mul" else node


def _dotted(expr: Expr) -> str:
    heads, tails = written_terms(expr)
    if expr.op == "sum":
        return " + ".join([*map(_operand, heads), r"\cdots", *map(_operand, tails)])
    if expr.op == "prod":
        if any(term.op == "mul" for term in heads + tails):
            return "".join([*map(_bracketed, heads), r" \cdots ", *map(_bracketed, tails)])
        start = _product(heads) if len(heads) > 1 else _operand(heads[0])
        return rf"{start} \cdots {_operand(tails[0])}"
    listed = ", ".join([*map(latex, heads), r"\ldots", *map(latex, tails)])
    return "\\" + expr.op.removesuffix("_over") + _fenced(listed, r"\{", r"\}")
