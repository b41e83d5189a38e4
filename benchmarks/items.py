"""How many problems give both items, and how far the items can be guessed.

    python benchmarks/items.py DATA [--every N] [--keep FOLDER [--no-build]] [--page FILE]

It runs the real `dvc repro` on DATA/proofs/*.jsonl and DATA/ineqmath/train.json. If scikit-learn
is installed, a random forest also tries the relation items, with each side's tokens as further
features, which the balancing never saw.
"""

import argparse
import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from pipeline import prepare, repro

from curation.html.maths import typeset_inline
from curation.items.surface import surface
from curation.records.items import Item, Study
from curation.records.problems import Problem
from curation.records.stages import STAGES
from curation.release.funnel import guessing_text
from curation.release.guessing import fold_of, guessing
from curation.release.rows import full_row
from curation.runtime.store import folder_of, load, loss_rows
from curation.support.jsonl import read_lines
from curation.support.typesetting import typesetting_fault
from curation.tagging.catalogue import load_catalogue
from curation.verification.checker.lengths import classical_length

TRAIN = "train.json"
SHOWN = 40
STYLE = """<!doctype html><meta charset="utf-8"><style>
body {font: 15px serif; margin: 1em} section {border-top: 2px solid; break-inside: avoid}
math {font-family: "Latin Modern Math", math} small {color: #555} .generated {color: #04a}
</style>"""


def yields(label: str, ids: set[str], items: Sequence[Item]) -> None:
    """The funnel of these problems alone."""
    print(f"\n== {label}: {len(ids)} problems")
    left = len(ids)
    gaps: dict[str, str] = {}
    for stage in STAGES[:-1]:
        ended = [r for r in read_lines(folder_of(stage) / "set_aside.jsonl") if r["id"] in ids]
        left -= len(ended)
        reasons = dict(Counter(loss["reason"] for loss in ended).most_common())
        print(f"{stage:<8}{left:>5} kept  {reasons or ''}")
        for loss in (*ended, *read_lines(folder_of(stage) / "notes.jsonl")):
            if stage == "items" and "variant" not in loss["message"][:12]:
                gaps.setdefault(loss["id"], f"{loss['message'].split()[1]}: {loss['reason']}")
    types: dict[str, set[str]] = defaultdict(set)
    for item in items:
        for credit in item.credits:
            types[credit.problem_id].add(item.type)
    confirmed = ids & {
        studied.problem.id
        for studied in load("verify", Study)
        if any(part.claim.verdict.verdict == "confirmed" for part in studied.parts)
    }
    single = [problem for problem in confirmed if len(types[problem]) < 2]
    pairs = len(confirmed) - len(single)
    print(f"Both items: {pairs} of {len(confirmed)} confirmed, {pairs / len(confirmed):.1%}")
    print("Missing:", dict(Counter(gaps.get(problem) for problem in single).most_common()))


def forest(items: Sequence[Item]) -> str:
    try:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.model_selection import PredefinedSplit, cross_val_predict
    except ImportError:
        return "not run, as scikit-learn is not installed"
    examples = []
    for item in items:
        features: dict[str, object] = dict(surface(item))
        for k, side in enumerate(item.problem.split("$$")[1].split(r"\quad () \quad")):
            features[f"{k} length"] = len(side)
            features |= Counter(f"{k} {t}" for t in re.findall(r"\\[a-z]+|\d+|[-+^(]", side))
        examples.append(features)
    answers = [item.option for item in items]
    guesses = cross_val_predict(
        RandomForestClassifier(300, random_state=0),
        DictVectorizer(sparse=False).fit_transform(examples),
        answers,
        cv=PredefinedSplit([fold_of(item) for item in items]),
    )
    return f"{sum(guesses == answers) / len(items):.0%}"


def solutions(items: Sequence[Item]) -> None:
    """Of the proved items that are released, or are held back as twins."""
    proved = [item for item in items if item.is_proved]
    kinds = {
        "proved items": proved,
        "those released": [item for item in proved if not item.held_back],
        "those not (F)": [item for item in proved if item.option != "F"],
    }
    for name, members in kinds.items():
        writers = [{s.writer for s in i.solutions if s.status == "complete"} for i in members]
        some, counts = sum(map(bool, writers)), Counter(w for found in writers for w in found)
        print(
            f"{name} with a complete solution: {some} of {len(members)}, "
            f"{some / max(len(members), 1):.1%}; by writer: {dict(sorted(counts.items()))}"
        )
    classical = [
        item
        for item in proved
        for key in ("classical", "holds")
        if any(map(classical_length, (item.certificate or {}).get(key, ())))
    ]
    tagged = {item.id: bool(item.tags) for item in classical}
    print(f"items with a classical proof that have a tag: {sum(tagged.values())} of {len(tagged)}")
    notes = loss_rows(("items", "split"), "notes")
    print("notes:", dict(Counter(n["reason"] for n in notes if n["reason"].endswith("solution"))))


def report() -> list[Item]:
    items = list(load("review", Item))
    files = {problem.id: problem.place.file for problem in load("ingest", Problem)}
    yields("the proofs alone", {i for i, file in files.items() if file != TRAIN}, items)
    yields("the proofs and IneqMath's train rows", set(files), items)

    released = [item for item in items if not item.held_back]
    made = [item for item in load("tag", Item) if item.evidence != "unverified"]
    # From before review, which leaves out the unproved items.
    families = {c.problem_id: item.family for item in load("split", Item) for c in item.credits}
    faithful = [
        replace(item, family=families[item.credits[0].problem_id])
        for item in made
        if not item.distance
    ]
    sets = {split: [i for i in released if i.split == split] for split in ("train", "dev", "test")}
    sets |= {"train and dev": sets["train"] + sets["dev"], "all splits": released}
    sets["the faithful items, unbalanced"] = faithful
    print("\n== Guessing")
    for name, members in sets.items():
        relations = [item for item in members if item.type == "relation"]
        print(*guessing_text(guessing(members), name), sep="\n")
        print(f"  {len(relations)} relation items, {len(members) - len(relations)} bound items.")
        if len(relations) >= 100:
            print(f"  Random forest: {forest(relations)}.")

    print("\n== Variants and solutions")
    for name, members in (("verified", made), ("released", released)):
        print(f"{name}:", dict(Counter(i.variant for i in members if i.type == "relation")))
    notes = loss_rows(("items", "split"), "notes")
    print("lost:", dict(Counter(n["reason"] for n in notes if "variant" in n["message"][:12])))
    print("evidence:", dict(Counter(item.evidence for item in released)))
    print("solution status:", dict(Counter(item.solution_status for item in released)))
    solutions(items)
    texts = {s.text for item in released for s in item.solutions if s.text and s.problem_id}
    faulty = sum(typesetting_fault(text) is not None for text in texts)
    print(f"authors' solutions with a formula that does not typeset: {faulty} of {len(texts)}")
    return released


def page(items: Sequence[Item]) -> str:
    """Some items of every variant and solution status, to be read in a browser."""
    book, seen = load_catalogue(), Counter[tuple[str, str, str]]()
    ranked = []
    for item in sorted(items, key=lambda item: item.id):
        seen[kind := (item.type, item.variant, item.solution_status)] += 1
        ranked.append((seen[kind] / (3 if item.type == "bound" else 1), item))
    sections = [STYLE]
    for _, item in sorted(ranked, key=lambda pair: pair[0])[:SHOWN]:
        row = full_row(item, book)
        steps = row["solutions"][0]["steps"] if item.solutions else []
        steps = steps or [{"origin": "generated", "text": text} for text in item.ending]
        about = (
            item.credits[0].problem_id,
            item.variant_note,
            item.solution_status,
            item.solution_note,
        )
        sections.append(
            f"<section><small>{typeset_inline(' | '.join(filter(None, about)))}</small>"
            f"<p>{typeset_inline(item.problem)}<ol>"
            + "".join(
                f"<li class={step['origin']}>{typeset_inline(step['text'])}" for step in steps
            )
            + "</ol></section>"
        )
    return "\n".join(sections)


def thin_out(folder: Path, every: int) -> None:
    for path in folder.glob("*.jsonl"):
        path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[::every]))
    rows = json.loads((folder / TRAIN).read_bytes())
    (folder / TRAIN).write_text(json.dumps(rows[::every], indent=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="build in this folder, and leave it there")
    parser.add_argument(
        "--no-build", action="store_true", help="report on the kept folder as it is"
    )
    parser.add_argument("--page", type=Path, help=f"write {SHOWN} typeset items to this HTML file")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth row of a file")
    arguments = parser.parse_args()
    if arguments.no_build and not arguments.keep:
        parser.error("--no-build needs --keep")
    with tempfile.TemporaryDirectory() as folder:
        workspace = arguments.keep or Path(folder)
        if not arguments.no_build:
            proofs = sorted((arguments.data / "proofs").glob("*.jsonl"))
            prepare(workspace, [*proofs, arguments.data / "ineqmath" / TRAIN])
            thin_out(workspace / "raw/problems", arguments.every)
            print(f"Built in {repro(workspace):.0f} s")
        with chdir(workspace):
            text = page(report())
    if arguments.page:
        arguments.page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
