"""Each failure gives one line and loses nothing, and a rerun completes it with one commit."""

import pytest

from tests.hub_server import READ_TOKEN, Fault
from tests.publishing.support import REPO, VAULT, build, configure, records

COMMIT, TAG = f"POST .*{REPO}/commit/", "POST .*/tag/"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def our_commits(hub):
    return [sha for sha in hub.history(REPO) if hub.messages[sha][0].startswith("Publish")]


def assert_complete(hub, workspace):
    (commit,), (record,) = our_commits(hub), records(workspace)
    assert hub.tags(REPO) == {"v1.0.0": commit} and record.commit == commit
    assert (workspace / "keys/v1.0.0/key.jsonl").is_file()


def assert_no_trace(hub, workspace):
    assert our_commits(hub) == [] and records(workspace) == []
    assert not (workspace / "keys/v1.0.0").exists()


def somebody_commits(hub):
    hub.commit(REPO, hub.files(REPO) | {"README.md": b"Theirs", "notes.txt": b"Theirs"})


@pytest.mark.parametrize(
    ("token", "said"),
    [("", "no token"), ("hf_expired", "(401)"), (READ_TOKEN, "(403)"), ("hf_bäd", "log in")],
)
def test_a_bad_token(hub, publish, workspace, token, said):
    assert said in publish(workspace, token=token).refused()
    assert_no_trace(hub, workspace)


@pytest.mark.parametrize(
    ("pattern", "status"),
    [
        ("/refs", 500),
        ("repos/create", 429),
        ("PUT /lfs", 403),
        ("validate-yaml", 503),
        slow("validate-yaml", 502),
        slow(COMMIT, 403),
        (COMMIT, 429),
        (COMMIT, 500),
        slow("preupload", 503),
    ],
)
def test_a_failure_before_anything_is_public(hub, publish, workspace, pattern, status):
    if pattern == "/refs":
        hub.create(REPO)
    hub.faults.append(Fault(pattern, status, times=99))
    line = publish(workspace).refused()
    assert f"({status})" in line and "<html" not in line
    assert_no_trace(hub, workspace)
    hub.faults.clear()
    publish(workspace).succeeded()
    assert_complete(hub, workspace)


@pytest.mark.slow
def test_a_passing_failure_of_an_upload_is_retried(hub, publish, workspace):
    hub.faults.append(Fault("PUT /lfs", 503))
    assert "Retrying" in publish(workspace).err
    assert_complete(hub, workspace)


def test_a_key_that_cannot_be_kept_stops_the_commit(hub, publish, workspace):
    (workspace / "keys").write_text("A file is in the way.")
    assert "keys" in publish(workspace).refused()
    assert_no_trace(hub, workspace)


def test_a_silent_hub_is_given_up(hub, publish, workspace):
    # This call passes `timeout=None` itself.
    hub.faults.append(Fault(f"GET /api/datasets/{REPO}$", hang=True))
    assert "did not answer in time" in publish(workspace, "--timeout", "1").refused()
    assert_no_trace(hub, workspace)


@pytest.mark.parametrize("fault", [slow({"hang": True}), {"status": 504}])
def test_an_unanswered_commit_keeps_its_record(hub, publish, workspace, fault):
    hub.faults.append(Fault(COMMIT, **fault))
    assert "may yet appear" in publish(workspace, "--timeout", "2").refused()
    (pending,) = records(workspace)
    assert pending.commit is None and our_commits(hub) == []
    publish(workspace).succeeded()
    assert_complete(hub, workspace)
    assert records(workspace)[0].salt == pending.salt


def test_an_unanswered_commit_that_never_came_frees_its_version(hub, publish, workspace):
    hub.faults.append(Fault(COMMIT, 504))
    publish(workspace).refused()
    configure(workspace, release={"version": "0.9.0"})
    build(workspace)
    assert "made nothing public" in publish(workspace).refused()
    assert_no_trace(hub, workspace)
    build(workspace)
    publish(workspace).succeeded()
    assert list(hub.tags(REPO)) == ["v0.9.0"]


@pytest.mark.parametrize("fault", [slow({"hang": True}), {"status": 500}])
def test_a_commit_whose_answer_is_lost_is_found(hub, publish, workspace, fault):
    hub.faults.append(Fault(COMMIT, after=True, **fault))
    assert "the Hub has the commit" in publish(workspace, "--timeout", "2").succeeded()
    assert_complete(hub, workspace)


@pytest.mark.slow
def test_a_hub_that_goes_down_as_it_commits(hub, publish, workspace):
    down = Fault(".", 503, times=99)
    hub.faults.append(Fault(COMMIT, 500, after=True, action=lambda: hub.faults.append(down)))
    assert "may yet appear" in publish(workspace).refused()
    hub.faults.clear()
    publish(workspace).succeeded()
    assert_complete(hub, workspace)


def test_a_concurrent_commit(hub, publish, workspace):
    hub.faults.append(Fault(COMMIT, action=lambda: somebody_commits(hub)))
    assert "somebody else committed" in publish(workspace).refused()
    assert_no_trace(hub, workspace)
    assert "no part of the release: notes.txt" in publish(workspace).succeeded()
    assert_complete(hub, workspace)
    assert hub.files(REPO)["notes.txt"] == b"Theirs" and ".gitattributes" in hub.files(REPO)


@pytest.mark.parametrize(
    "fault",
    [
        {"pattern": TAG, "status": 503},
        slow({"pattern": TAG, "hang": True, "after": True}),
        slow({"pattern": "HEAD .*/resolve/", "status": 403}),
        {"pattern": f"POST .*{VAULT}/commit/", "status": 429},
    ],
)
def test_a_failure_after_the_commit(hub, publish, workspace, fault):
    configure(workspace, publish={"key_repo": VAULT})
    hub.faults.append(Fault(**fault))
    assert "committed, but not complete" in publish(workspace, "--timeout", "2").refused()
    assert records(workspace)[0].commit is None
    publish(workspace).succeeded()
    assert_complete(hub, workspace)
    assert "v1.0.0/key.jsonl" in hub.files(VAULT)


@pytest.mark.parametrize("overtaken", [False, True])
def test_a_crash_between_commit_and_tag(hub, publish, workspace, overtaken):
    hub.faults.append(Fault(COMMIT, after=True, action=publish.kill))
    assert publish(workspace).code == -9
    assert hub.tags(REPO) == {} and records(workspace)[0].commit is None
    if overtaken:
        somebody_commits(hub)
    assert "would be tagged" in publish(workspace, "--dry-run").succeeded()
    assert hub.tags(REPO) == {}
    publish(workspace).succeeded()
    assert_complete(hub, workspace)
    assert (hub.files(REPO)["README.md"] == b"Theirs") == overtaken


@pytest.mark.slow
def test_the_next_version_first_completes_the_one_that_crashed(hub, publish, workspace):
    hub.faults.append(Fault(COMMIT, after=True, action=publish.kill))
    publish(workspace)
    configure(workspace, release={"version": "1.0.1"})
    build(workspace)
    publish(workspace).succeeded()
    assert hub.tags(REPO) == dict(zip(("v1.0.0", "v1.0.1"), our_commits(hub), strict=True))
    assert [record.commit for record in records(workspace)] == our_commits(hub)


def test_somebody_elses_tag_is_not_taken_for_ours(hub, publish, workspace):
    hub.faults.append(Fault(TAG, action=lambda: hub.commit(REPO, hub.files(REPO), tag="v1.0.0")))
    assert "not on our" in publish(workspace).refused()
    assert records(workspace)[0].commit is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "said"), [("data/train.parquet", "rows of data/train"), ("README.md", "README.md")]
)
def test_the_read_back_notices_other_content(hub, publish, workspace, name, said):
    def spoil():
        hub.files(REPO)[name] = hub.files(REPO)["data/dev.parquet"]

    hub.faults.append(Fault(TAG, action=spoil))
    line = publish(workspace).refused()
    assert "does not read back" in line and said in line
    assert records(workspace)[0].commit is None
    configure(workspace, release={"version": "1.0.1"})
    build(workspace)
    publish(workspace).succeeded()
    assert records(workspace)[1].commit == hub.tags(REPO)["v1.0.1"]
