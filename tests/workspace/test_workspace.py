import re
from pathlib import Path

import pytest
import yaml

from curation.runtime.code_version import short_hash
from curation.stages import RUNNABLE
from curation.support.errors import CannotRun
from curation.workspace import version
from curation.workspace.create import create
from curation.workspace.declaration import DECLARED
from curation.workspace.pipeline import VERSION_FILE, checkout_files, workspace_files
from curation.workspace.upgrade import upgrade
from tests.pipeline.support import ROOT, run
from tests.pipeline.verifying import as_if_edited


def test_the_checkouts_pipeline_files_are_current():
    stale = [name for name, text in checkout_files().items() if (ROOT / name).read_text() != text]
    assert stale == [], "run `make lock`"
    assert len(checkout_files()["dvc.yaml"].splitlines()) < 200


def test_every_stage_is_declared():
    assert tuple(stage.name for stage in DECLARED) == RUNNABLE


def test_each_file_reruns_only_the_stages_that_use_it():
    before = version.installed()["code"]

    def users(name):
        with as_if_edited(name):
            return [s for s, code in version.installed()["code"].items() if code != before[s]]

    assert users("release/card.txt") == ["release"]
    assert users("release/report/report.html") == ["report"]
    assert users("html/font/latinmodern-math.woff2") == ["report"]
    for name, user, others in [
        ("tagging/theorems/means.yaml", "tag", {"read", "verify"}),
        ("verification/provers/sos.py", "verify", {"ingest", "read"}),
        ("reading/formulas/atoms.py", "read", {"verify"}),
    ]:
        assert {user, *others} & set(users(name)) == {user}, name
    assert users("api.py") == users("cli/score.py") == []


def test_git_keeps_the_work_and_none_of_the_secrets(workspace):
    secret = ["keys/v1/key.jsonl", ".review/token", ".cache/a", "processed/key/key.jsonl"]
    assert run("git", "check-ignore", *secret, "raw/reviews/ledger.jsonl").stdout.split() == secret
    assert "union" in run("git", "check-attr", "merge", "raw/reviews/ledger.jsonl").stdout
    assert "analytics = false" in Path(".dvc/config").read_text()
    for name in run("git", "ls-files", "-o", "--exclude-standard").stdout.split():
        assert str(ROOT) not in (text := Path(name).read_text()) and "](../" not in text


def test_init_refuses_and_changes_nothing(workspace, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for folder, message in [
        (workspace, "is a workspace already"),
        (tmp_path, "is not empty: it holds `notes.txt`"),
        (tmp_path / "notes.txt", "is a file"),
        (workspace / "a/b", "inside the git repository"),
    ]:
        with pytest.raises(CannotRun, match=message):
            create(folder)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(CannotRun, match="needs git"):
        create(tmp_path / "new")
    assert sorted(tmp_path.rglob("*")) == before


def test_init_takes_a_fresh_repository_with_an_environment(tmp_path):
    run("git", "init", "-b", "mine", cwd=tmp_path)
    (tmp_path / ".venv").mkdir()
    assert run("curate", "init", ".", "--no-examples", cwd=tmp_path).returncode == 0
    assert "mine" in (tmp_path / ".git/HEAD").read_text()
    assert [path.name for path in (tmp_path / "raw/problems").iterdir()] == [".gitkeep"]


def test_a_failed_init_can_be_tried_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(version, "note", lambda *_: 1 / 0)
        create(tmp_path)
    assert list(tmp_path.iterdir()) == []


def as_if_older(**changes):
    version.note(Path(), version.noted(Path()) | changes)


def test_a_stage_does_not_run_under_the_version_of_other_code(workspace):
    as_if_older(package="0.0.1")
    for stage in ("verify", "publish"):
        with pytest.raises(CannotRun, match="Run `dvc repro`"):
            version.require_current(workspace, stage)
    version.refresh(workspace)
    version.require_current(workspace, "verify")


def test_upgrade_rewrites_old_files_and_keeps_edited_ones(workspace):
    assert upgrade(workspace) == []
    Path("dvc.yaml").write_text("old")
    Path("Makefile").write_text("old, and edited")
    Path("pipelines/review/dvc.yaml").write_text("edited, and not old")
    Path(".gitignore").write_text("mine\n" + Path(".gitignore").read_text().replace("/keys/", ""))
    Path("params.yaml").write_text(re.sub("  memory_mb.*", "", Path("params.yaml").read_text()))
    old = dict.fromkeys(("dvc.yaml", "Makefile"), short_hash(b"old"))
    as_if_older(files=version.installed()["files"] | old)
    with pytest.raises(CannotRun, match="Run `curate upgrade`"):
        version.refresh(workspace)

    said = upgrade(workspace)
    assert "Add `verify.memory_mb` to params.yaml. A new workspace has: 2048" in said
    assert Path("dvc.yaml").read_text() == workspace_files()["dvc.yaml"]
    assert [(p.name, p.read_text()) for p in Path().glob("*.old")] == [
        ("Makefile.old", "old, and edited")
    ]
    assert Path("pipelines/review/dvc.yaml").read_text() == "edited, and not old"
    assert {"mine", "/keys/"} <= set(Path(".gitignore").read_text().split())
    version.refresh(workspace)


def test_upgrade_brings_the_first_releases_files_up_to_date(workspace):
    sample = ROOT / "tests/formats/v1_workspace"
    for path in sample.rglob("*.txt"):
        path.relative_to(sample).with_suffix("").write_bytes(path.read_bytes())
    settings = Path("params.yaml").read_bytes()
    assert "Run `curate upgrade`" in run("curate", "stage", "version").stderr

    said = run("curate", "upgrade").stdout.splitlines()
    assert {"Wrote dvc.yaml.", "Wrote pipelines/review/dvc.yaml."} <= set(said)
    assert "`stable: true` under `split`" in said[-1]
    assert Path("raw/edits.yaml").is_file()
    assert said[-2] == "To limit .cache/, add `cache: {max_mb: 4096}` to params.yaml."
    assert all(Path(name).read_text() == text for name, text in workspace_files().items())
    assert Path("params.yaml").read_bytes() == settings and not list(Path().rglob("*.old"))
    assert upgrade(workspace) == []
    assert run("curate", "stage", "ingest").stdout == "ingest: 10 problems in, 10 kept\n"


def test_upgrade_mends_a_merge_conflict_and_refuses_what_it_does_not_know(workspace):
    Path(VERSION_FILE).write_text("<<<<<<< HEAD\na: 1\n=======\nb: [")
    upgrade(workspace)
    assert yaml.safe_load(Path(VERSION_FILE).read_text()) == version.installed()
    as_if_older(format=2)
    with pytest.raises(CannotRun, match="has format 2"):
        upgrade(workspace)
    with pytest.raises(CannotRun, match="not a folder that `curate init` made"):
        upgrade(ROOT)
