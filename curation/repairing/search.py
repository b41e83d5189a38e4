"""The likeliest edits, put to the verifier. Only what it proves is offered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from curation.deriving.study import study
from curation.reading import Unreadable, canonical, meaning, read
from curation.records.items import Reading, Study
from curation.records.repairs import Repair
from curation.records.verdicts import Budget, Verdict
from curation.repairing.changes import change, support
from curation.repairing.conditions import signs
from curation.repairing.ranking import ranked
from curation.repairing.screening import seems_sharp
from curation.statement.expr import MIRRORED, WEAK
from curation.statement.model import Answer, Question, Statement
from curation.statement.prose import answer_text, question_text
from curation.verification.verify import verify

FAULTY = ("wrong", "ill_posed")
_MOST_REPAIRS = 3
# For one part: closer looks, verdicts, and those of them that run out of work, which cost most.
_MOST_LOOKS, _MOST_VERDICTS, _MOST_UNPROVED = 12, 5, 2
# A runner-up costs at most this much more than the best, and gets this share of the effort.
_RUNNER_UP, _RUNNER_UP_EFFORT = 2.0, 0.1


@dataclass(frozen=True, slots=True)
class _Proved:
    """One part of a problem, edited or not."""

    question: Question
    verdict: Verdict
    change: str = ""
    support: str | None = None
    answer: str | None = None


def repairs(reading: Reading, budget: Budget, studied: Study | None = None) -> Iterator[Repair]:
    """The best first. The problem is studied here, unless that was done already."""
    questions, answer = reading.questions, reading.answer
    verdicts = [part.claim.verdict for part in (studied or _studied(reading, budget)).parts]
    faulty = [k for k, verdict in enumerate(verdicts) if verdict.verdict in FAULTY]
    if not faulty or len(questions) > len(ascii_lowercase):
        return
    search, first = _Search(reading.problem.solutions, budget), faulty[0]
    if verdicts[first].reason == "answer_mismatch":
        yield from _with_the_items_answer(reading, budget)
        return
    for mended in search.mended(questions[first], answer):
        parts = [
            mended if k == first else search.in_step(question, verdict, questions[first], mended)
            for k, (question, verdict) in enumerate(zip(questions, verdicts, strict=True))
        ]
        if all(parts) and (repair := _worded([part for part in parts if part])):
            yield repair


def _studied(reading: Reading, budget: Budget) -> Study:
    return study([reading], lambda _: None, budget, with_variants=False)[0]


def _with_the_items_answer(reading: Reading, budget: Budget) -> Iterator[Repair]:
    """The claim holds, but the answer that its author expects of one of its items does not."""
    (part,) = _studied(replace(reading, constant=None, option=None), budget).parts
    item = part.relation if reading.option else part.bound
    if item and _is_proved(item.verdict) and (text := _answer(item.question, item.verdict)):
        mended = _Proved(part.claim.question, item.verdict, f"The answer is {text}.", answer=text)
        yield from filter(None, [_worded([mended])])


class _Search:
    def __init__(self, solutions: Sequence[str], budget: Budget) -> None:
        self._solutions, self._budget = solutions, budget
        self._best: dict[Question, _Proved | None] = {}

    def mended(self, question: Question, answer: Answer | None) -> Iterator[_Proved]:
        if question.kind != "proof":
            yield from self._answered(question, answer)
            return
        found = False
        for proved in self._edited(question, question):
            found = True
            yield proved
        if question.assumed_real and not found:
            # A handout says once that all its letters are positive, and has its typos besides.
            for positive in list(signs(question))[:1]:
                if verify(canonical(positive.question), None, self._budget).verdict in FAULTY:
                    yield from self._edited(question, positive.question)

    def _edited(self, printed: Question, start: Question) -> Iterator[_Proved]:
        budget, costs, verdicts, unproved = self._budget, list[float](), 0, 0
        offered = set[Statement]()  # After > there is no need to offer >= too.
        for edit in ranked(start, self._solutions)[:_MOST_LOOKS]:
            done = len(costs) == _MOST_REPAIRS or (costs and edit.cost > costs[0] + _RUNNER_UP)
            if done or verdicts >= _MOST_VERDICTS or unproved >= _MOST_UNPROVED:
                return
            question = canonical(edit.question)
            if question.statement in offered or not seems_sharp(question):
                continue
            verdict = verify(question, None, budget)
            # A claim about sequences is searched at several lengths.
            weight = 2 if question.statement.sequences else 1
            verdicts += weight
            if not _is_proved(verdict):
                unproved += (weight + len(costs)) * (verdict.verdict not in FAULTY)
            elif (verdict.relation == "C") == (question.relation == "="):
                costs.append(edit.cost)
                offered.add(question.statement)
                budget = Budget(self._budget.effort * _RUNNER_UP_EFFORT)
                yield self._described(printed, edit.question, verdict)

    def _described(self, old: Question, new: Question, verdict: Verdict) -> _Proved:
        return _Proved(new, verdict, change(old, new), support(old, new, self._solutions))

    def _answered(self, question: Question, given: Answer | None) -> Iterator[_Proved]:
        """A domain under which the given answer is right, the right answer, or another request."""
        signed = [edit.question for edit in signs(question)]
        for new in signed if given is not None else ():
            if _is_proved(verdict := verify(canonical(new), given, self._budget)):
                yield self._described(question, new, verdict)
                break
        if (right := verify(question, None, self._budget)).verdict not in FAULTY:
            if _is_proved(right) and (text := _answer(question, right)):
                yield _Proved(question, right, f"The answer is {text}.", answer=text)
            return
        others = [(new, change(question, new)) for new in signed[:1] if given is None]
        for new, sentence in (*others, *_other_requests(question)):
            verdict = verify(canonical(new), None, self._budget)
            if _is_proved(verdict) and (text := _answer(new, verdict)):
                yield _Proved(new, verdict, f"{sentence} The answer is {text}.", answer=text)

    def in_step(
        self, other: Question, verdict: Verdict, old: Question, mended: _Proved
    ) -> _Proved | None:
        """Another part, with the edit of a domain or a side that it shares, or else its own."""
        if (carried := _carried(other, old, mended.question)) != other:
            if _is_proved(anew := verify(canonical(carried), None, self._budget)):
                return _Proved(carried, anew)
        elif _is_proved(verdict):
            return _Proved(other, verdict)
        if verdict.verdict in FAULTY and other not in self._best:
            self._best[other] = next(self.mended(other, None), None)
        return self._best.get(other)


def _is_proved(verdict: Verdict) -> bool:
    return verdict.verdict == "confirmed" and verdict.evidence != "numeric"


def _answer(question: Question, verdict: Verdict) -> str | None:
    found = verdict.constant if question.constant else verdict.relation
    return None if found is None else answer_text(question, found)


def _other_requests(question: Question) -> Iterator[tuple[Question, str]]:
    """For a constant that has no best value as it is asked."""
    if question.relation not in WEAK or not question.sense:
        return
    relation, turned = question.relation, MIRRORED[question.relation]
    other = replace(question, sense="smallest" if question.sense == "largest" else "largest")
    if question.kind == "extremum":
        extreme = "maximum" if question.sense == "largest" else "minimum"
        yield replace(other, relation=turned), f"Ask for the {extreme}."
        yield replace(question, kind="bound"), "Ask for the best bound, which is not attained."
        return
    yield other, f"Ask for the {other.sense} constant."
    for sign in dict.fromkeys((WEAK[relation], WEAK[turned])):
        if sign != relation:
            yield (new := replace(question, relation=sign)), change(question, new)


def _carried(other: Question, old: Question, new: Question) -> Question:
    own, was, now = other.statement, old.statement, new.statement
    sides = {was.left: now.left, was.right: now.right}
    left, right = (sides.get(side, side) for side in (own.left, own.right))
    shares_domain = replace(own, left=was.left, right=was.right) == was
    return replace(other, statement=replace(now if shares_domain else own, left=left, right=right))


def _worded(parts: Sequence[_Proved]) -> Repair | None:
    """None unless the text reads back as what was proved."""
    texts = [question_text(canonical(part.question)) for part in parts]
    changes = [part.change for part in parts]
    if len(parts) > 1:
        texts = [f"({label}) {text}" for label, text in zip(ascii_lowercase, texts, strict=False)]
        changes = [text and f"Part {k}: {text}" for k, text in enumerate(changes, 1)]
    statement = "\n\n".join(texts)
    try:
        if list(map(meaning, read(statement))) != [meaning(part.question) for part in parts]:
            return None
    except Unreadable:
        return None
    return Repair(
        statement,
        " ".join(filter(None, changes)),
        "solver" if any(part.verdict.evidence == "solver" for part in parts) else "certificate",
        next((part.support for part in parts if part.support), None),
        parts[0].answer if len(parts) == 1 else None,
    )
