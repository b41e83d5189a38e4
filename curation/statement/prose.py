"""Questions in English. The text spells every convention out, and reads back as the question."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from curation.statement.bounds import Bound, simple_bound
from curation.statement.expr import (
    MIRRORED,
    ONE,
    PERMUTED,
    ZERO,
    Expr,
    free_variables,
    number,
    walk,
)
from curation.statement.indices import formulas, shifted, wrapping_sequences
from curation.statement.latex import RELATION_SIGNS, index_range, latex, name_latex, pair_range
from curation.statement.model import (
    OPTION_SPELLINGS,
    Answer,
    Question,
    Sequence,
    Statement,
    Triangle,
)

WHERE_DEFINED = "The sides are compared only where both are defined."
_ADJECTIVES = {
    ">": "positive",
    ">=": "non-negative",
    "<": "negative",
    "<=": "non-positive",
    "!=": "non-zero",
}
_SHAPES = {
    "any": "a triangle",
    "acute": "an acute triangle",
    "right": "a right triangle",
    "obtuse": "an obtuse triangle",
    "non_obtuse": "a non-obtuse triangle",
}
_LIKE_PARTS = {
    "median": "medians to",
    "altitude": "altitudes to",
    "bisector": "angle bisectors to",
    "exradius": "exradii opposite",
}
RELATION_CLOSING = (
    "\n\nDetermine the correct inequality relation to fill in the blank. "
    "Choose the strongest relation that holds for all admissible values.\n\n"
) + "\n\n".join(["Options:", *OPTION_SPELLINGS.values()])


def question_text(question: Question, *, where_defined: bool = False) -> str:
    """`where_defined` adds the convention for sides that have no value at some points."""
    statement, constant = question.statement, question.constant
    left, right = latex(statement.left), latex(statement.right)
    sign = RELATION_SIGNS.get(question.relation or "", r"\quad () \quad")
    display = f"\n$$\n{left} {sign} {right}.\n$$"
    if question.kind == "proof":
        request = "Prove that" + display
    elif question.kind == "relation":
        request = f"Consider the following inequality:{display}{RELATION_CLOSING}"
    elif question.kind == "extremum":
        request = _extremum_request(question)
    else:
        sought, statement = _sought(constant or "", statement)
        request = (
            f"Find the {question.sense} {sought}"
            f"{_dependence(statement)} such that the following inequality holds"
            f"{_for_all(statement)}:{display}"
        )
    return " ".join(filter(None, (domain_text(statement), WHERE_DEFINED * where_defined, request)))


def answer_text(question: Question, answer: Answer) -> str:
    """An answer as IneqMath spells it."""
    if isinstance(answer, Expr):
        letter = question.constant if question.kind == "bound" else None
        return f"${name_latex(letter or 'C')} = {latex(answer)}$"
    return OPTION_SPELLINGS[answer]


def _sought(constant: str, statement: Statement) -> tuple[str, Statement]:
    """The constant with its own range, and the statement without: it is no part of the domain."""
    own = {h: b for h in statement.hypotheses if (b := simple_bound(h, ())) and b.name == constant}
    bounds, name = list(own.values()), name_latex(constant)
    others = replace(statement, hypotheses=tuple(h for h in statement.hypotheses if h not in own))
    if bounds == [Bound(constant, ">", ZERO)]:
        return f"positive constant ${name}$", others
    if len(bounds) == 1 and bounds[0].relation != "!=":
        return (
            f"constant ${name} {RELATION_SIGNS[bounds[0].relation]} {latex(bounds[0].value)}$",
            others,
        )
    if [bound.relation[0] for bound in bounds] == [">", "<"]:
        return rf"constant ${name} \in {_interval(*bounds)}$", others
    return f"constant ${name}$", statement


def _interval(low: Bound, high: Bound) -> str:
    ends = f"{latex(low.value)}, {latex(high.value)}"
    opening, closing = "(["[low.relation == ">="], ")]"[high.relation == "<="]
    left, right = (r"\left", r"\right") if r"\frac" in ends else ("", "")
    return f"{left}{opening}{ends}{right}{closing}"


def domain_text(statement: Statement) -> str:
    """The sentences that declare every letter and give every hypothesis."""
    bounds: dict[str, list[Bound]] = {}
    plain: list[Expr] = []
    separate: list[Expr] = []
    for hypothesis in statement.hypotheses:
        if bound := simple_bound(hypothesis, statement.sequences):
            bounds.setdefault(bound.name, []).append(bound)
        else:
            in_words = hypothesis.op in ("all", "or") or _parity(hypothesis)
            (separate if in_words else plain).append(hypothesis)
    sentences = _triangle(statement.triangle) if statement.triangle else []
    declarations = _declarations(statement, bounds)
    conditions = _shared_bounds(statement, bounds) + _chains(plain)
    sentences += declarations
    definitions = [f"Let ${name_latex(d.name)} = {latex(d.value)}$" for d in statement.definitions]
    defined = {definition.name for definition in statement.definitions}
    needs_definitions = any(free_variables(h) & defined for h in statement.hypotheses)
    if conditions and not needs_definitions and (declarations or len(sentences) == 1):
        sentences[-1] += f" such that {_series(conditions)}"
        conditions = []
    sentences += definitions
    sentences += [f"Suppose that {_series(conditions)}"] if conditions else []
    sentences += [f"Suppose that {_condition(hypothesis)}" for hypothesis in separate]
    return " ".join(f"{sentence}." for sentence in sentences + _conventions(statement))


def _series(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _math(names: Iterable[str]) -> str:
    return f"${', '.join(map(name_latex, names))}$"


def _entries(sequence: Sequence) -> str:
    places = [number(sequence.first), number(sequence.first + 1), sequence.last]
    first, second, last = (latex(Expr("entry", (place,), sequence.name)) for place in places)
    short = sequence.last in places[:2] or sequence.last == number(sequence.first + 2)
    return rf"{first}, \ldots, {last}" if short else rf"{first}, {second}, \ldots, {last}"


def _spelled(statement: Statement) -> dict[str, str]:
    names = {variable.name: name_latex(variable.name) for variable in statement.variables}
    return names | {sequence.name: _entries(sequence) for sequence in statement.sequences}


def _declarations(statement: Statement, bounds: dict[str, list[Bound]]) -> list[str]:
    """One sentence for each kind of number. The bounds that it expresses leave `bounds`."""
    spelled, sequences = _spelled(statement), {s.name for s in statement.sequences}
    unknowns = [(v.name, v.integer) for v in statement.variables]
    unknowns.sort(key=lambda unknown: not unknown[1])
    unknowns += [(s.name, s.integer) for s in statement.sequences]
    kinds: dict[tuple[str, str, str], list[str]] = {}
    for name, integer in unknowns:
        kinds.setdefault(_kind(bounds.get(name, []), integer), []).append(name)
    sentences = []
    for (relation, noun, interval), names in kinds.items():
        several = len(names) > 1 or names[0] in sequences
        noun = f"{noun}s" if several else f"{'an' if noun[0] == 'i' else 'a'} {noun}"
        subjects = ", ".join(spelled[name] for name in names)
        sentences.append(f"Let ${subjects}{relation}$ be {noun}{interval}")
    return sentences


def _kind(bounds: list[Bound], integer: bool) -> tuple[str, str, str]:
    """What goes after the name, the noun with its adjective, and what goes after the noun."""
    noun = "integer" if integer else "real number"
    low = next((bound for bound in bounds if bound.relation[0] == ">"), None)
    high = next((bound for bound in bounds if bound.relation[0] == "<"), None)
    if low and high and not integer:
        bounds.remove(low)
        bounds.remove(high)
        return "", noun, f" in the interval ${_interval(low, high)}$"
    if integer and low and (low.relation, low.value) == (">=", ONE):
        bounds.remove(low)
        return "", "positive integer", ""
    if sign := next((bound for bound in bounds if bound.value == ZERO), None):
        bounds.remove(sign)
        return "", f"{_ADJECTIVES[sign.relation]} {noun}", ""
    if integer and low:
        bounds.remove(low)
        return f" {RELATION_SIGNS[low.relation]} {latex(low.value)}", noun, ""
    return "", noun, ""


def _shared_bounds(statement: Statement, bounds: dict[str, list[Bound]]) -> list[str]:
    spelled = _spelled(statement)
    sharing: dict[str, list[str]] = {}
    for name, own in bounds.items():
        for bound in own:
            limit = f"{RELATION_SIGNS[bound.relation]} {latex(bound.value)}"
            sharing.setdefault(limit, []).append(spelled.get(name) or name_latex(name))
    return [f"${', '.join(names)} {limit}$" for limit, names in sharing.items()]


def _chains(conditions: list[Expr]) -> list[str]:
    """a >= b and b >= c are written a >= b >= c."""
    chains: list[str] = []
    previous = None
    for condition in conditions:
        onward = previous and previous.op[0] == condition.op[0] != "!"
        if previous and onward and previous.args[1] == condition.args[0]:
            chains[-1] += f" {RELATION_SIGNS[condition.op]} {latex(condition.args[1])}"
        else:
            chains.append(latex(condition))
        previous = condition
    return [f"${chain}$" for chain in chains]


def _parity(hypothesis: Expr) -> str | None:
    """The reader has "n is odd" as (-1)^n = -1."""
    if hypothesis.style not in ("odd", "even") or hypothesis.args[0].args[1].op != "var":
        return None
    return f"${latex(hypothesis.args[0].args[1])}$ is {hypothesis.style}"


def _condition(hypothesis: Expr) -> str:
    if words := _parity(hypothesis):
        return words
    if hypothesis.style == "permutation":  # The reader has it as equal power sums.
        new, old = (
            _entries(Sequence(power.args[0].name, int(first.name), last))
            for first, last, power in (side.args for side in hypothesis.args[2].args)
        )
        return f"${new}$ is a permutation of ${old}$"
    if hypothesis.op == "or":
        options = (o.args if o.op == "and" else (o,) for o in hypothesis.args)
        return "either " + " or ".join(_as_one_chain(list(option)) for option in options)
    ranges = []
    while hypothesis.op == "all":
        pairs = pair_range(hypothesis)
        ranges.append(f"${pairs or index_range(hypothesis)}$")
        hypothesis = hypothesis.args[2].args[2] if pairs else hypothesis.args[2]
    inner = _condition(hypothesis) if hypothesis.op == "or" else f"${latex(hypothesis)}$"
    return f"{inner} for all {_series(ranges)}"


def _as_one_chain(conditions: list[Expr]) -> str:
    first, *rest = conditions
    if rest and first.args[0] == rest[0].args[0]:
        first = Expr(MIRRORED[first.op], first.args[::-1])
    return _series(_chains([first, *rest]))


def _triangle(triangle: Triangle) -> list[str]:
    shape, sides = _SHAPES[triangle.shape], _math(triangle.sides)
    if not triangle.sides:
        return [f"Let {_math(triangle.angles)} be the angles of {shape}"]
    sentences = [f"Let {sides} be the side lengths of {shape}"]
    if triangle.angles:
        sentences.append(f"Let {_math(triangle.angles)} be the angles opposite {sides}")
    for role, measures in groupby(triangle.measures, lambda measure: measure.role):
        meaning = f"the {_LIKE_PARTS[role]} {sides}" if role in _LIKE_PARTS else f"its {role}"
        sentences.append(f"Let {_math(measure.name for measure in measures)} be {meaning}")
    return sentences


def _conventions(statement: Statement) -> list[str]:
    sentences = []
    nodes = [n for formula in formulas(statement) for n in walk(formula) if n.op in PERMUTED]
    for order, lead in (
        ("cyc", "Cyclic {} run over"),
        ("sym", "Symmetric {} run over all permutations of"),
    ):
        if own := [node for node in nodes if node.op.startswith(order)]:
            moving = [letter.name for letter in own[0].args[1:]]
            size = int(own[0].name or len(moving))
            lists = (_math(moving[k : k + size]) for k in range(0, len(moving), size))
            kinds = sorted(
                {"sums" if n.op.endswith("sum") else "products" for n in own}, reverse=True
            )
            sentences.append(
                f"{lead.format(' and '.join(kinds))} {' and in step over '.join(lists)}"
            )
    wrapping = wrapping_sequences(statement)
    lengths = (shifted(s.last, 1 - s.first) for s in statement.sequences if s.name in wrapping)
    return sentences + [f"Indices are taken modulo ${latex(n)}$" for n in dict.fromkeys(lengths)]


def _free_sizes(statement: Statement) -> list[str]:
    sizes = {name for sequence in statement.sequences for name in free_variables(sequence.last)}
    return [v.name for v in statement.variables if v.name in sizes and not v.given]


def _dependence(statement: Statement) -> str:
    given, free = [v.name for v in statement.variables if v.given], _free_sizes(statement)
    remarks = [f", which may depend on {_math(given)}"] if given else []
    remarks += [f", independent of {_math(free)}"] if free else []
    return "".join(remarks) + "," * bool(remarks)


def _for_all(statement: Statement) -> str:
    given = {variable.name for variable in statement.variables if variable.given}
    names = [text for name, text in _spelled(statement).items() if name not in given]
    parts = ["such triangles"] if statement.triangle else []
    parts += [f"${', '.join(names)}$"] if names else []
    if not parts:
        return ""
    conditions = " satisfying the given conditions" if statement.hypotheses else ""
    return f" for all {' and all '.join(parts)}{conditions}"


def _extremum_request(question: Question) -> str:
    statement = question.statement
    extreme = "minimum" if question.sense == "largest" else "maximum"
    given = [variable.name for variable in statement.variables if variable.given]
    remarks = f" in terms of {_math(given)}" if given else ""
    remarks += _for_all(statement).replace("for", "over", 1) if _free_sizes(statement) else ""
    ending = f"\n$$\n{remarks.lstrip()}." if remarks else ".\n$$"
    return f"Find the {extreme} value of\n$$\n{latex(statement.left)}{ending}"
