"""From the facts of one task to its questions. Each step settles one kind of letter."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from curation.reading import limits
from curation.reading.canonical import canonical
from curation.reading.errors import RESTATE
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.account import Use
from curation.reading.prose.facts import BLANK, Ask, Fact, Remarks
from curation.reading.resolution import sizes, variables
from curation.reading.resolution.abbreviations import find_definitions, write_out_functions
from curation.reading.resolution.complex_numbers import split_complex_numbers
from curation.reading.resolution.cycles import resolve_cycles
from curation.reading.resolution.draft import Draft
from curation.reading.resolution.endless import cut_endless_sequences
from curation.reading.resolution.sequences import resolve_sequences
from curation.reading.resolution.triangles import resolve_triangle, triangle_parts
from curation.reading.roles.placing import Task
from curation.records.problems import Domain
from curation.statement.expr import (
    BINDERS,
    PERMUTED,
    ZERO,
    Expr,
    Op,
    call,
    free_variables,
    operator,
    relation_of,
    var,
    walk,
)
from curation.statement.model import Question, Sense, Statement, Variable

_INEQUALITIES = ("<", "<=", ">", ">=")
_MOST_ALTERNATIVES = 5


def assemble(
    cursor: Cursor, task: Task, remarks: Remarks, default: Domain | None
) -> tuple[list[Question], list[Use]]:
    """The task's questions, and what its words became."""
    draft = Draft.of(cursor, task, replace(remarks))
    if task.ask:
        _add_request(draft, task.ask)
        draft.spent += [Use(ask.span, "claim") for ask in (task.ask, *task.repeated)]
    for fact in draft.facts + draft.claims:
        for formula in fact.conditions:
            limits.check_size(formula, fact.span)
    _join_alternative_claims(draft)
    write_out_functions(draft)
    cut_endless_sequences(draft, asks_value=task.ask is not None)
    resolve_sequences(draft)
    variables.check_quantifiers(draft)
    variables.note_redeclarations(draft)
    find_definitions(draft, triangle_parts(draft))
    resolve_triangle(draft, {definition.name for definition in draft.definitions})
    if "e" not in {definition.name for definition in draft.definitions}:
        variables.resolve_e(draft)
    names = variables.unknowns(draft)
    implied = resolve_cycles(draft, [name for name in names if name not in draft.counters])
    if split_complex_numbers(draft):
        names, implied = variables.unknowns(draft), []
    whole = variables.integers(draft, names)
    variables.check_declared(draft, names, has_default=default is not None)
    names += implied
    _resolve_square_brackets(draft, whole)
    assumed_real = variables.apply_default(draft, [*names, *draft.sequences], default)
    _check_shapes(draft)

    lengths = variables.fixed_letters(draft, names, asks_value=False)
    fixed = variables.fixed_letters(draft, names, asks_value=task.ask is not None)
    links = [link for fact in draft.claims for link in fact.conditions]
    links = _with_one_bound(draft, links, task.ask) if task.ask else links
    domain = Statement(
        Expr("and", tuple(links)),
        ZERO,
        tuple(Variable(name, name in whole, name in lengths) for name in names),
        tuple(condition for fact in draft.facts for condition in fact.conditions),
        tuple(draft.sequences.values()),
        tuple(draft.definitions),
        draft.triangle,
    )
    sizes.check_subscripts(draft, domain)
    domain = replace(domain, hypotheses=(*domain.hypotheses, *sizes.lower_bounds(draft, domain)))
    questions = [q for link in links for q in _questions(draft, domain, link, task.ask, fixed)]
    notes = tuple(draft.assumptions)
    questions = [replace(q, assumptions=notes, assumed_real=assumed_real) for q in questions]
    return list(map(canonical, questions)), draft.uses()


def _add_request(draft: Draft, ask: Ask) -> None:
    for fact in filter(None, [ask.description, *draft.remarks.constants]):
        draft.add(*fact.conditions)
        added = draft.facts[-1]
        added.span, added.integer, added.real = fact.span, fact.integer, fact.real
        added.subjects, added.simple, added.typed = fact.subjects, True, fact.typed
    if draft.constant is None:
        if not ask.senses:
            problem = "does not say whether the largest or the smallest value is wanted"
            raise draft.refuse("ambiguous", ask.span, problem, 'Say "largest" or "smallest".')
        draft.claims = [Fact(ask.span, [Expr("extremum", (ask.target,))])]


def _join_alternative_claims(draft: Draft) -> None:
    """At least two of f, g, h are above C exactly if the middle one is."""
    if (some := draft.remarks.at_least) is None:
        return
    count, span = some
    links = [link for fact in draft.claims for link in fact.conditions]
    alike = len({(link.op, link.args[-1]) for link in links}) == 1 and links[0].op in _INEQUALITIES
    claimed = all(fact.span > span for fact in draft.claims)
    claimed &= all(fact.simple for fact in draft.facts if fact.span > span)
    if not (alike and claimed and count < len(links) <= _MOST_ALTERNATIVES):
        problem = "is read only before a few claims with one sign and one right side"
        raise draft.refuse("unsupported", span, problem, RESTATE)
    best: Op = "max" if links[0].op[0] == ">" else "min"
    worst: Op = "min" if best == "max" else "max"
    groups = combinations([link.args[0] for link in links], count)
    side = call(best, *(call(worst, *group) if count > 1 else group[0] for group in groups))
    whole = draft.claims[0].span[0], draft.claims[-1].span[1]
    draft.claims = [Fact(whole, [links[0].with_args((side, links[0].args[1]))])]


def _resolve_square_brackets(draft: Draft, whole: set[str]) -> None:
    whole = whole | {sequence.name for sequence in draft.sequences.values() if sequence.integer}

    def resolved(node: Expr) -> Expr:
        if node.op != "square_bracket":
            return node
        fraction = node.args[0]
        ops = {part.op for arg in fraction.args for part in walk(arg)}
        polynomial = ops <= {"num", "var", "entry", "add", "neg", "mul", "pow"}
        if not (polynomial and variables.names_in([fraction]) <= whole):
            if node.style == "idle":
                span, advice = draft.span_of(node.__eq__), r"Drop them, or use \lfloor \rfloor."
                problem = "has square brackets that group nothing, and may be the integer part"
                raise draft.refuse("ambiguous", span, problem, advice)
            return fraction
        draft.assume("Square brackets around a fraction of integers are its integer part.")
        return call("floor", fraction)

    if any(node.op == "square_bracket" for node in draft.nodes()):
        draft.rewrite(resolved)


def _check_shapes(draft: Draft) -> None:
    links = [(fact, link) for fact in draft.claims for link in fact.conditions]
    if len(links) > limits.MOST_CLAIMS:
        raise limits.too_large("number of claims", limits.MOST_CLAIMS, draft.claims[0].span)
    for fact, link in links:
        if link.op == "=" and draft.constant:
            problem = "is an equation, in a request for the best constant"
            raise draft.refuse("no_claim", fact.span, problem, "Claim inequalities only.")
        if link.op not in (*_INEQUALITIES, "=", BLANK, "extremum"):
            problem = "does not claim one inequality between two sides"
            raise draft.refuse("unsupported", fact.span, problem, RESTATE)
    if len(links) > 1 and any(link.op == BLANK for _, link in links):
        problem = "has more than one relation, and a blank among them"
        raise draft.refuse("unsupported", links[-1][0].span, problem, "Compare just two sides.")
    for fact in draft.facts + draft.claims:
        for condition in fact.conditions:
            blank = fact not in draft.claims and any(n.op == BLANK for n in walk(condition))
            if blank or any(n.op in ("each", "dots", "first", "last") for n in walk(condition)):
                raise draft.refuse(
                    "unsupported", fact.span, "has a list where a number belongs", RESTATE
                )
            if _nested_ranges(condition) > limits.MOST_NESTED_RANGES:
                raise limits.too_large("depth of sums", limits.MOST_NESTED_RANGES, fact.span)


def _nested_ranges(expr: Expr) -> int:
    inner = max(map(_nested_ranges, expr.args), default=0)
    return inner + (expr.op in BINDERS or expr.op in PERMUTED)


def _questions(
    draft: Draft, domain: Statement, link: Expr, ask: Ask | None, fixed: set[str]
) -> list[Question]:
    with_fixed = tuple(replace(v, given=v.name in fixed) for v in domain.variables)
    if ask and link.op == "extremum":
        taken = draft.letters() | draft.sequences.keys() | variables.triangle_letters(draft)
        name = next(n for n in ("C", "K", "M", "lambda", "mu", "C_0", "C'") if n not in taken)
        statement = replace(domain, left=link.args[0], right=var(name), variables=with_fixed)
        # The minimum of f is the largest C with f >= C.
        return [
            Question("extremum", statement, ">=", name, "largest")
            if sense == "smallest"
            else Question("extremum", statement, "<=", name, "smallest")
            for sense in ask.senses
        ]
    statement = replace(domain, left=link.args[0], right=link.args[1])
    if link.op == BLANK:
        if ask:
            raise draft.refuse("unsupported", ask.span, "is a second request", "Drop one of them.")
        return [Question("relation", statement)]
    constant = draft.constant
    if ask is None or constant not in free_variables(link):
        others = tuple(h for h in statement.hypotheses if constant not in free_variables(h))
        return [Question("proof", replace(statement, hypotheses=others), relation_of(link))]
    _check_constant(draft, ask)
    statement = replace(statement, variables=with_fixed)
    senses = ask.senses or (_best_sense(draft, ask, link),)
    return [Question("bound", statement, relation_of(link), constant, sense) for sense in senses]


def _with_one_bound(draft: Draft, links: list[Expr], ask: Ask) -> list[Expr]:
    """Inequalities that share the constant have one answer, so they become one inequality."""
    sharing = [link for link in links if draft.constant in free_variables(link)]
    if len(sharing) < 2:
        return links
    if len({len(link.op) for link in sharing}) > 1:
        problem = "asks for one constant in a strict and a weak inequality"
        raise draft.refuse("unsupported", ask.span, problem, "Ask about one inequality at a time.")
    rising = [link.args if link.op[0] == "<" else link.args[::-1] for link in sharing]
    lows, highs = ([pair[k] for pair in rising] for k in (0, 1))
    below, above = (operator(sign + sharing[0].op[1:]) for sign in "<>")
    if len(rising) == 2 and lows[0] == -highs[1] and highs[0] == lows[1]:
        joint = Expr(below, (call("abs", highs[0]), highs[1]))
    elif len(set(lows)) == 1:
        joint = Expr(above, (call("min", *highs), lows[0]))
    elif len(set(highs)) == 1:
        joint = Expr(below, (call("max", *lows), highs[0]))
    else:
        joint = Expr(above, (call("min", *(high - low for low, high in rising)), ZERO))
    draft.assume(f"The inequalities that hold {draft.constant} are written as one.")
    return [joint, *(link for link in links if link not in sharing)]


def _check_constant(draft: Draft, ask: Ask) -> None:
    constant = draft.constant
    elsewhere = [definition.value for definition in draft.definitions]
    elsewhere += [c for f in draft.facts for c in f.conditions if len(variables.names_in([c])) > 1]
    shared = any(len(f.subjects) > 1 and var(constant or "") in f.subjects for f in draft.facts)
    if shared or any(constant in free_variables(formula) for formula in elsewhere):
        problem = "asks for a constant whose letter also stands among the conditions"
        raise draft.refuse("unsupported", ask.span, problem, "Give the constant its own letter.")


def _best_sense(draft: Draft, ask: Ask, link: Expr) -> Sense:
    """The best constant makes the inequality tightest, which is plain where it is a factor."""
    constant = var(draft.constant or "")
    smaller, larger = link.args if link.op[0] == "<" else link.args[::-1]
    choices: list[tuple[Expr, Expr, Sense]] = [
        (smaller, larger, "largest"),
        (larger, smaller, "smallest"),
    ]
    for side, other, sense in choices:
        factors = side.args if side.op == "mul" else side.args[:1] if side.op == "div" else [side]
        if constant in factors and sum(n == constant for n in walk(side + other)) == 1:
            draft.assume(f"The best constant is the {sense} one.")
            return sense
    problem = "does not say whether the largest or the smallest value is best"
    raise draft.refuse("ambiguous", ask.span, problem, 'Say "largest" or "smallest".')
