"""Brackets, fractions, roots and functions: one rule for each symbol that can start a term."""

from __future__ import annotations

from itertools import accumulate

from curation.reading import limits
from curation.reading.formulas.operators import big_operator, extreme
from curation.reading.formulas.terms import BIG_OPERATORS, AtomRule, Terms
from curation.reading.lexing.symbols import FUNCTIONS
from curation.statement.expr import (
    PI,
    RELATIONS,
    TRIGONOMETRIC,
    Expr,
    call,
    number,
    operator,
    product,
    rational_value,
)
from curation.statement.latex import latex

_CLOSING = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "⌊": "⌋", "⌈": "⌉"}


def _bracket(terms: Terms) -> Expr:
    cursor, start = terms.cursor, terms.cursor.position
    opening = cursor.advance().text
    inner = terms.enclosed()
    if opening == "{" and (infix := cursor.take("over", "choose")):
        inner = call("div" if infix == "over" else "binom", inner, terms.enclosed())
    cursor.expect(_CLOSING[opening])
    if opening in ("⌊", "⌈"):
        return call("floor" if opening == "⌊" else "ceil", inner)
    if opening in terms.declared_brackets:
        return call("floor", inner) if opening == "[" else inner - call("floor", inner)
    nested = any(key in ("(", "[") for key in cursor.keys[start + 1 : cursor.position])
    needless = inner.op in ("var", "entry", "root") or (inner.op == "mul" and not nested)
    idle = opening == "[" and _stands_alone(terms, start)
    needless |= idle and inner.op != "div"
    if (opening == "[" and needless) or (opening == "\\{" and not nested):
        part = "integer" if opening == "[" else "fractional"
        problem = f"may be a bracket or the {part} part"
        raise cursor.refuse("ambiguous", start, problem, r"Use round brackets, or \lfloor \rfloor.")
    if opening == "[" and inner.op == "div":
        return Expr("square_bracket", (inner,), style="idle" if idle else "")
    if opening == "{" and _braces_mislead(terms, start, inner):
        problem = "is grouped by braces that do not show in print"
        raise cursor.refuse("ambiguous", start, problem, "Use round brackets, or drop the braces.")
    return inner


def _stands_alone(terms: Terms, start: int) -> bool:
    """Whether the bracket just read is a whole term, and so groups nothing."""
    cursor, opening = terms.cursor, terms.cursor.tokens[start]
    before = cursor.tokens[start - 1]
    opens = before.kind in ("word", "end", "part") or before.key in (
        *RELATIONS,
        "blank",
        "+",
        ",",
        ":",
    )
    opens |= opening.apart and before.kind != "symbol"
    return opens and not (cursor.at("^", "*", "/", "!") or terms.multiplies())


def _braces_mislead(terms: Terms, start: int, inner: Expr) -> bool:
    """TeX prints 2{a+b} as 2a+b, a{+b} as a+b, and {2a}^2 as 2a^2."""
    cursor = terms.cursor
    if start in terms.arguments or cursor.tokens[start].bare:
        return False
    keys = cursor.keys[start + 1 : cursor.position - 1]
    depths = accumulate((key == "(") - (key == ")") for key in keys[:-1])
    if keys[0] == "(" and keys[-1] == ")" and all(depths):
        return False
    if inner.op not in ("add", "neg") and keys[0] != "+":
        return inner.op == "mul" and cursor.at("^")
    before = cursor.tokens[start - 1]
    multiplied = before.kind in ("letter", "digit") or before.key in (")", "}", "*", "/", "-")
    multiplied &= not cursor.tokens[start].apart
    return multiplied or cursor.at("^", "*", "/") or (terms.starts_factor() and not cursor.at("|"))


def _absolute(terms: Terms) -> Expr:
    cursor = terms.cursor
    if cursor.advance().text == "|(":
        inner = terms.enclosed()
    else:
        terms.open_bars += 1
        inner = terms.sum()
        terms.open_bars -= 1
    if not cursor.take("|)", "|"):
        raise cursor.bad_formula("the absolute value is not closed")
    return call("abs", inner)


def _two_arguments(terms: Terms) -> Expr:
    """\\frac{a}{b} and \\binom{n}{k}; in plain notation, binom(n, k) and root(x, n)."""
    cursor, start = terms.cursor, terms.cursor.position
    op = cursor.advance().text
    if op == "root" or (op == "binom" and cursor.at("(")):
        cursor.expect("(")
        arguments = terms.listed(")")
        if len(arguments) != 2 or any(argument.op == "each" for argument in arguments):
            raise cursor.refuse("bad_formula", start, "needs two arguments", f"Write {op}(x, n).")
    else:
        arguments = [terms.argument(), terms.argument()]
    if op != "frac":
        limits.check_exponent(arguments[1], cursor.span(start))
    return call("div" if op == "frac" else operator(op), *arguments)


def _root(terms: Terms) -> Expr:
    cursor, start = terms.cursor, terms.cursor.position
    sign = cursor.advance()
    index = number({"cbrt": 3, "∛": 3, "∜": 4}.get(sign.text, 2))
    if sign.text == "sqrt" and cursor.take("["):
        index = terms.enclosed()
        cursor.expect("]")
        limits.check_exponent(index, cursor.span(start))
    is_command = cursor.text[sign.start] == "\\" and sign.text == "sqrt"
    if is_command or cursor.token.kind not in ("letter", "digit"):
        if cursor.token.kind == "letter" and cursor.peek().key == "_":
            return call("root", terms.name(), index)
        return call("root", terms.argument(), index)
    # A root sign without a bar over what it covers.
    factors = [terms.atom()]
    while cursor.token.kind == "letter" and not (cursor.token.spaced or cursor.token.apart):
        factors.append(terms.atom())
    if cursor.at("^") or (len(factors) > 1 and factors[0].op == "num"):
        problem = "does not show how far the root reaches"
        raise cursor.refuse("ambiguous", start, problem, "Bracket it: √(2a) or (√2)a.")
    root = call("root", product(factors), index)
    if len(factors) > 1:
        cursor.assume(f"{cursor.quote(cursor.span(start))} is read as ${latex(root)}$.")
    return root


def _called(terms: Terms) -> Expr:
    op = terms.cursor.advance().text
    if not terms.cursor.at("("):
        raise terms.cursor.bad_formula('"(" was expected')
    return call(operator(op), terms.atom())


def _function(terms: Terms) -> Expr:
    cursor, start = terms.cursor, terms.cursor.position
    name = cursor.advance().text
    base = power = None
    for _ in range(2):
        if name == "log" and base is None and cursor.take("_"):
            base = terms.script()
        elif power is None and cursor.take("^"):
            power = terms.script()
    if power is not None and (rational_value(power) or 0) < 0:
        problem = "may be an inverse function or a reciprocal"
        raise cursor.refuse("ambiguous", start, problem, r"Write \arcsin x or \frac{1}{\sin x}.")
    argument = _function_argument(terms, name, start)
    if name == "log" and base is None:
        cursor.assume("log without a base is read as the natural logarithm.")
        name = "ln"
    if name == "lg":
        name, base = "log", number(10)
    if name in ("sinh", "cosh", "tanh"):
        up, down = call("exp", argument), call("exp", -argument)
        odd, even = up - down, up + down
        value = {"sinh": odd / 2, "cosh": even / 2, "tanh": odd / even}[name]
    else:
        value = Expr(operator(name), (argument,) if base is None else (argument, base))
    if power is None:
        return value
    limits.check_exponent(power, cursor.span(start))
    return value**power


def _function_argument(terms: Terms, name: str, start: int) -> Expr:
    cursor = terms.cursor
    if cursor.at("(", "[", "{", "|(", "|"):
        braced = cursor.at("{")
        argument = terms.argument()
        if cursor.at("^") and name != "exp":
            if braced or name not in TRIGONOMETRIC:
                cursor.advance()
                problem = "may be a power of the function or of its argument"
                advice = rf"Write (\{name} x)^2 or \{name}(x^2)."
                raise cursor.refuse("ambiguous", start, problem, advice)
            cursor.assume(f"A power after {name}(...) applies to the function's value.")
        return argument
    factors = [terms.factor()]
    # Without brackets it takes in letters, as in sin 2x, and stops at anything else.
    while terms.multiplies() and (cursor.token.kind == "letter" or cursor.at("pi")):
        factors.append(terms.factor())
    if len(factors) > 1 and factors[0].op not in ("num", "pi"):
        cursor.assume(
            f"In {cursor.quote(cursor.span(start))}, the function takes the whole product."
        )
    if cursor.at("/") and cursor.peek().key not in FUNCTIONS:
        cursor.position += 2 if cursor.peek().kind != "end" else 1
        problem = "may divide the argument or the function's value"
        raise cursor.refuse("ambiguous", start, problem, f"Write {name}(x/2) or ({name} x)/2.")
    return product(factors)


def _complex_part(terms: Terms) -> Expr:
    """A conjugate, or a real or imaginary part. None is left once the numbers are split in two."""
    cursor = terms.cursor
    op = cursor.advance().text
    if op != "overline":
        return call(operator(op), terms.atom())
    named = cursor.token.kind == "letter"
    inner = terms.name() if named else terms.argument()
    if cursor.at("_") and inner.op == "var":
        inner = terms.subscripted(inner.name)
    return call("conjugate", inner)


def _pi(terms: Terms) -> Expr:
    terms.cursor.advance()
    return PI


RULES: dict[str, AtomRule] = {
    **dict.fromkeys(_CLOSING, _bracket),
    **dict.fromkeys(["|", "|("], _absolute),
    **dict.fromkeys(["frac", "binom", "root"], _two_arguments),
    **dict.fromkeys(["sqrt", "cbrt", "√", "∛", "∜"], _root),
    **dict.fromkeys(["abs", "floor", "ceil"], _called),
    **dict.fromkeys(FUNCTIONS, _function),
    **dict.fromkeys(BIG_OPERATORS, big_operator),
    **dict.fromkeys(["min", "max"], extreme),
    **dict.fromkeys(["overline", "re", "im"], _complex_part),
    "pi": _pi,
}
