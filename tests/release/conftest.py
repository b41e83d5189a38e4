import shutil

import pytest

from tests.pipeline.conftest import built  # noqa: F401


@pytest.fixture
def workspace(built, tmp_path, monkeypatch):  # noqa: F811
    """A copy of the built workspace, as the current folder."""
    copy = shutil.copytree(built, tmp_path / "copy")
    monkeypatch.chdir(copy)
    return copy
