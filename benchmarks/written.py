"""What share of the proved claims gets a written proof, and what the step checker makes of those.

    python benchmarks/written.py DATA [--every K] [--keep FILE] [--read-back N] [--page FILE]

It verifies every K-th row of the two textbooks, IneqMath's train and dev, the forum problems and
the extrema. If the file of --keep exists, as this script or proving.py wrote it, its verdicts are
used instead. --read-back checks the steps of N first proofs picked at random, and --page typesets
40 of them to be read.
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.proving import SETS, verdicts
from benchmarks.verification import PROVED, load
from curation.html.maths import font_css, typeset
from curation.items.endings import bound_ending, relation_ending
from curation.records.items import Finding
from curation.records.verdicts import Budget, Verdict
from curation.solutions.steps import check_steps
from curation.solutions.writing import written_proofs
from curation.statement.codec import expr_from_json, from_json
from curation.statement.model import Question
from curation.statement.prose import question_text
from curation.verification.checker.answers import read_point

UNSOLVED = ("proofs/workbook.jsonl", "extrema/math.jsonl")


def verified(arguments):
    if arguments.keep and arguments.keep.exists():
        return load(arguments.keep)[:: arguments.every]
    rows = [
        {"answer": None, **row, "key": f"{Path(file).stem}-{k}"}
        for files in (*SETS.values(), UNSOLVED)
        for file in files
        for k, row in enumerate(load(arguments.data / file))
    ]
    (results,) = verdicts(rows[:: arguments.every], [Path(__file__).resolve().parents[1]])
    if arguments.keep:
        arguments.keep.write_text("".join(f"{json.dumps(result)}\n" for result in results))
    return results


def findings(results):
    """Those that are proved, except the (F) items, which their two points solve."""
    for result in results:
        for part in result["parts"]:
            stored = part.get("certificate")
            proved = part["verdict"] == "confirmed" and part["evidence"] in PROVED
            if proved and "holds" in stored and stored.get("relation") != "F":
                names = ("equality", "above", "below", "limit")
                fields = {name: read_point(stored[name]) for name in names if stored.get(name)}
                if "constant" in stored:
                    fields["constant"] = expr_from_json(stored["constant"])
                fields |= {"relation": stored.get("relation"), "certificate": stored}
                verdict = Verdict("confirmed", part["evidence"], "proved", "", **fields)
                yield result["key"], Finding(from_json(Question, part["question"]), verdict)


def shares(found):
    counts, seconds, written = Counter(), [], []
    for key, finding in found:
        start = time.process_time()
        proofs = written_proofs(finding, Budget())
        seconds.append(time.process_time() - start)
        written += [(key, finding, proof) for proof in proofs[:1]]
        for name in (key.split("-")[0], "all"):
            counts.update({(name, "proved"): 1, (name, "one"): bool(proofs)})
            counts[name, "more"] += len(proofs) > 1
    for name in sorted({name for name, _ in counts}):
        proved, one, more = (counts[name, column] for column in ("proved", "one", "more"))
        print(f"{name:10} {one} of {proved} written ({one / proved:.0%}), {more} in several ways")
    print(
        f"CPU seconds: median {statistics.median(seconds):.2f}, "
        f"mean {statistics.mean(seconds):.2f}, most {max(seconds):.1f}"
    )
    return written


def read_back(written):
    counts = Counter()
    for key, finding, proof in written:
        for step in check_steps(proof, [finding.question]):
            counts[step.status] += 1
            if step.status != "proved":
                print(f"  {key} {step.status}: {' '.join(step.text.split())[:150]} ({step.reason})")
    print(f"{len(written)} proofs, {counts.total()} steps: {dict(counts)}")


def page(written):
    sections = []
    for key, finding, proof in written:
        ending = bound_ending(finding)[0] if finding.question.constant else relation_ending(finding)
        question = question_text(finding.question).split("Determine the correct")[0]
        solution = typeset(f"{proof}\n\n{' '.join(ending)}")
        sections.append(f"<section><b>{key}</b><i>{typeset(question)}</i>{solution}</section>")
    return (
        f"<!doctype html><meta charset=utf-8><style>{font_css('body')}</style>{''.join(sections)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="K")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--read-back", type=int, default=100, metavar="N")
    parser.add_argument("--page", type=Path, metavar="FILE")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    written = shares(findings(verified(arguments)))
    random.Random(arguments.seed).shuffle(written)
    if arguments.page:
        arguments.page.write_text(page(written[:40]), "utf-8")
    read_back(written[: arguments.read_back])


if __name__ == "__main__":
    main()
