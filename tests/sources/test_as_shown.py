"""A file gives what its author sees in it, or says why not: quotation marks, Excel, macros."""

import csv
import io
import json
import random
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.records.params import load_params
from curation.records.problems import Problem
from curation.runtime.store import load_losses
from curation.sources.arguments import problems_in
from curation.stages import ingest


def outcomes(records):
    return " ".join(f"{getattr(r, 'reason', 'ok')}@{r.place.line}" for r in records)


STRAY = {
    "inside a cell of two lines": (
        'problem,author\n"Let $x \\ge 3$ be "large".\nProve that $x^2+3 \\ge 2x$.",A\n"$b>0$",B\n',
        "broken_file@2",
    ),
    "never closed": ('id,problem\n1,$x>0$\n2,"$y>0$\n3,$z>0$\n', "ok@2 broken_file@3"),
    "closed by the next cell": ('id,problem\n1,"$x>0$\n2,"$y>0$"\n3,$z>0$\n', "broken_file@2"),
    "closed by another stray": ('id,problem\n1,"$x>0$\n2,$y>0$\n3,$z>0$"\n', "broken_file@2"),
    "closed by a ditto mark": (
        'problem\tauthor\nProve $x>0$\t"\nProve $y>0$\t"\nProve $z>0$\tB\n',
        "broken_file@2",
    ),
    "never opened": ('id,problem\n1,Prove $x>0$\nif $x>1$."\n2,$y>0$\n', "broken_file@3"),
    "closed early": ('id,problem\n1,"Prove $x>0$"\nif $x>1$."\n', "broken_file@3"),
    "an umlaut": ('id,problem\n1,By H\\"older $x>0$\n2,$y>0$\n', "ok@2 ok@3"),
    "a quotation": ('id,problem\n1,Prove "$x>0$"\n2,$y>0$\n', "ok@2 ok@3"),
    "two parts": ('id,problem\n1,"Prove $x>0$.\nFor $a,b>0$, prove $a>-b$."\n', "ok@2"),
    "a solution that asks": (
        'problem,solution\nProve $x>0$.,"Well.\nSo.\nWe find $$x>0,$$ or x>0,y>0."\n',
        "ok@2",
    ),
    "two plain lines": ('problem,author\n"Let a,b>0.\nProve that a+b>0.",A\n', "ok@2"),
}


@pytest.mark.parametrize("case", STRAY)
def test_a_stray_quotation_mark_is_named_and_stops_the_file(load, case):
    content, expected = STRAY[case]
    records = load("a.csv", content)
    assert outcomes(records) == expected
    if "broken" in expected:
        assert f" {records[-1].place.line} " in records[-1].message


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", ["id problem author", "problem author", "id problem"])
def test_one_mark_more_or_less_never_swallows_or_invents_a_row(load, separator, columns):
    texts = ["Prove $x>0$.", "Let $a,b>0$.\nProve $a>-b$,\nplease.", 'Say "$y>1$"; prove it.'] * 2
    buffer = io.StringIO()
    writer = csv.DictWriter(
        buffer, columns.split(), delimiter=separator, extrasaction="ignore", lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows({"id": k, "problem": text, "author": "A"} for k, text in enumerate(texts))
    clean = buffer.getvalue()
    places = random.Random(0).sample(range(clean.index("\n") + 1, len(clean)), 60)
    spoilt = [clean[:k] + '"' + clean[k:] for k in places]
    spoilt += [clean[:k] + clean[k + 1 :] for k, mark in enumerate(clean) if mark == '"']
    for content in spoilt:
        records = load("a.csv", content)
        read = [r.text.replace('"', "") for r in records if isinstance(r, Problem)]
        assert set(read) <= {text.replace('"', "") for text in texts}, content
        assert len(records) == len(texts) or records[-1].reason == "broken_file", content


def test_text_in_a_column_without_a_name_gets_a_note(load):
    (problem,) = load("a.csv", "problem,,\nProve that $x>0$, if $x>1$,\n")
    assert "`if $x>1$` is not read" in problem.notes[0]


def workbook(*rows, change=lambda sheet: None):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(buffer)
    return buffer.getvalue()


def run(text, **font):
    return TextBlock(InlineFont(**font), text)


def up(text):
    return run(text, vertAlign="superscript")


def down(text):
    return run(text, vertAlign="subscript")


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["x + 64/x >= 2", up("4"), "."], "x + 64/x >= 2^{4}."),
        (["x", down("1"), up("2 "), "> 0"], "x_{1}^{2} > 0"),
        (["(a+b)", up("n"), run("+1.", vertAlign="superscript", b=True)], "(a+b)^{n+1}."),
        (["the 2", up("nd"), " and the n", up("th")], "the 2nd and the nth"),
        ([run("Prove", b=True, u="single"), " x > 0"], "Prove x > 0"),
    ],
)
def test_raised_and_lowered_text_is_a_power_or_an_index(load, runs, text):
    assert load("a.xlsx", workbook(["problem"], [CellRichText(runs)]))[0].text == text


def test_rich_text_among_shared_strings_as_excel_saves_it(load):
    plain, buffer = zipfile.ZipFile(io.BytesIO(workbook(["problem"], [0]))), io.BytesIO()
    strings = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><r><t>x</t></r>'
        '<r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></si></sst>'
    )
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/>'
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("xl/strings.xml", strings)
        for name in plain.namelist():
            part = plain.read(name).decode().replace('t="n"', 't="s"')
            archive.writestr(name, part.replace("<Override", listed + "<Override", 1))
    assert load("a.xlsx", buffer.getvalue())[0].text == "x^{2}"


@pytest.mark.parametrize(
    "runs",
    [
        ["x > 0.", up("1")],
        ["2", up("3"), "√x > 0"],
        ["3", up("1"), "/", down("2")],
        ["x > ", run("1", strike=True), "2"],
        ["x ", run(">", u="single"), " 0"],
        ["x ", run("³", rFont="Symbol"), " 0"],
    ],
)
def test_formatting_that_changes_the_meaning_refuses_the_cell(load, runs):
    (record,) = load("a.xlsx", workbook(["id", "problem"], [1, CellRichText(runs)]))
    assert record.reason == "bad_field"
    assert record.message.startswith("Cell B2 ")


def test_a_struck_out_cell_matters_only_where_it_is_read(load):
    def strike(sheet):
        sheet["A2"].font = sheet["B3"].font = Font(strike=True)

    content = workbook(["problem", "status"], ["x>0", "a"], ["y>0", "b"], change=strike)
    assert outcomes(load("a.xlsx", content)) == "bad_field@2 ok@3"


@pytest.mark.parametrize(
    ("value", "pattern", "answer", "said"),
    [
        (1 / 3, "# ?/?", "1/3", ""),
        (-7 / 3, "# ??/??", "-7/3", ""),
        (0.5, "# ?/?", "0.5", ""),
        (0.25, "0%", "0.25", ""),
        (1000, "#,##0", "1000", ""),
        (0.125, "0.00", "0.125", "shows something else"),
        (2, '0"π"', "2", "shows something else"),
        (2**0.5, "# ?/?", None, "Cell B2 shows a fraction that is rounded"),
        (45293, "d-mmm", None, "Cell B2 holds a date"),
        ("=1/4", "General", None, "Cell B2 holds the formula `=1/4` with no saved value"),
    ],
)
def test_an_answer_that_is_a_number(load, value, pattern, answer, said):
    def formatted(sheet):
        sheet["B2"].number_format = pattern

    (record,) = load("a.xlsx", workbook(["problem", "answer"], ["x", value], change=formatted))
    assert getattr(record, "answer", None) == answer
    told = record.message if answer is None else "".join(record.notes)
    assert said in told if said else not told


@pytest.mark.parametrize(
    ("saved", "answer", "said"),
    [
        ("0.30000000000000004", "0.3", ""),
        ("0", "0", "save 0 for every formula"),
        ("0.33333333333333331", None, "rounded 0.333333333333333"),
    ],
)
def test_the_saved_value_of_a_formula(load, saved, answer, said):
    plain = zipfile.ZipFile(io.BytesIO(workbook(["problem", "answer"], ["x", 77])))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in plain.namelist():
            formula = f"<f>C1</f><v>{saved}</v>".encode()
            archive.writestr(name, plain.read(name).replace(b"<v>77</v>", formula))
    (record,) = load("a.xlsx", buffer.getvalue())
    assert getattr(record, "answer", None) == answer
    told = record.message if answer is None else "".join(record.notes)
    assert said in told if said else not told


def test_a_merged_cell_holds_for_each_row_beside_it(load):
    def merge(sheet):
        for area in ("A1:C1", "B3:B4", "C3:C4", "A5:A6", "E1:XFD1048576"):
            sheet.merged_cells.add(area)

    rows = [["Inequality"], ["problem", "answer", "domain"], ["x", 2], ["y", 9], ["z"], ["unseen"]]
    rows[1][2], rows[2] = "default_domain", ["x", 2, "positive"]
    x, y, z = load("a.xlsx", workbook(*rows, change=merge))
    assert (x.answer, x.notes, z.text, z.answer) == ("2", (), "z", None)
    assert (y.answer, y.default_domain) == ("2", "positive")
    assert y.notes == ("The answer is that of B3, which is merged into this row.",)


def test_what_is_hidden_is_set_aside_and_a_hidden_column_gets_a_note(load):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True
        sheet.column_dimensions.group("B", "C", hidden=True)
        drafts = sheet.parent.copy_worksheet(sheet)
        drafts.title, drafts.sheet_state = "Drafts", "hidden"

    table = [["problem", "scratch", "answer"], ["x", 1, 2], ["y"], ["z"]]
    records = load("a.xlsx", workbook(*table, change=hide))
    assert outcomes(records) == "ok@2 hidden@3 ok@4 hidden@2 hidden@3 hidden@4"
    assert records[0].notes == ("The answer is read from C2, whose column is hidden.",)
    assert (records[2].id, records[3].place.file) == ("a-3", "a.xlsx[Drafts]")


@pytest.mark.parametrize(
    "answer",
    ["proof", "notfound", "Not found.", "N/A", "None", "-", "TBD", r"$\text{Proof}$", "略"],
)
def test_a_placeholder_answer_gets_a_note(load, answer):
    (problem,) = load("a.jsonl", json.dumps({"problem": "x", "answer": answer}))
    assert f"`{answer}` is a placeholder" in problem.notes[0]


@pytest.mark.parametrize("answer", ["", None, "NaN", "-1", "n/2", "(F) None of the above"])
def test_other_answers_get_none(load, answer):
    assert load("a.jsonl", json.dumps({"problem": "x", "answer": answer}))[0].notes == ()


def test_notes_reach_the_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "params.yaml").write_text("{}")
    (tmp_path / "raw/problems").mkdir(parents=True)
    path = tmp_path / "raw/problems/a.csv"
    path.write_text("problem,answer\nProve that $x^2 \\ge 0$ for all real $x$.,See solution\n")
    note = "The answer `See solution` is a placeholder, so no given answer is checked."
    result = json.loads(CliRunner().invoke(app, ["check", str(path), "--json"]).stdout)
    assert (result["verdict"], result["notes"]) == ("confirmed", [note])
    assert note in CliRunner().invoke(app, ["check", str(path)]).stdout
    ingest.run(load_params())
    assert [loss.message for loss in load_losses(["ingest"], "notes")] == [note]


def test_struck_out_markdown_is_refused(load):
    texts = ["Let $a>0$ ~~and $a<1$~~.", "Let <del>$a<1$</del>.", "Let $a>0, ~~b>0,~~c>0$."]
    records = load("a.md", "".join(f"# Problem {k}\n{text}\n" for k, text in enumerate(texts, 1)))
    assert outcomes(records) == "bad_field@1 bad_field@3 ok@5"


def test_a_32_bit_answer_is_the_number_that_was_stored(load, tmp_path):
    table = pa.table({"problem": ["x", "y"], "answer": pa.array([0.1, None], pa.float32())})
    pq.write_table(table, tmp_path / "a.parquet")
    assert [problem.answer for problem in load("a.parquet")] == ["0.1", None]


USE, MEANT = r"Prove that $\sq{a} \ge 0$.", r"Prove that $a^2 \ge 0$."
SQ = r"\newcommand{\sq}[1]{#1^2}"
MACROS = {
    "bare.md": f"{SQ}\n\n{USE}",
    "inline.md": f"${SQ}$ {USE}",
    "display.md": f"$$\n{SQ}\n% \\renewcommand{{\\sq}}[1]{{#1^3}}\n$$\n\n## Problem\n{USE}",
    "brackets.md": f"## Problem\n\\( \\def\\sq#1{{#1^2}} \\)\n{USE}",
    "fenced.md": f"```math\n{SQ}\n```\n{USE}",
    "in-the-formula.md": USE.replace("$", f"${SQ}", 1),
    "pandoc.md": f"---\nheader-includes:\n  - {SQ}\n---\n{USE}",
    "block.md": f"---\nmacros: |\n  {SQ}\n---\n{USE}",
    "one-line.md": f"---\npreamble: {SQ}\n---\n{USE}",
    "myst.md": f"---\nmath:\n  '\\sq': '#1^2'\n---\n{USE}",
    "mathjax.md": f"---\nmathjax:\n  macros:\n    sq: ['#1^2', 1]\n---\n{USE}",
    "row.jsonl": json.dumps({"problem": f"$${SQ}$$\n{USE}"}),
    "row.csv": f"problem\n{SQ} {USE}\n",
}


@pytest.mark.parametrize("name", MACROS)
def test_macros_without_a_preamble(load, name):
    assert [problem.text for problem in load(name, MACROS[name])] == [MEANT]


def test_macros_in_a_typed_problem():
    text = r"\DeclareMathOperator{\tg}{tan} \def\h{\frac12} $$\tg \h$$ $$\h$$"
    (problem,) = problems_in([text])
    assert problem.text == r"$$\operatorname{tan} \frac12$$ $$\frac12$$"
    assert outcomes(problems_in([r"\def\a{\a\a} Prove that $\a > 0$."])) == "too_large@1"


def test_markdown_macros_hold_from_their_definition_on_and_move_no_line(load):
    lines = [r"$$\newcommand{\k}{", "2", r"}\def\loop{\loop\loop}$$", "## Problem 1", r"$x>\k$"]
    lines += ["## Problem 2", r"$\loop$", "## Problem 3", r"\renewcommand{\k}{3} $x>\k$"]
    lines += ["---", "id: last", r"answer: \k", "---", r"$y>\k$", "## Solution", r"$\k$"]
    records = load("a.md", "\n".join(lines))
    assert outcomes(records) == "ok@4 too_large@6 ok@8 ok@14"
    assert ["".join(records[k].text.split()) for k in (0, 2, 3)] == ["$x>2$", "$x>3$", "$y>3$"]
    assert (records[3].answer, records[3].solutions) == ("3", ("$3$",))


def test_a_rows_macros_reach_its_answer_and_no_other_row(load):
    rows = [{"problem": f"{SQ} {USE}", "answer": r"\sq{2}"}, {"problem": USE}]
    first, second = load("a.json", json.dumps(rows))
    assert (first.answer, second.text) == ("2^2", USE)
