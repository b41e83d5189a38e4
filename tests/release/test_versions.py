import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.records.releases import Published, Record
from curation.release.changes import compare, public_view, version_fault
from curation.release.describing import described
from tests.release.support import RELEASE, card, in_split, manifest, public_files, publish, rebuild

ITEM = Published(
    "a", "test", "bound", "faithful", False, "k", "s", "f", ("p",), "?", "$C = 1$", "r"
)
TWIN = replace(ITEM, data_id="t", held_back=True)


def version(number, *items):
    return Record(1, number, "", "", "", False, items)


def curate_diff(*arguments):
    return CliRunner().invoke(app, ["diff", *map(str, arguments)])


@pytest.mark.parametrize(
    ("items", "line", "bump"),
    [
        ([ITEM, TWIN, replace(ITEM, data_id="b")], "added      b (test, bound)", "patch"),
        ([replace(ITEM, row="x"), TWIN], "changed    a (test, bound): other columns", "patch"),
        ([replace(ITEM, problem="!"), TWIN], "changed    a (test, bound): problem", "patch"),
        ([ITEM], "key        1 held-back twin new, gone or changed", "patch"),
        ([replace(ITEM, answer="$C = 2$"), TWIN], "changed    a (test, bound): answer", "minor"),
        ([replace(ITEM, split="dev"), TWIN], "changed    a (dev, bound): split", "minor"),
        ([TWIN], "removed    a (test, bound)", "minor"),
        ([replace(ITEM, held_back=True), TWIN], "removed    a (test, bound)", "minor"),
        (
            [replace(ITEM, data_id="b", supersedes="a"), TWIN],
            "superseded a (test, bound) by b",
            "minor",
        ),
    ],
)
def test_each_change_is_named_and_needs_its_bump(items, line, bump):
    old = version("1.9.3", ITEM, TWIN)
    changes = compare(old, version("1.9.4", *items))
    assert (changes.lines()[0], changes.least_bump) == (line, bump)
    fault = version_fault(old, version("1.9.4", *items))
    assert "1.10.0 or higher" in fault if bump == "minor" else fault is None
    for number in ("1.10.0", "2.0.0"):
        assert version_fault(old, version(number, *items)) is None
    for number in ("1.9.3", "1.8.9"):
        assert "must be higher than 1.9.3" in version_fault(old, version(number, *items))


def test_a_change_is_described_and_a_withheld_answer_is_not():
    old = replace(ITEM, title="Means", place="h.tex:7", problem="x + y > 10 z", parts=("tags:1",))
    new = replace(old, answer="$C = 2$", problem="x + y > 9 z", row="x", parts=("tags:2",))

    def said(split, view=lambda record: record):
        before, after = (view(version("1.0.0", replace(one, split=split))) for one in (old, new))
        return [line.strip() for line in described(compare(before, after), after)]

    assert said("dev") == [
        "changed    Means, p, h.tex:7 (dev bound item a)",
        "answer: $C = 1$ -> $C = 2$",
        "problem: `y > 10 z` -> `y > 9 z`",
        "differs in: tags",
    ]
    assert said("test")[1] == "answer: changed, and withheld"
    assert said("test", public_view) == ["changed    (test bound item a)", said("dev")[2]]


def corrected(item):
    if item["split"] != "dev" or item["held_back"]:
        return item
    return item | {"id": "1" * 16, "supersedes": item["id"], "erratum": "It lacked <x> > 0."}


def test_the_card_lists_changes_and_errata_and_publishing_leaves_it_as_it_is(workspace, capsys):
    publish(rebuild(version="1.0.0"))
    canary = manifest()["canary"]
    rebuild(corrected, version="1.0.1")
    assert "Before publishing: Version 1.0.1 is a patch of 1.0.0" in capsys.readouterr().out
    record = rebuild(version="1.1.0")
    assert "Since version 1.0.0: 0 items added, 0 removed, 0 changed, 1 superseded." in card()
    assert r"It lacked \<x\> \> 0." in card()
    assert f"canary GUID {canary}" in card()
    before = public_files()
    publish(replace(record, salt="drawn"))
    assert rebuild(version="1.1.0") == record
    assert public_files() == before
    assert "Before publishing" not in capsys.readouterr().out


def test_diff_takes_versions_and_folders_and_says_when_it_lacks_a_key(workspace, tmp_path):
    old = rebuild(version="1.0.0")
    downloaded = shutil.copytree(RELEASE, tmp_path / "downloaded")
    rebuild(in_split("test", answer="$C = 7$"), version="1.0.1")

    blind = curate_diff(downloaded, RELEASE).output
    assert "0 items added, 0 removed, 0 changed" in blind
    assert "Test answers were not compared" in blind

    publish(old)
    for name in ("1.0.0", "v1.0.0", downloaded):
        found = json.loads(curate_diff(name, RELEASE, "--json").output)
        assert [(c["split"], c["what"]) for c in found["changed"]] == [("test", ["answer"])]
        assert (found["keys_compared"], found["least_version"]) == (True, "1.1.0")
    assert "Least version bump: minor, to 1.1.0." in curate_diff("1.0.0", RELEASE).output


def test_diff_of_two_folders_without_keys(workspace, tmp_path):
    old = shutil.copytree(RELEASE, tmp_path / "old")
    rebuild(lambda item: None if item["split"] == "test" else corrected(item))
    new = shutil.copytree(RELEASE, tmp_path / "new")
    assert "0 items added, 1 removed, 0 changed, 1 superseded" in curate_diff(old, new).output


def test_diff_names_what_it_cannot_read(workspace):
    (RELEASE / "data/dev.parquet").write_text("cut")
    for name, cause in (("9.9.9", "no version in"), ("raw", "no release"), (RELEASE, "dev.parq")):
        done = curate_diff(name, name)
        assert done.exit_code == 2
        assert cause in done.output
