"""The grammar of terms.

sum      = [sign] product {sign product}          dots may stand for terms
product  = factor {["*" | "/"] factor}            or for factors
factor   = atom {"^" script | "!" | degrees}
atom     = number | name | bracket | anything that a rule in atoms.py or operators.py reads
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from curation.reading import limits
from curation.reading.formulas.brackets import declared_brackets
from curation.reading.formulas.ellipsis import DOTS
from curation.reading.formulas.runs import Runs, with_runs
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import (
    PI,
    RELATIONS,
    Expr,
    call,
    number,
    product,
    total,
    var,
)

BIG_OPERATORS = ("sum", "prod", "cycsum", "symsum", "cycprod")
_PLAIN_C = re.compile(r"C\}?_(?:\w|\{[^{}]*\})(?!\s*\^)")
AtomRule = Callable[["Terms"], Expr]


class Terms(Runs):
    def __init__(self, cursor: Cursor, rules: Mapping[str, AtomRule]) -> None:
        super().__init__(cursor)
        self.rules = rules
        self.functions = _defined_functions(cursor)
        self.about_triangle = bool(self.words & {"triangle", "triangles", "Delta"})
        self.declared_brackets = declared_brackets(cursor)
        self.depth = self.brackets = self.open_bars = 0
        # Whether the chain being read has passed a relation.
        self.related = False
        self.dot_products: list[int] = []
        self.decimals: list[int] = []
        # Where the arguments of commands start: braces there are not the author's grouping.
        self.arguments: set[int] = set()
        # Factors that were read ahead and put back, with where they end.
        self.lookahead: dict[int, tuple[Expr, int]] = {}

    def starts_term(self) -> bool:
        return self.starts_factor() or self.cursor.at("+", "-")

    def starts_factor(self) -> bool:
        token = self.cursor.token
        return token.kind in ("letter", "digit") or (
            token.kind == "symbol" and token.text in self.rules
        )

    def enclosed(self) -> Expr:
        """What stands inside brackets, where no bar of the outside can close."""
        bars, self.open_bars = self.open_bars, 0
        self.brackets += 1
        inner = self.sum()
        self.brackets -= 1
        self.open_bars = bars
        return inner

    def sum(self) -> Expr:
        cursor, start = self.cursor, self.cursor.position
        terms: list[Expr] = []
        sign = cursor.take("+", "-")
        while True:
            term = DOTS if terms and cursor.take("dots") else self.product()
            terms.append(-term if sign == "-" else term)
            if not cursor.at("+", "-") or self._starts_new_formula():
                break
            sign = cursor.advance().text
            if cursor.token.apart and cursor.at("+") and sign == "+":
                cursor.advance()  # A sign repeated after a line break.
        return total(with_runs(self, terms, start))

    def _starts_new_formula(self) -> bool:
        """As in "$a > 0$ $-1 < x$", where the sign does not continue the formula before it."""
        cursor = self.cursor
        if not (cursor.token.apart and self.related) or self.brackets:
            return False
        ahead = 1
        while (token := cursor.peek(ahead)).kind not in ("word", "end") and not token.apart:
            if token.key in RELATIONS:
                return True
            ahead += 1
        return False

    def product(self, *, summand: bool = False) -> Expr:
        """A summand ends where another big operator starts, unless that one needs its index."""
        cursor, start = self.cursor, self.cursor.position
        factors, divisions = [self.factor()], 0
        while True:
            mark = cursor.position
            if cursor.take("/"):
                divisions += 1
                if divisions > limits.MOST_NESTING:
                    raise limits.too_large("depth of nesting", limits.MOST_NESTING, cursor.span())
                top = product(self.collapse(factors, "prod", start))
                factors = [Expr("div", (top, self._divisor(top, start)), style="slash")]
                continue
            explicit = bool(cursor.take("*")) or self._takes_dot()
            if self._takes_dots_as_factor():
                factors.append(DOTS)
            elif summand and cursor.at(*BIG_OPERATORS):
                cursor.position = mark
                break
            elif explicit:
                factors.append(-self.factor() if cursor.take("-") else self.factor())
            elif self.multiplies():
                factors.append(self._juxtaposed(factors[-1], start))
            else:
                break
        return product(self.collapse(factors, "prod", start))

    def multiplies(self) -> bool:
        """Whether the next token starts a factor of the product being read."""
        token = self.cursor.token
        if token.key == "|" and self.open_bars:
            return False
        wrapped = self.brackets or self.cursor.peek(-1).key == "dots"
        return self.starts_factor() and (not token.apart or bool(wrapped))

    def _takes_dots_as_factor(self) -> bool:
        cursor, mark = self.cursor, self.cursor.position
        if cursor.take("dots") and (cursor.at("*") or self.multiplies()):
            return True
        cursor.position = mark
        return False

    def _takes_dot(self) -> bool:
        """A full stop used as a multiplication sign."""
        cursor, dot, following = self.cursor, self.cursor.token, self.cursor.peek()
        if dot.key != "." or dot.bare or dot.apart or following.apart:
            return False
        if following.spaced and not dot.spaced and not self.brackets:
            return False
        if cursor.peek(-1).kind == following.kind == "digit" and not self.dot_products:
            cursor.position += 2
            raise self.dot_or_decimal(cursor.position - 3)
        cursor.advance()
        if not (self.starts_factor() or cursor.at("dots")):
            cursor.position -= 1
            return False
        self.dot_products.append(cursor.position - 1)
        cursor.assume("A dot between factors is read as multiplication.")
        return True

    def _juxtaposed(self, previous: Expr, start: int) -> Expr:
        cursor, opening = self.cursor, self.cursor.token
        left = cursor.peek(-1)
        factor = self.factor()
        if opening.kind == "digit" and previous != DOTS:
            powered = factor.op == "pow" and not opening.bare and left.kind != "digit"
            if not (powered or (left.key == "}" and previous.op in ("div", "root"))):
                problem = "has a number straight after another factor"
                advice = r"Write x_1 for a subscript, x^2 for a power, or \cdot for a product."
                raise cursor.refuse("ambiguous", start, problem, advice)
        whole_parts = factor.op == "div" and all(a.name.isdigit() for a in factor.args)
        if left.kind == "digit" and previous.op == "num" and opening.key == "frac" and whole_parts:
            problem = "may be a mixed number or a product"
            advice = r"Write one fraction, or put + or \cdot between the two."
            raise cursor.refuse("ambiguous", start, problem, advice)
        return factor

    def _divisor(self, top: Expr, start: int) -> Expr:
        cursor = self.cursor
        bottom = self.factor()
        if top.op == "pow" and top.args[1] == number(1):
            problem = "may have a fraction as its exponent"
            raise cursor.refuse("ambiguous", start, problem, "Bracket the exponent: x^(1/2).")
        if self.multiplies() or cursor.at("dots"):
            if not (top.op == bottom.op == "num" and cursor.token.spaced):
                cursor.advance()
                problem = "may divide by the whole product or by its first factor only"
                raise cursor.refuse("ambiguous", start, problem, "Write a/(bc) or (a/b)c.")
            cursor.assume(f"{top.name}/{bottom.name} multiplies what follows it.")
        return bottom

    def factor(self) -> Expr:
        cursor, start = self.cursor, self.cursor.position
        if start in self.lookahead:
            value, cursor.position = self.lookahead[start]
            return value
        self._descend()
        value = self.atom()
        if cursor.at("!") and not cursor.token.apart:
            cursor.advance()
            if value.op == "num" and "." in value.name:
                raise self.dot_or_decimal(start)
            limits.check_exponent(value, cursor.span(start))
            value = call("factorial", value)
        if self._takes_degrees():
            value = Expr("div", (value * PI, number(180)), style="degrees")
        elif cursor.take("^"):
            value = self.raised(value, self.script(), start)
            if cursor.at("_") and value.args[0].op == "var":
                value = value.with_args([self.subscripted(value.args[0].name), value.args[1]])
        self.depth -= 1
        return value

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > limits.MOST_NESTING:
            raise limits.too_large("depth of nesting", limits.MOST_NESTING, self.cursor.span())

    def _takes_degrees(self) -> bool:
        cursor = self.cursor
        for spelling in (["degrees"], ["^", "degrees"], ["^", "{", "degrees", "}"]):
            if cursor.keys[cursor.position : cursor.position + len(spelling)] == spelling:
                cursor.position += len(spelling)
                return True
        return False

    def raised(self, base: Expr, exponent: Expr, start: int) -> Expr:
        cursor = self.cursor
        inner, exponents = base, [exponent]
        while inner.op == "pow":
            exponents.append(inner.args[1])
            inner = inner.args[0]
        limits.check_exponent(product(exponents), cursor.span(start))
        if base.op == "num" and base.name[-2:-1] == "." and base.name[0] != "0":
            raise self.dot_or_decimal(start)
        if cursor.at("^"):
            cursor.advance()
            problem = "has two exponents in a row"
            raise cursor.refuse("ambiguous", start, problem, "Write a^{b^c} or (a^b)^c.")
        return base**exponent

    def script(self) -> Expr:
        """What follows ^ or _."""
        cursor, start = self.cursor, self.cursor.position
        if cursor.take("-"):
            return -self.argument()
        if cursor.token.kind != "digit":
            return self.argument()
        value = self.number(decimal=cursor.token.bare and cursor.peek(-1).key == "^")
        if len(value.name) > 1 and not cursor.tokens[start].bare:
            cursor.assume(f"All of {value.name} is raised or lowered, although it has no braces.")
        return value

    def argument(self) -> Expr:
        """A command's argument: a group, or else one token, as in TeX."""
        token = self.cursor.token
        if token.kind == "digit":
            return number(int(self.cursor.advance().text))
        if token.kind == "letter":
            return var(self.cursor.advance().text)
        self.arguments.add(self.cursor.position)
        self._descend()
        value = self.atom()
        self.depth -= 1
        return value

    def atom(self) -> Expr:
        token = self.cursor.token
        if token.kind == "digit":
            return self.number()
        if token.kind == "letter":
            return self.name()
        if token.kind == "symbol" and token.text in self.rules:
            return self.rules[token.text](self)
        raise self.cursor.bad_formula("a term was expected")

    def number(self, *, decimal: bool = True) -> Expr:
        cursor, start = self.cursor, self.cursor.position
        digits = self._digits()
        if decimal and self._at_decimal_point():
            cursor.advance()
            digits += "." + self._digits()
            self.decimals.append(start)
            if self._at_decimal_point():
                raise self.dot_or_decimal(start)
        if len(digits) > limits.MOST_DIGITS:
            raise limits.too_large("number of digits", limits.MOST_DIGITS, cursor.span(start))
        if digits[0] == "0" and digits[1:2].isdigit():
            problem = "starts with a zero"
            raise cursor.refuse("ambiguous", start, problem, "Write numbers without separators.")
        return Expr("num", name=digits)

    def _digits(self) -> str:
        digits = [self.cursor.advance().text]
        while (token := self.cursor.token).kind == "digit" and not (token.spaced or token.apart):
            digits.append(self.cursor.advance().text)
        return "".join(digits)

    def _at_decimal_point(self) -> bool:
        point, digit = self.cursor.token, self.cursor.peek()
        gap = point.spaced or point.apart or digit.spaced or digit.apart
        return point.key == "." and digit.kind == "digit" and not gap

    def name(self) -> Expr:
        cursor = self.cursor
        name = cursor.advance().text
        while cursor.at("'") and not cursor.token.apart:
            name += cursor.advance().text
        if cursor.at("_"):
            entry = self.subscripted(name)
            if name == "C" and not self._lists_c() and cursor.take("^"):
                cursor.assume("C with a subscript and a superscript is a binomial coefficient.")
                return call("binom", entry.args[0], self.script())
            return entry
        if name in self.functions and cursor.take("("):
            arguments = self.listed(")")
            return Expr("apply", tuple(arguments), name)
        if name in "fg" and cursor.at("(") and not cursor.token.apart:
            return replace(var(name), style="called")
        return var(name)

    def _lists_c(self) -> bool:
        """Whether some C has a subscript alone, and is thus one of several numbers."""
        return bool(_PLAIN_C.search(self.cursor.text))

    def subscripted(self, name: str) -> Expr:
        self.cursor.expect("_")
        return Expr("entry", (self.script(),), name)

    def listed(self, *closing: str) -> list[Expr]:
        """Terms parted by commas, up to a closing bracket. A run with dots is an `each` node."""
        cursor, start = self.cursor, self.cursor.position
        items = [self.enclosed()]
        while cursor.take(",", ";"):
            items.append(DOTS if cursor.take("dots") else self.enclosed())
        if not cursor.take(*closing):
            raise cursor.bad_formula(f'"{closing[0]}" was expected')
        return self.collapse(items, "each", start)


def _defined_functions(cursor: Cursor) -> set[str]:
    """The letters f for which the text has "f(x) =" or "f(x, y) =" at the start of a formula."""
    tokens, found = cursor.tokens, set()
    for k, token in enumerate(tokens):
        if token.kind != "letter" or tokens[k + 1].key != "(":
            continue
        before = tokens[k - 1]
        if not (token.apart or before.kind in ("word", "end") or before.key in (",", ":", ".")):
            continue
        end = k + 1
        while tokens[end].key in ("(", ",") and tokens[end + 1].kind == "letter":
            end += 2
        if tokens[end].key == ")" and tokens[end + 1].key == "=":
            found.add(token.text)
    return found
