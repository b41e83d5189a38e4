"""What is published, and what is refused."""

import json
import shutil

import pytest

from curation.release.sealing import key_fault
from tests.hub_server import TOKEN, Fault
from tests.publishing.support import (
    PROBLEMS,
    REPO,
    VAULT,
    build,
    configure,
    records,
    snapshot,
    write_problems,
)


def writes(hub):
    return [path for method, path, _ in hub.requests if method in ("POST", "PUT")]


def refusal(hub, publish, workspace, *arguments):
    """Its line, once it is clear that it changed nothing here or there."""
    before = snapshot(workspace)
    hub.requests.clear()
    line = publish(workspace, *arguments).refused()
    assert writes(hub) == [] and snapshot(workspace) == before
    return line


def test_a_version_is_one_commit_with_a_tag_a_record_and_a_key(hub, publish, workspace, tmp_path):
    configure(workspace, publish={"key_repo": VAULT})
    parent, built = hub.create(REPO), snapshot(workspace / "processed")
    assert "git add raw/releases/v1.0.0.json" in publish(workspace).succeeded()

    (record,) = records(workspace)
    assert hub.history(REPO) == [parent, record.commit] and record.repo == REPO
    assert hub.tags(REPO) == {"v1.0.0": record.commit}
    (sent,) = (body for _, path, body in hub.requests if path.endswith(f"{REPO}/commit/main"))
    assert json.loads(sent.splitlines()[0])["value"]["parentCommit"] == parent
    assert snapshot(workspace / "processed") == built

    key = workspace / "keys/v1.0.0/key.jsonl"
    assert VAULT in hub.private and hub.files(VAULT)["v1.0.0/key.jsonl"] == key.read_bytes()
    (tmp_path / "manifest.json").write_bytes(hub.files(REPO)["manifest.json"])
    assert key_fault(key, tmp_path) is None
    assert key_fault(workspace / "processed/key/key.jsonl", tmp_path), "The salt must be new."
    for content in (*snapshot(workspace).values(), *(body for *_, body in hub.requests)):
        assert TOKEN.encode() not in content


def test_the_record_is_written_before_the_commit(hub, publish, workspace):
    seen = []
    hub.faults.append(Fault("/commit/main", action=lambda: seen.extend(records(workspace))))
    publish(workspace).succeeded()
    assert [(record.version, record.commit) for record in seen] == [("1.0.0", None)]


@pytest.mark.slow
def test_the_same_again_does_nothing_and_anything_else_is_refused(hub, publish, workspace):
    publish(workspace).succeeded()
    before = snapshot(workspace)
    hub.requests.clear()
    assert "Nothing to publish" in publish(workspace).succeeded()
    assert snapshot(workspace) == before
    build(workspace)
    assert "Nothing to publish" in publish(workspace).succeeded()
    assert writes(hub) == []

    # Only the key changes.
    secret = PROBLEMS["TESTSENTINEL-id"] | {"solution": "By AM-GM."}
    write_problems(workspace, PROBLEMS | {"TESTSENTINEL-id": secret})
    build(workspace, "ingest")
    assert "never changes" in refusal(hub, publish, workspace)


def test_a_dry_run_shows_the_plan_and_writes_nothing(hub, publish, workspace):
    configure(workspace, publish={"key_repo": VAULT})
    before = snapshot(workspace)
    assert "to be created" in publish(workspace, "--dry-run", token="").succeeded()
    hub.commit(REPO, {"README.md": b"Old", "certificates/test.jsonl": b"Old"})
    plan = publish(workspace, "--dry-run").succeeded()
    assert all(line in plan for line in ("replace README.md", "add data/test", "delete certif"))
    assert writes(hub) == [] and snapshot(workspace) == before


def test_no_repository_is_named(hub, publish, workspace):
    configure(workspace, publish={"repo": None})
    assert "publish.repo is not set" in refusal(hub, publish, workspace)
    assert "add data/test" in publish(workspace, "--dry-run").out
    assert hub.requests == []


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"private": True}, f"{REPO} is public"),
        ({"key_repo": VAULT}, f"{VAULT} is public"),
        ({"key_repo": REPO.upper()}, "must differ"),
    ],
)
def test_secrets_go_to_no_public_repository(hub, publish, workspace, settings, said):
    hub.create(REPO)
    hub.create(VAULT)
    configure(workspace, publish=settings)
    assert said in refusal(hub, publish, workspace)


def test_a_key_repository_that_turns_public_midway_gets_nothing(hub, publish, workspace):
    configure(workspace, publish={"key_repo": VAULT, "private": True})
    hub.faults.append(Fault("/tag/", action=lambda: hub.private.remove(VAULT)))
    assert f"{VAULT} is public" in publish(workspace).refused()
    assert list(hub.files(VAULT)) == [".gitattributes"] and hub.private == {REPO}


@pytest.mark.parametrize(
    "theirs", [{"tag": "v1.0.0"}, {"tag": "v0.3.0"}, {"message": ("Publish v1.0.0", "")}]
)
def test_a_version_that_only_the_hub_knows(hub, publish, workspace, theirs):
    hub.commit(REPO, {"README.md": b"Theirs"}, **theirs)
    assert "has no record" in refusal(hub, publish, workspace)


@pytest.mark.slow
def test_a_published_version_whose_tag_or_repository_changed(hub, publish, workspace):
    publish(workspace).succeeded()
    hub.commit(REPO, hub.files(REPO), tag="v1.0.0")
    assert "not on our" in refusal(hub, publish, workspace)
    del hub.refs[REPO, "v1.0.0"]
    assert "lost the tag" in refusal(hub, publish, workspace)
    configure(workspace, publish={"repo": "lab/other"})
    assert f"went to {REPO}" in refusal(hub, publish, workspace)


@pytest.mark.slow
def test_a_lost_record_is_restored_from_the_keys_folder(hub, publish, workspace):
    publish(workspace).succeeded()
    published, path = records(workspace), workspace / "raw/releases/v1.0.0.json"
    path.unlink()
    assert "has no record" in refusal(hub, publish, workspace)
    shutil.copy(workspace / "keys/v1.0.0/record.json", path)
    publish(workspace).succeeded()
    assert records(workspace) == published


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("processed/release/manifest.json", None, "no finished build"),
        ("processed/release/data/dev.parquet", "PAR1", "data/dev.parquet is missing or unreadable"),
        ("processed/key/key.jsonl", "", "not the key of these rows"),
        ("processed/release/answers.txt", "A stray file", "processed/release changed"),
        ("raw/problems/new.md", "Prove it.", "raw/problems changed"),
        ("params.yaml", f"release: {{version: 2.0.0}}\npublish: {{repo: {REPO}}}", "params.yaml"),
    ],
)
def test_a_stale_or_damaged_build(hub, publish, workspace, name, content, said):
    if content is None:
        (workspace / name).unlink()
    else:
        (workspace / name).write_text(content)
    assert said in refusal(hub, publish, workspace)


@pytest.mark.slow
def test_a_draft_and_licence_faults_each_need_the_curators_word(hub, publish, workspace):
    configure(workspace, review={"approvals": {"test": 1}})
    write_problems(workspace, PROBLEMS | {"means": PROBLEMS["means"] | {"license": "CC-BY-NC-4.0"}})
    build(workspace, "ingest")
    assert "--allow-draft" in refusal(hub, publish, workspace, "--allow-licence-faults")
    assert "1 licence fault" in refusal(hub, publish, workspace, "--allow-draft")
    out = publish(workspace, "--allow-draft", "--allow-licence-faults").succeeded()
    assert "set.jsonl" in out and "CC-BY-NC-4.0" in out
    assert json.loads(hub.files(REPO)["manifest.json"])["despite_draft"] is True
    built = (workspace / "processed/release/README.md").read_text().splitlines()
    added = set(hub.files(REPO)["README.md"].decode().splitlines()) - set(built)
    assert "review" in " ".join(added)


@pytest.mark.slow
def test_a_removal_needs_more_than_a_patch(hub, publish, workspace):
    publish(workspace).succeeded()
    write_problems(workspace, {name: row for name, row in PROBLEMS.items() if name != "square"})
    configure(workspace, release={"version": "1.0.1"})
    build(workspace, "ingest")
    assert "more than a patch" in refusal(hub, publish, workspace)
    configure(workspace, release={"version": "0.9.0"})
    build(workspace)
    assert "must be higher" in refusal(hub, publish, workspace)
    configure(workspace, release={"version": "1.1.0"})
    build(workspace)
    assert "1 removed" in publish(workspace).succeeded()
    assert "data/dev.parquet" in hub.files(REPO, "v1.0.0").keys() - hub.files(REPO).keys()
