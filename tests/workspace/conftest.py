import pytest

from curation.workspace.create import create
from tests.review.conftest import studio  # noqa: F401


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    create(tmp_path / "workspace")
    monkeypatch.chdir(tmp_path / "workspace")
    return tmp_path / "workspace"
