"""One side of a link -> a formula in the solution's letters. What has two readings is refused."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count

from curation.reading.errors import Unreadable
from curation.reading.formulas.atoms import RULES
from curation.reading.formulas.operators import FIRST, LAST
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.lexer import tokenize
from curation.reading.lexing.tokens import Cursor
from curation.reading.resolution.cycles import runs_of, trails_a_sum
from curation.statement.expr import (
    BINDERS,
    PERMUTED,
    RANGED,
    TRIGONOMETRIC,
    UNARY,
    Expr,
    compare,
    free_variables,
    number,
    operator,
    rewrite,
    var,
    walk,
    written_out,
)
from curation.statement.indices import affine, shifted
from curation.statement.model import Sequence
from curation.verification.checker.errors import Rejected, require
from curation.verification.checker.general.scope import put
from curation.verification.checker.theorems.formulas import derivative

_LONGEST, _MOST_NODES = 900, 2500
_EVALUATED = UNARY | RANGED | {"num", "var", "pi", "e", "add", "mul", "div", "pow", "root", "log"}
_EVALUATED |= {"binom", "min", "max", "entry"}
_BOX = re.compile(r"\\boxed\s?\{(.*)\}", re.DOTALL)
# "(1) + (2)" names equations, and so does the end of "= 5 (3)".
_LABELS = re.compile(r"(?:\(\d\d?\)[\s+]*)+|.*[\d}](?:\s|\\[ ,;]|~)+\(\d\d?\)", re.DOTALL)
_NAMED = re.compile(r"\\(?:text|mathrm)\s?\{\s*[A-Za-z]{2}(?!c\b|m\b|cl)|[LR]\W?H\W?S|[AGHQ]\W?M\b")
_PLAIN_ROOT = re.compile(r"\\?sqrt(?=\()")
_DECIMAL_POWER = re.compile(r"(?<![\d.])(\d+\.\d)(?=\^)")
_PRIMES = re.compile(r"\^\s*(?:\{((?:\s*\\prime)+)\s*\}|\\prime)")
_ROWS = re.compile(r"\\\\(?![a-z]{3})(?:\[\w{1,6}\])?|&|\\q?quad")
_OPEN_SUM = "It is not clear where a sum ends."
# Conventions that no solution means otherwise.
_HARMLESS = ("A dot between", "All of")


@dataclass(frozen=True, slots=True)
class Function:
    """Also a sequence that the solution defines, whose one parameter is its index."""

    parameters: tuple[str, ...]
    body: Expr


@dataclass
class Notation:
    letters: list[str]
    sequences: Mapping[str, Sequence]
    # The letters that were brought in together, and so move together under a cyclic sum.
    groups: list[list[str]] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    defined_sequences: dict[str, Function] = field(default_factory=dict)

    def read(self, written: str) -> Expr:
        """Cyclic sums and functions are written out. Raises `Rejected`, with the reason."""
        term = read_term(written, frozenset(self.functions))
        if term is None:
            raise Rejected("A side could not be read.")
        return self._plain(term)

    @property
    def _runs(self) -> list[tuple[str, ...]]:
        """u, v, w beside x, y, z are two runs. Yet x, y and z may each have its own sentence."""
        whole = [run for group in self.groups for run in runs_of(group) if len(run) > 2]
        taken = {name for run in whole for name in run}
        return [*whole, *runs_of([name for name in self.letters if name not in taken])]

    def comparison(self, left: str, relation: str, right: str) -> Expr:
        return compare(self.read(left), operator(relation), self.read(right))

    def _plain(self, term: Expr) -> Expr:
        require(not any(map(trails_a_sum(self._runs), walk(term))), _OPEN_SUM)
        term = _with_plain_indices(rewrite(term, self._resolved))
        for size, node in enumerate(walk(term)):
            require(size < _MOST_NODES, "A side is too long.")
            require(node.op in _EVALUATED and node.style != "called", "A side could not be read.")
        require(not any("#" in name for name in free_variables(term)), "A range is not clear.")
        return term

    def _resolved(self, node: Expr) -> Expr:
        if node.op == "square_bracket":
            require(node.args[0].op != "div", "Square brackets may be the integer part.")
            return node.args[0]
        if node.op == "var" and node.name == "e" and "e" not in self.letters:
            return Expr("e")
        if node.op == "apply":
            return self._applied(node.name, node.args)
        if node.op == "entry" and node.name not in self.sequences:
            return self._entry(node)
        if node.op in PERMUTED:
            return self._cycle(node)
        if node.op in RANGED and {FIRST, LAST} & {*walk(node.args[0]), *walk(node.args[1])}:
            first, last = self.extent(node.args[2])
            ends = {FIRST: first, LAST: last}
            low, high = (shifted(rewrite(e, lambda n: ends.get(n, n)), 0) for e in node.args[:2])
            return node.with_args((low, high, node.args[2]))
        return node

    def _applied(self, name: str, arguments: tuple[Expr, ...]) -> Expr:
        function, order = self.functions[name.rstrip("'")], name.count("'")
        body, parameters = function.body, function.parameters
        require(len(arguments) == len(parameters), f"{name} has other arguments.")
        require(not order or len(parameters) == 1, f"{name} has several arguments.")
        for _ in range(order):
            body = derivative(body, parameters[0])
        return put(body, dict(zip(parameters, arguments, strict=True)))

    def _entry(self, node: Expr) -> Expr:
        (index,) = node.args
        if defined := self.defined_sequences.get(node.name):
            return put(defined.body, {defined.parameters[0]: index})
        return var(f"{node.name}_{index.name}" if not index.args else f"{node.name}_#")

    def extent(self, term: Expr) -> tuple[Expr, Expr]:
        """The indices of the sequences in it."""
        found = (self.sequences[node.name] for node in walk(term) if node.op == "entry")
        extents = {(number(sequence.first), sequence.last) for sequence in found}
        require(len(extents) == 1, "A range is not clear.")
        return extents.pop()

    def free_indices(self, term: Expr) -> frozenset[str]:
        entries = (node for node in walk(term) if node.op == "entry")
        used = frozenset().union(*(free_variables(entry.args[0]) for entry in entries))
        return (used & free_variables(term)) - set(self.letters)

    def _cycle(self, node: Expr) -> Expr:
        body = node.args[0]
        if any(part.op == "entry" for part in walk(body)):
            indices = self.free_indices(body)
            require(len(indices) == 1 and node.op.startswith("cyc"), "A range is not clear.")
            return Expr(operator(node.op[4:]), (*self.extent(body), body), min(indices))
        used = free_variables(body)
        lists = [run for run in self._runs if len(run) > 1 and used & set(run)]
        sizes = {len(run) for run in lists}
        most = 4 if node.op.startswith("sym") else 6
        require(len(sizes) == 1 and min(sizes) <= most, "The letters of a sum are not clear.")
        # Over four letters, Σ ab is as often all six products.
        plain = node.style != "bare" or min(sizes) == 3 or len(used & set(lists[0])) != 2
        require(plain, "A sum may be cyclic or symmetric.")
        moving = (var(name) for run in lists for name in run)
        return written_out(Expr(node.op, (body, *moving), str(min(sizes)) * (len(lists) > 1)))


def _with_plain_indices(term: Expr) -> Expr:
    """The grammar's indices start with #, which the checker takes for no name."""
    names = (f"i{k}" for k in count())

    def renamed(node: Expr) -> Expr:
        if node.op == "entry" and affine(node.args[0]) is not None:
            return node.with_args([shifted(node.args[0], 0)])
        if node.op not in BINDERS or not node.name.startswith("#"):
            return node
        name = next(names)
        body = put(node.args[2], {node.name: var(name)})
        return Expr(node.op, (*node.args[:2], body), name, node.style)

    return rewrite(term, renamed)


@lru_cache(maxsize=1024)
def read_term(written: str, functions: frozenset[str] = frozenset()) -> Expr | None:
    """As the grammar gives it, with nothing known of its letters."""
    written = re.sub(r"\+\s+\+", "+", _ROWS.sub(" ", written)).strip()
    if boxed := _BOX.fullmatch(written):
        written = boxed[1]
    if len(written) > _LONGEST or _LABELS.fullmatch(written) or _NAMED.search(written):
        return None
    # A problem's 2.3^2 may be a product. Here it is a decimal, and the sum says so.
    text = _DECIMAL_POWER.sub(r"(0+\1)", " ".join(written.split()))
    text = text.replace("c y c", "cyc")  # as text recognition spells it
    text = _PRIMES.sub(lambda primes: "'" * primes[0].count("prime"), text)
    text = "$" + _PLAIN_ROOT.sub("√", text) + "$"
    try:
        cursor = Cursor(text, tokenize(text))
        terms = Terms(cursor, RULES)
        terms.functions |= {name + "'" * order for name in functions for order in range(4)}
        term = terms.sum()
    except Unreadable:
        return None
    if cursor.token.kind != "end" or not all(a.startswith(_HARMLESS) for a in cursor.assumptions):
        return None
    return term if _angles_are_clear(term) else None


def _angles_are_clear(term: Expr) -> bool:
    """sin 30 may be in degrees, and so may the number that 30° or an arcsine is said to equal."""
    if term.op in TRIGONOMETRIC:
        return any(node.op in ("pi", "var", "entry") for node in walk(term))
    if term.style == "degrees" or term.op.startswith("arc"):
        return False
    return all(map(_angles_are_clear, term.args))
