"""The account of a reading: what each clause of the text became, and where it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from curation.reading.errors import RESTATE, Span
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.facts import Clause
from curation.statement.account import Entry, Role

# Words with two uses, as in "prove that S = a + b > 1", go by the first of these.
_PRECEDENCE: tuple[Role, ...] = ("claim", "hypothesis", "definition")


@dataclass(frozen=True, slots=True)
class Use:
    """Words that went into a question."""

    span: Span
    role: Role


def account(cursor: Cursor, clauses: list[Clause], uses: list[Use]) -> tuple[Entry, ...]:
    """One entry for every token but the linking words. A clause that nothing used is refused."""
    ranked = sorted(
        set(uses), key=lambda u: (u.span[1] - u.span[0], _PRECEDENCE.index(u.role), u.span)
    )
    return tuple(entry for clause in clauses for entry in _entries(cursor, clause, ranked))


def _entries(cursor: Cursor, clause: Clause, ranked: list[Use]) -> Iterator[Entry]:
    if clause.kind == "link":
        return
    tokens = cursor.tokens[clause.tokens.start : clause.tokens.stop]
    start, end = tokens[0].start, tokens[-1].end
    if clause.kind in ("notation", "answer"):
        yield Entry("definition" if clause.kind == "notation" else "claim", (start, end))
        return
    if clause.kind != "statement":
        yield Entry("aside", (start, end), clause.kind)
        return
    uses = [use for use in ranked if use.span[0] < end and start < use.span[1]]
    if not uses:
        cursor.position = clause.tokens.stop
        problem = "is neither a hypothesis, a definition nor a claim"
        raise cursor.refuse("unsupported", clause.tokens.start, problem, RESTATE)
    if len({use.role for use in uses}) == 1:
        yield Entry(uses[0].role, (start, end))
        return

    def role_at(place: int) -> Role:
        return next((use for use in uses if use.span[0] <= place < use.span[1]), uses[-1]).role

    for role, run in groupby(tokens, lambda token: role_at(token.start)):
        first, *rest = run
        yield Entry(role, (first.start, (rest or [first])[-1].end))
