import pytest

from tests.pipeline.support import run_stages, write_problems


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A small workspace after a whole run. Copy it before changing it."""
    workspace = tmp_path_factory.mktemp("workspace")
    write_problems(workspace)
    (workspace / "params.yaml").write_text("verify: {jobs: 1}")
    run_stages(workspace)
    return workspace
