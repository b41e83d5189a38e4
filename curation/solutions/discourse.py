"""Sentences -> what each supposes and what it claims. No formula is read here."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, cast

from curation.solutions import cues
from curation.solutions.links import Link
from curation.solutions.prose import MATHS, Prose

# How long a supposition lasts. A trial fixes values, as "take a = b = 1" does, and a
# remark says when equality holds.
Scope = Literal["sentence", "remark", "trial", "if", "case", "lasting"]
_Mode = Literal["fact", "goal", "test"]

_STRETCH = re.compile(f"{MATHS}+")
_RELATION = re.compile(r"[=<>≤≥⩽⩾≠∈]|\\(?:[lgn]eq?|[lg]eqslant|in|to|rightarrow|mapsto)(?![a-z])")
_INEQUALITY = re.compile(r"[<>≤≥⩽⩾]|\\[lg]e(?!ft)")
_NAME = r"(?:[A-Za-z]|\\[a-z]{2,10})'*(?:_\{?\w+\}?)?"
_ASSIGNMENT = re.compile(
    rf"\A(?:[\s&]|\\begin\{{\w+\*?\}})*(?:{_NAME}(?:\([a-z, ]+\))?|\([a-z, ]+\))[\s&]*:?="
    rf"|=\s*\d?{_NAME}\s*(?:,|\Z)"
)
_BROKEN = re.compile(r"(?:[-+=<>]|\\[lg]eq?|\\in)\s*\Z")
_LIMIT = re.compile(r"\\(?:to|rightarrow|mapsto|approx|ll|gg|sim)(?![a-z])|[→≈]")
_TENDS = re.compile(r"(?:\\to|\\rightarrow|→)(?![a-z])\s*[-+]?(?:\d|\\infty|∞)")
_INTERVAL = re.compile(r"\s*(?:\\left)?[\[(][^,]+,[^,]+[\])]\s*\Z")
_SELF_EXPLAINING = ("otherwise", "else", "as", "at the")
_LOOK_AHEAD = 3000  # characters, for the words that say that a goal is reached


@dataclass
class Clause:
    role: cues.Role
    cue: str
    start: int
    words: str = ""
    # Its formulas, or the stretches of one between the words inside it.
    formulas: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def relations(self) -> list[str]:
        return [formula for formula in self.formulas if _RELATION.search(formula)]


@dataclass(frozen=True)
class Supposition:
    clause: Clause
    scope: Scope
    # It may be used to prove a step, and not only to keep a witness honest.
    sure: bool
    # Its words say something that its formulas do not.
    unsaid: bool


@dataclass(frozen=True)
class Claim:
    link: Link
    # The text stands by it: it is not on test, taken back, or one of two alternatives.
    asserted: bool
    chain: tuple[Link, ...]


@dataclass(frozen=True)
class Sentence:
    words: str
    # In the order in which they take effect: a trailing "where x > 0" comes first.
    moves: tuple[Supposition | Claim, ...]
    takes_a_limit: bool


def sentences(prose: Prose, links: list[Link]) -> Iterator[Sentence]:
    """A link belongs to the sentence and the clause that hold its right side."""
    places = [link.end - len(link.right.lstrip()) for link in links]
    chains = _chains(links)
    mode: _Mode = "fact"
    for start, end in prose.sentences:
        words = prose.words[start:end]
        clauses = _clauses(prose, start, end)
        for k in range(bisect_left(places, start), bisect_left(places, end)):
            next(c for c in reversed(clauses) if c.start <= places[k]).links.append(links[k])
        mode = "fact" if cues.HEADING.match(words) else mode
        first: list[Supposition | Claim] = []
        rest: list[Supposition | Claim] = []
        supposed: Supposition | None = None
        for clause in clauses:
            mode = _mode(f"{clause.cue} {clause.words}", mode, prose.words[start : clause.start])
            if clause.role != "then":
                remark = cues.EQUALITY.search(
                    prose.words, start, clause.start + len(clause.words) + 9
                )
                trailing = clause.role in ("if", "for", "with") and not remark
                trailing &= bool(rest) and isinstance(rest[-1], Claim)
                if found := _supposition(clause, words, supposed, trailing):
                    supposed = found
                    (first if trailing else rest).append(found)
                    continue
            for link in clause.links:
                asserted = _is_asserted(prose, link, mode, start, end)
                rest.append(Claim(link, asserted, chains[link]))
        leading = next((k for k, m in enumerate(rest) if isinstance(m, Claim)), len(rest))
        moves = (*rest[:leading], *first, *rest[leading:])
        yield Sentence(words, moves, bool(_TENDS.search(prose.text, start, end)))


def _chains(links: list[Link]) -> dict[Link, tuple[Link, ...]]:
    runs: list[list[Link]] = []
    for link in links:
        if runs and link.follows(runs[-1][-1]):
            runs[-1].append(link)
        else:
            runs.append([link])
    return {link: chain for chain in map(tuple, runs) for link in chain}


def _clauses(prose: Prose, start: int, end: int) -> list[Clause]:
    marks = sorted(
        [
            *cues.CLAUSE.finditer(prose.words, start, end),
            *_STRETCH.finditer(prose.words, start, end),
        ],
        key=lambda mark: mark.start(),
    )
    clauses, position = [Clause("then", "", start)], start
    for mark in marks:
        clause, between = clauses[-1], prose.words[position : mark.start()]
        position = mark.end()
        if mark.lastgroup is None:
            formula = prose.text[mark.start() : mark.end()]
            if clause.formulas and not between.strip() and _BROKEN.search(clause.formulas[-1]):
                clause.formulas[-1] += f" {formula}"  # as in $a + b +$ $c$
                continue
            if clause.role != "then" and _leaves(clause, between, formula):
                own, _, between = between.rpartition(",")
                clause.words += own
                clauses.append(Clause("then", "", mark.start() - len(between)))
            clauses[-1].words += between + MATHS
            clauses[-1].formulas.append(formula)
            continue
        clause.words += between
        waiting = clause.role != "then" and not clause.relations
        if mark.lastgroup == "colon" and waiting:  # "Case 1:", "the substitution:"
            continue
        role = "then" if mark.lastgroup in ("arrow", "colon") else cast(cues.Role, mark.lastgroup)
        if waiting and clause.role == "assume" and role in ("let", "set"):
            continue
        clauses.append(Clause(role, mark[0].lower(), mark.start()))
    clauses[-1].words += prose.words[position:end]
    return clauses


def _leaves(clause: Clause, between: str, formula: str) -> bool:
    """Whether the formula is no longer part of what the clause supposes."""
    if not _RELATION.search(formula):
        return False
    said = bool(re.search("[A-Za-z]", cues.FILLER.sub("", between)))
    if not clause.relations:
        # "Taking square roots, x < y" supposes nothing, and "Take x < y" does.
        far = said or bool(re.search("[A-Za-z]", cues.FILLER.sub("", clause.words)))
        gives = _ASSIGNMENT.search(formula) and not _INEQUALITY.search(formula)
        if clause.role == "set":
            return not gives and (far or "\n" in between or "," in between)
        if clause.cue == "with" and far and not cues.CONDITION.search(clause.words + between):
            return not gives
        return clause.role != "let" and bool(clause.formulas) and "," in between
    if _ASSIGNMENT.search(formula) and not said:
        return False
    # "If a > 1, a^2 > a": a bare comma or a new line leads on to the claim, if that is not short.
    joined = re.search(r"\b(?:and|or)\b", between) or len(formula) < 16
    return not joined or (said and "," in between)


def _supposition(
    clause: Clause, sentence: str, before: Supposition | None, trailing: bool
) -> Supposition | None:
    """None where the cue turns out to suppose nothing, as in "taking square roots"."""
    role, relations = clause.role, clause.relations
    said = clause.words.partition(",")[0] if not clause.formulas else clause.words
    unsaid = bool(cues.UNSAID.search(said)) or any(map(_LIMIT.search, clause.formulas))
    if not relations:
        declares = bool(clause.formulas) and role in ("let", "for", "with")
        content = re.search("[A-Za-z]", cues.FILLER.sub("", said))
        in_words = content or clause.formulas or clause.cue.startswith(_SELF_EXPLAINING)
        unsaid |= role in ("assume", "if") and bool(in_words)
        unsaid |= role == "for" and any(map(_INTERVAL.match, clause.formulas))
        if role == "set" and not re.search(r"equal|zero|same|large|small|to be", said):
            return None
        if not unsaid and not declares and role != "assume":
            return None
    scope: Scope
    if role == "assume" or cues.REDUCTION.search(sentence):
        scope = "lasting"
    elif role == "with" and before and not trailing:
        scope = before.scope
    elif cues.EQUALITY.search(sentence):
        scope = "remark" if role != "set" else "trial"
    elif cues.CASE.match(sentence) and not trailing:
        scope = "case"
    elif role in ("let", "set"):
        scope = "trial" if role == "set" and unsaid and not relations else "lasting"
    else:
        scope = "sentence" if trailing else "if"
    sure = not (unsaid and role != "let") and not cues.EITHER.search(clause.words)
    return Supposition(clause, scope, sure and clause.cue != "unless", unsaid)


def _mode(words: str, inherited: _Mode, earlier: str) -> _Mode:
    """Within a sentence the doubt stays: "by AM-GM it suffices", "to show X, by which Y"."""
    if cues.TEST.search(words):
        return "test"
    if cues.GOAL.search(words):
        return "test" if inherited == "test" else "goal"
    if cues.FACT.search(words) and not cues.TEST.search(earlier):
        return "fact"
    return inherited


def _is_asserted(prose: Prose, link: Link, mode: _Mode, start: int, end: int) -> bool:
    words, k = prose.words, bisect_left(prose.starts, end)
    sentence = words[start:end]
    following = (
        words[a:b] for a, b in zip(prose.starts[k : k + 3], prose.starts[k + 1 :], strict=False)
    )
    after = next((one for one in following if re.search("[A-Za-z]{2}", one)), "")
    if cues.NEGATED.search(sentence) or cues.RETRACTED.search(f"{sentence} {after}"):
        return False
    # Authors differ on whether a symmetric sum counts equal terms once.
    if cues.EITHER.search(sentence) or "sym" in (link.left + link.right).replace(" ", ""):
        return False
    is_premise = cues.EQUIVALENT.match(words, link.end, end) and not cues.BY.search(sentence)
    if mode == "fact" and not is_premise:
        return True
    # What is sought is relied on once the text says that it holds, unless it is given up.
    restates = cues.RESTATED.search(words, max(start - 200, 0), link.start)
    later = words[link.end : link.end + _LOOK_AHEAD]
    if mode == "test":
        return bool(cues.AFFIRMED.search(f"{words[link.end : end]} {after}"))
    return bool(restates or cues.REACHED.search(later)) and not cues.RETRACTED.search(later)
