"""A made-up release, made-up responses to it, and what a site holds once it is unpacked."""

import gzip
import json
import re
from base64 import b64decode
from pathlib import Path

from typer.testing import CliRunner

from curation.cli.commands import app
from curation.records.params import Params
from curation.records.releases import FORMAT, Record
from curation.release.manifest import manifest_of, write_manifest

HOSTILE = '<img src=x onerror="window.hit=1"></script><script>window.hit=1</script>$title'
FALSE_STEP = "By AM-GM, we have\n$$a^2 + b^2 \\geq 3ab.$$\nThat settles it."


def item(split, number, **more):
    """Every other one is a relation. A bound's answer is a number that stands nowhere else."""
    base = {"train": 1000, "dev": 2000, "test": 7654000}[split]
    row = {
        "data_id": f"{split}{number:03}",
        "data_split": split,
        "problem": f"Let $a, b$ be positive real numbers. Find the largest constant $C$ such that "
        f"$(a + b)^2 \\geq C \\cdot \\frac{{ab}}{{{base + 500 + number}}}$ for all $a, b$.",
        "type": "bound",
        "answer": f"$C = {base + number}$",
        "solution": f"The {split} solution.",
        "categories": ["Means" if number % 3 else "Schur"],
        "difficulty": "easy" if number % 4 < 2 else "hard",
        "shortcuts": ["equal_variables"] if number == 0 else [],
        "credits": [{"author": "A made-up author", "license": "CC0-1.0"}],
    }
    if number % 2:
        row |= {"type": "relation", "answer": "(B) $\\geq$", "shortcuts": []}
    return row | more


TRAIN = [item("train", n) for n in range(60)]
DEV = [item("dev", n, **{"supersedes": "old"} if n == 3 else {}) for n in range(4)]
TEST = [item("test", n) for n in range(40)]
TWIN = item("dev", 98, published=False, problem="The held-back twin.", answer="$C = 8765432$")


def save(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(rows))
    return str(path)


def write_release(folder=Path("processed"), test=TEST):
    public = [
        {name: r[name] for name in ("data_id", "data_split", "problem", "type")} for r in test
    ]
    splits = {"train": TRAIN, "dev": DEV, "test": public}
    for name, rows in splits.items():
        save(folder / "release" / "json" / f"{name}.json", rows)
    sizes = {name: {"rows": len(rows), "sha256": "0" * 64} for name, rows in splits.items()}
    record = Record(FORMAT, "0.1.0", "0" * 64, "0" * 64, "0" * 64, False, ())
    write_manifest(folder / "release", manifest_of(Params(), record, sizes))
    save(folder / "key" / "key.jsonl", [*(row | {"published": True} for row in test), TWIN])


def responses(items, right=lambda number: True, text="It is plain."):
    return [
        {name: row[name] for name in ("data_id", "problem", "type")}
        | {"response": f"{text}\n\nThe answer is {row['answer'] if right(n) else wrong(row)}."}
        for n, row in enumerate(items)
    ]


def wrong(row):
    return "$C = 5$" if row["type"] == "bound" else "(C) $=$"


def run(*arguments, out="site", code=0):
    result = CliRunner().invoke(app, ["leaderboard", *map(str, arguments), "--out", str(out)])
    assert result.exit_code == code, result.output
    return result.stderr


def files_of(folder="site"):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unpacked(folder="site"):
    """Every name and text of the site, but for the font."""
    texts = []
    for name, content in files_of(folder).items():
        packed = re.search(rb'packed = "(.*)"', content)
        content = gzip.decompress(b64decode(packed[1])) if packed else content
        texts += [name, re.sub(r"base64,[^)]*", "", content.decode())]
    return "\n".join(texts)


def ranking(split, folder="site"):
    """Each row's words, in order."""
    page = Path(folder, "index.html").read_text()
    body = re.search(f'id="{split}".*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
    rows = body.replace("<wbr>", "").split("</tr>")[:-1]
    return [" ".join(re.sub("<[^>]*>", " ", row).split()) for row in rows]
