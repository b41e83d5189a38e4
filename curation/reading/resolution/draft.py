"""A statement while its letters are being settled. Each step of `assembly` edits one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from curation.reading.errors import Reason, Span, Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.account import Use
from curation.reading.prose.facts import SHAPES, Fact, Remarks, stem
from curation.reading.roles.placing import Placed, Task, refusal
from curation.statement.expr import Expr, free_variables, rewrite, var, walk
from curation.statement.model import Definition, Sequence, Triangle


@dataclass(slots=True)
class Draft:
    cursor: Cursor
    remarks: Remarks
    given: list[Placed]
    # Comparisons, or for a request, one node around the formula whose extreme is wanted.
    claims: list[Fact]
    constant: str | None
    assumptions: list[str]
    sequences: dict[str, Sequence] = field(default_factory=dict)
    definitions: list[Definition] = field(default_factory=list)
    triangle: Triangle | None = None
    # Letters that can only be whole, since they count something.
    counters: set[str] = field(default_factory=set)
    # The sequence that goes on for ever, and whose extent is thus already chosen.
    endless: str | None = None
    # Words that have done their work and left the facts: definitions, and the ranges of indices.
    spent: list[Use] = field(default_factory=list)
    # Functions that are applied under a cyclic sum, and arguments that wait to go into one.
    under_cycles: list[tuple[str, Expr]] = field(default_factory=list)
    arguments: dict[str, Expr] = field(default_factory=dict)

    @classmethod
    def of(cls, cursor: Cursor, task: Task, remarks: Remarks) -> Draft:
        """Parts of a problem share facts, so each draft edits its own copies."""
        given = [replace(placed, fact=replace(placed.fact)) for placed in task.given]
        claims = [replace(fact) for fact in task.claims]
        assumptions = [*cursor.assumptions, *task.assumptions]
        return cls(cursor, remarks, given, claims, task.constant, assumptions)

    @property
    def facts(self) -> list[Fact]:
        return [placed.fact for placed in self.given]

    def formulas(self) -> Iterator[Expr]:
        for fact in self.facts:
            yield from fact.conditions
            yield from fact.subjects
        for fact in self.claims:
            yield from fact.conditions
        yield from (definition.value for definition in self.definitions)
        yield from self.arguments.values()

    def nodes(self) -> Iterator[Expr]:
        return (node for formula in self.formulas() for node in walk(formula))

    def letters(self) -> frozenset[str]:
        return frozenset().union(*map(free_variables, self.formulas()))

    def claimed_letters(self) -> frozenset[str]:
        return frozenset().union(*(free_variables(c) for f in self.claims for c in f.conditions))

    def declared(self) -> set[str]:
        """The variables and sequences that the text introduces by name."""
        return {stem(s) for fact in self.facts if fact.simple for s in fact.subjects}

    def edit(self, change: Callable[[Expr], Expr]) -> None:
        for fact in self.facts + self.claims:
            fact.conditions = list(map(change, fact.conditions))
            fact.subjects = list(map(change, fact.subjects))
        self.definitions = [Definition(d.name, change(d.value)) for d in self.definitions]
        self.arguments = {name: change(value) for name, value in self.arguments.items()}

    def rewrite(self, rule: Callable[[Expr], Expr]) -> None:
        self.edit(lambda formula: rewrite(formula, rule))

    def add(self, *conditions: Expr) -> None:
        fact = Fact((0, 0), list(conditions))
        self.given.append(Placed(fact, "given", None, None, None, False, False, -1))

    def uses(self) -> list[Use]:
        """What the text's words became. A fact that has lost all that it said is not among them."""
        uses = [*self.spent, *(Use(fact.span, "claim") for fact in self.claims)]
        for fact in self.facts:
            only_names = {note.role for note in fact.triangle}.isdisjoint(
                (*SHAPES, "any", "sides", "legs", "hypotenuse")
            )
            if fact.conditions or (fact.subjects and not fact.triangle) or fact.typed:
                uses.append(Use(fact.span, "hypothesis"))
            elif fact.triangle:
                uses.append(Use(fact.span, "definition" if only_names else "hypothesis"))
        return uses

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumptions:
            self.assumptions.append(sentence)

    def span_of(self, test: Callable[[Expr], bool]) -> Span:
        """Of the first claim, or else the first given fact, with such a node."""
        for fact in self.claims + self.facts:
            if any(test(node) for part in fact.conditions + fact.subjects for node in walk(part)):
                return fact.span
        return 0, len(self.cursor.text)

    def span_of_letter(self, name: str) -> Span:
        start, end = self.span_of(lambda node: node == var(name) or node.name == name)
        letter = name.partition("_")[0]
        for token in self.cursor.tokens:
            if start <= token.start < end and token.kind == "letter" and token.text == letter:
                return token.start, token.end
        return start, end

    def refuse(self, reason: Reason, span: Span, problem: str, advice: str) -> Unreadable:
        return refusal(self.cursor, reason, span, problem, advice)
