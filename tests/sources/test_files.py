"""Files as people save them, files that are broken, and files that are too much."""

import csv
import datetime
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curation.records.problems import Problem
from curation.sources import SettingsError, check_patterns, limits, load_folder, parse_settings

TEXT = "Let $a, b > 0$; prove that\n$\\frac{a}{b} \\ne 0$."
ROWS = [
    {"id": "7", "problem": TEXT, "solution": 'By "Hölder".'},
    {"id": "8", "problem": "$x^2 \\ge 0$", "solution": ""},
]
TABLE = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
GOOD = '{"problem": "$x > 0$"}'


def delimited(table, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(table)
    return buffer.getvalue()


def workbook(*tables):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for table in tables:
        sheet = book.create_sheet()
        for row in table:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet(rows):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), buffer, compression="zstd")
    return buffer.getvalue()


def outcomes(records):
    return " ".join(f"{getattr(r, 'reason', 'ok')}@{r.place.line}" for r in records)


SAVED = {
    "clean.jsonl": LINES,
    "bom-crlf.JSONL": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "utf16.jsonl": LINES.encode("utf-16"),
    "utf16-no-mark.jsonl": LINES.encode("utf-16-be"),
    "joined.jsonl": LINES.replace("\n", ""),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "lines.json": LINES,
    "wrapped.json": json.dumps({"version": 1, "problems": ROWS}),
    "by-id.json": json.dumps(
        {r["id"]: {"Question": r["problem"], "proof": r["solution"]} for r in ROWS}
    ),
    "columns.json": json.dumps({k: dict(enumerate(r[k] for r in ROWS)) for k in ROWS[0]}),
    "trailing-commas.json": json.dumps(ROWS).replace('"}', '",}').replace("]", ",]"),
    "clean.csv": delimited(TABLE),
    "windows.csv": delimited(TABLE, ";").encode("cp1252"),
    "tabs.csv": delimited(TABLE, "\t").encode("utf-16"),
    "title.tsv": delimited(
        [["Week 1"], [], [" ID", "Question ", "PROOF"], ["", ""], *TABLE[1:]], "\t"
    ),
    "header-again.csv": delimited([*TABLE[:2], TABLE[0], TABLE[2]]),
    "sheets.xlsx": workbook([["Week 1"], [], TABLE[0], [7, *TABLE[1][1:]]], [TABLE[0], TABLE[2]]),
    "topic.csv": delimited([[*TABLE[0], "topic"], *([*row, "Inequality"] for row in TABLE[1:])]),
    "one-word-title.csv": delimited([["Inequality"], *TABLE]),
    "fenced.csv": f"```csv\n{delimited(TABLE)}```\n",
    "fenced.json": f"```json\n{json.dumps(ROWS, indent=1)}\n```\n",
    "fenced.jsonl": f"```\n// exported\n{LINES}```\n",
    "spaces.jsonl": LINES.replace("Let ", "Let\xa0").replace("that", "that  "),
    "notes.xlsx": workbook([["Read me first"]], TABLE),
    "clean.parquet": parquet(ROWS),
    "two.md": f'\ufeff---\nID: 7\n---\n{TEXT}\n## Proof\nBy "Hölder".\n'
    "---\nid: 8\n---\n$x^2 \\ge 0$".replace("\n", "\r\n"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_problems(load, name):
    assert [(p.id, p.text, p.solutions) for p in load(name, SAVED[name])] == [
        ("7", TEXT, ('By "Hölder".',)),
        ("8", "$x^2 \\ge 0$", ()),
    ]


def between_good_rows(row):
    return f"[\n{GOOD},\n{row},\n{GOOD}\n]"


def zip_bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (limits.UNPACKED_BYTES + 1))
    return buffer.getvalue()


def repeated_value():
    buffer = io.BytesIO()
    column = pa.DictionaryArray.from_arrays([0] * 1000, ["x" * 20_000_000])
    table = pa.table({"problem": column})
    pq.write_table(table, buffer, store_schema=False, dictionary_pagesize_limit=1 << 30)
    return buffer.getvalue()


def problems(*bodies):
    return "".join(f"\n\\begin{{problem}}{body}\\end{{problem}}" for body in bodies)


DOUBLING = "".join(
    rf"\def\{a}{{\{b}\{b}}}"
    for a, b in zip("abcdefghijklmnopqrstuvw", "bcdefghijklmnopqrstuvwx", strict=True)
)
BAD = {
    "empty.md": ("", "empty_file@1"),
    "blank.json": (" []\n", "empty_file@1"),
    "header.csv": ("problem\n", "empty_file@1"),
    "scan.pdf": ("%PDF", "unsupported_file@1"),
    "missing.md": (None, "broken_file@1"),
    "binary.csv": (workbook(TABLE), "broken_file@1"),
    "text.xlsx": ("problem\n", "broken_file@1"),
    "cut.parquet": (parquet(ROWS)[:-20], "broken_file@1"),
    "line.jsonl": (f'{GOOD}\n{{"problem": \n3\n{GOOD}', "ok@1 broken_row@2 broken_row@3 ok@4"),
    "quote.json": (between_good_rows('{"problem": "5" x"}'), "ok@2 broken_row@3 ok@4"),
    "brace.json": (between_good_rows('{"problem": "x"'), "ok@2 broken_row@3 ok@4"),
    "cut.json": (f'[\n{GOOD},\n{{"problem": "Let', "ok@2 broken_row@3"),
    "unclosed.json": (f"[\n{GOOD},\n", "ok@2 broken_file@2"),
    "sqrt.json": (between_good_rows(r'{"problem": "$\sqrt2$"}'), "ok@2 unescaped_backslash@3 ok@4"),
    "cut-by-id.json": (f'{{"a": {GOOD}, "b": ', "broken_row@1"),
    "twice.jsonl": ('{"problem": "a", "problem": "b"}', "broken_row@1"),
    "both.jsonl": ('{"problem": "a", "question": "b"}', "ambiguous_columns@1"),
    "other.jsonl": ('{"text": "a"}\n{"problem": null}', "no_problem@1 no_problem@2"),
    "object.jsonl": ('{"problem": {"a": 1}}', "bad_field@1"),
    "gbk.csv": ("problem\n求证不等式\n$x>0$\n".encode("gbk"), "bad_encoding@2 ok@3"),
    "comma.csv": ("id,problem\n1,Let $a,b>0$\n2,$x>0$\n", "broken_row@2 ok@3"),
    "quote.csv": ('id,problem\n1,"open\n2,$x>0$\n', "broken_file@2"),
    "no-header.csv": ("1,$x>0$\n", "no_problem@1"),
    "date.xlsx": (
        workbook([["problem", "answer"], ["x", datetime.date(2020, 1, 2)]]),
        "bad_field@2",
    ),
    "no-header.xlsx": (workbook([["$x>0$"]], TABLE[:2]), "no_problem@1 ok@2"),
    "unclosed.md": ("---\ntitle: T\n\n$x>0$", "broken_file@1"),
    "mistyped.md": ("---\ndefualt_domain: positive\n---\n$x>0$", "bad_field@1"),
    "domain.md": ("---\ndefault_domain: big\n---\n$x>0$", "bad_field@4"),
    "escape.md": ('---\nformal: "\\frac12 > 0"\n---\n$x>0$', "unescaped_backslash@4"),
    "one-for-two.md": (
        "---\nanswer: 1\n---\n# Problem 1\nx\n# Problem 2\ny",
        "bad_field@4 bad_field@6",
    ),
    "aliases.md": ("---\na: &a [x, x]\nb: &b [*a, *a]\n---\n$x>0$", "broken_file@3"),
    "deep.md": ("---\na: " + "[" * 500 + "]" * 500 + "\n---\n$x>0$", "too_large@1"),
    "deep.json": ("[" * 100_000, "too_large@1"),
    "deep.jsonl": (f'{GOOD}\n{{"a": {"[" * 100_000}\n{GOOD}', "ok@1 too_large@2 ok@3"),
    "long.jsonl": (lambda: f'{{"problem": "{"x" * 3_000_000}"}}\n{GOOD}', "too_large@1 ok@2"),
    "large.tex": (lambda: b"x" * (limits.WHOLE_FILE_BYTES + 1), "too_large@1"),
    "bomb.xlsx": (zip_bomb, "too_large@1"),
    "bomb.parquet": (lambda: parquet([{"problem": "x" * 20_000_000}]), "too_large@1"),
    "repeated.parquet": (repeated_value, "too_large@1"),
    "loop.tex": (r"\def\a{\a}" + problems(r"\a", "$x>0$"), "too_large@2 ok@3"),
    "doubling.tex": (DOUBLING + problems(r"\a", "$x>0$"), "too_large@2 ok@3"),
    "growing.tex": (r"\def\a#1{\a{#1#1#1#1}}" + problems(r"\a x", "$x>0$"), "broken_row@2 ok@3"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_set_aside_and_the_rest_goes_on(load, tmp_path, name):
    content, expected = BAD[name]
    records = load(name, content() if callable(content) else content)
    assert outcomes(records) == expected
    assert str(tmp_path) not in repr(records)


@pytest.mark.parametrize("command", ["frac", "beta", "right", "times", "neq", "ne", "theta", "to"])
def test_a_backslash_that_json_swallowed_is_named(load, command):
    (record,) = load("a.jsonl", f'{{"problem": "$a \\{command} 1$"}}')
    assert record.reason == "unescaped_backslash"
    assert f"`\\{command}`" in record.message


@pytest.mark.parametrize(
    "text", ["$$\ne^x > 0$$", "$d +\ne + f$", "is\nless than", "$a$\n\tto $b$"]
)
def test_real_line_breaks_and_tabs_are_no_damage(load, text):
    assert load("a.jsonl", json.dumps({"problem": text}))[0].text == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_that_is_not_utf8_gets_a_note(load, encoding):
    text = "By Hölder, a²b + b²c >= 3·abc."
    (problem,) = load("a.md", text.encode(encoding))
    assert problem.text == text
    assert f"read as {encoding}." in problem.notes[0]
    assert load("a.md", text.encode("utf-8-sig"))[0].notes == ()


@pytest.mark.parametrize("encoding", ["mac_roman", "gbk", "big5"])
def test_a_sign_in_another_encoding_is_never_misread(load, encoding):
    sign = "≦" if encoding == "big5" else "≤"
    content = f"problem\nProve that 0 < a {sign} b.\n$x>0$\n".encode(encoding)
    assert outcomes(load("a.csv", content)) == "bad_encoding@2 ok@3"


def test_an_encoding_can_be_named(load):
    assert load("a.md", "求证 a≥0".encode("gbk"), encoding="gbk")[0].text == "求证 a≥0"


def test_a_line_break_typed_into_a_json_string_costs_no_row(load):
    rows = load("a.json", f'[{{"problem": "$a^{{2\n}} > 0$", "id": "x"}},\n{GOOD}]')
    assert [(p.text, p.place.line) for p in rows] == [("$a^{2\n} > 0$", 1), ("$x > 0$", 3)]


def test_a_fence_inside_a_longer_one_is_text(load):
    text = "# Problem 1\nProve $a>0$.\n````\n```\n# Problem 9\n```\n````\n# Problem 2\nProve $b>0$."
    assert outcomes(load("a.md", text)) == "ok@1 ok@8"


def test_a_quoted_fence_ends_where_it_is_closed(load):
    text = "# Problem 1\n> Prove that\n> ```math\n> a>0\n> ```\n\n# Problem 2\nProve $b>0$."
    assert [p.text for p in load("a.md", text)] == ["Prove that\n$$\na>0\n$$", "Prove $b>0$."]


def test_front_matter_stays_as_typed(load):
    matter = (
        "id: 010\ntitle: A: b\nformal: |a| >= a\nauthor: [A, B]\nlicence: MIT\ndomain: Positive"
    )
    (p,) = load("a.md", f"---\n{matter}\ntags: [x]\n---\nText.", license="CC0", split="test")
    assert (p.id, p.title, p.formal, p.author) == ("010", "A: b", "|a| >= a", "A, B")
    assert (p.license, p.default_domain, p.split) == ("MIT", "positive", "test")


OPTIONS = ["(A) $\\leq$", "(B) $\\geq$"]
LISTED = "a () b\n\nOptions:\n\n(A) $\\leq$\n\n(B) $\\geq$"


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("a () b", OPTIONS, LISTED),
        ("a () b", json.dumps(OPTIONS), LISTED),
        ("a () b", repr(OPTIONS), LISTED),
        ("a () b", ["$\\leq$", "$\\geq$"], LISTED),
        (LISTED, OPTIONS, LISTED),
        ("a > C", float("nan"), "a > C"),
        ("a > C", "NaN", "a > C"),
    ],
)
def test_ineqmath_rows(load, text, choices, expected):
    theorems = {"Theorem 1": {"Nickname": ["AM-GM"]}, "Others": None}
    row = {"data_id": 3, "problem": text, "choices": choices, "theorems": theorems}
    (p,) = load("a.json", json.dumps([{**row, "solution": ["x", "y"], "answer": 0.5}]))
    assert (p.id, p.text, p.answer) == ("3", expected, "0.5")
    assert (p.solutions, p.theorems) == (("x", "y"), ("AM-GM",))


def test_the_solutions_of_our_own_release(load):
    row = {"problem": "P", "solutions": [{"text": "S", "steps": []}, {"text": None}]}
    (problem,) = load("rows.jsonl", json.dumps(row))
    assert problem.solutions == ("S",)


def test_filtered_rows_are_counted(load):
    text = "q,kind\nProve x,A\nProve y,B\nCount z,a\n"
    rules = {"columns": {"problem": "q"}, "where": {"kind": "a"}, "contains": {"q": ["prove"]}}
    assert outcomes(load("a.csv", text, **rules)) == "ok@2 filtered@3 filtered@4"


def test_a_folder_has_unique_ids_and_settings_by_path(tmp_path):
    (tmp_path / "book").mkdir()
    for name in ("a.jsonl", "book/b.jsonl"):
        (tmp_path / name).write_text('{"id": 1, "problem": "x"}\n' * 2)
    (tmp_path / ".gitkeep").touch()
    settings = {"defaults": {"author": "A"}, "files": {"book": {"split": "train"}}}
    records = load_folder(tmp_path, parse_settings(settings))
    assert [(r.id, r.author, r.split) for r in records] == [
        ("1", "A", None),
        ("1@a.jsonl", "A", None),
        ("1@book/b.jsonl", "A", "train"),
        ("1@book/b.jsonl:2", "A", "train"),
    ]


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"default": {}}, "Did you mean `defaults`"),
        ({"files": {"a.tex": {"auhtor": "A"}}}, "a.tex has no key `auhtor`. Did you mean `author`"),
        ({"defaults": {"default_domain": "postive"}}, "Did you mean `positive`"),
        ({"defaults": {"columns": {"problme": "q"}}}, "Did you mean `problem`"),
        ({"defaults": {"encoding": "klingon"}}, "no text encoding"),
        ({"hub": [{"dataset": "a/b", "revision": "main"}]}, "commit id or a tag"),
        ({"hub": {"dataset": "a/b"}}, "must be a list"),
    ],
)
def test_a_mistyped_setting_is_named(section, message):
    with pytest.raises(SettingsError, match=message):
        parse_settings(section)


def test_heavy_libraries_wait_for_their_format():
    code = "import sys, curation.sources; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "datasets", "markdown_it", "openpyxl", "pyarrow", "yaml"} & set(loaded)


def test_the_starter_corpus_is_whole_and_credited():
    corpus = list(load_folder(Path(__file__).parents[2] / "raw/problems/starter"))
    assert len({problem.text for problem in corpus}) == len(corpus) >= 60
    for problem in corpus:
        assert isinstance(problem, Problem)
        assert problem.solutions
        assert "model-written" in problem.author
        assert problem.license == "Apache-2.0"


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [("comissioned", "`commissioned`"), ("commissioned/a.tex", "`commissioned/a.md`"), ("*.x", "")],
)
def test_a_pattern_that_matches_no_file_is_an_error(tmp_path, pattern, advice):
    (tmp_path / "commissioned").mkdir()
    (tmp_path / "commissioned/a.md").write_text("Prove that $x^2 > -1$.")
    files = {name: {"split": "test"} for name in ("commissioned/", "*.md")}
    check_patterns(tmp_path, parse_settings({"files": files}))
    with pytest.raises(SettingsError, match=f"matches no file.*{advice}"):
        check_patterns(tmp_path, parse_settings({"files": {**files, pattern: {"split": "test"}}}))
