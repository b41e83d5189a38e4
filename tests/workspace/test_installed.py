"""The package as a user installs it: one clean environment, no extras, and never activated."""

import json
import os
import re
import shutil
import subprocess
import sys
import uuid
import zipfile

import pytest
import yaml

from curation.records.stages import STAGES
from curation.review.studio.connection import TOKEN_VARIABLE, URL_VARIABLE
from tests.hub_server import TOKEN, Hub
from tests.pipeline.support import ROOT
from tests.publishing.support import REPO, configure

pytestmark = pytest.mark.slow
_OURS = ("PYTHON", "VIRTUAL_ENV", "LABEL_STUDIO", "DVC_", "GIT_")
_PIP = ("-m", "pip", "--disable-pip-version-check", "--quiet")


def run(*command, cwd, fails=False, environment=None):
    given = {k: v for k, v in os.environ.items() if not k.startswith(_OURS)} | (environment or {})
    folders = os.environ["PATH"].split(os.pathsep)
    given["PATH"] = os.pathsep.join(f for f in folders if not shutil.which("curate", path=f))
    given.pop("PYTHONPATH", None)
    done = subprocess.run(command, cwd=cwd, env=given, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert bool(done.returncode) == fails, output
    return output


def commit(folder):
    run("git", "add", ".", cwd=folder)
    who = ("-c", "user.name=First", "-c", "user.email=first@example.org")
    run("git", *who, "commit", "-m", "A", cwd=folder)


def stages_in(output):
    return re.findall(r"Running stage '(?!version)(\w+)'", output)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the checkout as it stands, so that a build leaves nothing in ours."""
    folder = tmp_path_factory.mktemp("source")
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", cwd=folder)
    commit(folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, *_PIP, "wheel", "--no-deps", source, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("an environment")
    run(sys.executable, "-m", "venv", folder, cwd=folder)
    pins = ("--constraint", ROOT / "constraints.txt")
    run(folder / "bin/python", *_PIP, "install", "--no-compile", *pins, wheel, cwd=folder)
    yield folder / "bin"
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def made(programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "my benchmark"
    run(programs / "curate", "init", folder, cwd=folder.parent)
    assert stages_in(run(programs / "dvc", "repro", cwd=folder)) == [*STAGES, "report"]
    commit(folder)
    return folder


def test_the_wheel_holds_every_file_of_the_package_and_nothing_else(source, wheel):
    names = run("git", "ls-files", "curation", "schemas", cwd=source).splitlines()
    wanted = {re.sub("^schemas/", "curation/schemas/", n): (source / n).read_bytes() for n in names}
    with zipfile.ZipFile(wheel) as archive:
        held = {n: archive.read(n) for n in archive.namelist() if ".dist-info/" not in n}
    assert sorted(held) == sorted(wanted)
    assert held == wanted


def test_the_release_loads_and_rechecks_without_the_extras(programs, made, tmp_path):
    script = (
        "import datasets, curation, importlib.util as u;"
        "assert not u.find_spec('triples') and not u.find_spec('distributed');"
        "assert 'site-packages' in curation.__file__;"
        "d = datasets.load_dataset('processed/release'); print(sorted(s for s in d if len(d[s])))"
    )
    offline = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    output = run(programs / "python", "-c", script, cwd=made, environment=offline)
    assert "['dev', 'test', 'train']" in output
    assert "0 failed" in run(programs / "curate", "recheck", "processed/release", cwd=made)


def test_no_tracked_file_names_a_path_and_a_second_run_changes_nothing(programs, made):
    run("git", "grep", "-F", str(made.parents[1]), cwd=made, fails=True)
    assert stages_in(run("make", cwd=made)) == []
    assert run("git", "status", "--porcelain", cwd=made) == ""


def test_a_clone_builds_the_same_lock(programs, made, tmp_path):
    run("git", "clone", made, tmp_path, cwd=made)
    run(programs / "curate", "dvc", "repro", cwd=tmp_path)
    assert run("git", "status", "--porcelain", cwd=tmp_path) == ""


def test_it_publishes(made, tmp_path):
    folder = shutil.copytree(made, tmp_path / "copy", symlinks=True)
    configure(folder, publish={"repo": REPO})
    with Hub() as hub:
        environment = hub.environment(tmp_path / "home") | {"HF_TOKEN": TOKEN}
        run("make", "publish", "PUBLISH_FLAGS=--allow-draft", cwd=folder, environment=environment)
        manifest = json.loads(hub.files(REPO)["manifest.json"])
    noted = yaml.safe_load((folder / "pipelines/version.yaml").read_text())
    assert manifest["tool"]["version"] == noted["package"]
    assert (folder / f"raw/releases/v{manifest['version']}.json").is_file()


def test_it_sends_the_queue_to_reviewers(programs, made, studio, tmp_path):
    folder = shutil.copytree(made, tmp_path / "copy", symlinks=True)
    configure(folder, review={"project": f"p-{uuid.uuid4()}"})
    team = {URL_VARIABLE: studio.url, TOKEN_VARIABLE: studio.token}
    push = (programs / "dvc", "repro", "pipelines/review/dvc.yaml:push")
    assert f"Review at {studio.url}" in run(*push, cwd=folder, environment=team)


def test_an_upgrade_from_git_reruns_what_changed(programs, source, made, tmp_path):
    """It comes last, since it changes the environment."""

    def upgrade(name, old, new):
        text = (source / name).read_text()
        assert old in text
        (source / name).write_text(text.replace(old, new, 1))
        commit(source)
        install = ("install", "--no-deps", "--force-reinstall", f"git+{source.as_uri()}")
        run(programs / "python", *_PIP, *install, cwd=tmp_path)

    repro = (programs / "dvc", "repro")
    upgrade("curation/release/card.txt", "\n", "\nA new line.\n")
    publish = (*repro, "pipelines/publish/dvc.yaml")
    assert "The installed code has changed" in run(*publish, cwd=made, fails=True)
    assert stages_in(run(*repro, cwd=made)) == ["release"]
    assert "A new line." in (made / "processed/release/README.md").read_text()

    (source / "pyproject.toml").write_text(
        re.sub('(?m)^version = ".*"', 'version = "99.0"', (source / "pyproject.toml").read_text())
    )
    upgrade("curation/workspace/declaration.py", "Find the problems", "Collect the problems")
    assert "Run `curate upgrade`" in run(*repro, cwd=made, fails=True)
    assert "Wrote dvc.yaml." in run(programs / "curate", "upgrade", cwd=made)
    assert stages_in(run(*repro, cwd=made)) == [*STAGES, "report"]
    manifest = json.loads((made / "processed/release/manifest.json").read_text())
    assert manifest["tool"]["version"] == "99.0"

    run(programs / "curate", "init", tmp_path / "new", cwd=tmp_path)
    run(*repro, cwd=tmp_path / "new")
    assert (tmp_path / "new/processed/release/data/test.parquet").is_file()
