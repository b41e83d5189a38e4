"""The edits of a false claim that pass a glance, the likeliest first."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from curation.repairing.changes import support
from curation.repairing.conditions import conditions
from curation.repairing.constants import constants
from curation.repairing.cycles import turns
from curation.repairing.screening import (
    UNUSABLE,
    Glance,
    Meeting,
    cases_of,
    clouds_of,
    glance,
    work_of,
)
from curation.repairing.sites import Edit, sites
from curation.repairing.slips import other_relations, slips
from curation.statement.expr import ZERO, Expr, compare, free_variables, substitute, walk
from curation.statement.fingerprint import spelled_out, statement_key
from curation.statement.indices import formulas
from curation.statement.model import Question, Statement, Variable
from curation.verification.checker.shape import degree
from curation.verification.search.instances import Instance, allows

# Work is counted in nodes of the formulas that are evaluated, so that every machine stops alike.
_NODES_FOR_SLIPS, _NODES_FOR_CONSTANTS, _NODES_FOR_DOMAINS = 90_000, 9_000, 25_000
_MOST_DOMAINS, _MOST_RANKED = 70, 60
# What speaks for an edit, in the units of its cost.
_MEETING: dict[Meeting, float] = {"centre": 2.0, "point": 1.2, "limit": 0.0}
_SYMMETRY, _HOMOGENEITY, _SOLUTION, _TIGHTNESS = 1.5, 1.0, 2.0, 0.4


def ranked(question: Question, solutions: Sequence[str]) -> list[Edit]:
    """Each cost is lowered by what speaks for the edit. Of equal statements, one is kept."""
    passed = [
        replace(edit, cost=edit.cost - _closeness(seen))
        for edit, seen in _glanced(question)
        if seen and not _is_degenerate(edit.question, question.statement)
    ]
    weighed = [
        replace(edit, cost=edit.cost - _merit(question, edit.question, solutions))
        for edit in _cheapest(passed, _MOST_RANKED)
    ]
    distinct: dict[object, Edit] = {}
    for edit in _cheapest(weighed, _MOST_RANKED):
        statement = edit.question.statement
        moved = replace(statement, left=statement.left - statement.right, right=ZERO)
        distinct.setdefault((statement_key(moved), edit.question.relation), edit)
    return list(distinct.values())


def _closeness(seen: Glance) -> float:
    """Authors pose tight inequalities. It is rounded, so that last bits cannot change the order."""
    return _MEETING[seen.meeting] - _TIGHTNESS * round(math.log(max(seen.slack, 0.01)), 2)


def _cheapest(edits: Iterable[Edit], most: int) -> list[Edit]:
    distinct: dict[Question, Edit] = {}
    for edit in sorted(edits, key=lambda edit: round(edit.cost, 6)):
        distinct.setdefault(edit.question, edit)
    return list(distinct.values())[:most]


def _glanced(question: Question) -> Iterator[tuple[Edit, Glance | None]]:
    statement = question.statement
    plains = spelled_out(statement, (3,))
    size = 10 + sum(1 for plain in plains for _ in walk(plain.left - plain.right))
    # The first term sets the pattern, so of two edits that come to the same the later one wins.
    places = sorted(sites(question), key=lambda site: -len(site.links))[::-1]
    places = places[: _NODES_FOR_SLIPS // size]
    cases = cases_of(statement)
    if clouds := clouds_of(cases, with_simple_points=True):
        inside = [site for site in places if not site.in_hypothesis]
        edits = [*other_relations(question), *(edit for site in inside for edit in slips(site))]
        edits = _cheapest(edits, _NODES_FOR_SLIPS // size)
        for site in inside[: _NODES_FOR_CONSTANTS // size]:
            edits += constants(site, clouds)
        yield from ((edit, glance(edit.question, clouds)) for edit in _cheapest(edits, len(edits)))
    edits = [*conditions(question), *(e for s in places if s.in_hypothesis for e in slips(s))]
    work, sizes = 0, [case.fixed for case in cases]
    for edit in _cheapest(edits, _MOST_DOMAINS):
        edited = edit.question.statement
        with suppress(*UNUSABLE):
            own = [Instance(edited, fixed) for fixed in sizes if allows(edited, fixed)][:3]
            work += sum(map(work_of, own))
            if clouds := clouds_of(own):
                yield edit, glance(edit.question, clouds)
        if work > _NODES_FOR_DOMAINS:
            return


def _is_degenerate(edited: Question, old: Statement) -> bool:
    """It has lost a letter, has gained terms that cancel, or now says that a square is >= 0."""
    new = edited.statement
    small, large = (new.left, new.right)[:: 1 if edited.relation in ("<", "<=") else -1]
    is_plain = small == ZERO and large.op in ("pow", "root", "abs")
    if is_plain and large not in (old.left, old.right) and large.args[0] in (old.left, old.right):
        return True
    return _letters(new) < _letters(old) or _cancellations(new) > _cancellations(old)


def _letters(statement: Statement) -> frozenset[str]:
    values = (definition.value for definition in statement.definitions)
    sides = Expr("add", (statement.left, statement.right, *values))
    return free_variables(sides) | {node.name for node in walk(sides) if node.op == "entry"}


def _cancellations(statement: Statement) -> int:
    nodes = [node for formula in formulas(statement) for node in walk(formula)]
    terms = sum(-x in node.args for node in nodes if node.op == "add" for x in node.args)
    return terms + sum(node.args[0] == node.args[1] for node in nodes if node.op == "div")


def _merit(old: Question, new: Question, solutions: Sequence[str]) -> float:
    merit = _SOLUTION * bool(support(old, new, solutions))
    for plain in spelled_out(new.statement, (3,)):
        # Each side and the domain count apart, since a claim need not be symmetric in all three.
        whole = Statement(ZERO, ZERO, tuple(map(Variable, plain.variables)))
        turn = next(iter(turns(whole if new.statement.sequences else new.statement)), {})
        sides = (plain.left, plain.right)
        for part in (*([compare(side, ">", 0)] for side in sides), plain.hypotheses):
            merit += _SYMMETRY * (_key(part) == _key(substitute(x, turn) for x in part))
        merit += _HOMOGENEITY * (degree(plain.left - plain.right) is not None)
        merit += _HOMOGENEITY / 2 * sum(degree(side) is not None for side in sides)
    return merit


def _key(conditions: Iterable[Expr]) -> str:
    return statement_key(Statement(ZERO, ZERO, hypotheses=tuple(conditions)))
