"""How hard a problem is: one level for resisting each guess, and one for a proof that is long.

So a `hard` item never falls to a shortcut, and one with no short proof is never `easy`.
"""

from __future__ import annotations

from curation.deriving.worth import shows_both_sides
from curation.items.shortcuts import shortcuts
from curation.records.items import Finding, Part
from curation.records.tags import LEVELS, Difficulty
from curation.statement.expr import RELATIONS, Expr, number, walk
from curation.statement.ground import GroundingError, Plain, ground, size_parameters
from curation.verification.checker.algebra import Algebra, is_number
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Step
from curation.verification.checker.lengths import classical_length, told_steps
from curation.verification.checker.obligations import with_values

_MOST_IDEAS = 2
# The checker multiplies out any claim in one step. A person does so only up to this size.
_MOST_TERMS = 15
# To clear denominators, or to put x for a root, takes no thought.
_ROUTINE = frozenset({"clear", "unroot"})
# It stands for the constant, so that no terms cancel by chance.
_ANY_CONSTANT = number(9973)


def difficulty_of(part: Part) -> Difficulty:
    """All items of a part share it, since each gives the others away."""
    found = shortcuts(part.bound) if part.bound else ()
    claims = [part.bound or part.claim]
    # Where the source's constant is not the best, its own claim may be the easier one.
    claims += [part.relation] if part.relation and part.loose_constant else []
    resists = part.bound is not None and not found
    short = any(map(_has_short_proof, claims))
    return Difficulty(LEVELS[resists + (not short)], found, short)


def _has_short_proof(finding: Finding) -> bool:
    verdict, question = finding.verdict, finding.question
    if verdict.certificate is None or verdict.evidence not in ("certificate", "solver"):
        return False
    if verdict.relation == "F":
        return shows_both_sides(question.statement)  # Other points must be searched for.
    statement = question.statement
    if question.constant:
        statement = with_values(statement, {question.constant: _ANY_CONSTANT})
    try:
        plain = ground(statement, dict.fromkeys(size_parameters(statement), 3))
        gap = plain.left - plain.right
        if len(Algebra((), [gap]).ratio(gap).top) > _MOST_TERMS:
            return False
        if not size_parameters(statement) and _is_schoolwork(plain):
            return True
    except (GroundingError, Rejected):
        return False
    holds = verdict.certificate.get("holds", ())
    classical = verdict.certificate.get("classical") or [None] * len(holds)
    pairs = list(zip(holds, classical, strict=True))
    return bool(pairs) and all(any(map(_has_few_ideas, pair)) for pair in pairs)


def _has_few_ideas(proof: Step | None) -> bool:
    """Each use of a theorem is an idea. Another rule is one, however often it is used."""
    if classical_length(proof) is None:
        return False
    rules = [step["rule"] for step in told_steps(proof) if step["rule"] not in _ROUTINE]
    return rules.count("theorem") + len(set(rules) - {"theorem"}) <= _MOST_IDEAS


def _is_schoolwork(plain: Plain) -> bool:
    """A derivative settles one unknown, and a discriminant settles quadratics in three.

    The provers decide these by computation, so their proofs say little.
    """
    if plain.integers or len(plain.variables) > 3:
        return False
    comparisons = (n for h in plain.hypotheses for n in walk(h) if n.op in RELATIONS)
    gaps = [plain.left - plain.right, *(c.args[0] - c.args[1] for c in comparisons)]
    return len(plain.variables) < 2 or all(map(_is_quadratic, gaps))


def _is_quadratic(formula: Expr) -> bool:
    algebra = Algebra((), [formula])
    ratio = algebra.ratio(formula)
    top, bottom = (
        max((sum(powers[algebra.most_atoms :]) for powers in part.monoms()), default=0)
        for part in (ratio.top, ratio.bottom)
    )
    return top <= 2 and not bottom and all(is_number(a.expr) for a in algebra.atoms.values())
