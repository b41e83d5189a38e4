"""One inequality that several sources write differently is published once.

The items of one source stand for all. They gain the others' credits, and their solutions too,
each marked as the proof of another form.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from curation.deriving.placement import with_constant
from curation.families.keys import equivalence, family_keys
from curation.reading import read_answer
from curation.records.items import Item, ItemType, Solution
from curation.runtime.item_file import Entry, in_place_of, whole
from curation.solutions.endings import names_an_option
from curation.statement.codec import from_json
from curation.statement.expr import MIRRORED, WEAK, Expr
from curation.statement.model import OPTION_RELATIONS, Question
from curation.statement.prose import question_text

_NOTE = "It is written for an equivalent form, and the steps from that form are not shown."
_RELATIONS = {str(option): sign for option, sign in OPTION_RELATIONS.items()}


@dataclass(frozen=True, slots=True)
class Assertion:
    """What an item's answer asserts: a normal form, and its relation to 0."""

    form: str
    relation: str
    numerators: tuple[str, ...]


def assertion_of(verified: dict[str, Any], kind: ItemType, answer: str) -> Assertion | None:
    question = from_json(Question, verified)
    relation: str
    if kind == "bound":
        constant = read_answer(answer, question)
        assert isinstance(constant, Expr)
        statement, relation = with_constant(question, constant), WEAK[question.relation or ""]
    else:
        statement, relation = question.statement, _RELATIONS.get(answer[1]) or "none"
    if not (found := equivalence(statement)):
        return None
    relation = relation if found.sign > 0 else MIRRORED.get(relation, relation)
    return Assertion(found.key, relation, tuple(sorted(found.numerators)))


def _each_assertion(items: Iterable[Item]) -> Iterator[Assertion | None]:
    return (assertion_of(item.question, item.type, item.answer) for item in items)


_Assertions = Callable[[Iterable[Item]], Iterable[Assertion | None]]


def merge_equivalents(
    items: Iterable[Entry],
    published: Collection[str] = (),
    assertions: _Assertions = _each_assertion,
) -> list[Entry]:
    """Twins must be merged already. An item whose key is in `published` never gives way."""
    # A bound item is a unit, and so are a relation item's variants, the faithful one first.
    units: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    items = list(items)
    for item in sorted(items, key=lambda item: item.distance):
        units[item.type, item.key if item.type == "bound" else item.source_key].append(item)

    changed: dict[str, Entry | None] = {}
    for group in _equivalent(list(units.values()), assertions):
        claims = [_Claim(list(map(whole, unit)), frozenset(a.numerators)) for unit, a in group]
        first_unit, _ = group[0]
        for key, joined in _changes(claims, published).items():
            changed[key] = joined and in_place_of(first_unit[0], joined)
    return [new for item in items if (new := changed.get(item.key, item))]


@dataclass(frozen=True, slots=True)
class _Claim:
    unit: list[Item]
    numerators: frozenset[str]


def _equivalent(
    units: list[list[Entry]], assertions: _Assertions
) -> Iterator[list[tuple[list[Entry], Assertion]]]:
    """Only a unit that shares a family key with another can have an equivalent."""
    units = [unit for unit in units if not unit[0].doubt and unit[0].distance == 0]
    uses = Counter((unit[0].type, key) for unit in units for key in unit[0].family_keys)
    units = [u for u in units if any(uses[u[0].type, key] > 1 for key in u[0].family_keys)]
    groups: dict[tuple[str, str, str], list[tuple[list[Entry], Assertion]]] = defaultdict(list)
    for unit, found in zip(units, assertions(whole(unit[0]) for unit in units), strict=True):
        if found:
            groups[unit[0].type, found.form, found.relation].append((unit, found))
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
        solutions=tuple(solutions),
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
