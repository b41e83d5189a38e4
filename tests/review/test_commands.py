"""`curate review`, `make sync` and the two stages, as a curator runs them."""

import json
import shutil
import sys
import uuid

import httpx
import pytest
import yaml

from curation.review.studio import server
from curation.review.studio.connection import (
    TOKEN_VARIABLE,
    URL_VARIABLE,
    Connection,
    NoServer,
    find_connection,
)
from curation.review.studio.state import Account, Launch, recall, remember, running
from curation.support.errors import CannotRun
from curation.workspace.create import create
from tests.pipeline.support import MEANS, lines, run, run_stages, write_problems

PIPELINE = "pipelines/review/dvc.yaml"


@pytest.fixture(autouse=True)
def no_server_of_the_users(monkeypatch):
    monkeypatch.delenv(URL_VARIABLE, raising=False)
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    write_problems(folder)
    problem = {"id": "means", "problem": MEANS, "solution": "By AM-GM.", "split": "dev"}
    (folder / "raw/problems/set.jsonl").write_text(json.dumps(problem))
    (folder / "params.yaml").touch()
    run_stages(folder)
    return folder


@pytest.fixture
def workspace(built, tmp_path):
    folder = shutil.copytree(built, tmp_path / "workspace")
    (folder / "params.yaml").write_text(f"review: {{project: p-{uuid.uuid4()}}}")
    return folder


def review(workspace, *arguments, **environment):
    return run("curate", "review", *arguments, cwd=workspace, **environment)


def team(studio):
    return {URL_VARIABLE: studio.url, TOKEN_VARIABLE: studio.token}


def reject_first_task(studio, workspace):
    title = yaml.safe_load((workspace / "params.yaml").read_text())["review"]["project"]
    headers = {"Authorization": f"Token {studio.add_reviewer('first@example.org').token}"}
    with httpx.Client(base_url=studio.url, headers=headers, timeout=60, trust_env=False) as api:
        (project,) = api.get("/api/projects/", params={"title": title}).json()["results"]
        (task,) = api.get("/api/tasks/", params={"project": project["id"]}).json()["tasks"]
        result = [
            {"from_name": "decision", "type": "choices", "value": {"choices": ["reject"]}},
            {"from_name": "reason", "type": "textarea", "value": {"text": ["Too well known."]}},
        ]
        api.post(
            f"/api/tasks/{task['id']}/annotations/", json={"result": result}
        ).raise_for_status()


def test_the_environment_outranks_params(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "params.yaml").write_text("review: {url: 'https://one.example.org/'}")
    monkeypatch.setenv(TOKEN_VARIABLE, "token\n")
    assert find_connection() == Connection("https://one.example.org", "token")
    monkeypatch.setenv(URL_VARIABLE, "https://two.example.org")
    assert find_connection().url == "https://two.example.org"


def test_the_saved_token_goes_only_to_the_running_server(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    home = shutil.copytree(studio.home, tmp_path / ".review", ignore=shutil.ignore_patterns("data"))
    assert find_connection() == studio.connection
    monkeypatch.setenv(URL_VARIABLE, "https://other.example.org")
    with pytest.raises(NoServer, match=TOKEN_VARIABLE):
        find_connection()
    monkeypatch.delenv(URL_VARIABLE)
    launch = recall(home, Launch)
    remember(home, Launch(launch.pid, launch.port, "an earlier start"))
    with pytest.raises(CannotRun, match="not running"):
        find_connection()


@pytest.mark.parametrize(
    "url",
    ["example.org", "ftp://example.org", "http://a:SECRET@example.org", "http://[", "http://"],
)
def test_a_bad_address_is_refused_without_repeating_it(url, monkeypatch):
    monkeypatch.setenv(URL_VARIABLE, url)
    with pytest.raises(CannotRun, match="plain address") as refusal:
        find_connection()
    assert "SECRET" not in str(refusal.value)


@pytest.mark.parametrize("name", ["pull", "push"])
def test_with_no_server_the_command_fails_and_the_stage_goes_on(workspace, name):
    command = review(workspace, name)
    assert command.returncode == 2
    assert command.stderr.count("\n") == 1 and "make review" in command.stderr
    stage = run(sys.executable, "-m", "curation.stages", name, cwd=workspace)
    assert stage.returncode == 0 and "skipped" in stage.stdout


def test_a_stage_fails_when_its_server_is_set_up_but_stopped(workspace):
    (workspace / ".review").mkdir()
    remember(workspace / ".review", Account("first@example.org", "password", "token"))
    stage = run(sys.executable, "-m", "curation.stages", "pull", cwd=workspace)
    assert stage.returncode == 2 and "not running" in stage.stderr


def test_start_checks_what_it_can_before_it_starts_anything(workspace):
    assert "not an e-mail address" in review(workspace, "start", "--email", "me").stderr
    shutil.rmtree(workspace / "processed")
    assert "dvc repro" in review(workspace, "start").stderr
    assert not (workspace / ".review").exists()


@pytest.mark.slow
def test_with_a_teams_server_a_rejection_reaches_the_ledger_and_is_settled(studio, workspace):
    started = review(workspace, "start", **team(studio))
    assert started.returncode == 0, started.stderr
    assert f"{studio.url}/projects/" in started.stdout and studio.token not in started.stdout
    assert not (workspace / ".review").exists()
    reject_first_task(studio, workspace)
    assert review(workspace, "pull", **team(studio)).returncode == 0
    run_stages(workspace, "split")
    assert "ejected" in review(workspace, "status").stdout

    run("git", "init", cwd=workspace)
    run("git", "config", "user.email", "", cwd=workspace)
    settle = ("settle", "means", "accept", "--reason", "It is a good warm-up.")
    assert "--by EMAIL" in review(workspace, *settle).stderr
    run("git", "config", "user.email", "curator@example.org", cwd=workspace)
    assert review(workspace, *settle).returncode == 0
    ledger = lines(workspace / "raw/reviews/ledger.jsonl")
    assert [(line["reviewer"], line["decision"]) for line in ledger] == [
        ("first@example.org", "reject"),
        ("curator@example.org", "accept"),
    ]


@pytest.mark.slow
def test_start_leaves_a_server_running_until_stop(workspace, free_port):
    home = workspace / ".review"
    run("git", "init", cwd=workspace)
    try:
        first = review(workspace, "start", "--port", str(free_port), PORT="1", DEBUG="true")
        assert first.returncode == 0, first.stderr
        launch, account = running(home), recall(home, Account)
        assert f"http://127.0.0.1:{free_port}/user/signup/?token=" in first.stdout
        assert account.password in first.stdout and account.token not in first.stdout
        assert review(workspace, "start").returncode == 0 and running(home) == launch
        assert ".review" not in run("git", "status", "-suall", cwd=workspace).stdout
        assert "Stopped" in review(workspace, "stop").stdout
        assert running(home) is None
        assert "No review server" in review(workspace, "stop").stdout
    finally:
        server.stop(home)


@pytest.mark.slow
def test_dvc_runs_the_stages_and_changes_only_the_ledger(studio, built, tmp_path):
    workspace = tmp_path / "workspace"
    create(workspace, examples=False)
    shutil.copy(built / "raw/problems/set.jsonl", workspace / "raw/problems")
    params = workspace / "params.yaml"
    params.write_text(params.read_text().replace("Inequality review", f"p-{uuid.uuid4()}"))

    def succeed(*command, **environment):
        done = run(*command, cwd=workspace, **environment)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    output = succeed("dvc", "repro", "-P")
    assert "pull: skipped" in output and "push: skipped" in output
    succeed("git", "add", ".")
    succeed("dvc", "repro", f"{PIPELINE}:push", **team(studio))
    reject_first_task(studio, workspace)
    succeed("dvc", "repro", f"{PIPELINE}:pull", **team(studio))
    assert succeed("git", "diff", "--name-only").split() == ["raw/reviews/ledger.jsonl"]
    assert succeed("git", "ls-files", "--others", "--exclude-standard") == ""
    assert "pull" not in succeed("dvc", "repro", **team(studio)).split()
    assert studio.token not in (workspace / "pipelines/review/dvc.lock").read_text()
