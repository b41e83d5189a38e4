"""Suggested repairs: of the problems that are false as printed, and of seeded typos in true ones.

python benchmarks/repairs.py DATA [printed] [seeded] [--half tuning|held_out] [--seed N] [--alone]

A typo is put into a problem's text, by rules that know nothing of the search. Its kind is drawn
evenly from those that the text allows. One that cannot be read, or leaves the problem true, is
counted and drawn again.
"""

from __future__ import annotations

import argparse
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from curation.reading import Unreadable, read
from curation.reading.problems import understand
from curation.records.items import Finding, Part, Reading, Study
from curation.records.problems import Problem
from curation.records.verdicts import Budget
from curation.repairing.screening import seems_sharp
from curation.repairing.search import FAULTY, repairs
from curation.sources.arguments import problems_in
from curation.statement.bounds import simple_bound
from curation.statement.expr import ZERO
from curation.statement.fingerprint import digest, statement_key
from curation.statement.model import Question
from curation.statement.prose import question_text
from curation.verification.checker.obligations import gap
from curation.verification.verify import verify

_DRAWS = 6
_TURNED = {r"\geq": r"\leq", r"\leq": r"\geq", "<": ">", ">": "<"}
_LETTER = r"\\text\{\w+\}|\\[A-Za-z]+|_\{[^}]*\}|_\w|([a-zA-Z])"
Typos = Callable[[Question], Iterator[str]]


def _in_claim(pattern: str, others: Callable[[str, str], list[str]]) -> Typos:
    """The pattern's group, in the displayed claim, gives way to each of the others."""

    def typos(question: Question) -> Iterator[str]:
        opening, claim, end = question_text(question).split("$$")
        for found in re.finditer(pattern, claim):
            for other in others(found[1], claim) if found[1] else ():
                yield f"{opening}$${claim[: found.start(1)]}{other}{claim[found.end(1) :]}$${end}"

    return typos


def _numbers(typed: str, _: str) -> list[str]:
    n = int(typed)
    return [str(k) for k in sorted({n - 2, n - 1, n + 1, n + 2, 2 * n, 3 * n} - {n}) if k > 0]


def _exponents(typed: str, _: str) -> list[str]:
    return ["", *(f"^{{{int(typed[1:]) + k}}}" for k in (-1, 1) if int(typed[1:]) + k > 1)]


def _letters(typed: str, claim: str) -> list[str]:
    return sorted({found[1] for found in re.finditer(_LETTER, claim) if found[1]} - {typed})


def _unsigned(question: Question) -> Iterator[str]:
    text = question_text(question)
    yield from {re.sub(r"(positive|non-negative) real", "real", text)} - {text}


def _unconditional(question: Question) -> Iterator[str]:
    statement = question.statement
    for lost in statement.hypotheses:
        if lost.op == "=" and not simple_bound(lost, statement.sequences):
            kept = tuple(h for h in statement.hypotheses if h != lost)
            yield question_text(replace(question, statement=replace(statement, hypotheses=kept)))


def _other_level(question: Question) -> Iterator[str]:
    text = question_text(question)
    for found in re.finditer(r"= (\d+)\$", text.partition("$$")[0]):
        yield from (
            text[: found.start(1)] + n + text[found.end(1) :] for n in _numbers(found[1], "")
        )


KINDS: dict[str, Typos] = {
    "direction": _in_claim(r"_\{[^}]*\}|(\\[gl]eq|[<>])", lambda sign, _: [_TURNED[sign]]),
    "sign": _in_claim(r" ([-+]) ", lambda sign, _: ["+" if sign == "-" else "-"]),
    "exponent": _in_claim(r"(\^\d)", _exponents),
    "constant": _in_claim(r"[_^]\{[^}]*\}|[_^]\d|\[\d\]|(\d+)", _numbers),
    "letter": _in_claim(_LETTER, _letters),
    "lost letter": _in_claim(r"\\text\{\w+\}|\\[A-Za-z]+|[a-z]([a-z])(?![_^])", lambda *_: [""]),
    "lost positive": _unsigned,
    "lost normalisation": _unconditional,
    "normalisation's number": _other_level,
}


def readings(data: Path) -> Iterator[Reading]:
    for problem in problems_in([str(data / "proofs")]):
        if isinstance(problem, Problem) and isinstance(reading := understand(problem), Reading):
            yield reading


def _studied(reading: Reading) -> Study:
    parts = (
        Part(
            Finding(
                question, verify(question, None if question.kind == "proof" else reading.answer)
            )
        )
        for question in reading.questions
    )
    return Study(reading.problem, tuple(parts))


def printed(data: Path) -> None:
    seconds, mended = [], 0
    for reading in readings(data):
        studied = _studied(reading)
        if any(part.claim.verdict.verdict in FAULTY for part in studied.parts):
            start = time.process_time()
            found = list(repairs(reading, Budget(), studied))
            seconds.append(time.process_time() - start)
            mended += bool(found)
            print(
                f"{reading.problem.id}\t{seconds[-1]:.1f}\t{found[0].change if found else '-'}",
                flush=True,
            )
    print(f"{mended} of {len(seconds)} false problems have a proved repair.")
    print(f"CPU seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}.")


def _same(first: Question, second: Question) -> bool:
    """Terms may be in another order, or on the other side."""
    keys = [
        statement_key(replace(q.statement, left=gap(q.statement, q.relation), right=ZERO))
        for q in (first, second)
    ]
    return keys[0] == keys[1] and ("=" in str(first.relation)) == ("=" in str(second.relation))


def _with_a_typo(reading: Reading, seed: int, draws: Counter[str]) -> tuple[str, Study] | None:
    rng = random.Random(digest(reading.problem.id, seed))
    kinds = {
        kind: texts for kind, typos in KINDS.items() if (texts := [*typos(*reading.questions)])
    }
    for _ in range(_DRAWS if kinds else 0):
        text = rng.choice(kinds[kind := rng.choice(list(kinds))])
        try:
            studied = _studied(Reading(replace(reading.problem, text=text), read(text)))
        except Unreadable:
            draws["unreadable"] += 1
            continue
        is_false = studied.parts[0].claim.verdict.verdict in FAULTY
        draws["false" if is_false else "not refuted"] += 1
        if is_false:
            return kind, studied
    return None


def seeded(data: Path, half: str, seed: int, alone: bool) -> None:
    draws, tried, first = Counter[str](), Counter[str](), Counter[str]()
    for reading in readings(data):
        name, (original, *more) = reading.problem.id, reading.questions
        is_held_out = int(digest(name), 16) % 2 == 1
        if more or original.kind != "proof" or is_held_out != (half == "held_out"):
            continue
        if original.relation == "=" or (verdict := verify(original)).verdict != "confirmed":
            continue
        if not (drawn := _with_a_typo(reading, seed, draws)):
            continue
        kind, studied = drawn
        problem = replace(studied.problem, solutions=()) if alone else studied.problem
        typed = Reading(problem, tuple(part.claim.question for part in studied.parts))
        # What is not proved is never offered, so such an original is a miss without a search.
        is_proved = verdict.evidence != "numeric"
        best = next(repairs(typed, Budget(), studied), None) if is_proved else None
        is_first = best is not None and _same(read(best.statement)[0], original)
        groups = ["true", "  proved" if is_proved else "  unproved"]
        if is_proved:
            groups += ["    sharp", f"      {kind}"] if seems_sharp(original) else ["    loose"]
        tried.update(groups)
        first.update(groups * is_first)
        outcome = "first" if is_first else best.change if best else "-"
        print(f"{name}\t{groups[:3][-1].strip()}\t{kind}\t{outcome}", flush=True)
    print("Typos drawn:", ", ".join(f"{count} {what}" for what, count in draws.most_common()))
    for group in (
        "true",
        "  unproved",
        "  proved",
        "    loose",
        "    sharp",
        *(f"      {kind}" for kind in KINDS),
    ):
        print(f"{group}: the original is first for {first[group]} of {tried[group]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["printed", "seeded"])
    parser.add_argument("--half", choices=["tuning", "held_out"], default="held_out")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--alone", action="store_true", help="without the authors' solutions")
    given = parser.parse_args()
    if "printed" in given.sets:
        printed(given.data)
    if "seeded" in given.sets:
        seeded(given.data, given.half, given.seed, given.alone)


if __name__ == "__main__":
    main()
