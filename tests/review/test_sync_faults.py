"""Push and pull when the token, the network, the server or the process fails."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count, repeat

import httpx
import pytest

from curation.review.studio import client, importing, tasks
from curation.review.studio import push as pushing
from curation.review.studio.connection import Connection
from curation.review.studio.pull import NoProject
from curation.support.errors import CannotRun
from tests.pipeline.support import ROOT
from tests.review.syncing import ACCEPT, Desk, case, counts, proxy

pytestmark = pytest.mark.slow


@pytest.fixture
def desk(studio, tmp_path):
    return Desk(studio, tmp_path / "reviews")


def both_fail(desk, connection, cause):
    for work in (desk.push, desk.pull):
        with pytest.raises(CannotRun, match=cause) as caught:
            work(through=connection)
        assert "\n" not in str(caught.value) and connection.token not in str(caught.value)


def test_a_wrong_token_a_server_that_is_down_and_another_program(desk, studio, free_port):
    both_fail(desk, Connection(studio.url, "0" * 40), "refuses the token")
    both_fail(desk, Connection(f"http://127.0.0.1:{free_port}", studio.token), "cannot be reached")
    for page in ("<html>", "{}", "[]"):
        with proxy(studio, lambda *_, page=page: httpx.Response(200, text=page)) as other:
            both_fail(desk, other, "does not answer as Label Studio does")


def test_a_personal_access_token(desk, studio):
    token = desk.third.call("POST", "/api/token/")["token"]
    personal = Connection(studio.url, token)
    assert desk.push(case("a"), through=personal).added == 1
    desk.first.submit(desk.first.offered(desk.project), ACCEPT)
    assert len(desk.pull(personal).new) == 1
    desk.third.call("POST", "/api/token/blacklist/", {"refresh": token})
    both_fail(desk, personal, "refuses the token")


@pytest.mark.parametrize("fault", ["answered 504", "broke off", "did not answer"])
def test_an_import_that_was_stored_but_not_confirmed(desk, studio, monkeypatch, fault):
    over = threading.Event()

    def intercept(request, forward):
        reply = forward()
        if "/import" not in request:
            return reply
        if fault == "did not answer":
            over.wait(60)
        return httpx.Response(504) if fault == "answered 504" else None

    if fault == "did not answer":
        monkeypatch.setattr(client, "TIMEOUT_SECONDS", 8)
    with proxy(studio, intercept) as faulty:
        pushed = desk.push(case("a"), case("b"), through=faulty)
        over.set()
    assert fault in pushed.notes[-1] and "had stored the tasks" in pushed.notes[-1]
    assert len(desk.tasks()) == 2


def test_a_server_that_hangs(desk, studio, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.2)
    with proxy(studio, lambda *_: over.wait(30) and None) as hanging:
        both_fail(desk, hanging, "did not answer in 0.2 s")
        over.set()


def test_an_import_that_was_lost_is_finished_by_the_next_push(desk, studio, monkeypatch):
    monkeypatch.setattr(pushing, "BATCH_SIZE", 2)
    imports, cases = count(), [case(name) for name in "abcde"]

    def intercept(request, forward):
        return httpx.Response(502) if "/import" in request and next(imports) else forward()

    with proxy(studio, intercept) as faulty, pytest.raises(CannotRun, match="answered 502"):
        desk.push(*cases, through=faulty)
    assert counts(desk.push(*cases)) == (3, 0, 0)
    assert desk.views() == {"Dev and test": list("abcde")}


def test_a_404_or_a_deletion_in_mid_paging(desk, studio, monkeypatch):
    ids = desk.start(*"abcde")
    for task in ids:
        desk.first.submit(task, ACCEPT)
    monkeypatch.setattr(tasks, "PAGE_SIZE", 2)
    pages = count()

    def missing(request, forward):
        return httpx.Response(404) if "/api/tasks" in request and next(pages) % 2 else forward()

    with proxy(studio, missing) as faulty:
        both_fail(desk, faulty, "answered 404")
    assert desk.said() == []

    def deleting(request, forward):
        reply = forward()
        if "/api/tasks" in request and len(ids) == 5:
            desk.second.call("DELETE", f"/api/tasks/{ids.pop(0)}/")
        return reply

    with proxy(studio, deleting) as shifting:
        assert [d.problem for d in desk.pull(shifting).new] == list("abcde")


def test_a_deleted_project(desk):
    a, _ = desk.start("a", "b")
    desk.first.submit(a, ACCEPT)
    desk.second.submit(a, ACCEPT)
    desk.pull()
    desk.curator.call("DELETE", f"/api/projects/{desk.project}/")
    with pytest.raises(NoProject, match="it was deleted"):
        desk.pull()
    desk.push(*(case(name, desk.ledger) for name in "ab"))
    assert desk.views() == {"Dev and test": ["b"]}
    desk.first.submit(desk.first.offered(desk.project), ACCEPT)
    assert [d.problem for d in desk.pull().new] == ["b"]


def test_two_projects_with_one_title(desk, studio, tmp_path):
    twin = Desk(studio, tmp_path / "twin")
    for each, name in ((desk, "a"), (twin, "b")):
        desk.first.submit(*each.start(name), ACCEPT)
    desk.curator.call("PATCH", f"/api/projects/{twin.project}/", {"title": desk.title})
    assert [d.problem for d in desk.pull().new] == ["a", "b"]
    assert f"keeps the oldest, number {desk.project}," in desk.push(case("a")).notes[0]


def test_somebody_elses_project_and_a_bad_title(desk):
    desk.curator.call("POST", "/api/projects/", {"title": desk.title})
    with pytest.raises(CannotRun, match="is left alone"):
        desk.push(case("a"))
    desk.title = "x" * 60
    with pytest.raises(CannotRun, match=r"refuses the request.*title"):
        desk.push(case("a"))


def test_two_at_once_in_one_workspace(desk):
    cases = case("a"), case("b")
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda _: desk.push(*cases).added, "12")) == [0, 2]
        desk.first.submit(desk.first.offered(desk.project), ACCEPT)
        assert sorted(pool.map(lambda _: len(desk.pull().new), "12")) == [0, 1]
    assert len(desk.tasks()) == 2


@pytest.mark.parametrize("step", ["POST /api/projects", "POST /api/dm/views", "/import"])
def test_another_curators_push_gets_in_between(desk, studio, tmp_path, step):
    rival, cases, overtaken = Desk(studio, tmp_path / "rival"), (case("a"), case("b")), []
    rival.title = desk.title

    def intercept(request, forward):
        if step in request and not overtaken:
            overtaken.append(rival.push(*cases))
        return forward()

    with proxy(studio, intercept) as slow:
        desk.push(*cases, through=slow)
    assert desk.project == rival.project
    assert desk.views() == {"Dev and test": ["a", "b"]}
    assert len(desk.curator.call("GET", "/api/dm/views/", project=desk.project)) == 6
    again = rival.push(*cases)
    assert (again.notes, counts(again)) == ((), (0, 0, 0))


CHILD = """
import sys
from pathlib import Path
from tests.review.syncing import Connection, case, pull, push
url, token, title, ledger = sys.argv[1:]
push(Connection(url, token), [case("a", needed=3), case("b")], title, Path(ledger))
pull(Connection(url, token), title, Path(ledger))
"""


@pytest.mark.parametrize("step", ["POST /api/projects", "POST /api/dm/views", "/import", "PATCH"])
def test_a_push_that_is_killed_after_each_kind_of_write(desk, studio, step):
    kill_after(desk, studio, lambda request: step in request)
    desk.push(case("a", needed=3), case("b"))
    assert [(t["data"]["case"], t["overlap"]) for t in desk.tasks()] == [("a", 3), ("b", 2)]
    assert desk.views() == {"Dev and test": ["a", "b"]}


def test_a_pull_that_is_killed(desk, studio):
    desk.push(case("a", needed=3), case("b"))
    desk.first.submit(desk.first.offered(desk.project), ACCEPT)
    asked = count()
    kill_after(desk, studio, lambda request: "/api/users" in request and next(asked))
    desk.pull()
    assert desk.said() == [("first", "accept")]


def kill_after(desk, studio, is_last):
    def intercept(request, forward):
        reply = forward()
        if is_last(request):
            child.kill()
        return reply

    with proxy(studio, intercept) as fatal:
        command = [sys.executable, "-c", CHILD, fatal.url, fatal.token, desk.title, desk.ledger]
        child = subprocess.Popen(command, cwd=ROOT)
        assert child.wait(300) < 0


@pytest.mark.parametrize(
    ("end", "complaint"),
    [("completed", None), ("failed", "failed to import 1 task: No room"), ("created", "still")],
)
def test_a_server_that_imports_in_the_background(desk, studio, monkeypatch, end, complaint):
    """As the paid editions do: they answer with the number of a job."""
    monkeypatch.setattr(importing, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(importing, "PATIENCE_SECONDS", 0.1 if end == "created" else 60)
    jobs, states = [], chain(["created", "in_progress"], repeat(end))

    def intercept(request, forward):
        if "/imports/7" in request:
            if (status := next(states)) == "completed":
                jobs.pop()()
            return httpx.Response(200, json={"id": 7, "status": status, "error": "No room."})
        if "/import" in request:
            jobs.append(forward)
            return httpx.Response(201, json={"import": 7})
        return forward()

    with proxy(studio, intercept) as paid:
        if complaint:
            with pytest.raises(CannotRun, match=complaint):
                desk.push(case("a"), through=paid)
        else:
            assert desk.push(case("a"), through=paid).added == len(desk.tasks()) == 1
