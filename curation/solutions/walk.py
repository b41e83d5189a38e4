"""Through a solution, sentence by sentence: each relation is read in its context, and tested."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from curation.records.steps import Step, StepStatus
from curation.solutions import cues
from curation.solutions.arithmetic import arithmetic
from curation.solutions.context import Context
from curation.solutions.discourse import Claim, Supposition, sentences
from curation.solutions.links import Link, links
from curation.solutions.points import Witness, clouds, wraps_around
from curation.solutions.prose import prose_of
from curation.solutions.proving import Obligation
from curation.solutions.setting import Setting
from curation.solutions.supposing import Supposer
from curation.statement.expr import Expr, free_variables, walk
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected

# Limits on work, not on time, so that a status is the same on every machine.
MOST_CHARACTERS, MOST_LINKS, MOST_GENERAL_LINKS = 200_000, 4000, 400
_SHORT = 10  # nodes: a + b + c = 1 is short, and a step of a calculation is not


class TooLong(Exception):
    """The text is past a limit, so not all of it was checked."""


@dataclass(frozen=True)
class Visit:
    # In letters, it is refuted or else unchecked so far.
    step: Step
    # What would prove it.
    obligation: Obligation | None = None
    # It is said of a special case.
    is_special: bool = False


class Walk:
    def __init__(self, text: str, questions: Sequence[Question]) -> None:
        if len(text) > MOST_CHARACTERS:
            raise TooLong(f"The text has more than {MOST_CHARACTERS:,} characters.")
        self.prose, self.context = prose_of(text), Context(questions)
        self._links = list(links(text, self.prose.formulas))
        if len(self._links) > MOST_LINKS:
            raise TooLong(f"The text has more than {MOST_LINKS:,} steps.")
        self._supposer, self._general = Supposer(self.context), 0
        # The links that were taken as conditions, since they are neither true nor claimed to be.
        self._posed: set[Link] = set()
        self._is_solving = False
        # Where the text gave each variable a number, and that point.
        self.trials: list[tuple[int, Setting]] = []

    def __iter__(self) -> Iterator[Visit]:
        for sentence in sentences(self.prose, self._links):
            self._supposer.enter(sentence)
            if cues.SOLVING.search(sentence.words) or cues.EQUALITY.search(sentence.words):
                self._is_solving = True
            elif cues.THEOREM.search(sentence.words) or cues.REWRITING.search(sentence.words):
                self._is_solving = False
            for move in sentence.moves:
                if isinstance(move, Supposition):
                    yield from self._supposed(move)
                elif visit := self._claimed(move, sentence.words):
                    yield visit

    def _supposed(self, supposition: Supposition) -> Iterator[Visit]:
        self._supposer.suppose(supposition)
        point = self.context.point() if supposition.clause.relations else None
        if point and point not in (known for _, known in self.trials[-1:]):
            self.trials.append((supposition.clause.start, point))
        # The arithmetic in "take x = 2 + 3 = 6" is claimed all the same.
        for link in supposition.clause.links:
            if link.relation == "=" and (found := arithmetic(self.prose, link)):
                yield Visit(self._step(link, *found))

    def _claimed(self, move: Claim, words: str) -> Visit | None:
        """None for a definition."""
        link, context = move.link, self.context
        if found := arithmetic(self.prose, link):
            return Visit(self._step(link, *found))
        self._general += 1
        if self._general > MOST_GENERAL_LINKS:
            raise TooLong(f"The text has more than {MOST_GENERAL_LINKS} steps in letters.")
        if link == move.chain[0] and self._supposer.define(link.left, link.relation, link.right):
            return None
        claim, special = None, context.is_special
        try:
            with malformed_is_rejected():
                claim = context.notation.comparison(link.left, link.relation, link.right)
                if self._supposer.abbreviate(claim) or _states_the_constant(claim, context):
                    return None
                reason, witness = self._refutation(move, claim, words)
                if witness:
                    return Visit(self._step(link, "refuted", reason, claim, witness.values))
                under = frozenset(context.sure_conditions)
                obligation = Obligation(context.sure(claim), claim, under, special)
                return Visit(self._step(link, "unchecked", reason, claim), obligation, special)
        except Rejected as error:
            reason = f"{str(error)[:1].upper()}{str(error)[1:].removesuffix('.')}."
            return Visit(self._step(link, "unchecked", reason, claim), is_special=special)

    def _refutation(self, move: Claim, claim: Expr, words: str) -> tuple[str, Witness | None]:
        """A witness and what it shows, or else why the step stays unchecked unless it is proved."""
        context, unproved = self.context, "No proof was found."
        if barred := context.bar(claim):
            return barred, None
        setting = context.possible(claim)
        if claim.op == "!=" or wraps_around(setting, claim):
            return unproved, None
        if not any(cloud.columns.size for cloud in clouds(setting, claim)):
            # As with a = 1 + x, b = 1 + y and a + b = 2, the new letters cannot all be positive.
            setting = context.possible(claim, tacit=False)
        for cloud in clouds(setting, claim):
            if not cloud.failing(setting.spelled(claim), cloud.columns).any():
                continue
            if self._is_a_condition(move, claim, words):
                self._posed.add(move.link)
                chosen = cues.INVARIANCE.search(words)
                context.assume(claim, "lasting" if chosen else "trial", sure=False)
                return "It does not always hold, and may be meant as a condition.", None
            if not move.asserted:
                return "It does not always hold, and the text may not be claiming it.", None
            with suppress(Rejected):
                if witness := cloud.witness(claim):
                    values = ", ".join(f"{name} = {x}" for name, x in witness.values.items())
                    return (
                        f"At {values}, which meets all that is assumed there, the left side is "
                        f"{witness.left} and the right side is {witness.right}."
                    ), witness
            unproved = "It seems to fail, but no exact point shows that."
        return unproved, None

    def _is_a_condition(self, move: Claim, claim: Expr, words: str) -> bool:
        """An equation is as often one to solve as an identity, and a short one may head a case."""
        letters = [side.op in ("var", "entry") for side in claim.args]
        is_short = sum(1 for _ in walk(claim)) <= _SHORT
        is_premise = cues.PREMISE.match(self.prose.words, move.link.end) and not cues.BY.search(
            words
        )
        if is_short and (is_premise or cues.INVARIANCE.search(words)):
            return True
        if claim.op != "=":
            link = move.link
            start = max(cut for cut in self.prose.starts if cut <= link.start)
            is_derived = cues.DERIVED.search(self.prose.words, start, link.start)
            return all(letters) or (is_short and len(move.chain) == 1 and not is_derived)
        chain, place = move.chain, move.chain.index(move.link)
        estimate = any(link.relation != "=" for link in chain)
        if self._posed & set(chain) or (any(letters) and not (estimate and place)):
            return True
        if estimate:
            return False
        if self._is_solving or not all(map(_has_letters, claim.args)):
            return True
        said = cues.REWRITING.search(words) or (cues.FACT.search(words) and not is_short)
        return not (place or said)

    def _step(
        self,
        link: Link,
        status: StepStatus,
        reason: str,
        claim: Expr | None = None,
        witness: dict[str, str] | None = None,
    ) -> Step:
        text = self.prose.text
        start = link.end - len(text[link.start : link.end].lstrip(" \t\r\n&"))
        witness = {} if status == "refuted" and witness is None else witness
        return Step(text[start : link.end].rstrip(), start, status, reason, witness, claim)


def _has_letters(side: Expr) -> bool:
    return bool(free_variables(side)) or any(node.op == "entry" for node in walk(side))


def _states_the_constant(claim: Expr, context: Context) -> bool:
    """That is an answer, which is scored apart."""
    return claim.op == "=" and any(
        s.op == "var" and s.name in context.constants for s in claim.args
    )
