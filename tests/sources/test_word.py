"""Word handouts, through the real pandoc. Remake docs/week1.docx from week1.md with pandoc."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from curation.records.problems import Problem
from curation.sources import limits, load_file

WEEK1 = Path(__file__).parents[2] / "docs/week1.docx"
SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
CLAIM = "Let x > 0. Prove that x + 1 > 1."
UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
BOX = f"<w:r><w:pict><w:txbxContent><w:p><w:r><w:t>{CLAIM}</w:t></w:r></w:p></w:txbxContent></w:pict></w:r>"  # noqa: E501
OBJECT, PICTURE = "<w:r><w:object/></w:r>", "<w:r><w:drawing/></w:r>"
STYLES = """
<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>
<w:style w:styleId="Task"><w:pPr><w:numPr><w:numId w:val="2"/></w:numPr></w:pPr></w:style>
<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>"""
NUMBERING = """
<w:abstractNum w:abstractNumId="1">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum>
<w:abstractNum w:abstractNumId="2">
<w:lvl w:ilvl="0"><w:start w:val="7"/><w:lvlText w:val="Exercise %1"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="2"/></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="1"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""
NOTES = """
<w:footnote w:id="1"><w:p><w:r><w:t>From our 2019 contest.</w:t></w:r></w:p></w:footnote>
<w:footnote w:id="2"><w:p><w:r><w:t>All numbers are positive.</w:t></w:r></w:p></w:footnote>"""


def r(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def m(text, look=""):
    return f"<m:r><w:rPr>{look}</w:rPr><m:t>{escape(text)}</m:t></m:r>"


def math(*parts):
    return f"<m:oMath>{''.join(parts)}</m:oMath>"


def p(*runs, style="", item=0, depth=0):
    look = f'<w:pStyle w:val="{style}"/>' * bool(style)
    look += f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{item}"/></w:numPr>' * bool(item)
    inside = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{look}</w:pPr>{inside}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{p(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def docx(*body):
    parts = {"styles": STYLES, "numbering": NUMBERING, "footnotes": NOTES}
    parts["document"] = f"<w:body>{''.join(body)}</w:body>"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{xml}</w:{name}>")
    return packed.getvalue()


def problem(*runs):
    """As the first of two, so that a test also sees that the second is spared."""
    return docx(p(r("Problem 1", "<w:b/>"), " ", *runs), p(f"Problem 2. {CLAIM}"))


def found(records):
    return [(str(one.place).removeprefix("a.docx"), one.text, *one.solutions) for one in records]


def test_the_tutorials_handout_is_read_with_its_equations():
    problems = list(load_file(WEEK1))
    assert [one.id for one in problems] == [f"week1-{n}" for n in range(1, 7)]
    assert all(len(one.solutions) == 1 and not one.notes for one in problems)
    assert str(problems[3].place) == "week1.docx[Problem 4]:12"
    assert problems[3].text.endswith("Prove that\n\n$$\\frac{4}{a} + \\frac{9}{b} \\geq 25.$$")


LAYOUTS = {
    "numbered, with solutions apart": (
        [
            p("Problems", style="TOC1"),
            p("Week 1", style="berschrift1"),
            p("Prove that x > y.", item=1),
            p(),
            p("Prove that y > z.", item=1),
            p(r("Solutions", "<w:b/>")),
            p("First.", item=3),
            p("Second.", item=3),
        ],
        [
            ("[Problem 1]:2", "Prove that x > y.", "First."),
            ("[Problem 2]:3", "Prove that y > z.", "Second."),
        ],
    ),
    "a style that prints the label": (
        [p(CLAIM, style="Task"), p(CLAIM, style="Task"), p("Solution to Exercise 7: Clear.")],
        [("[Exercise 7]:1", CLAIM, "Clear."), ("[Exercise 8]:2", CLAIM)],
    ),
    "parts": (
        [p("Prove for x > 1:", item=1), p("x > 0", item=1, depth=1), p("x > -1", item=1, depth=1)],
        [("[Problem 1]:1", "Prove for x > 1:\n\n(a) x > 0\n\n(b) x > -1")],
    ),
    "a label cut into runs, and a line break": (
        [p(r("Prob", "<w:b/>"), r("lem 4 ", "<w:b/>"), CLAIM, "<w:r><w:br/></w:r>", "Proof: So.")],
        [("[Problem 4]:1", CLAIM, "So.")],
    ),
    "a table for layout": (
        [table(["1", CLAIM], ["2.", "Prove that y > z."])],
        [("[Problem 1]:2", CLAIM), ("[Problem 2]:4", "Prove that y > z.")],
    ),
    "a table with a header": (
        [table(["No.", "Solution", "Problem", "Points"], ["5", "Clear.", CLAIM, "3"])],
        [("[Problem 5]:7", CLAIM, "Clear.")],
    ),
    "a statement in a heading's style": (
        [p(CLAIM, style="berschrift1", item=1), p("Solution. So.")],
        [("[Problem 1]:1", CLAIM, "So.")],
    ),
    "no labels": (
        [p(CLAIM), p("For y > 1, show that y > 0.")],
        [
            ("[Let x > 0. Prove that x + 1...]:1", CLAIM),
            ("[For y > 1, show that y > 0.]:2", "For y > 1, show that y > 0."),
        ],
    ),
}


@pytest.mark.parametrize(("body", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(load, body, expected):
    assert found(load("a.docx", docx(*body))) == expected


FRACTION = f"<m:f><m:num>{m('1')}</m:num><m:den>{m('x')}</m:den></m:f>"


def squared(*base):
    return f"<m:sSup><m:e>{''.join(base)}</m:e><m:sup>{m('2')}</m:sup></m:sSup>"


SHOWN = {
    "$2a^{2} + b^{2} - 10^{2}$": [
        math(squared(m("2a")), squared(m("+"), m("b")), squared(m("-10")))
    ],
    "$(a + b)^{2}$": [math(squared(m("(a+b)")))],
    "x_{1}^{2} > 0": ["x", r("1", DOWN), r("2", UP), " > 0"],
    "x^{10}, y": ["x", r("1", UP), r("0,", UP + "<w:i/>"), " y"],
    "x ≥ 0": ["x ", '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', " 0"],
    "α ≤ 1": [r("a £ 1", '<w:rFonts w:ascii="Symbol"/>')],
    "x > 9": ["x > ", f"<w:del>{r('10')}</w:del><w:ins>{r('9')}</w:ins>"],
    "$x > 9$": [math(m("x>"), f"<w:del>{m('10')}</w:del><w:ins>{m('9')}</w:ins>")],
    "$\\frac{1}{x}$ $y$": [math(FRACTION), math(m("y"))],
    "x > 1": ["x > 1", '<w:r><w:footnoteReference w:id="1"/></w:r>'],
}


@pytest.mark.parametrize(("text", "runs"), SHOWN.items(), ids=range(len(SHOWN)))
def test_text_is_read_as_it_is_shown(load, text, runs):
    first, second = load("a.docx", problem("Prove ", *runs))
    assert (first.text, second.text, second.notes) == (f"Prove {text}", CLAIM, ())
    assert bool(first.notes) == ("<w:del>" in runs[-1] or "footnote" in runs[-1])


REFUSED = {
    "MathType": OBJECT,
    "picture": PICTURE,
    "text box": BOX,
    "struck-out text, `x < 1`": r("x < 1", "<w:dstrike/>"),
    "struck-out text, `y`": r("y", '<w:rStyle w:val="Gone"/>'),
    "struck-out text, `x+1`": math(m("x"), m("+1", "<w:strike/>")),
    "hidden text": r("x < 1", "<w:vanish/>"),
    "underlined >": r(">", '<w:u w:val="single"/>'),
    "raised or lowered": r(" ") + r("3", UP),
    "off the line": r("2", '<w:position w:val="6"/>'),
    "symbol font": '<w:r><w:sym w:font="Wingdings" w:char="F0B3"/></w:r>',
    "field": r"<w:r><w:instrText>EQ \f(1,2)</w:instrText></w:r>",
    "footnote": '<w:r><w:footnoteReference w:id="2"/></w:r>',
    "converted whole": math(m("x"), f"<m:unknown>{m('+1')}</m:unknown>"),
}


@pytest.mark.parametrize(("cause", "run"), REFUSED.items(), ids=REFUSED)
def test_nothing_is_dropped_from_a_statement(load, cause, run):
    first, second = load("a.docx", problem(CLAIM, run))
    assert (first.reason, str(first.place)) == ("bad_field", "a.docx[Problem 1]:1")
    assert cause in first.message
    assert (second.id, second.text) == ("a-2", CLAIM)


def test_an_object_costs_only_what_holds_it(load):
    body = p(PICTURE), p(f"Problem 1. {CLAIM}"), p("Solution. By ", OBJECT)
    (only,) = load("a.docx", docx(*body))
    assert (only.text, only.solutions) == (CLAIM, ())
    assert "A solution is left out" in only.notes[0]
    assert "a picture or shape in paragraph 1" in only.notes[1]


def test_objects_in_a_list_or_its_lead_in_are_refused(load):
    items = [p("Prove that ", OBJECT, item=1), p("Prove that ", OBJECT, item=1)]
    lead_in = [p("Throughout, ", OBJECT), p(CLAIM, item=1), p(CLAIM, item=1)]
    for body in (items, lead_in):
        assert [one.reason for one in load("a.docx", docx(*body))] == ["bad_field"] * 2


@pytest.mark.parametrize(
    ("name", "content", "reason", "words"),
    [
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0", "broken_file", "password"),
        ("a.docx", lambda: docx("<w:p>"), "broken_file", "save it again"),
        ("a.docx", docx, "empty_file", "no problems"),
        ("a.docx", lambda: docx(" " * limits.WORD_PART_BYTES), "too_large", "32 MB"),
        ("a.docx", lambda: docx("<w:sdt>" * 5000, "</w:sdt>" * 5000), "too_large", "nested"),
        ("a.pdf", lambda: b"%PDF", "unsupported_file", "convert it to Markdown"),
        *((f"a.{s}", lambda: b"x", "unsupported_file", "docx") for s in ("doc", "odt", "rtf")),
    ],
)
def test_files_that_are_not_read_say_what_to_do(load, name, content, reason, words):
    (record,) = load(name, content())
    assert not isinstance(record, Problem)
    assert record.reason == reason
    assert words in record.message


def test_the_stage_fails_without_pandoc_so_that_nothing_is_cached(tmp_path):
    (tmp_path / "raw/problems").mkdir(parents=True)
    (tmp_path / "raw/problems/week1.docx").write_bytes(WEEK1.read_bytes())
    (tmp_path / "params.yaml").write_text("sources: {}")
    # An empty package hides the extra's, where that is installed.
    (tmp_path / "pypandoc.py").touch()
    variables = {"PATH": "", "PYTHONPATH": str(WEEK1.parents[1])}
    command = [sys.executable, "-m", "curation.stages", "ingest"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode != 0
    assert "week1.docx: Word's equations are read by pandoc" in " ".join(done.stderr.split())
    assert not (tmp_path / "processed/stages/ingest/counts.json").exists()
