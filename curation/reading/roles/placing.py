"""Each fact with what the cues before it say, which is a first guess at its role."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from curation.reading.errors import Reason, Span, Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.cues import FINITE_VERBS
from curation.reading.prose.facts import GIVING, Ask, CueKind, Fact, Item


@dataclass(slots=True)
class Placed:
    """A fact, with what the cues before it say."""

    fact: Fact
    # A loose fact follows only a comma or a full stop, so it could be either.
    role: Literal["given", "claim", "loose"]
    # The cue that opened its clause, the one before that if nothing stood between them,
    # and the one just before the fact.
    opener: CueKind | None
    outer: CueKind | None
    joiner: CueKind | None
    after_verb: bool
    after_ask: bool
    sentence: int
    holds: bool = False
    always: bool = False
    # It stood between the verb and "implies".
    premise: bool = False
    # It is the object of a finite "satisfies".
    satisfied: bool = False
    # The words of the opener, and where it stands, which tells one clause from the next.
    opening: tuple[str, ...] = ()
    clause: int = -1
    # What came just before the opener: "and", ",", ";", "." or nothing.
    lead: str = ""
    # A comma stands before the "and" that joins it.
    set_off: bool = False


@dataclass(slots=True)
class Task:
    """One part of a problem, with all that is given for it."""

    facts: list[Placed]
    ask: Ask | None = None
    # The letter whose best value is asked for, if the request is for one.
    constant: str | None = None
    assumptions: list[str] = field(default_factory=list)
    asks_for_proof: bool = False
    # The same request, made again.
    repeated: list[Ask] = field(default_factory=list)

    @property
    def given(self) -> list[Placed]:
        return [placed for placed in self.facts if placed.role != "claim"]

    @property
    def claims(self) -> list[Fact]:
        return [placed.fact for placed in self.facts if placed.role == "claim"]


def refusal(cursor: Cursor, reason: Reason, span: Span, problem: str, advice: str) -> Unreadable:
    return Unreadable(reason, f"{cursor.quote(span)} {problem}.", span, advice)


def place_facts(items: list[Item]) -> list[Placed]:
    placed: list[Placed] = []
    opener: CueKind | None = None
    outer: CueKind | None = None
    joiner: CueKind | None = None
    verb = asked = finite = paused = False
    sentence, clause = 0, -1
    opening: tuple[str, ...] = ()
    lead = mark = ""
    outside: list[tuple[CueKind | None, CueKind | None, tuple[str, ...], int, str]] = []
    for item in items:
        if isinstance(item, Ask):
            asked, opener, outer, joiner = True, None, None, None
            opening, clause, lead, mark = (), item.span[0], "", ""
        elif isinstance(item, Fact):
            firm = joiner == opener or (
                joiner == "and" and placed[-1:] and placed[-1].role == "given"
            )
            role: Literal["given", "claim", "loose"] = "loose"
            if opener in ("prove", "then") and not item.declares:
                role = "claim"
            elif (opener in GIVING and firm) or item.declares or item.is_bare:
                role = "given"
            placed.append(Placed(item, role, opener, outer, joiner, verb, asked, sentence))
            last = placed[-1]
            last.satisfied, last.opening, last.clause, last.lead = finite, opening, clause, lead
            last.set_off = joiner == "and" and paused
            joiner, finite, mark, paused = None, False, "", False
        elif item.kind in ("holds", "always"):
            for last in placed[-1:]:
                last.holds, last.always = True, item.kind == "always"
        elif item.kind == "implies":
            # What seemed to be the claim in "prove that A implies B" is its hypothesis.
            for last in takewhile(lambda p: p.opener == opener, reversed(placed)):  # noqa: B023
                if last.role == "claim" and last.sentence == sentence:
                    last.role, last.opener, last.joiner = "given", "if", "if"
                    last.premise = True
            outer, opener, joiner, verb = None, "then", "then", True
        elif item.kind == "stop":
            sentence += 1
            # "Prove the following inequality." still awaits its formula.
            if joiner != opener or opener not in ("prove", "then"):
                opener = outer = joiner = None
                opening, clause, lead, mark = (), item.span[0], ".", "."
        elif item.words == (")",) and outside:
            # A condition in brackets ends with them, and the clause around it goes on.
            opener, outer, opening, clause, lead = outside.pop()
            joiner, mark = "comma", ","
        elif item.kind in ("and", "comma"):
            if joiner is None or joiner == "comma":
                joiner = item.kind
            paused |= item.kind == "comma"
            if mark in ("", ","):
                mark = "and" if item.kind == "and" else ";" if item.words == (";",) else ","
        elif item.kind == "then" and joiner == opener and opener in GIVING and not asked:
            pass  # "Such that the following inequality holds" gives a hypothesis.
        else:
            outside += [(opener, outer, opening, clause, lead)] * (item.words == ("(",))
            outer = opener if joiner == opener else None
            opener = joiner = item.kind
            verb |= item.kind in ("prove", "then")
            finite = bool(item.words) and item.words[0] in FINITE_VERBS
            opening, clause, lead = item.words, item.span[0], mark
    return placed
