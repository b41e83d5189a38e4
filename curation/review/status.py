"""Progress of the review, agreement between reviewers, and feedback for one author."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import get_args

from curation.ledger.files import LEDGER, read_ledger
from curation.ledger.history import History, load_history
from curation.ledger.people import is_among
from curation.records.params import PROBLEMS, load_params
from curation.records.reviews import Case, Decision, State
from curation.review.fates import Fates
from curation.review.queue import NEED_TITLES, load_queue
from curation.runtime.store import folder_of
from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable

_STATES: tuple[State, ...] = get_args(State)


def status_lines(author: str | None = None) -> list[str]:
    history = load_history(load_params())
    cases = load_queue()
    lines = list(_for_author(author, cases) if author else _overview(cases, history))
    built = (folder_of("review") / "counts.json").stat().st_mtime
    if any(path.stat().st_mtime > built for path in LEDGER.rglob("*.jsonl")):
        lines += ["", "The ledger is newer than the build. Run `dvc repro` to apply it."]
    return lines


def _overview(cases: Iterable[Case], history: History) -> Iterator[str]:
    counts: Counter[tuple[str, str]] = Counter()
    fates, lacking = Fates(history), 0
    disputes, conflicts = [], []
    for case in cases:
        counts[case.need, case.state] += 1
        fates.add(case)
        if case.state == "open" and case.items:
            lacking += max(case.needed - case.approvals, 1)
        if case.state == "disputed":
            disputes += [_heading(case), *map(_word, case.standing)]
        elif case.state == "open" and case.alerts:
            conflicts += [_heading(case), *(f"    {printable(alert)}" for alert in case.alerts)]
    width = max(map(len, NEED_TITLES.values()))
    yield " " * width + "".join(f"{state:>10}" for state in _STATES)
    for need, title in NEED_TITLES.items():
        yield f"{title:<{width}}" + "".join(f"{counts[need, state]:>10,}" for state in _STATES)
    families = sum(counts[need, "open"] for need in NEED_TITLES if need != "set_aside")
    yield (
        f"Left: {counted(lacking, 'approval')} of {counted(families, 'family', 'families')}, and "
        f"{counted(counts['set_aside', 'open'], 'problem')} to fix or reject."
    )
    yield from _reviewers(history, fates)
    if conflicts:
        yield from ("", "Back in the queue:", *conflicts)
    if disputes:
        advice = "curate review settle CASE accept|reject --reason TEXT"
        yield from ("", f"For the curator, with `{advice}`:", *disputes)


def _heading(case: Case) -> str:
    problem = case.problems[0]
    return printable(f"{case.id} ({PROBLEMS}/{problem.place})")


def _word(decision: Decision) -> str:
    said = (decision.reason, decision.fix.words if decision.fix else "")
    return "    " + printable(" ".join(filter(None, (decision.reviewer, decision.decision, *said))))


def _reviewers(history: History, fates: Fates) -> Iterator[str]:
    ledger = list(read_ledger(LEDGER))
    made: dict[str, Counter[str]] = defaultdict(Counter)
    for decision in ledger:
        made[history.people.person(decision)][decision.decision] += 1
    yield ""
    if not made:
        yield "The ledger is empty."
    for person, kinds in sorted(made.items()):
        listed = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("accept", "fix", "reject"))
        void = f", {kinds['void']:,} not counted" if kinds["void"] else ""
        yield f"{printable(person)}: {listed}{void}"
    yield from fates.lines(ledger)
    yield from _agreement(ledger, history)
    if unnamed := sorted({d.reviewer for d in ledger if not history.people.is_named(d)}):
        yield (
            f"Known only by address: {printable(', '.join(unnamed))}. If one of them also writes "
            "problems, say so under review.people in params.yaml."
        )


def _agreement(ledger: list[Decision], history: History) -> Iterator[str]:
    """Over all screens, old ones too, and without the curator's adjudications."""
    screens: dict[str, list[Decision]] = defaultdict(list)
    for decision in ledger:
        if decision.decision != "void" and not decision.settles:
            screens[decision.seen].append(decision)
    pairs: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for decisions in screens.values():
        verdicts = sorted(
            (history.people.person(word), word.decision if word.objects else "accept")
            for word in history.last_words(decisions)
        )
        for (one, first), (other, second) in combinations(verdicts, 2):
            pairs[one, other].append((first, second))
    for (one, other), shared in sorted(pairs.items()):
        agreed = sum(first == second for first, second in shared)
        kappa = cohens_kappa(shared)
        beyond_chance = "" if kappa is None else f" (Cohen's kappa {kappa:.2f})"
        screens_seen = counted(len(shared), "screen")
        yield printable(f"{one} and {other} agree on {agreed:,} of {screens_seen}{beyond_chance}.")


def cohens_kappa(pairs: list[tuple[str, str]]) -> float | None:
    """None where both always said the same one thing, so that chance explains it all."""
    total = len(pairs)
    firsts, seconds = (Counter(side) for side in zip(*pairs, strict=True))
    chance = sum(firsts[verdict] * seconds[verdict] for verdict in firsts)
    agreed = sum(first == second for first, second in pairs)
    return None if chance == total**2 else (agreed * total - chance) / (total**2 - chance)


def _for_author(author: str, cases: Iterable[Case]) -> Iterator[str]:
    """To be sent to the author, so it names no reviewer."""
    total, rejected, lines = 0, 0, []
    authors = set()
    for case in cases:
        authors |= {problem.author for problem in case.problems if problem.author}
        own = [problem for problem in case.problems if is_among(author, problem.author)]
        reasons = [word.reason for word in case.standing if word.decision == "reject"]
        total += len(own)
        for problem in own if reasons else ():
            rejected += 1
            note = " [disputed]" * (case.state == "disputed")
            lines.append(printable(f"{PROBLEMS}/{problem.place} {problem.id}{note}"))
            found = [] if case.items else [loss.message for loss in case.losses[:1]]
            lines += [f"    {printable(reason)}" for reason in (*reasons, *found)]
    if not total:
        known = "; ".join(sorted(authors)[:20]) or "none"
        raise CannotRun(f"No problem has the author `{author}`. Authors: {known}.")
    yield printable(f"{author}: {rejected:,} of {counted(total, 'problem')} rejected in review.")
    yield from lines
