r"""Whether every problem of a handout is found and paired with its own solution.

    python benchmarks/handouts.py DATA

DATA holds handouts/*.tex. The expected problems come from a line-by-line count that shares no code
with the product and fits only these files: each problem, example or exercise environment with the
solution or proof that opens next, and each \ii item under a heading that announces problems.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from curation.records.problems import Problem
from curation.sources import load_file


def squeezed(text: str) -> str:
    return re.sub(r"\s+|\\qedhere", "", text)


def expected(path: Path) -> dict[int, list[str]]:
    """Each problem's line, with its solutions."""
    lines = [re.sub(r"(?<!\\)%.*", "", line) for line in path.read_text("utf-8").split("\n")]
    problems: dict[int, list[str]] = {}
    owner: list[str] = []
    listing = False
    for number, line in enumerate(lines, 1):
        if "section{" in line:
            listing = bool(re.search("Problems|練習題", line))
        elif re.search(r"\\begin\{(problem|example|exercise)\}", line) or (
            listing and "\\ii " in line
        ):
            owner = problems[number] = []
        elif "\\begin{theorem}" in line:
            owner = []
        elif found := re.search(r"\\begin\{(solution|proof)\}", line):
            owner.append(squeezed("".join(lines[number:]).partition(f"\\end{{{found[1]}}}")[0]))
    return problems


def seconds_for(path: Path, copies: int) -> float:
    head, _, rest = path.read_text("utf-8").partition("\\begin{document}")
    body = rest.partition("\\end{document}")[0] * copies
    with tempfile.TemporaryDirectory() as folder:
        longer = Path(folder) / path.name
        longer.write_text(f"{head}\\begin{{document}}{body}\\end{{document}}", "utf-8")
        start = time.process_time()
        list(load_file(longer))
        return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for path in sorted((parser.parse_args().data / "handouts").glob("*.tex")):
        key = expected(path)
        records = list(load_file(path))
        found = {
            record.place.line: [squeezed(solution) for solution in record.solutions]
            for record in records
            if isinstance(record, Problem)
        }
        print(
            f"{path.name}: found {len(found.keys() & key)} of {len(key)}; "
            f"rightly paired {sum(found.get(line) == own for line, own in key.items())} "
            f"({sum(map(bool, key.values()))} have a solution); "
            f"other records {len(records) - len(found.keys() & key)}; ms at 1, 10, 100 copies:",
            *(f"{1000 * seconds_for(path, copies):.0f}" for copies in (1, 10, 100)),
        )


if __name__ == "__main__":
    main()
