"""What the prose grammar finds in a text, in order, before anything is given a role."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Final, Literal

from curation.reading.errors import Span
from curation.statement.expr import Expr, operator
from curation.statement.model import Sense

# The relation that a relation item leaves blank.
BLANK: Final = "?"
# The subject of "all variables are positive".
EVERY_LETTER = Expr("var", name="*")
SHAPES = ("acute", "right", "obtuse", "non_obtuse")


@dataclass(frozen=True, slots=True)
class TriangleNote:
    """Letters for the "sides", "angles" or "vertices", or for a role such as "inradius"."""

    role: str
    names: tuple[str, ...] = ()
    # The sides or angles that they belong to, where the text says so.
    facing: tuple[str, ...] = ()


@dataclass(slots=True)
class Fact:
    """A formula or a declaration. It may turn out to be a hypothesis or a claim."""

    span: Span
    conditions: list[Expr] = field(default_factory=list)
    # What a description would apply to: variables, entries, and runs of entries (`each` nodes).
    subjects: list[Expr] = field(default_factory=list)
    # It only bounds or orders its subjects, so it declares them.
    simple: bool = False
    # The text says what kind of number they are.
    typed: bool = False
    integer: bool = False
    real: bool = False
    complex: bool = False
    fixed: bool = False
    # It only gives a name to what is asked about, as in "the minimum of P = x + y".
    label: bool = False
    # It has a noun, as in "positive reals", so it cannot be a claim.
    declares: bool = False
    triangle: list[TriangleNote] = field(default_factory=list)
    # Formulas of the text that its conditions say in another way.
    restated: list[Expr] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        return not (self.conditions or self.typed or self.triangle or self.declares)


CueKind = Literal[
    "let",  # also suppose, given
    "if",
    "where",  # also such that, with
    "for",
    "for all",
    "for some",
    "prove",
    "then",  # also we have, the following inequality holds
    "implies",
    "holds",
    "always",  # always holds
    "and",
    "comma",
    "stop",
    "part",
]
GIVING: frozenset[CueKind] = frozenset({"let", "if", "where", "for", "for all", "for some"})


@dataclass(frozen=True, slots=True)
class Cue:
    """Words that say what the next fact is for."""

    kind: CueKind
    span: Span
    words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ask:
    """A request for the largest or smallest value. With no sense, it is for the "best" one."""

    span: Span
    senses: tuple[Sense, ...]
    target: Expr
    called_constant: bool = False
    # What the request says about the target, as in "the largest positive number C".
    description: Fact | None = None
    # It says "minimize", so whatever follows constrains the target.
    command: bool = False


Item = Fact | Cue | Ask
# Why words are no part of the statement.
AsideKind = Literal["label", "method", "remark", "equality", "hint", "options", "instruction"]
ClauseKind = Literal["link", "notation", "statement", "answer", AsideKind]


@dataclass(frozen=True, slots=True)
class Clause:
    """The tokens that one rule took. A link only joins clauses, and states nothing."""

    tokens: range
    kind: ClauseKind


@dataclass(slots=True)
class Remarks:
    """What a text says about its own notation, wherever it says so."""

    wraps: bool = False
    modulus: Expr | None = None
    # What a sum with no range means: "cyc" or "sym".
    bare_sums: str = ""
    moving: list[tuple[Expr, ...]] = field(default_factory=list)
    # Letters that "there exists a constant" introduced.
    constants: list[Fact] = field(default_factory=list)
    # Letters on which the answer may depend, and those on which it may not.
    depends_on: list[str] = field(default_factory=list)
    independent_of: list[str] = field(default_factory=list)
    # The values offered for a multiple choice, by capital letter.
    options: dict[str, Span] = field(default_factory=dict)
    # The answer that the text itself gives, as in "Show that it is 4".
    answer: Span | None = None
    # How many of the claims are said to hold, and where it is said.
    at_least: tuple[int, Span] | None = None


def is_name(expr: Expr) -> bool:
    return expr.op in ("var", "entry") or (expr.op == "each" and expr.args[2].op == "entry")


def stem(subject: Expr) -> str:
    return subject.args[2].name if subject.op == "each" else subject.name


def related(left: Expr, relation: str, right: Expr) -> Expr:
    """A comparison with a run of entries holds for each of them."""
    if left.op == "each":
        return Expr("all", (*left.args[:2], related(left.args[2], relation, right)), left.name)
    if right.op == "each":
        return Expr("all", (*right.args[:2], related(left, relation, right.args[2])), right.name)
    return Expr(operator(relation), (left, right))
