"""Books in several files, loose or in an archive, and plain text."""

import io
import stat
import zipfile

import pytest

from curation.records.problems import Place, Problem
from curation.records.steps import Step
from curation.solutions.flaws import place_of
from curation.sources import check_patterns, limits, load_folder, parse_settings, skipped_line
from curation.sources.arguments import problems_in


def main(body, preamble=""):
    return f"\\documentclass{{book}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def problem(text):
    return f"\\begin{{problem}}{text}\\end{{problem}}\n"


BOOK = {
    "main.tex": main("\\input{ch/tasks}\n\\include{ch/answers}", "\\input{macros}"),
    "macros.tex": "\\newcommand{\\half}{\\frac12}\\newtheorem{aufgabe}{Problem}",
    "ch/tasks.tex": "\\chapter{Problems}\n"
    "\\begin{aufgabe}\\label{a}Prove $1 > \\half$.\\end{aufgabe}\n% A comment\n"
    + problem("\\label{b}Prove $2 > \\half$."),
    "ch/answers.tex": "\\chapter{Solutions}\n"
    "\\begin{proof}[Solution to Problem~\\ref{b}]Second.\\end{proof}\n"
    "\\begin{proof}[Solution to Problem~\\ref{a}]First,\nso $1 > 3$.\\end{proof}",
}
READ = [
    ("ch/tasks-1", "ch/tasks.tex:2", r"Prove $1 > \frac12$.", "First,\nso $1 > 3$."),
    ("ch/tasks-2", "ch/tasks.tex:4", r"Prove $2 > \frac12$.", "Second."),
]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def found(records):
    return [
        (r.id, str(r.place), *((r.text, *r.solutions) if isinstance(r, Problem) else (r.reason,)))
        for r in records
    ]


def test_a_book_is_read_once_by_its_folder_or_its_main_file(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, BOOK))
    assert found(load_folder(tmp_path)) == READ
    assert found(problems_in(["main.tex"])) == found(problems_in(["."])) == READ


def test_in_a_workspace_a_chapter_is_checked_as_a_part_of_its_book(tmp_path, monkeypatch):
    write(tmp_path / "raw/problems", BOOK)
    settings = "sources: {books: true, files: {main.tex: {license: MIT}}}"
    monkeypatch.chdir(write(tmp_path, {"params.yaml": settings}))
    problems = list(problems_in(["raw/problems/ch/tasks.tex"]))
    assert [(one.text, one.license) for one in problems] == [(row[2], "MIT") for row in READ]


def test_an_older_workspace_keeps_its_ids_and_texts_and_is_told(tmp_path):
    write(tmp_path, BOOK)
    records = list(load_folder(tmp_path, parse_settings({})))
    kept = [one for one in records if isinstance(one, Problem)]
    assert found(kept) == [("ch/tasks-1", "ch/tasks.tex:4", r"Prove $2 > \half$.")]
    (told,) = [one for one in records if one not in kept and one.reason == "not_loaded"]
    assert "`books: true`" in told.message
    assert list(load_folder(tmp_path, parse_settings({"books": False}))) == [
        one for one in records if one is not told
    ]


def test_two_editions_share_a_chapter(tmp_path):
    pupils = main("\\input{ch/tasks}", "\\input{macros}")
    assert found(load_folder(write(tmp_path, BOOK | {"a-pupils.tex": pupils}))) == READ


@pytest.mark.parametrize(
    "command",
    [r"\input ch/one ", r"\input{./ch/one.tex}", r"\subfile{ch/one}", r"\import{ch/}{one}"],
)
def test_ways_to_load_a_chapter(tmp_path, command):
    chapter = "\\documentclass[../main]{subfiles}\n\\begin{document}\n"
    chapter += problem("Let \\input{domain}. Prove $\\x$.") + "\\end{document}" + problem("No.")
    files = {"main.tex": main(command + problem("Last."), "\\def\\x{x>0}"), "ch/one.tex": chapter}
    last, first = load_folder(write(tmp_path, files | {"ch/domain.tex": "$x>1$\n"}))
    assert found([last]) == [("main-1", "main.tex:3", "Last.")]
    assert str(first.place) == "ch/one.tex:3"
    assert " ".join(first.text.split()) == "Let $x>1$ . Prove $x>0$."


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gone", "no such file"),
        ("../secret", "outside"),
        ("link", "outside"),
        ("main", "main.tex loads main.tex"),
        (r"\dir/a", "macro"),
    ],
)
def test_what_is_not_followed_is_named_and_shifts_no_id(tmp_path, name, cause):
    write(tmp_path, {"secret.tex": problem("Secret."), "raw/a.tex": ""})
    (tmp_path / "raw/link.tex").symlink_to("../secret.tex")
    write(tmp_path, {"raw/main.tex": main(f"\\input{{{name}}}\n" + problem("Kept."))})
    fault, kept = problems_in([str(tmp_path / "raw/main.tex")])
    assert (fault.reason, fault.place.line, kept.id) == ("not_loaded", 3, "main-1")
    assert cause in fault.message


def test_a_file_that_the_preamble_lacks_is_a_note(tmp_path):
    (only,) = load_folder(write(tmp_path, {"a.tex": main(problem("Kept."), "\\input{xy}")}))
    assert "a.tex:1, `\\input{xy}` is not followed" in only.notes[0]


def test_inputs_that_multiply_are_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr("curation.sources.latex.inputs.BOOK_INPUTS", 20)
    files = {f"{n}.tex": f"\\input{{{n + 1}}}" * 10 for n in range(9)} | {"9.tex": "x"}
    assert any("A book may load" in one.message for one in load_folder(write(tmp_path, files)))


@pytest.mark.parametrize("prefix", ["", "b.zip/"])
def test_a_false_step_is_placed_in_its_own_chapter(tmp_path, prefix):
    first, _ = load_folder(write(tmp_path, {"b.zip": zipped(BOOK)} if prefix else BOOK))
    (text,) = first.solutions
    step = Step(text="1 > 3", status="refuted", start=text.index("1 > 3"))
    at = place_of(text, step, first.place, tmp_path, first.elsewhere)
    assert at == Place(f"{prefix}ch/answers.tex", 4)


def test_an_archive_is_read_as_a_folder(tmp_path):
    files = BOOK | {"main.tex": BOOK["main.tex"].replace("input{macros}", "usepackage{own}")}
    files["own.sty"] = files.pop("macros.tex")
    write(tmp_path, {"b.zip": zipped(files | {"frog.jpg": "", "__MACOSX/._main.tex": "x"})})
    settings = parse_settings({"files": {"b.zip/ch": {"author": "A"}}})
    check_patterns(tmp_path, settings)
    records = list(load_folder(tmp_path, settings))
    assert found(records) == [(f"b.zip/{a}", f"b.zip/{b}", *rest) for a, b, *rest in READ]
    assert {one.author for one in records} == {"A"}
    assert skipped_line(tmp_path).endswith("support files: b.zip/own.sty, b.zip/frog.jpg")


LINK = zipfile.ZipInfo("link.tex")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (LINK, "good.tex", "A link"),
        ("inner.zip", "PK", "inside an archive"),
        ("big.tex", " " * 2 * limits.MB, "times its packed size"),
        ("a/" * 30 + "b.tex", "x", "folders deep"),
        ("good.tex/b.tex", "x", "twice"),
        ("n" * 300 + ".tex", "x", "cannot be unpacked"),
        ("old.doc", "x", "docx"),
    ],
    ids=range(7),
)
def test_a_bad_member_costs_only_itself(load, name, content, cause):
    good, bad = load("b.zip", zipped({"good.tex": problem("Kept."), name: content}))
    assert good.text == "Kept."
    assert bad.place.file.startswith("b.zip/")
    assert cause in bad.message


@pytest.mark.parametrize("name", ["../out.tex", "a/../../out.tex", "..\\out.tex", "C:/a.tex", None])
def test_an_archive_never_writes_outside_its_folder(tmp_path, load, monkeypatch, name):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (refused,) = load("b.zip", zipped({name or str(tmp_path / "out.tex"): problem("Out.")}))
    assert "leads out of the archive" in refused.message
    assert list(tmp_path.iterdir()) == [tmp_path / "b.zip"]


def test_a_member_cannot_load_what_lies_beside_its_archive(tmp_path, load):
    beside = write(tmp_path, {"beside.tex": problem("Beside.")}) / "beside.tex"
    records = load("b.zip", zipped({"main.tex": main(f"\\input{{{beside}}}")}))
    assert [one.reason for one in records] == ["not_loaded", "no_problem"]


def test_archives_that_are_refused_whole(load):
    many = zipped({f"{n}.tex": "" for n in range(limits.ARCHIVE_MEMBERS + 1)})
    contents = (many, zipped(BOOK)[:-30], zipped({}))
    reasons = [one.reason for content in contents for one in load("b.zip", content)]
    assert reasons == ["too_large", "broken_file", "empty_file"]


A, B = "Let x > 0. Prove that x + 1 > 1.", "For y > 1, show that y > 0."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Week 1\n\n{A}\n\n{B}\n", [(3, A), (5, B)]),
        (f"{A}\n{B}", [(1, A), (2, B)]),
        (f"1) {A}\n2) {B}\n\nSOLUTIONS\n\n1) So.\n2) Thus.", [(1, A, "So."), (2, B, "Thus.")]),
        (f"Problem 1: {A}\nSolution: So.\n\nProblem 2\n{B}", [(1, A, "So."), (4, B)]),
        # Apart, the second would lose a hypothesis.
        (f"{A}\n\nProve that 2x > x.", [(1, f"{A}\n\nProve that 2x > x.")]),
        (f"{A}\nIf also x > 2, prove x > 1.", [(1, f"{A}\nIf also x > 2, prove x > 1.")]),
    ],
)
def test_plain_text(load, text, expected):
    assert [(one.place.line, one.text, *one.solutions) for one in load("a.txt", text)] == expected


def test_a_terminals_colours_hide_no_label(load):
    text = f"Problem 1. {A}\n\nSolution. Square it.\n\n\x1b[1;32mProblem 2.\x1b[0m {A}"
    assert [(one.text, one.solutions) for one in load("a.txt", text)] == [
        (A, ("Square it.",)),
        (A, ()),
    ]


def test_a_licence_is_no_problem(load):
    assert [one.reason for one in load("LICENSE.txt", A)] == ["unsupported_file"]
