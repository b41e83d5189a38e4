"""One inequality that several sources write differently is published once.

The items of one source stand for all. They gain the others' credits, and their solutions too,
each marked as the proof of another form.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from curation.deriving.placement import with_constant
from curation.families.keys import equivalence, family_keys
from curation.reading import read_answer
from curation.records.items import Item, Solution, best_first
from curation.solutions.endings import names_an_option
from curation.statement.codec import from_json
from curation.statement.expr import MIRRORED, WEAK, Expr
from curation.statement.model import OPTION_RELATIONS, Question
from curation.statement.prose import question_text

_NOTE = "It is written for an equivalent form, and the steps from that form are not shown."
_RELATIONS = {str(option): sign for option, sign in OPTION_RELATIONS.items()}


@dataclass(frozen=True, slots=True)
class _Assertion:
    """What an item's answer asserts: a normal form, and its relation to 0."""

    form: str
    relation: str
    numerators: frozenset[str]


def _assertion(item: Item) -> _Assertion | None:
    question = from_json(Question, item.question)
    relation: str
    if item.type == "bound":
        constant = read_answer(item.answer, question)
        assert isinstance(constant, Expr)
        statement, relation = with_constant(question, constant), WEAK[question.relation or ""]
    else:
        statement, relation = question.statement, _RELATIONS.get(item.answer[1]) or "none"
    if not (found := equivalence(statement)):
        return None
    relation = relation if found.sign > 0 else MIRRORED.get(relation, relation)
    return _Assertion(found.key, relation, found.numerators)


def merge_equivalents(items: Iterable[Item], published: Collection[str] = ()) -> list[Item]:
    """Duplicates must be merged already. An item whose key is in `published` never gives way."""
    # A bound item is a unit, and so are a relation item's variants, the faithful one first.
    units: dict[tuple[str, str], list[Item]] = defaultdict(list)
    items = list(items)
    for item in sorted(items, key=lambda item: item.distance):
        units[item.type, item.key if item.type == "bound" else item.source_key].append(item)

    changed: dict[str, Item | None] = {}
    for group in _equivalent(list(units.values())):
        changed |= _changes(group, published)
    return [new for item in items if (new := changed.get(item.key, item))]


@dataclass(frozen=True, slots=True)
class _Claim:
    unit: list[Item]
    numerators: frozenset[str]


def _equivalent(units: list[list[Item]]) -> Iterator[list[_Claim]]:
    """Only a unit that shares a family key with another can have an equivalent."""
    units = [unit for unit in units if not unit[0].doubt and unit[0].distance == 0]
    uses = Counter((unit[0].type, key) for unit in units for key in unit[0].family_keys)
    units = [u for u in units if any(uses[u[0].type, key] > 1 for key in u[0].family_keys)]
    groups: dict[tuple[str, str, str], list[_Claim]] = defaultdict(list)
    for unit in units:
        if found := _assertion(unit[0]):
            groups[unit[0].type, found.form, found.relation].append(_Claim(unit, found.numerators))
    return (group for group in groups.values() if len(group) > 1)


def _changes(group: list[_Claim], published: Collection[str]) -> dict[str, Item | None]:
    """By key: an item with what it gained, or None for one that gave way."""
    changed: dict[str, Item | None] = {}
    kept: list[_Claim] = []
    for claim in sorted(group, key=lambda claim: _rank(claim.unit, published)):
        unit = claim.unit
        hosts = [other.unit for other in kept if other.numerators & claim.numerators]
        alike = [host for host in hosts if _asks_alike(unit[0], host[0])]
        # An author who marks another place for the constant asks another question.
        hosts = alike if alike or unit[0].placement == "marked" else hosts
        if not hosts or _is_published(unit, published):
            kept.append(claim)
            continue
        host = hosts[0]
        host[:] = [_joined(item, unit[0]) for item in host]
        changed |= {item.key: None for item in unit} | {item.key: item for item in host}
    return changed


def _is_published(unit: list[Item], published: Collection[str]) -> bool:
    return any(item.key in published for item in unit)


def _rank(unit: list[Item], published: Collection[str]) -> tuple[bool, bool, bool, int, int, str]:
    item = unit[0]
    return (
        not _is_published(unit, published),
        item.placement != "marked",
        item.solution_status != "complete",
        item.weakness,
        len(item.problem),
        item.key,
    )


def _asks_alike(first: Item, second: Item) -> bool:
    if first.type != "bound":
        return True
    one, other = (family_keys(from_json(Question, item.question)) for item in (first, second))
    return one == other


def _joined(item: Item, other: Item) -> Item:
    solutions = list(item.solutions)
    # A proof of the source's constant says nothing of a variant with a tighter one.
    if item.change in ("faithful", "loosened"):
        texts = {solution.text for solution in solutions}
        solutions += [
            _borrowed(solution, other)
            for solution in other.solutions
            if solution.text
            and solution.text not in texts
            and (item.answer == other.answer or not names_an_option(solution.text))
        ]
    return replace(
        item,
        credits=tuple(dict.fromkeys((*item.credits, *other.credits))),
        family_keys=tuple(sorted({*item.family_keys, *other.family_keys})),
        solutions=best_first(solutions),
    )


def _borrowed(solution: Solution, source: Item) -> Solution:
    if relation := _RELATIONS.get(source.option or ""):
        question = replace(from_json(Question, source.question), kind="proof", relation=relation)
        text = question_text(question)
    else:
        text = f"{source.problem}\n\nIts answer is {source.answer}."
    link = (
        *solution.link,
        f"That solution is written for this equivalent problem.\n\n{text}\n\n"
        "We return to the problem as it is asked here.",
    )
    note = " ".join(filter(None, (solution.note, _NOTE)))
    return replace(solution, status="partial", note=note, link=link)
