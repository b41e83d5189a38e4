"""A filled-in form -> a line for the ledger."""

from __future__ import annotations

from dataclasses import replace

from curation.ledger.hashes import solution_hash
from curation.reading import Unreadable, read, read_answer
from curation.records.reviews import Decision, Entry, Fix, Rewrite, Target, Ticket
from curation.statement.expr import Expr
from curation.statement.fingerprint import same_formula

FORMAT = 1


class Malformed(Exception):
    """An annotation that says nothing definite. The message is its cause, in one sentence."""


def decide(ticket: Ticket, entry: Entry, reviewer: str, time: str) -> Decision:
    """`time` is UTC, as in 2026-01-02T03:04:05Z or 2026-01-02T03:04:05.678901Z."""
    reason = entry.reason.strip()
    statement, answer = ((text or "").strip() or None for text in (entry.statement, entry.answer))
    target = ticket.targets[0]
    plain = Decision(FORMAT, target.problem, ticket.seen, reviewer, entry.decision, time, reason)
    stated = tuple((each.problem, each.stated) for each in ticket.targets if each.stated)
    plain = replace(plain, split=ticket.split, shown=ticket.shown, stated=stated)
    if entry.decision == "reject":
        return replace(plain, reason=reason or "No reason was given.")
    if entry.decision == "accept":
        if statement or answer or entry.solution is not None:
            raise Malformed("It accepts, and yet gives a correction.")
    elif entry.solution is not None:
        return _rewriting(ticket, entry, plain)
    elif entry.repair is not None:
        if not 1 <= entry.repair <= len(ticket.repairs):
            raise Malformed(f"It takes repair {entry.repair}, which is not on its screen.")
        target = ticket.repairs[entry.repair - 1]
        statement, answer = target.restated, target.answer
    elif statement or answer:
        target = _target(ticket, entry.target, None if statement else answer)
        # The box is filled in beforehand.
        if statement and not answer and statement.split() == (target.stated or "").split():
            raise Malformed("It fixes the statement, and leaves it as it is.")
    elif entry.tags is None:
        raise Malformed("It is a fix that changes no statement, answer or tag.")
    item = None if statement else target.item
    if item and answer and _is_its_answer(target, answer):
        item = answer = None
    if not (statement or answer) and entry.tags is None:
        return replace(plain, decision="accept")
    if (statement or answer) and not target.item:
        statement, answer = statement or target.restated, answer or target.answer
    fix = Fix(target.source, ticket.written, statement, answer, item, entry.tags)
    return replace(plain, decision="fix", problem=target.problem, fix=fix)


def _rewriting(ticket: Ticket, entry: Entry, plain: Decision) -> Decision:
    fitting = [each for each in ticket.solutions if entry.target in (None, each.label)]
    if len(fitting) != 1:
        raise Malformed("It does not name one of the solutions on its screen.")
    target, text = fitting[0], (entry.solution or "").strip() or None
    if (text and solution_hash(text)) == target.text:
        raise Malformed("It fixes a solution, and leaves it as it is.")
    source = next(each.source for each in ticket.targets if each.problem == target.problem)
    rewrite = Rewrite(target.of, target.proves, text)
    fix = Fix(source, ticket.written, tags=entry.tags, solution=rewrite)
    return replace(plain, problem=target.problem, fix=fix)


def void(ticket: Ticket, reviewer: str, time: str, reason: str) -> Decision:
    """A record of an annotation that does not count."""
    return Decision(FORMAT, ticket.targets[0].problem, ticket.seen, reviewer, "void", time, reason)


def _target(ticket: Ticket, label: str | None, answer: str | None) -> Target:
    """Without a label: the one item that `answer` can be for, or else the one source."""
    items = [target for target in ticket.targets if target.item]
    sources = [target for target in ticket.targets if not target.item]
    if label:
        fitting = [target for target in ticket.targets if target.label == label]
        if not fitting:
            raise Malformed(f"It fixes `{label[:40]}`, which is not on its screen.")
    elif answer and items:
        fitting = [target for target in items if _read(target, answer) is not None] or items[:1]
    else:
        fitting = sources
    if len(fitting) > 1:
        choices = ", ".join(target.label for target in fitting)
        raise Malformed(f"It does not say which of these it fixes: {choices}.")
    return fitting[0]


def _read(target: Target, answer: str) -> Expr | str | None:
    try:
        return read_answer(answer, read(target.item or "")[0])
    except Unreadable:
        return None


def _is_its_answer(target: Target, answer: str) -> bool:
    typed, shown = _read(target, answer), _read(target, target.answer or "")
    if isinstance(typed, Expr) and isinstance(shown, Expr):
        return same_formula(typed, shown)
    return typed is not None and typed == shown
