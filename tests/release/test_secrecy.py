import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from curation.release.recheck import recheck_release
from curation.release.sealing import key_fault, seal
from curation.support.errors import CannotRun
from tests.pipeline.support import lines
from tests.release.support import (
    KEY,
    RELEASE,
    card,
    in_split,
    manifest,
    public_files,
    publish,
    rebuild,
)

pytestmark = pytest.mark.usefixtures("workspace")
KEY_FILE = KEY / "key.jsonl"


def with_other_secrets(item):
    if item["split"] != "test":
        return item
    return item | {
        "answer": "$C = 7$" if item["type"] == "bound" else "(D) $<$",
        "value": 7.0,
        "solutions": [],
        "ending": ["Another ending."],
        "tags": [],
        "structure": None,
        "difficulty": {"level": "medium", "shortcuts": ["end_of_range"], "short_proof": False},
        "evidence": "numeric",
        "certificate": None,
        "change": "pushed",
        "swapped": True,
        "variant_note": "Pushed.",
        "assumptions": ["Another assumption."],
        "family": "f" * 16,
        "key": f"other {item['key']}",
        "supersedes": "0" * 16,
        "erratum": "The answer was 8642.",
    }


@pytest.mark.parametrize("after_a_version", [False, True])
def test_other_test_answers_change_nothing_public_but_the_commitment(after_a_version):
    if after_a_version:
        publish(rebuild(version="1.0.0"))
    first = rebuild(version="1.1.0")
    before, old = public_files(), manifest()["key_commitment"]
    second = rebuild(with_other_secrets, version="1.1.0")
    new = manifest()["key_commitment"]
    assert old != new
    assert {n: c.replace(new.encode(), old.encode()) for n, c in public_files().items()} == before
    assert first.rows == second.rows
    assert first.key != second.key
    assert first.salt != second.salt


def test_private_settings_and_the_salt_stay_out():
    Path("params.yaml").write_text(
        "sources: {PRIVATE.jsonl: {split: test}}\nsplit: {seed: 975318642}\n"
        "review: {people: {PRIVATE: [first@example.org]}, url: 'http://127.0.0.1/PRIVATE'}\n"
        "publish: {key_repo: team/PRIVATE}\nverify: {effort: 2.5}"
    )
    record = rebuild()
    public = b"".join(public_files().values())
    hidden = ("PRIVATE", "975318642", "example.org", "set.jsonl", record.salt, record.key)
    assert [word for word in hidden if word.encode() in public] == []
    assert manifest()["params"]["verify"]["effort"] == 2.5


def test_a_test_item_is_credited_to_its_author_and_not_to_its_source():
    def credited(item):
        named = {"author": "First | <Author>", "source": f"Sheet of {item['split']}"}
        return item | {"credits": [credit | named for credit in item["credits"]]}

    rebuild(credited)
    assert r"| First \| \<Author\> | not stated | 1 |" in card()
    assert "Sheet of train" in card()
    assert "Sheet of test" not in card()


def test_a_sealed_copy_commits_to_the_key_under_the_new_salt(tmp_path):
    record = replace(rebuild(), salt="drawn")
    assert key_fault(KEY_FILE, RELEASE) is None
    copy = shutil.copytree(RELEASE, tmp_path / "sealed")
    for _ in range(2):
        seal(copy, record, KEY_FILE, "a" * 40, despite_draft=True)
    sealed = json.loads((copy / "manifest.json").read_text())
    assert (sealed["git_commit"], sealed["despite_draft"]) == ("a" * 40, True)
    assert (copy / "README.md").read_text().count("review policy does not allow") == 1
    assert "review policy" not in card()
    assert key_fault(KEY_FILE, copy, "drawn") is None
    assert "not those that version 0.1.0 commits to" in key_fault(KEY_FILE, copy)
    assert not any(replay.fault for replay in recheck_release(copy))


def test_a_reviewed_release_is_never_called_a_draft():
    record = rebuild(lambda item: item | {"review_status": "approved"})
    seal(RELEASE, record, KEY_FILE, None, despite_draft=True)
    assert not manifest()["despite_draft"]
    assert "draft" not in card().lower()


def test_an_edited_key_or_another_builds_record_is_refused():
    record = rebuild()
    edited = [row | {"answer": "$C = 0$"} for row in lines(KEY_FILE)]
    KEY_FILE.write_text("\n".join(map(json.dumps, edited)))
    assert key_fault(KEY_FILE, RELEASE)
    with pytest.raises(CannotRun, match="not the key that was built"):
        seal(RELEASE, record, KEY_FILE, None, despite_draft=False)
    rebuild(in_split("train", variant_note="Another."))
    with pytest.raises(CannotRun, match="different builds"):
        seal(RELEASE, record, KEY_FILE, None, despite_draft=False)
