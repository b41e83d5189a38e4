"""Formulas and sentences as a textbook sets them. What is too wide to read is rejected."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from operator import is_

from curation.solutions.writing.claims import Claim, signed_terms, signed_total
from curation.statement.expr import (
    BINDERS,
    ONE,
    PERMUTED,
    ZERO,
    Expr,
    free_variables,
    number,
    operands,
    product,
    rational_value,
    substitute,
    var,
    walk,
)
from curation.statement.latex import latex
from curation.verification.checker.errors import require

# In printed characters: of a line, and of what is still broken into lines.
LINE, _WIDEST = 56, 150
_LONGEST_NUMERAL, _MOST_NODES, _MOST_ROOTS = 5, 700, 10
# Around a note before a display, of the letters that its sums run over.
MARK = "\0"
GEQ, LEQ = r"\geq", r"\leq"
_CLEANED: dict[int, tuple[Expr, Expr]] = {}
_MOST_KEPT = 20_000
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_SCRIPT = re.compile(r"[\^_](\{[^{}]*\}|.)")


def width(expr: Expr) -> int:
    """About how many characters wide it is set."""
    text = re.sub(r"\\(left|right)|_\{\\text\{\w+\}\}| ", "", tex(expr))
    text = re.sub(r"\\sqrt(\[[^]]*\])?", "r", _SCRIPT.sub("'", text))
    while "{" in text:
        shorter = _FRACTION.sub(lambda found: max(found.groups(), key=len), text)
        if shorter == text:
            shorter = re.sub(r"(?<!frac)(?<!\})\{([^{}]*)\}", r"\1", text)
        if shorter == text:
            break
        text = shorter
    return len(re.sub(r"\\[a-z]+", "SS", text)) + len(re.findall("[-+]", text)) // 2


def tex(expr: Expr) -> str:
    return latex(cleaned(expr))


def cleaned(expr: Expr) -> Expr:
    """Without the ones, zeros, double signs and nested fractions that substitution leaves."""
    if not expr.args:
        return expr
    # By identity, since equal formulas may be spelled differently.
    if id(expr) not in _CLEANED:
        if len(_CLEANED) > _MOST_KEPT:
            _CLEANED.clear()
        args = tuple(map(cleaned, expr.args))
        node = expr if all(map(is_, args, expr.args)) else expr.with_args(args)
        found = _cleaned(node)
        same = found.op == node.op and found.style == node.style and len(found.args) == len(args)
        _CLEANED[id(expr)] = (expr, node if same and all(map(is_, found.args, args)) else found)
    return _CLEANED[id(expr)][1]


def _cleaned(node: Expr) -> Expr:
    if not node.args or node.style == "degrees":
        return node
    closed = all(arg.op not in ("var", "entry") for arg in node.args)
    if (value := rational_value(node) if closed else None) is not None and node.op != "pow":
        return number(value)
    first, last = node.args[0], node.args[-1]
    if node.op == "add":
        kept = [
            [(1, a)] if a.op == "neg" and _is_bracket(a) else signed_terms(a) for a in node.args
        ]
        terms = [term for group in kept for term in group]
        numbers = [(s, v) for s, t in terms if (v := rational_value(t)) is not None]
        if len(numbers) > 1:
            terms = [(s, t) for s, t in terms if rational_value(t) is None]
            terms += signed_terms(number(sum(s * v for s, v in numbers)))
        lead = next((k for k, (s, t) in enumerate(terms) if s > 0 and t.op != "neg"), 0)
        return signed_total([*terms[lead : lead + 1], *terms[:lead], *terms[lead + 1 :]])
    if node.op == "neg" and first.op == "neg":
        return first.args[0]
    if node.op in ("mul", "div"):
        return _product(node)
    if node.op in ("pow", "root") and (last == ONE or first == ONE):
        return first
    share = rational_value(first.args[0]) if first.op == "mul" else None
    if node.op in ("pow", "root") and share and share.denominator > 1:
        return node.with_args((_product(first / ONE), last))
    if node.op == "pow" and (exponent := rational_value(last)) is not None:
        if exponent == 0:
            return ONE
        if value is not None and abs(value.numerator) * value.denominator < (
            1000 if first.op == "num" else 10**5
        ):
            return number(value)
        if first.op in ("pow", "root") and (inner := rational_value(first.args[1])):
            whole = exponent * inner if first.op == "pow" else exponent / inner
            if whole.denominator == inner.denominator == exponent.denominator == 1:
                return _cleaned(first.args[0] ** number(whole))
    if node.op == "root" and first.op == "num" and last.op == "num" and first.name.isdigit():
        root = round(int(first.name[:30]) ** (1 / float(last.name)))
        return number(root) if root ** float(last.name) == int(first.name) < 10**12 else node
    if node.op == "ln" and first == ONE:
        return ZERO
    return node


def unsigned(expr: Expr) -> Expr:
    """-(x - 1)/y as (1 - x)/y."""

    def turned(node: Expr) -> Expr | None:
        if node.op == "add" and any(term.op == "neg" for term in node.args):
            return cleaned(signed_total(signed_terms(node, -1)))
        for k, factor in enumerate(node.args[:1] if node.op == "div" else node.args):
            if node.op in ("mul", "div") and (other := turned(factor)):
                return node.with_args((*node.args[:k], other, *node.args[k + 1 :]))
        return None

    return (turned(expr.args[0]) if expr.op == "neg" else None) or expr


def _with_one_index(expr: Expr) -> Expr:
    """Sums that stand side by side all run over i."""
    if expr.op not in BINDERS:
        return expr.with_args(map(_with_one_index, expr.args)) if expr.args else expr
    *ends, body = expr.args
    if any(node.op in BINDERS or node.name == "i" for node in walk(body)):
        return expr
    return Expr(expr.op, (*ends, substitute(body, {expr.name: var("i")})), "i", expr.style)


def _is_bracket(negated: Expr) -> bool:
    return negated.args[0].op == "add"


def _product(node: Expr) -> Expr:
    lead, rows = Fraction(1), (list[Expr](), list[Expr]())
    pending = [(arg, node.op == "div" and k > 0) for k, arg in enumerate(node.args)]
    # A number in front of a long formula stays there.
    outside = node.op == "mul" and any(
        f.op in ("add", "sum", "cyc_sum", "sym_sum") for f in node.args
    )
    while pending:
        factor, below = pending.pop(0)
        value = rational_value(factor) if factor.op != "pow" else None
        if value is not None and (value or not below):
            lead *= 1 / value if below else value
        elif factor.op == "neg":
            lead = -lead
            pending.insert(0, (factor.args[0], below))
        elif factor.op == "mul":
            pending[:0] = [(arg, below) for arg in operands(factor, "mul")]
        elif factor.op == "div" and not outside:
            pending[:0] = [(factor.args[0], below), (factor.args[1], not below)]
        else:
            rows[below].append(factor)
    size, rows = abs(lead), (_gathered(rows[0]), _gathered(rows[1]))
    if not rows[1] and (outside or not rows[0]):
        whole = product([number(size)] * (size != 1) + rows[0])
    else:
        top, bottom = (
            product([number(n)] * (n != 1) + row)
            for n, row in zip(size.as_integer_ratio(), rows, strict=True)
        )
        whole = top if bottom == ONE else top / bottom
    return ZERO if not lead else whole if lead > 0 else -whole


def _gathered(factors: list[Expr]) -> list[Expr]:
    """x^2 x^3 as x^5."""
    powers: dict[Expr, int] = {}
    for factor in factors:
        whole = factor.op == "pow" and factor.args[1].op == "num" and factor.args[1].name.isdigit()
        base, exponent = (factor.args[0], int(factor.args[1].name)) if whole else (factor, 1)
        powers[base] = powers.get(base, 0) + exponent
    if len(powers) == len(factors):
        return factors
    return [base if exponent == 1 else base**exponent for base, exponent in powers.items()]


def inline(expr: Expr) -> str:
    return f"${tex(expr)}$"


def chain(*links: Expr | str, end: str = ".") -> str:
    """A display of formulas with relation signs between them. Long ones take several rows."""
    nodes = (n for link in links if isinstance(link, Expr) for n in walk(link))
    require(next(islice(nodes, _MOST_NODES, None), None) is None, "it is too long to read")
    formulas = [cleaned(link) for link in links if isinstance(link, Expr)]
    if not any("i" in free_variables(formula) for formula in formulas):
        formulas = [_with_one_index(formula) for formula in formulas]
    signs = [link for link in links if isinstance(link, str)]
    for k in reversed(range(len(signs))):
        if signs[k] == "=" and len(formulas) > 2 and tex(formulas[k]) == tex(formulas[k + 1]):
            del formulas[k + 1], signs[k]
    widths = [width(formula) for formula in formulas]
    numerals = (len(n.name) for f in formulas for n in walk(f) if n.op == "num")
    roots = (sum(n.op == "root" for n in walk(formula)) for formula in formulas)
    require(max(roots) <= _MOST_ROOTS, "it has too many roots to read")
    require(max(widths) <= _WIDEST, "it is too wide to read")
    require(max(numerals, default=0) <= _LONGEST_NUMERAL, "its numbers are too long to read")
    cycles = {(n.op, n.args[1:]) for f in formulas for n in walk(f) if n.op in PERMUTED}
    marks = "".join(sorted(f"{MARK}{op[:3]}{names(moving)}{MARK}" for op, moving in cycles))
    return marks + _display(formulas, signs, widths, end)


def _display(formulas: list[Expr], signs: list[str], widths: list[int], end: str) -> str:
    if sum(widths) + 2 * len(signs) <= LINE:
        pieces = (f"{s} {latex(f)}" for s, f in zip(["", *signs], formulas, strict=True))
        return f"\n$$\n{' '.join(pieces).strip()}{end}\n$$\n"
    rows = [_rows(formulas[0])]
    for sign, formula, size in zip(signs, formulas[1:], widths[1:], strict=True):
        if size <= 2:
            rows[-1] += f" {sign} {latex(formula)}"
        else:
            rows.append(f"{sign} {_rows(formula)}")
    body = " \\\\\n".join(f"&{row}" for row in rows)
    if "\n" not in body:
        return f"\n$$\n{body[1:]}{end}\n$$\n"
    return f"\n$$\n\\begin{{aligned}}\n{body}{end}\n\\end{{aligned}}\n$$\n"


def _rows(formula: Expr) -> str:
    rows: list[list[Expr]] = [[]]
    for term in formula.args if formula.op == "add" else [formula]:
        require(width(term) <= LINE + 24, "a term is too wide to read")
        if rows[-1] and width(Expr("add", (*rows[-1], term))) > LINE:
            rows.append([])
        rows[-1].append(term)
    first, *others = (latex(Expr("add", tuple(row))) for row in rows)
    carried = (f"- {row[1:]}" if row[0] == "-" else f"+ {row}" for row in others)
    return " \\\\\n&\\quad ".join([first, *carried])


def with_sums_explained(text: str) -> str:
    """Say what the sum signs mean, wherever that changes, before the sentence that has them."""
    first, *pieces = text.split(MARK)
    said: dict[str, str] = {}
    for mark, following in zip(pieces[::2], pieces[1::2], strict=True):
        kind, letters = mark[:3], mark[3:]
        if said.get(kind) != letters:
            said[kind], count = letters, math.factorial(letters.count(",") + 1)
            note = f"Cyclic sums run over ${letters}$. "
            if kind == "sym":
                note = f"Symmetric sums run over all {count} orders of ${letters}$. "
            start = max(
                (m.end() for m in re.finditer(r"\. |\n\n|\.\n(\\end.*\n)?\$\$\n+", first)),
                default=0,
            )
            first = first[:start] + note + first[start:]
        first += following
    return first


def stated(claim: Claim, end: str = ".") -> str:
    return chain(claim.larger, claim.sign, claim.smaller, end=end)


def listed(phrases: Iterable[str]) -> str:
    *first, last = phrases
    return f"{', '.join(first)} and {last}" if first else last


def equations(values: dict[str, Expr]) -> str:
    return ", ".join(inline(Expr("=", (Expr("var", name=n), v))) for n, v in values.items())


def names(letters: Iterable[Expr]) -> str:
    return ", ".join(map(latex, letters))
