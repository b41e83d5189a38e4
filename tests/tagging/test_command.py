import json

from typer.testing import CliRunner

from curation.cli.commands import app
from curation.support.validation import validate

PROBLEM = r"Let $x > 0$. Prove that $x^2 + 2 > 2x$."
ROWS = [
    {"data_id": 7, "problem": PROBLEM, "solution": "By Chebyshev.", "theorems": ["Schur"]},
    {"data_id": 8, "problem": PROBLEM, "solution": r"Add 1 to $x^2 + 1 \geq 2x$."},
    {"data_id": 9, "problem": PROBLEM},
]


def tag(folder, lines, *options):
    path = folder / "rows.jsonl"
    path.write_text("\n".join(lines), "utf-8")
    return CliRunner().invoke(app, ["tag", str(path), *options])


def test_json_lines_ignore_a_rows_own_tags(tmp_path):
    result = tag(tmp_path, map(json.dumps, ROWS), "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    for row in rows:
        validate("tags", row, "the output")
    assert [(r["id"], r["theorems"], r["categories"], r["ineqmath_categories"]) for r in rows] == [
        ("7", ["chebyshev"], ["Chebishev's Inequality"], ["Chebishev's Inequality"]),
        ("8", ["am-gm"], ["Inequality Between Means"], []),
        ("9", [], [], []),
    ]
    assert result.exit_code == 0


def test_a_broken_row_is_reported_and_the_rest_are_tagged(tmp_path):
    result = tag(tmp_path, ["{broken", json.dumps(ROWS[1])])
    assert "rows.jsonl:1" in result.stdout
    assert r"AM-GM inequality, used in the step: x^2 + 1 \geq 2x" in result.stdout
    assert result.exit_code == 1


def test_a_missing_file_is_an_error():
    result = CliRunner().invoke(app, ["tag", "no such file"])
    assert result.exit_code == 2
    assert "no file or folder" in result.stderr
