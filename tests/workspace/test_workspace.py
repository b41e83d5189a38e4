import re
import shutil
from contextlib import chdir
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from curation.records.params import load_params
from curation.runtime.code_version import PACKAGE
from curation.stages import RUNNABLE
from curation.support import validation
from curation.support.errors import CannotRun
from curation.workspace import version
from curation.workspace.code import files_of
from curation.workspace.create import create
from curation.workspace.declaration import BUILD, DECLARED
from curation.workspace.pipeline import VERSION_FILE, checkout_files, workspace_files
from curation.workspace.upgrade import upgrade
from tests.formats.test_frozen import V1
from tests.pipeline.support import ROOT, run

BUILT = [stage for stage in DECLARED if stage.file == BUILD]


def test_the_checkouts_pipeline_files_are_current():
    stale = [name for name, text in checkout_files().items() if (ROOT / name).read_text() != text]
    assert stale == [], "run `make lock`"


def test_every_stage_is_declared():
    assert tuple(stage.name for stage in DECLARED) == RUNNABLE


def test_each_data_file_reruns_only_the_stages_that_use_it():
    def users(name):
        return [stage.name for stage in BUILT if PACKAGE / name in files_of(stage)]

    assert users("release/card.txt") == ["release"]
    assert users("report/report.html") == users("pages/font/latinmodern-math.woff2") == ["report"]
    assert "tag" in users("tagging/theorems/means.yaml")
    assert "verify" not in users("tagging/theorems/means.yaml")
    assert users("api.py") == users("cli/score.py") == []


def test_a_stage_declares_the_schemas_that_it_uses(tmp_path, monkeypatch):
    used, compiled = set(), validation._compiled
    monkeypatch.setattr(validation, "_compiled", lambda name: used.add(name) or compiled(name))
    with chdir(shutil.copytree(V1, tmp_path / "v1")):
        params = load_params()
        for stage in BUILT:
            used.clear()
            import_module(f"curation.stages.{stage.name}").run(params)
            assert used and used <= set(stage.schemas), stage.name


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
    old = dict.fromkeys(("dvc.yaml", "Makefile"), version.short_hash(b"old"))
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


def test_upgrade_mends_a_merge_conflict_and_refuses_what_it_does_not_know(workspace):
    Path(VERSION_FILE).write_text("<<<<<<< HEAD\na: 1\n=======\nb: [")
    upgrade(workspace)
    assert yaml.safe_load(Path(VERSION_FILE).read_text()) == version.installed()
    as_if_older(format=2)
    with pytest.raises(CannotRun, match="has format 2"):
        upgrade(workspace)
    with pytest.raises(CannotRun, match="not a folder that `curate init` made"):
        upgrade(ROOT)
