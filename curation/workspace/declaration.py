"""The stages, declared once. Every dvc.yaml is generated from this; run `make lock` after an edit.

A stage's code is not listed here: `code_version` finds it from the imports.
"""

from __future__ import annotations

from dataclasses import dataclass

from curation.records.stages import STAGES

BUILD, REVIEW, PUBLISH = "dvc.yaml", "pipelines/review/dvc.yaml", "pipelines/publish/dvc.yaml"


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    desc: str
    data: tuple[str, ...] = ()
    params: tuple[str, ...] = ()
    # They stay out of DVC's cache, so no remote gets them and `dvc pull` asks for none. A stage
    # that has one leaves no entry in the run cache, which would quote `review.people`.
    outs: tuple[str, ...] = ()
    # Outputs that `dvc push` uploads. They must be fit to publish.
    shared: tuple[str, ...] = ()
    # Outputs that git keeps, and that the stage reads before it writes them again.
    remembered: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    file: str = BUILD


def _folders(*stages: str) -> tuple[str, ...]:
    return tuple(f"processed/stages/{stage}" for stage in stages)


_HARD_LIMITS = ("verify.seconds", "verify.memory_mb")
_LIMITS = ("verify.effort", *_HARD_LIMITS)
_POLICY = ("review.approvals", "review.people")

DECLARED = (
    Stage(
        "ingest",
        "Find the problems in the source files, and apply the curator's edits",
        data=("raw/problems", "raw/edits.yaml"),
        params=("sources",),
        outs=_folders("ingest"),
    ),
    Stage(
        "read",
        "Turn each text into a formal question",
        data=(*_folders("ingest"), "raw/reviews"),
        params=("review.people",),
        outs=_folders("read"),
    ),
    Stage(
        "verify",
        "Check each claim, and find its best constant, strongest relation and variants",
        data=_folders("read"),
        params=_LIMITS,
        outs=_folders("verify"),
    ),
    Stage(
        "items",
        "Check the solutions' steps, word the bound and relation items, and merge duplicates",
        # The sources give the line of a false step.
        data=(*_folders("read", "verify"), "raw/problems", "raw/releases"),
        params=_HARD_LIMITS,
        outs=_folders("items"),
    ),
    Stage(
        "tag",
        "Tag items with their theorems and structure",
        data=(*_folders("ingest", "items"), "raw/theorems"),
        outs=_folders("tag"),
    ),
    Stage(
        "split",
        "Give each family of items a split, choose among variants, and write their proofs",
        data=(
            *_folders(*STAGES[: STAGES.index("split")]),
            *("raw/reviews", "raw/releases", "raw/overlap", "raw/theorems"),
        ),
        params=("split", *_POLICY, *_LIMITS),
        outs=_folders("split"),
        remembered=("raw/built.jsonl",),
    ),
    Stage(
        "review",
        "Apply the ledger of reviewers' decisions, and write their queue",
        data=(
            *_folders(*STAGES[: STAGES.index("review")]),
            *("raw/reviews", "raw/theorems", "raw/releases"),
        ),
        params=(*_POLICY, *_LIMITS),
        outs=_folders("review"),
    ),
    Stage(
        "release",
        "Write the dataset, the key and the account of the run",
        data=("processed/stages", "raw/theorems", "raw/releases"),
        params=("release", "split.mix", "split.dev", "split.test", *_LIMITS, "review.approvals"),
        outs=(
            *("processed/key", "processed/report.txt", "processed/set_aside.jsonl"),
            "processed/warnings.txt",
        ),
        shared=("processed/release",),
        metrics=("processed/funnel.json",),
    ),
    Stage(
        "report",
        "Write the curator's page and the data of the plots",
        data=("processed/stages", "processed/funnel.json", "processed/warnings.txt", "raw/reviews"),
        params=("release.name", "release.version", "review.people"),
        outs=("processed/report.html",),
        shared=("processed/plots",),
    ),
    # These talk to a server, and run whenever their file is named. The ledger, the record and the
    # key's copy are not listed as outputs, because DVC deletes and restores outputs.
    Stage("pull", "Add the server's new decisions to the ledger", file=REVIEW),
    Stage(
        "push",
        "Send the review queue to the server",
        # Puts the build first. Unlike the queue beside it, it does not change with each decision.
        data=("processed/stages/review/counts.json",),
        file=REVIEW,
    ),
    Stage(
        "publish",
        "Publish the release on the Hub and record it, if CURATE_PUBLISH is set (`make publish`)",
        data=("processed/release/manifest.json",),
        file=PUBLISH,
    ),
)

# What people write, and a build reads.
INPUTS = (
    "params.yaml",
    *sorted({path for stage in DECLARED for path in stage.data if path.startswith("raw/")}),
)

PLOTS = {
    "funnel": "Problems kept by each stage",
    "answers": "Relation answers in train and dev",
    "constants": "Commonest bound answers in train and dev",
    "categories": "Commonest categories in train and dev",
    "evidence": "Evidence in train and dev",
}
