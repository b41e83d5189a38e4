"""What the curator should do next, and what review has done: the top of the report."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

from curation.html.maths import plain_html
from curation.records.problems import FILTERED, NOT_AN_INEQUALITY
from curation.records.reviews import Decision
from curation.release.funnel import waiting_text
from curation.support.terminal import counted

# The first row whose stage and start of a reason fit names the cause, and says what to do.
_CAUSES = (
    ("", FILTERED, "Left out by your filters", "Counted only. See processed/set_aside.jsonl."),
    ("", "excluded", "Excluded by you", "See raw/edits.yaml."),
    ("", "edit_in_doubt", "Held for an edit", "Mend or remove its entry in raw/edits.yaml."),
    ("ingest", "", "Not loaded", "Mend the file or the row."),
    ("", NOT_AN_INEQUALITY, "Not an inequality", "Nothing to do."),
    ("read", "", "Could not be read", "Reword it, or restate it in raw/edits.yaml."),
    ("", "wrong", "False", "Take a repair, or restate it."),
    ("", "ill_posed", "Ill posed", "Take a repair, or restate it."),
    ("verify", "", "Undecided", "Raise verify.effort, or state the answer for reviewers to check."),
    ("review", "rejected", "Rejected in review", "Mend it, and it is reviewed again."),
    ("review", "", "Waiting for a decision", "See below."),
    ("", "", "Gave no item", "Each entry says why."),
)
_MOST_LISTED = 15


def button(name: str, words: str) -> str:
    """It shows the entries that have the filter `name`."""
    return f'<button data-filter="{escape(name)}">{escape(words)}</button>'


def agenda(metrics: dict[str, Any], listed: Counter[str], warnings: Sequence[str]) -> str:
    """`listed` counts the entries of each filter."""
    steps = {
        "Repairs to choose": _repairs(listed),
        "Set aside, by cause": _causes(metrics["stages"]),
        "Waiting for review": _waiting(metrics, listed),
        "Before you publish": _publishing(metrics, listed, warnings),
    }
    return "".join(f"<li><h3>{title}</h3>{html}</li>" for title, html in steps.items() if html)


def _repairs(listed: Counter[str]) -> str:
    lines = []
    if count := listed["lacks a domain"]:
        problems = button("lacks a domain", counted(count, "problem"))
        lines += [
            f"For {problems}, the source gives no domain. If a handout takes all its letters to "
            "be positive, give it <code>default_domain: positive</code> in params.yaml."
        ]
    if count := listed["with a repair"]:
        problems = button("with a repair", counted(count, "false or ill-posed problem"))
        lines += [
            f"{problems} can be mended by a small edit that is proved. Each comes with the "
            "command that takes it. A repair is true, but need not be what the author meant."
        ]
    return "".join(f"<p>{line}</p>" for line in lines)


def _causes(stages: dict[str, dict[str, Any]]) -> str:
    found: dict[tuple[str, str, str, str], Counter[str]] = {cause: Counter() for cause in _CAUSES}
    for stage, counts in stages.items():
        for reason, count in counts["reasons"].items():
            cause = next(c for c in _CAUSES if c[0] in ("", stage) and reason.startswith(c[1]))
            found[cause][reason] += count
    rows = ""
    for (*_, title, advice), reasons in sorted(found.items(), key=lambda pair: -pair[1].total()):
        if reasons:
            del (named := reasons.copy())[FILTERED]
            buttons = " ".join(button(r, f"{n:,} {r}") for r, n in named.most_common())
            rows += (
                f'<tr><td class="n">{reasons.total():,}</td><th>{title}</th>'
                f"<td>{buttons}</td><td>{advice}</td></tr>"
            )
    return rows and f"<table>{rows}</table>"


def _waiting(metrics: dict[str, Any], listed: Counter[str]) -> str:
    lines = []
    if count := listed["awaits review"]:
        families = button("awaits review", counted(count, "family", "families"))
        lines += [f"For reviewers: {families}. Run <code>make review</code>."]
        if waiting := waiting_text(metrics):
            lines += [escape(f"{waiting[0]} {'; '.join(map(str.strip, waiting[1:]))}.")]
    if count := listed["disputed"]:
        disputes = button("disputed", counted(count, "disagreement"))
        lines += [f"For you: {disputes}. Run <code>curate review settle</code>."]
    return "".join(f"<p>{line}</p>" for line in lines)


def _publishing(metrics: dict[str, Any], listed: Counter[str], warnings: Sequence[str]) -> str:
    lines = ["The release is not a draft: every item has the approvals that it needs."]
    if awaiting := metrics["awaiting_review"]:
        name = "keeps the release a draft"
        families = button(name, counted(listed[name], "family", "families"))
        items = counted(awaiting, "item")
        lines = [f"<b>The release is a draft</b>, for want of approvals for {items} of {families}."]
    elif not any(metrics["items"].values()):
        lines = ["The release has no items."]
    lines += map(plain_html, warnings[:_MOST_LISTED])
    if warnings[_MOST_LISTED:]:
        lines += [f"And {len(warnings) - _MOST_LISTED:,} more, in processed/report.txt."]
    return "".join(f"<p>{line}</p>" for line in lines)


def review_record(decisions: Sequence[Decision], listed: Counter[str]) -> str:
    """`decisions` are the ledger's, oldest first."""
    if not decisions:
        return "<p>The ledger has no decisions yet.</p>"
    made: dict[str, Counter[str]] = defaultdict(Counter)
    for decision in decisions:
        made[decision.reviewer]["settled" if decision.settles else decision.decision] += 1
    kinds = {"accept": "accepted", "fix": "fixed", "reject": "rejected", "settled": "settled"}
    kinds["void"] = "not counted"
    head = "".join(f'<td class="n">{title}</td>' for title in kinds.values())
    rows = "".join(
        f"<tr><th>{escape(person)}</th>"
        + "".join(f'<td class="n">{counts[kind]:,}</td>' for kind in kinds)
        + "</tr>"
        for person, counts in sorted(made.items())
    )
    changes = [d for d in reversed(decisions) if d.decision in ("fix", "reject") or d.settles]
    every = button(
        "reviewed", f"All decisions, on {counted(listed['reviewed'], 'entry', 'entries')}"
    )
    return (
        f'<table class="short"><thead><tr><th></th>{head}</tr></thead>{rows}</table>'
        f"<ul>{''.join(_changes(changes[:_MOST_LISTED]))}</ul><p>{every}</p>"
    )


def _changes(decisions: Iterable[Decision]) -> Iterator[str]:
    for decision in decisions:
        name = escape(decision.problem)
        verb = {"accept": "accepted", "fix": "fixed", "reject": "rejected"}[decision.decision]
        yield (
            f"<li>{escape(decision.time[:10])}: {escape(decision.reviewer)} {verb} "
            f'<button data-query="{name}">{name}</button> {escape(decision.reason)}</li>'
        )
