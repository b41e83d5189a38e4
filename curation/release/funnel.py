"""The account of a run: DVC's metrics, and the same as text for the curator."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from curation.records.items import ITEM_EVIDENCE, Item
from curation.records.params import PROBLEMS, Mix
from curation.records.problems import SetAside, Split
from curation.records.repairs import Repair
from curation.release.guessing import guessing
from curation.splitting.balance import misses
from curation.support.terminal import counted, printable

_WHY_WAITING = {
    "numeric": ("item", "with only numeric evidence, which is no proof (review.approvals.numeric)"),
    "unverified": ("item", "with only the author's answer (review.approvals.unverified)"),
    "twins": ("held-back twin", "of dev and test, for the same reasons"),
}


def in_the_open(items: list[Item]) -> list[Item]:
    """Those whose answers are published."""
    return [item for item in items if item.split != "test" and not item.held_back]


def funnel(
    stages: dict[str, dict[str, Any]],
    items: list[Item],
    scores: dict[str, Any] | None = None,
    waiting: dict[str, int] | None = None,
) -> dict[str, Any]:
    """These figures are kept in git, so none may depend on a released test item's secrets.

    Outlines of items will do, given the `scores` that `guessing` finds on the whole ones.
    """
    types: dict[str, set[str]] = defaultdict(set)
    for item in items:
        for credit in item.credits:
            types[credit.problem_id].add(item.type)
    published = [item for item in items if not item.held_back]
    splits = Counter(item.split for item in published)
    answered = in_the_open(items)
    evidence = Counter(item.evidence for item in answered)
    solutions = Counter(item.solution_status for item in answered)
    arrived = len(types)
    return {
        "stages": stages
        | {"release": {"in": arrived, "kept": arrived, "set_aside": 0, "reasons": {}}},
        "problems_with_a_pair": sum(len(kinds) == 2 for kinds in types.values()),
        "families": len({item.family for item in items}),
        "items": {split: splits[split] for split in get_args(Split)},
        "held_back": len(items) - len(published),
        "awaiting_review": sum(item.review_status == "awaiting_review" for item in published),
        "waiting": waiting or dict.fromkeys(_WHY_WAITING, 0),
        "evidence": {level: evidence[level] for level in ITEM_EVIDENCE},
        "solutions": {status: solutions[status] for status in ("complete", "partial", "none")},
        "guessing": scores or guessing(answered),
    }


def funnel_text(metrics: dict[str, Any]) -> str:
    lines = [f"{'problems':<9}{'in':>8}{'kept':>8}{'set aside':>11}"]
    for stage, counts in metrics["stages"].items():
        lines.append(f"{stage:<9}{counts['in']:>8,}{counts['kept']:>8,}{counts['set_aside']:>11,}")
        for reason, count in Counter(counts["reasons"]).most_common():
            lines.append(f"{count:>36,}  {reason}")
    kept, pairs = metrics["stages"]["release"]["kept"], metrics["problems_with_a_pair"]
    families = counted(metrics["families"], "family", "families")
    lines += [
        "",
        f"Kept: {counted(kept, 'problem')} in {families}; "
        f"{pairs:,} with both items, {kept - pairs:,} with one.",
        f"Released items: {_listed(metrics['items'])}. "
        f"Held back as twins of dev and test items: {metrics['held_back']:,}.",
        f"Evidence in train and dev: {_listed(metrics['evidence'])}.",
        f"Solutions in train and dev: {_listed(metrics['solutions'])}.",
        *guessing_text(metrics["guessing"], "train and dev"),
    ]
    if empty := [split for split, count in metrics["items"].items() if not count]:
        lines.append(f"Left out of the release for want of items: {', '.join(empty)}.")
    if awaiting := metrics["awaiting_review"]:
        lines.append(f"The release is a draft, with {counted(awaiting, 'item')} awaiting review.")
    return "\n".join([*lines, *waiting_text(metrics)])


def waiting_text(metrics: dict[str, Any]) -> list[str]:
    causes = [
        f"  {counted(count, noun)} {why}"
        for name, (noun, why) in _WHY_WAITING.items()
        if (count := metrics.get("waiting", {}).get(name))
    ]
    return ["Left out until reviewers approve them:", *causes] if causes else []


def guessing_text(scores: dict[str, Any], where: str) -> list[str]:
    def listed(kind: str, **names: str) -> str:
        shares = ((words, scores[kind].get(key)) for key, words in names.items())
        return ", ".join(f"{words} {share:.0%}" for words, share in shares if share is not None)

    relation = listed(
        "relation", blind_guess="best blind guess", surface_classifier="surface classifier"
    )
    bound = listed(
        "bound",
        commonest_answer="commonest answer",
        equal_variables="equal variables",
        any_shortcut="any guess",
    )
    answers = _listed({f"({option})": n for option, n in scores["relation"]["answers"].items()})
    lines = [f"Relation answers in {where}: {answers}; {relation}."] if relation else []
    return lines + ([f"Shortcuts for bound items in {where}: {bound}."] if bound else [])


def mix_warnings(items: list[Item], mix: Mix) -> list[str]:
    """For the curator alone, since they speak of test answers too."""
    released = [item for item in items if item.type == "relation" and not item.held_back]
    return [
        f"({option}) answers {share:.0%} of the relation items in {split}, outside "
        f"{mix.least:.0%} to {mix.most:.0%}: too few items have a variant and are free to change."
        for split in get_args(Split)
        for option, share in misses((i for i in released if i.split == split), mix).items()
    ]


def losses_text(
    heading: str, count: int, losses: Iterable[SetAside], repairs: Mapping[str, Sequence[Repair]]
) -> Iterator[str]:
    """In pieces, since a mined corpus loses most of its rows."""
    yield f"== {heading}: {count:,} =="
    for loss in losses:
        # A Hub dataset's rows have no file here.
        local = (PROBLEMS / loss.place.path.partition("/")[0]).exists()
        place = f"{PROBLEMS}/{loss.place}" if local else str(loss.place)
        lines = [f"{place} {loss.id} [{loss.stage}: {loss.reason}]", loss.message]
        if loss.witness:
            point = ", ".join(f"{name} = {value}" for name, value in loss.witness.items())
            lines.append(f"Counterexample: {point}")
        for number, repair in enumerate(repairs.get(loss.id, ()), 1):
            lines.append(f"Repair {number}: {repair.change}")
        yield "\n\n" + "\n    ".join(map(printable, lines))


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
