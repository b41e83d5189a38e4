"""The dataset card, filled in from the data. It counts nothing that a test answer decides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import indent
from typing import Any, get_args

import yaml

from curation.items.prompts import OTHER_LETTER, standard_prompt
from curation.records.items import ITEM_EVIDENCE, Item, ReviewStatus
from curation.records.licences import card_fields
from curation.release.changes import Changes
from curation.release.manifest import approvals_for_numeric
from curation.support.terminal import counted

CARD = "README.md"
_TEMPLATE = Path(__file__).with_name("card.txt")
_MOST_LISTED = 50
_DRAFT = re.compile(r"(?m)^(Version [\d.]+ \*\*Draft:\*\* .*? review\.).*$")
_OVERRIDE = " **The curator published this draft although the review policy does not allow it.**"
_EVIDENCE = {
    "certificate": "proved, and rechecked exactly from stored data",
    "solver": "proved, in part by an exact decision procedure",
    "numeric": "not proved; a search found no counterexample",
    "unverified": "not checked; the author's answer, which reviewers approved",
}
_SHORTCUTS = (
    ("relation", "blind_guess", "always the commonest option"),
    ("relation", "surface_classifier", "a classifier on surface features, cross-validated"),
    ("bound", "commonest_answer", "always the commonest constant"),
    ("bound", "equal_variables", "setting all variables equal"),
    ("bound", "end_of_range", "a variable at 0 or at an end of its range"),
    ("bound", "small_whole_numbers", "trying small whole numbers"),
    ("bound", "common_constant", "the right one of 0, 1/2, 1, 3/2, 2, 3 and 4"),
    ("bound", "any_shortcut", "the right one of those four guesses"),
)
_UNSTATED = "not stated"


def card(
    manifest: dict[str, Any],
    items: Sequence[Item],
    scores: dict[str, Any],
    since: tuple[str, Changes] | None,
) -> str:
    """`since` is the version before, and what the two public views differ in."""
    splits = manifest["splits"]
    types = Counter((item.split, item.type) for item in items)
    reviews = Counter((item.split, item.review_status) for item in items)
    awaiting = sum(item.review_status == "awaiting_review" for item in items)
    in_the_open = [item for item in items if item.split != "test"]
    evidence = Counter(item.evidence for item in in_the_open)
    body = _TEMPLATE.read_text("utf-8").format(
        name=_escaped(manifest["name"]),
        version=manifest["version"],
        license=_escaped(manifest["license"]),
        canary=manifest["canary"],
        status=f"**Draft:** {awaiting:,} of {counted(len(items), 'item')} await review."
        if manifest["draft"]
        else "No item awaits review.",
        counts=_table(
            ("split", "bound", "relation"),
            ((split, types[split, "bound"], types[split, "relation"]) for split in splits),
        ),
        evidence=_table(
            ("evidence", "meaning", "items"),
            ((level, _EVIDENCE[level], evidence[level]) for level in ITEM_EVIDENCE),
        ),
        review=_table(
            ("status", *splits),
            (
                (status, *(reviews[split, status] for split in splits))
                for status in get_args(ReviewStatus)
            ),
        ),
        numeric_policy=_numeric_policy(approvals_for_numeric(manifest)),
        bound_prompt=indent(standard_prompt("PROBLEM", "bound"), "    "),
        relation_prompt=indent(standard_prompt("PROBLEM", "relation"), "    "),
        other_letter=OTHER_LETTER.format(letter="k"),
        guessing=_guessing(scores),
        solutions=_solutions(in_the_open),
        credits=_credits(items),
        changes=_changes(*since) if since else "This is the first version.",
        errata=_errata(in_the_open),
    )
    header = yaml.safe_dump(card_header(manifest), sort_keys=False, allow_unicode=True)
    return f"---\n{header}---\n\n{body}"


def with_override(text: str, overridden: bool) -> str:
    """A draft's card, saying whether it was published against the review policy."""
    return _DRAFT.sub(lambda line: line[1] + _OVERRIDE * overridden, text, count=1)


def card_header(manifest: dict[str, Any]) -> dict[str, Any]:
    config = {
        "config_name": "default",
        # `datasets` keys its cache on this header, not on the files: new rows must change it.
        "description": f"rows {manifest['rows']}",
        "data_files": [{"split": s, "path": f"data/{s}.parquet"} for s in manifest["splits"]],
    }
    return {
        "pretty_name": manifest["name"],
        **card_fields(manifest["license"]),
        "language": ["en"],
        "task_categories": ["question-answering"],
        "tags": ["math", "inequalities"],
        "configs": [config],
    }


def _numeric_policy(needed: int) -> str:
    if not needed:
        return ""
    return (
        f"\n\nAn item with only `numeric` evidence needs {counted(needed, 'approval')} to enter. "
        "One that an earlier version holds stays without, as `awaiting_review`."
    )


def _guessing(scores: dict[str, Any]) -> str:
    rows = [
        (kind, words, scores[kind]["items"], f"{share:.0%}")
        for kind, name, words in _SHORTCUTS
        if (share := scores[kind][name]) is not None
    ]
    return _table(("type", "shortcut", "items", "score"), rows) if rows else "There are no items."


def _solutions(items: Sequence[Item]) -> str:
    every = Counter((s.writer, s.language, s.status) for item in items for s in item.solutions)
    first = Counter((s.writer, s.language, s.status) for item in items for s in item.solutions[:1])
    rows = [(*kind, count, first[kind]) for kind, count in sorted(every.items())]
    table = _table(("writer", "language", "status", "solutions", "as an item's first"), rows)
    unsolved = counted(len(items) - first.total(), "item")
    return f"{table}\n\nWithout a solution: {unsolved}."


def _credits(items: Sequence[Item]) -> str:
    sources: Counter[tuple[str, ...]] = Counter()
    authors: Counter[tuple[str, ...]] = Counter()
    for item in items:
        if item.split == "test":
            # A source is where to look the answer up, so it is named only for want of an author.
            authors.update({_stated(c.author or c.source, c.license) for c in item.credits})
        else:
            sources.update({_stated(c.source, c.author, c.license) for c in item.credits})
    parts = (
        ("Train and dev", ("source", "author"), sources),
        ("Test", ("credit",), authors),
    )
    return "\n\n".join(
        f"{title}:\n\n"
        + _table((*heads, "licence", "items"), ((*k, n) for k, n in sorted(counts.items())))
        for title, heads, counts in parts
        if counts
    )


def _stated(*values: str | None) -> tuple[str, ...]:
    return tuple(value or _UNSTATED for value in values)


def _changes(version: str, changes: Changes) -> str:
    summary = (
        f"Since version {version}: {changes.summary()}\n"
        "For test, this shows only which texts came, went or changed. "
        "A corrected test answer raises at least the minor version."
    )
    return "\n\n".join(filter(None, (summary, _list(changes.lines(), "`curate diff` lists all"))))


def _errata(items: Sequence[Item]) -> str:
    lines = [
        f"{item.id}{f' replaces {item.supersedes}' * bool(item.supersedes)}: {item.erratum}"
        for item in items
        if item.erratum
    ]
    listed = _list(lines, "the column `erratum` has all") or "None in train or dev."
    return f"{listed}\n\nErrata of test items stay with the key."


def _list(lines: Sequence[str], rest: str) -> str:
    shown = [f"- {_escaped(line)}" for line in lines[:_MOST_LISTED]]
    if more := len(lines) - len(shown):
        shown.append(f"- and {more:,} more; {rest}")
    return "\n".join(shown)


def _table(heads: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    lines = [heads, ("---",) * len(heads), *rows]
    return "\n".join(f"| {' | '.join(_escaped(str(cell)) for cell in line)} |" for line in lines)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&$])", r"\\\1", " ".join(text.split()))
