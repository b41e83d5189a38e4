from pathlib import Path

import pytest

from curation.editing.applying import edited
from curation.editing.file import load_edits, parse
from curation.editing.writing import with_entry
from curation.records.edits import Edit, fingerprint
from curation.records.problems import Place, Problem, SetAside
from curation.support.errors import CannotRun
from curation.workspace.pipeline import TEMPLATE

EMPTY = (TEMPLATE / "edits.yaml").read_text()


@pytest.fixture(autouse=True)
def in_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raw").mkdir()


def loaded(text):
    Path("raw/edits.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_edits()


@pytest.mark.parametrize("name", ["007", "1.10", "1e3", "no", "null", "12:30", "2024-01-02"])
def test_a_value_is_the_text_as_typed(name):
    (edit,) = loaded(f"edits:\n- problem: {name}\n  was: 000000000012\n  exclude: no")
    assert (edit.problem, edit.was, edit.exclude) == (name, "000000000012", "no")


@pytest.mark.parametrize(
    "typed", [r"$a \ne b$", r"'$a \ne b$'", r'"$a \\ne b$"', "|\n   $a \\ne b$"]
)
def test_backslashes_survive(typed):
    text = f"\ufeffedits:\n- problem: a\n  restate: {typed}\n".replace("\n", "\r\n")
    assert loaded(text)[0].restate == r"$a \ne b$"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (r'restate: "\frac12"', r"`\frac` loses its backslash"),
        (r'restate: "a \ne b"', r"`\ne` loses its backslash"),
        (r'restate: "a \ge b"', "single quotes"),
        ("restate: Prove: a > b", "single quotes"),
        ("restate: {a} ", "A text must stand here"),
        ("restate: !so it is", "single quotes"),
        ("problem: b", "also on line 2"),
        ("exclude:", "has no value"),
        ("exclude: # why", "has no value"),
        ("splt: test", "Did you mean `split`?"),
        ("split: tset", "Did you mean `test`?"),
        ("keep: maybe", "cannot be `maybe`"),
        ("was: abc", "3f2a9c0d1b7e"),
    ],
)
def test_a_fault_names_its_line(line, said):
    with pytest.raises(CannotRun, match=r"^raw/edits\.yaml:3\b") as error:
        loaded(f"edits:\n- problem: a\n  {line}\n")
    assert said in str(error.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("- problem: a", "under a line `edits:`"),
        ("edits:\n  a: {split: test}", "- problem: ID"),
        ("edits:\n- split: test", "names no problem"),
        ("format: 2", "Upgrade"),
        ("edit: []", "Did you mean `edits`?"),
        ("edits:\nedits:", "also on line 1"),
        ("edits:".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_file_of_another_shape_is_refused(text, said):
    with pytest.raises(CannotRun) as error:
        loaded(text)
    assert said in str(error.value)


def test_the_templates_example_is_an_entry():
    assert loaded(EMPTY) == loaded("") == []
    example = [line[2:] for line in EMPTY.splitlines() if line.startswith("#  ")]
    assert [edit.keep for edit in loaded("\n".join(["edits:", *example]))] == [True, False]


def test_writing_keeps_every_comment():
    text = """\
# first
edits:
- split: dev  # why dev
  problem: a
  restate: |
    old
    lines

  # on the tags
  tags:
  - x  # one
# on b
- problem: b
format: 1  # last
"""
    changes = {"split": "test", "restate": "new\n  \\ne: 'it' # is", "exclude": "it's: 1 # 2"}
    written = with_entry(text, 0, changes | {"tags": ("y, z",)}, "")
    written = with_entry(written, None, {"problem": "007", "keep": True}, "new")
    written = with_entry(written, 0, {"exclude": None}, "")
    for comment in ("first", "why dev", "on the tags", "one", "on b", "last", "new"):
        assert f"# {comment}\n" in written
    first, _, last = parse(written)
    assert (first.split, first.restate, first.exclude) == ("test", changes["restate"], None)
    assert (first.tags, last.problem, last.keep) == (("y, z",), "007", True)
    with pytest.raises(CannotRun, match="by hand"):
        loaded("edits: [{problem: a}]")
        with_entry("edits: [{problem: a}]", 0, {"keep": True}, "")


def handout(*texts, stem="h"):
    return [Problem(f"{stem}-{k}", Place(f"{stem}.tex", k), t) for k, t in enumerate(texts, 1)]


def outcome(problems, *entries):
    """The problems' splits or reasons, and the reasons of the notes."""
    edits = [Edit(lines=dict.fromkeys(entry, k), **entry) for k, entry in enumerate(entries, 1)]
    found = list(edited(problems, edits, Path()))
    notes = [one.note.reason for one in found if hasattr(one, "note")]
    records = [one for one in found if not hasattr(one, "note")]
    return [one.reason if isinstance(one, SetAside) else one.split for one in records], notes


B = {"problem": "h-2", "was": fingerprint(handout("b")[0]), "split": "train"}


@pytest.mark.parametrize(
    ("problems", "entry", "records", "notes"),
    [
        (handout("a", " b\n"), B, [None, "train"], []),
        (handout("new", "a", "b"), B, [None, None, "train"], ["edit_moved"]),
        (handout("a", "b", stem="renamed"), B, [None, "train"], ["edit_moved"]),
        (handout("a", "b!"), B, [None, None], ["edit_stale"]),
        (handout("a", "b!") + handout("b", stem="copy"), B, [None] * 3, ["edit_stale"]),
        (handout("b", "a", "b"), B, [None] * 3, ["edit_stale"]),
        (handout("a"), B, [None], ["edit_unmatched"]),
        (handout("a", "b"), B | {"was": None}, [None, None], ["edit_unanchored"]),
        (handout("a", "b"), B | {"exclude": "No."}, [None, "excluded"], []),
        (handout("a", "b!"), B | {"exclude": "No."}, [None, "edit_in_doubt"], ["edit_stale"]),
        (handout("a", "b!"), B | {"split": "test"}, [None, "edit_in_doubt"], ["edit_stale"]),
        (handout("a", "b"), B | {"solution": "1"}, [None, "train"], ["edit_not_obeyed"]),
        (
            [Problem("named", Place("h.tex", 1), "b")],
            {"problem": "named", "split": "dev"},
            ["dev"],
            ["edit_unanchored"],
        ),
    ],
)
def test_an_entry_is_obeyed_only_for_its_statement(problems, entry, records, notes):
    assert outcome(problems, entry) == (records, notes)


def test_of_two_entries_the_second_is_reported():
    assert outcome(handout("a", "b"), B, B) == ([None, "train"], ["edit_repeated"])


@pytest.mark.parametrize(("solution", "theirs"), [("1", ()), ("By AM-GM.", ("By AM-GM.",))])
def test_a_solution_that_the_curator_types_is_not_the_authors(solution, theirs):
    problem = Problem("p", Place("p.md", 1), "b", ("Square it.",))
    edit = Edit("p", {"problem": 1}, was=fingerprint(problem), solution=solution)
    (changed,) = edited([problem], [edit], Path())
    assert changed.by_reviewers == theirs
