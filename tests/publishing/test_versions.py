"""Two versions as their readers see them, and everything that was sent on the way."""

import base64
import io
import json
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest

from tests.hub_server import Hub
from tests.publishing.support import (
    PROBLEMS,
    REPO,
    TEST_ANSWERS,
    TRAIN_ANSWER,
    VAULT,
    build,
    configure,
    records,
    write_problems,
)

LOAD = """
import datasets, json, sys
loaded = {tag: datasets.load_dataset(sys.argv[1], revision=tag) for tag in sys.argv[2:]}
print(json.dumps({
    tag: {row["data_id"]: row | {"in": name} for name, split in splits.items() for row in split}
    for tag, splits in loaded.items()
}))
"""
LATER = {
    # Its author had mistyped it.
    "square": PROBLEMS["square"] | {"problem": r"Let $x$ be real. Prove that $x^6+5\ge6x$."},
    "cubes": {"problem": r"Let $a,b>0$. Prove that $a^3+b^3\ge a^2b+ab^2$.", "split": "train"},
    "second": {
        "problem": r"Let $x,y$ be real. Prove that $x^2+5y^2\ge4xy$.",
        "solution": "TESTSENTINEL: a sum of squares.",
        "split": "test",
    },
}


@pytest.fixture(scope="module")
def released(server, publish, publishable, tmp_path_factory):
    """The workspace after v1.0.0 and v1.1.0, and a Hub of this module's own that holds them."""
    server.clear()
    workspace = shutil.copytree(publishable, tmp_path_factory.mktemp("released") / "workspace")
    configure(workspace, publish={"key_repo": VAULT})
    publish(workspace).succeeded()
    write_problems(workspace, PROBLEMS | LATER)
    configure(workspace, release={"version": "1.1.0"}, split={"seed": 7})
    build(workspace, "ingest")
    publish(workspace).succeeded()
    with Hub() as hub:
        hub.commits, hub.refs = dict(server.commits), dict(server.refs)
        yield workspace, hub, list(server.requests)


def test_both_versions_load_by_tag(released, tmp_path):
    workspace, hub, _ = released
    command = [sys.executable, "-c", LOAD, REPO, "v1.0.0", "v1.1.0"]
    done = subprocess.run(command, env=hub.environment(tmp_path), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    old, new = json.loads(done.stdout).values()
    for rows, record in zip((old, new), records(workspace), strict=True):
        listed = {item.data_id: item.split for item in record.items if not item.held_back}
        assert {name: row["in"] for name, row in rows.items()} == listed
        assert {row["answer"] for row in rows.values() if row["in"] == "test"} == {None}

    (gone,) = old.keys() - new.keys()
    for name in old.keys() - {gone}:
        for column in ("in", "type", "variant", "problem", "answer"):
            assert new[name][column] == old[name][column]
    (corrected,) = (row for row in new.values() if row["supersedes"])
    assert corrected["supersedes"] == gone and corrected["in"] == old[gone]["in"] == "dev"
    assert corrected["erratum"] and "6" in corrected["problem"]
    added = sorted(new[name]["in"] for name in new.keys() - old.keys())
    assert added == ["dev", "test", "train", "train"]
    assert gone in hub.files(REPO, "v1.1.0")["README.md"].decode()
    assert {"v1.0.0/key.jsonl", "v1.1.0/key.jsonl"} < hub.files(VAULT).keys()


def decoded(body):
    """A request's body as text, with whatever base64 or Parquet hides in it."""
    yield body.decode(errors="replace")
    if body.startswith(b"PAR1") and body.endswith(b"PAR1"):
        file = pq.ParquetFile(io.BytesIO(body))
        yield f"{file.read().to_pylist()} {file.metadata.to_dict()} {file.metadata.metadata}"
    elif body.startswith((b'{"key": "header"', b'{"files"')):
        for message in map(json.loads, body.splitlines()):
            for part in message.get("files") or [message["value"]]:
                yield from decoded(base64.b64decode(part.get("content", part.get("sample", ""))))


def found(sentinel, requests):
    """The kinds of request that carried it."""
    return {
        "lfs" if method == "PUT" else path.split("/")[-2]
        for method, path, body in requests
        if any(sentinel in text for text in (path, *decoded(body)))
    }


def test_no_test_answer_or_solution_is_uploaded_in_public(released):
    workspace, _, requests = released
    private = [request for request in requests if VAULT in request[1]]
    public = [request for request in requests if VAULT not in request[1]]
    first, last = records(workspace)
    # Where test shows the relation item, the constant is part of the question.
    shown = " ".join(item.answer for item in last.items if not item.held_back)
    answers = [answer for answer in TEST_ANSWERS if answer in shown]
    assert answers
    for sentinel in (*answers, "TESTSENTINEL", first.salt, first.key, last.salt, last.key):
        assert "commit" in found(sentinel, private)
        assert found(sentinel, public) == set()
    for sentinel in (TRAIN_ANSWER, "TRAINSENTINEL"):
        assert found(sentinel, public) >= {"lfs", "commit"}
