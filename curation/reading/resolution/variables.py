"""The unknowns: which letters they are, their domains, and which are fixed in advance."""

from __future__ import annotations

from itertools import product

from curation.reading import limits
from curation.reading.prose.facts import EVERY_LETTER, Fact, stem
from curation.reading.resolution.draft import Draft
from curation.reading.roles.placing import Placed
from curation.records.problems import Domain
from curation.statement.bounds import for_every_entry, is_constant
from curation.statement.expr import (
    MIRRORED,
    ZERO,
    Expr,
    compare,
    free_variables,
    operator,
    rational_value,
    substitute,
    var,
    walk,
)

_USUAL_UNKNOWNS = frozenset({*"tuvwxyz", "theta"})
_DECLARE = "Declare every letter that the formulas use, and no other."
_DECLARE_OR_DEFAULT = "Declare every letter, or set `default_domain` for its source."


def triangle_letters(draft: Draft) -> set[str]:
    if not (triangle := draft.triangle):
        return set()
    return {*triangle.sides, *triangle.angles, *(measure.name for measure in triangle.measures)}


def names_in(formulas: list[Expr]) -> set[str]:
    """Variables and sequences alike."""
    nodes = (node for formula in formulas for node in walk(formula))
    return {n.name for n in nodes if n.op in ("var", "entry") and n.name[0] not in "#*"}


def resolve_e(draft: Draft) -> None:
    """An undeclared e is Euler's number, unless it comes after a, b, c, d."""
    letters, declared = draft.letters(), draft.declared()
    if "e" not in letters or "e" in declared or draft.constant == "e":
        return
    powered = any(
        node.op == "pow" and node.args[0] == var("e") and not is_constant(node.args[1])
        for node in draft.nodes()
    )
    if "d" not in letters or powered:
        draft.edit(lambda formula: substitute(formula, {"e": Expr("e")}))
        draft.assume("e is Euler's number.")


def unknowns(draft: Draft) -> list[str]:
    """In the order in which the text brings them in."""
    others = triangle_letters(draft) | {d.name for d in draft.definitions} | {draft.constant}
    subjects = [subject for fact in draft.facts for subject in fact.subjects]
    nodes = (node for formula in (*subjects, *draft.formulas()) for node in walk(formula))
    names = dict.fromkeys(n.name for n in nodes if n.op == "var" and n.name[0] not in "#*")
    found = [name for name in names if name not in others]
    if len(found) + len(draft.sequences) > limits.MOST_VARIABLES:
        whole = (0, len(draft.cursor.text))
        raise limits.too_large("number of variables", limits.MOST_VARIABLES, whole)
    return found


def check_declared(draft: Draft, variables: list[str], *, has_default: bool) -> None:
    """A letter that was never introduced, beside others that were, is most likely a slip."""
    declared = (draft.declared() | triangle_letters(draft)) - {draft.constant}
    for name in sorted(draft.sequences.keys() & set(variables)):
        problem = "is both a sequence and a number"
        raise draft.refuse("garbled", draft.span_of_letter(name), problem, _DECLARE)
    if not declared - draft.counters or EVERY_LETTER.name in declared:
        return
    values = [definition.value for definition in draft.definitions]
    claimed = names_in([c for fact in draft.claims for c in fact.conditions] + values)
    assumed = names_in([c for fact in draft.facts if not fact.simple for c in fact.conditions])
    equated = {
        side.name
        for fact in draft.facts
        for condition in fact.conditions
        for side in condition.args
        if condition.op == "=" and side.op == "var"
    }
    # In "find the maximum in terms of a and b", the other letters are those that vary.
    if draft.remarks.depends_on and declared <= set(draft.remarks.depends_on) <= claimed:
        return
    unused = declared - claimed - assumed - draft.counters - triangle_letters(draft)
    by_noun = any(fact.typed or fact.triangle for fact in draft.facts)
    for name in [*variables, *draft.sequences]:
        if name in declared | draft.counters | equated and not (
            unused and name not in declared | draft.counters
        ):
            continue
        constrained = name in assumed and (name in claimed or not by_noun)
        if unused or not (constrained or (has_default and not by_noun)):
            problem = "is used but never declared"
            problem += (
                f", while {', '.join(sorted(unused))} is declared but unused" if unused else ""
            )
            advice = _DECLARE if unused or by_noun else _DECLARE_OR_DEFAULT
            raise draft.refuse("garbled", draft.span_of_letter(name), problem, advice)


def check_quantifiers(draft: Draft) -> None:
    """Hypotheses are about one point, so "f(x) > a for all x" cannot be one."""
    for k, placed in enumerate(draft.given):
        if placed.opener not in ("for", "for all") or placed.joiner != placed.opener:
            continue
        clause = [p for p in draft.given[k : k + 60] if _same_clause(p, placed)]
        covered = {stem(s) for p in clause if p.fact.simple for s in p.fact.subjects}
        if not placed.lead and len(own := names_in(placed.fact.conditions)) == 1:
            covered |= own  # "For |x| <= 1"
        neighbours = [
            p for p in draft.given[max(k - 1, 0) : k] if _same_clause(p, placed, any_opener=True)
        ]
        if (
            placed.outer
            and not (placed.after_ask and draft.constant)
            and placed.outer not in ("prove", "then")
        ):
            neighbours += clause
        for other in neighbours:
            used = names_in(other.fact.conditions) - draft.counters
            if not other.fact.simple and used & covered and used - covered:
                problem = "is a condition that must itself hold for all values of a letter"
                advice = "Only conditions on the variables of the claim can be read."
                raise draft.refuse("unsupported", other.fact.span, problem, advice)


def _same_clause(other: Placed, placed: Placed, *, any_opener: bool = False) -> bool:
    place = (placed.sentence, placed.after_ask, placed.after_verb)
    opens_alike = any_opener or other.opener == placed.opener
    return opens_alike and (other.sentence, other.after_ask, other.after_verb) == place


def integers(draft: Draft, variables: list[str]) -> set[str]:
    stated = {stem(s) for fact in draft.facts if fact.integer for s in fact.subjects}
    if EVERY_LETTER.name in stated:
        stated |= set(variables)
    for name in sorted(stated & (triangle_letters(draft) | {draft.constant or ""})):
        problem = "is asked to be an integer, which only a variable can be"
        raise draft.refuse("unsupported", draft.span_of_letter(name), problem, _DECLARE)
    real = {stem(s) for fact in draft.facts if fact.real for s in fact.subjects}
    for node in draft.nodes():
        if node.op in ("factorial", "binom"):
            draft.counters |= free_variables(node) & set(variables)
        elif node.op == "root":
            draft.counters |= free_variables(node.args[1]) & set(variables) - real
    typed = {stem(s) for fact in draft.facts if fact.typed for s in fact.subjects}
    if "n" in variables and "n" not in typed | stated | draft.counters:
        if "induction" in draft.cursor.keys:
            draft.counters.add("n")
        else:
            draft.assume("n is not said to be an integer, so it is not taken for one.")
    for name in sorted(draft.counters & draft.letters() - stated):
        if name in real or name not in variables:
            problem = "counts something, but is not an integer"
            raise draft.refuse(
                "garbled", draft.span_of_letter(name), problem, "Declare an integer."
            )
        draft.assume(f"{name} is an integer.")
    return stated | draft.counters


def _constant_bounds(fact: Fact) -> list[tuple[str, Expr]]:
    found: list[tuple[str, Expr]] = []
    for condition in fact.conditions if fact.simple else []:
        while condition.op == "all":
            condition = condition.args[2]
        if condition.op in MIRRORED:
            left, right = condition.args
            found += [(condition.op, right)] if is_constant(right) else []
            found += [(MIRRORED[condition.op], left)] if is_constant(left) else []
        elif condition.op == "or":
            found.append((">", ZERO))
    return found


def _check_none_stands_apart(draft: Draft, every: Fact, names: list[str]) -> None:
    """In "for positive integers and x > 0", x is not meant to be one of the integers."""
    for fact in draft.facts:
        apart = fact.fixed or fact.typed or (every.integer and fact.simple)
        if apart and set(map(stem, fact.subjects)) & set(names) - draft.counters:
            problem = "does not say which letters it describes"
            raise draft.refuse("ambiguous", every.span, problem, "Name the letters.")


def apply_default(draft: Draft, names: list[str], default: Domain | None) -> tuple[str, ...]:
    """Give a domain to the letters that lack one. Returns those that are merely taken as real."""
    settled: set[str] = set(draft.counters)
    described: set[str] = set()
    for fact in draft.facts:
        subjects = set(map(stem, fact.subjects)) if fact.simple else set()
        bounds = _constant_bounds(fact)
        signed = any(
            r[0] == ">" or (r[0] == "<" and (rational_value(v) or 0) <= 0) for r, v in bounds
        )
        settled |= subjects if signed or fact.real or fact.integer else set()
        described |= subjects if bounds or fact.typed else set()
        if EVERY_LETTER in fact.subjects:
            _check_none_stands_apart(draft, fact, names)
            fact.conditions = [
                _bound(draft, name, condition.op, condition.args[1])
                for name in names
                for condition in fact.conditions
                if name not in draft.counters
            ]
            fact.subjects, settled = [], set(names)
    if default and (missing := [name for name in names if name not in settled]):
        if default != "real":
            sign = ">" if default == "positive" else ">="
            draft.add(*(_bound(draft, name, sign, ZERO) for name in missing))
        draft.assume(f"By the source's default, {_are(missing)} {default}.")
        return ()
    if missing := [name for name in names if name not in settled | described]:
        draft.assume(f"No domain is given, so {_are(missing)} taken to be real.")
    return tuple(missing)


def _are(names: list[str]) -> str:
    return f"{', '.join(sorted(names))} {'is' if len(names) == 1 else 'are'}"


def _bound(draft: Draft, name: str, relation: str, value: Expr) -> Expr:
    if name in draft.sequences:
        return for_every_entry(draft.sequences[name], operator(relation), value, "#every")
    return compare(var(name), operator(relation), value)


def note_redeclarations(draft: Draft) -> None:
    """A closing "for all positive a, b" may say something else than the declaration did."""
    _check_ends_agree(draft)
    signs: dict[str, list[tuple[str, Expr]]] = {}
    for placed in draft.given:
        fact = placed.fact
        ordering = any(not any(map(is_constant, c.args)) for c in fact.conditions if c.op != "all")
        bounds = [] if ordering else [b for b in _constant_bounds(fact) if b[1] == ZERO]
        closing = placed.opener == "for all" and (placed.after_ask or placed.after_verb)
        for name in map(stem, fact.subjects) if fact.simple else ():
            earlier = signs.setdefault(name, bounds)
            if not closing or earlier == bounds or not (fact.typed or bounds):
                continue
            if {r[0] for r, _ in earlier + bounds} >= {"<", ">"}:
                problem = f"contradicts the sign that {name} was declared with"
                raise draft.refuse("garbled", fact.span, problem, "State the domain once.")
            quoted = draft.cursor.quote(fact.span)
            draft.assume(f"{quoted} differs from the declaration. Both are taken to hold.")


def _check_all_vary(draft: Draft, variables: list[str], settled: set[str]) -> None:
    """In "the maximum over x, subject to x < y", y may vary too, or be given."""
    for placed in draft.given:
        if placed.opening == ("over",) and placed.fact.is_bare and set(variables) - settled:
            problem = f"leaves out {min(set(variables) - settled)}, which may be fixed or may vary"
            raise draft.refuse("ambiguous", placed.fact.span, problem, "Declare it first.")


def _declared_apart(draft: Draft) -> set[str]:
    """The k of "for all x, where k > 0", unless some condition ties it to the other letters."""
    names = [names_in([c]) for fact in draft.facts for c in fact.conditions]
    tied = {name for together in names if len(together) > 1 for name in together}
    late = [p.fact for p in draft.given if p.after_ask and p.opening[:1] in (("where",), ("here",))]
    return {s.name for fact in late if fact.simple for s in fact.subjects if s.op == "var"} - tied


def _check_ends_agree(draft: Draft) -> None:
    """A range that is given twice, once as (1, 2) and once as (1, 3), has a slip in it."""
    ends: dict[tuple[str, str], Expr] = {}
    for placed in draft.given:
        fact = placed.fact
        ordering = any(not any(map(is_constant, c.args)) for c in fact.conditions if c.op != "all")
        ranged = {r[0] for r, _ in _constant_bounds(fact)} >= {"<", ">"} and not ordering
        closing = placed.opener == "for all" and (placed.after_ask or placed.after_verb)
        for subject, (relation, end) in product(
            fact.subjects if ranged else (), _constant_bounds(fact)
        ):
            earlier = ends.setdefault((stem(subject), relation[0]), end)
            if closing and subject.op != "entry" and relation != "!=" and earlier != end:
                problem = f"differs from the range that {stem(subject)} was declared with"
                raise draft.refuse("garbled", fact.span, problem, "State the domain once.")


def _picks_one(placed: Placed) -> bool:
    """In "for each p, find ...", every p has its own answer."""
    return placed.opening[-1:] in (("each",), ("every",)) and placed.fact.simple


def _parameters(draft: Draft, earlier: set[str]) -> set[str]:
    """The a of "let a > 0. Find the maximum of xy, where x, y > 0 and x + y = a".

    Of letters declared on both sides of the request, those from the alphabet's end vary.
    """
    facts = [placed.fact for placed in draft.given if placed.after_ask and placed.fact.simple]
    later = {s.name for fact in facts for s in fact.subjects if s.op == "var"} - earlier
    for varying, fixed in ((later, earlier), (earlier, later)):
        if varying and varying <= _USUAL_UNKNOWNS and _USUAL_UNKNOWNS.isdisjoint(fixed):
            return fixed - draft.sequences.keys() - triangle_letters(draft)
    given = [placed for placed in draft.given if not placed.after_ask]
    is_given = later and all(p.opening == ("given",) and p.fact.simple for p in given)
    return earlier - draft.sequences.keys() if is_given else set()


def _given_totals(draft: Draft) -> set[str]:
    """The s of "x + y = s", which would say nothing if s varied too."""
    conditions = [c for fact in draft.facts for c in fact.conditions if c.args[1:] != (ZERO,)]
    varying = draft.claimed_letters() | names_in([d.value for d in draft.definitions])
    varying |= {name for kin in ("abcd", "wxyz") if varying & set(kin) for name in kin}
    alone = {c.args[1].name for c in conditions if c.op == "=" and c.args[1].op == "var"}
    return {name for name in alone - varying if sum(name in names_in([c]) for c in conditions) == 1}


def fixed_letters(draft: Draft, variables: list[str], *, asks_value: bool) -> set[str]:
    """The variables on which the constant may depend."""
    sizes = {name for s in draft.sequences.values() for name in free_variables(s.last)}
    if not asks_value:
        return sizes
    earlier = {
        name
        for placed in draft.given
        if not placed.after_ask and (placed.opener != "for all" or _picks_one(placed))
        for name in names_in(placed.fact.conditions + placed.fact.subjects)
    }
    quantified: set[str] = set(draft.remarks.independent_of)
    lists = False
    for placed in draft.given:
        names = set(map(stem, placed.fact.subjects)) if placed.fact.simple else set()
        varies = placed.opener == "for" and not (names & earlier or placed.fact.fixed)
        if placed.after_ask and (placed.opener == "for all" or varies):
            quantified |= names | (triangle_letters(draft) if placed.fact.triangle else set())
            lists |= bool(names or placed.fact.triangle) and placed.joiner == placed.opener
    _check_all_vary(draft, variables, quantified | earlier | sizes)
    called_fixed = {stem(s) for fact in draft.facts if fact.fixed for s in fact.subjects}
    if called_fixed >= {*variables, *draft.sequences}:
        called_fixed = set()  # "For constants a, b, find the least a + b": something must vary.
    left_out = earlier | _declared_apart(draft) if lists else _parameters(draft, earlier)
    fixed = (sizes | called_fixed | left_out | _given_totals(draft)) - quantified
    for name in sorted(fixed & (draft.sequences.keys() | triangle_letters(draft))):
        if name in draft.sequences or not quantified & triangle_letters(draft):
            problem = 'is left out of the "for all", but cannot be a fixed parameter'
            raise draft.refuse("unsupported", draft.span_of_letter(name), problem, "Add it there.")
    fixed = (fixed | set(draft.remarks.depends_on)) & set(variables)
    if unsaid := sorted(fixed - set(draft.remarks.depends_on)):
        draft.assume(f"{_are(unsaid)} fixed first, so the answer may depend on that choice.")
    return fixed
