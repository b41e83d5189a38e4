"""The step checker: each relation of a solution is proved, refuted or left unchecked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from curation.reading import Unreadable, read
from curation.records.steps import Step, StepStatus
from curation.solutions import cues
from curation.solutions.arithmetic import arithmetic
from curation.solutions.context import Context
from curation.solutions.discourse import Claim, Sentence, Supposition, sentences
from curation.solutions.links import Link, links
from curation.solutions.points import Witness, clouds, wraps_around
from curation.solutions.prose import prose_of
from curation.solutions.proving import Obligation, proved
from curation.statement.expr import Expr, free_variables, walk
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import malformed_is_rejected

# Limits on work, not on time, so that a status is the same on every machine.
MOST_CHARACTERS, MOST_LINKS, MOST_GENERAL_LINKS = 200_000, 4000, 400


class TooLong(Exception):
    """The text is past a limit, so not all of it was checked."""


@dataclass(frozen=True, slots=True)
class FalseStep:
    kind: Literal["arithmetic", "general"]
    # Exactly as the text has it, from `start` on.
    quote: str
    start: int
    reason: str


def check_steps(text: str, questions: Sequence[Question]) -> tuple[Step, ...]:
    """Each relation that a solution claims or seeks, in order. May raise `TooLong`.

    `questions` are those of its problem. Without them, nothing in letters is refuted.
    """
    found = list(Walk(text, questions).steps())
    shown = proved([obligation for _, obligation in found if obligation])
    return tuple(
        replace(step, status="proved", reason="") if obligation in shown else step
        for step, obligation in found
    )


def false_steps(text: str, problem: str = "") -> Iterator[FalseStep]:
    """The refuted steps alone, which is quicker. May raise `TooLong`."""
    for step, _ in Walk(text, questions_of(problem)).steps():
        if step.status == "refuted":
            kind: Literal["arithmetic", "general"] = "general" if step.witness else "arithmetic"
            yield FalseStep(kind, step.text, step.start, step.reason)


def questions_of(problem: str) -> tuple[Question, ...]:
    try:
        return read(problem)
    except Unreadable:
        return ()


class Walk:
    """Through a solution, sentence by sentence, with what it assumes."""

    def __init__(self, text: str, questions: Sequence[Question]) -> None:
        if len(text) > MOST_CHARACTERS:
            raise TooLong(f"The text has more than {MOST_CHARACTERS:,} characters.")
        self.prose, self.context = prose_of(text), Context(questions)
        self.links = list(links(text, self.prose.formulas))
        if len(self.links) > MOST_LINKS:
            raise TooLong(f"The text has more than {MOST_LINKS:,} steps.")
        self._general = 0
        # The links that were taken as conditions, since they are neither true nor claimed to be.
        self._posed: set[Link] = set()

    def steps(self) -> Iterator[tuple[Step, Obligation | None]]:
        """With what there is to prove, for a step that is not refuted."""
        before = ""
        for sentence in sentences(self.prose, self.links):
            self.context.enter(sentence)
            for move in sentence.moves:
                if isinstance(move, Supposition):
                    self.context.suppose(move)
                    yield from self._within(move)
                elif found := self._claimed(move, sentence, before):
                    yield found
            before = sentence.words

    def _within(self, supposition: Supposition) -> Iterator[tuple[Step, None]]:
        """The arithmetic in "take x = 2 + 3 = 6" is claimed all the same."""
        for link in supposition.clause.links:
            if link.relation == "=" and (found := arithmetic(self.prose, link)):
                yield self._step(link, *found), None

    def _claimed(
        self, move: Claim, sentence: Sentence, before: str
    ) -> tuple[Step, Obligation | None] | None:
        link, context = move.link, self.context
        if found := arithmetic(self.prose, link):
            return self._step(link, *found), None
        self._general += 1
        if self._general > MOST_GENERAL_LINKS:
            raise TooLong(f"The text has more than {MOST_GENERAL_LINKS} steps in letters.")
        opens = link == move.chain[0]
        if opens and context.define(link.left, link.relation, link.right):
            return None
        claim = None
        try:
            with malformed_is_rejected():
                claim = context.comparison(link.left, link.relation, link.right)
                if context.abbreviate(claim) or _states_the_constant(claim, context):
                    return None
                reason, witness = self._refutation(move, claim, f"{before} {sentence.words}")
                if witness:
                    return self._step(link, "refuted", reason, claim, witness.values), None
                under = frozenset(context.sure_conditions)
                obligation = Obligation(context.sure(claim), claim, under)
                return self._step(link, "unchecked", reason, claim), obligation
        except Rejected as error:
            reason = str(error)
            return self._step(link, "unchecked", reason[:1].upper() + reason[1:], claim), None

    def _refutation(self, move: Claim, claim: Expr, words: str) -> tuple[str, Witness | None]:
        """A witness and what it shows, or else why the step stays unchecked unless it is proved."""
        context, open_ = self.context, "No proof was found."
        if barred := context.bar(claim):
            return barred, None
        setting = context.possible(claim)
        if claim.op == "!=" or wraps_around(setting, claim):
            return open_, None
        for cloud in clouds(setting, claim):
            if not cloud.failing(setting.spelled(claim), cloud.columns).any():
                continue
            if self._is_a_condition(move, claim, words):
                self._posed.add(move.link)
                context.pose(claim)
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
            open_ = "It seems to fail, but no exact point shows that."
        return open_, None

    def _is_a_condition(self, move: Claim, claim: Expr, words: str) -> bool:
        """An equation is as often one to solve as an identity, and a > b is seldom derived."""
        letters = [side.op in ("var", "entry") for side in claim.args]
        if claim.op != "=":
            return all(letters)
        chain, place = move.chain, move.chain.index(move.link)
        estimate = any(link.relation != "=" for link in chain)
        if self._posed & set(chain) or (any(letters) and not (estimate and place)):
            return True
        if estimate:
            return False
        if cues.SOLVING.search(words) or cues.EQUALITY.search(words):
            return True
        in_letters = all(map(_has_letters, claim.args))
        own = words.rpartition(". ")[2]
        return not in_letters or not (place or cues.REWRITING.search(own))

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
    """ "C = 2" is an answer, which is scored apart."""
    return claim.op == "=" and any(
        s.op == "var" and s.name in context.constants for s in claim.args
    )
