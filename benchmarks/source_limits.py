"""What it costs to refuse oversize files and bombs, and how loading grows below the limits.

    python benchmarks/source_limits.py

Each file is made in a temporary folder and loaded in a new process, whose peak memory is its own.
It exits with 1 if a refusal is missing, or takes a second or 500 MB.
"""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from curation.records.problems import SetAside
from curation.sources import limits, load_file
from curation.sources.limits import MB

Maker = Callable[[Path], object]
PROBLEM = r"Let $a, b > 0$. Prove that $a + b \ge 2\sqrt{ab}$."
SOLUTION = r"Expand $(\sqrt{a} - \sqrt{b})^2 \ge 0$. " * 10
USUAL_ROWS = 500
LIBRARIES = {".xlsx": "openpyxl", ".parquet": "pyarrow.parquet"}


def text(content: Callable[[], str]) -> Maker:
    return lambda path: path.write_text(content(), encoding="utf-8")


def sparse(size: int) -> Maker:
    def make(path: Path) -> None:
        with path.open("wb") as stream:
            stream.truncate(size + 1)

    return make


def handout(macros: str, body: str) -> Maker:
    return text(lambda: rf"{macros} \begin{{problem}} {body} \end{{problem}}")


def zip_bomb(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as entry,
    ):
        for _ in range(limits.UNPACKED_BYTES // MB + 1):
            entry.write(bytes(MB))


def parquet(path: Path, columns: dict[str, Any]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.table(columns), path, compression="zstd")


def aliases() -> str:
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["---", "k0: &k0 x", *levels, "---", PROBLEM])


def doubling_macros() -> str:
    names = [rf"\m{'i' * n}" for n in range(41)]
    rules = (rf"\def{names[n]}{{{names[n + 1] * 2}}}" for n in range(40))
    return "".join(rules) + rf"\def{names[40]}{{x}}"


BOMBS: dict[str, Maker] = {
    "oversize.md": sparse(limits.WHOLE_FILE_BYTES),
    "oversize.tex": sparse(limits.WHOLE_FILE_BYTES),
    "oversize.json": sparse(limits.JSON_FILE_BYTES),
    "oversize.xlsx": sparse(limits.WHOLE_FILE_BYTES),
    "oversize.jsonl": sparse(limits.STREAMED_FILE_BYTES),
    "oversize.csv": sparse(limits.STREAMED_FILE_BYTES),
    "oversize.parquet": sparse(limits.STREAMED_FILE_BYTES),
    "long-row.md": text(lambda: "Prove that " + "a+" * 5 * MB + "a > 0"),
    "long-row.json": text(lambda: json.dumps([{"problem": "a+" * 25 * MB}])),
    "long-row.jsonl": text(lambda: json.dumps({"problem": "a+" * 25 * MB})),
    "long-row.csv": text(lambda: "problem\n" + "a+" * 25 * MB),
    "long-row.parquet": lambda path: parquet(path, {"problem": ["a+" * 25 * MB]}),
    "nested.json": text(lambda: "[" * MB + "]" * MB),
    "nested.jsonl": text(lambda: '{"problem": ' + "[" * 100_000 + "]" * 100_000 + "}"),
    "nested-front-matter.md": text(lambda: f"---\ntitle: {'[' * 9000}{']' * 9000}\n---\n{PROBLEM}"),
    "aliases.md": text(aliases),
    "zip-bomb.xlsx": zip_bomb,
    "endless-macro.tex": handout(r"\def\m{\m\m}", r"Prove that $\m > 0$."),
    "doubling-macros.tex": handout(doubling_macros(), r"Prove that $\m > 0$."),
}


def write_rows(path: Path, count: int) -> None:
    rows = [{"problem": f"({k}) {PROBLEM}", "solution": SOLUTION} for k in range(count)]
    table = [["problem", "solution"], *([*row.values()] for row in rows)]
    layouts = {
        ".md": "## Problem\n\n{problem}\n\n## Solution\n\n{solution}\n\n",
        ".tex": r"\begin{{problem}}{problem}\end{{problem}} \begin{{proof}}{solution}\end{{proof}}",
    }
    match path.suffix:
        case ".md" | ".tex":
            path.write_text("\n".join(layouts[path.suffix].format(**row) for row in rows))
        case ".json":
            path.write_text(json.dumps(rows, indent=1))
        case ".jsonl":
            path.write_text("\n".join(map(json.dumps, rows)))
        case ".csv":
            with path.open("w", newline="") as stream:
                csv.writer(stream).writerows(table)
        case ".parquet":
            parquet(path, {name: [row[name] for row in rows] for name in rows[0]})
        case ".xlsx":
            book = import_module("openpyxl").Workbook()
            for cells in table:
                book.active.append(cells)
            book.save(path)


def load(path: Path) -> None:
    """Runs in the child. Importing the format's library is not timed, but its memory counts."""
    if path.suffix in LIBRARIES:
        import_module(LIBRARIES[path.suffix])
    started, kept, reasons = time.process_time(), 0, set()
    for record in load_file(path):
        if isinstance(record, SetAside):
            reasons.add(record.reason)
        else:
            kept += 1
    seconds = time.process_time() - started
    # getrusage would report the parent's peak, which a child inherits.
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(json.dumps({"kept": kept, "reasons": sorted(reasons), "seconds": seconds, "mb": peak}))


def measure(path: Path) -> dict[str, Any]:
    done = subprocess.run([sys.executable, __file__, path], capture_output=True, check=True)
    path.unlink()
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def main() -> int:
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, make in BOMBS.items():
            make(path := Path(folder) / name)
            cost = measure(path)
            good = not cost["kept"] and cost["seconds"] < 1 and cost["mb"] < 500
            missed += not good
            print(
                f"{name}: {', '.join(cost['reasons']) or 'not refused'},"
                f" {cost['seconds'] * 1000:.0f} ms, {cost['mb']:.0f} MB{'' if good else ' MISSED'}"
            )
        for suffix in (".md", ".tex", ".json", ".jsonl", ".csv", ".xlsx", ".parquet"):
            costs = []
            for count in (USUAL_ROWS, 10 * USUAL_ROWS):
                write_rows(path := Path(folder) / f"rows{suffix}", count)
                cost = measure(path)
                missed += cost["kept"] != count
                costs.append(f"{cost['kept']:,} problems in {cost['seconds'] * 1000:.0f} ms")
            print(f"{suffix}: {'; '.join(costs)}")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(load(Path(sys.argv[1])) if sys.argv[1:] else main())
