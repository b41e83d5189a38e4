import shutil
from contextlib import closing

import pytest

from tests.hub_server import Hub
from tests.publishing.support import Publisher, build, start_workspace


@pytest.fixture(scope="session")
def server():
    with Hub() as hub:
        yield hub


@pytest.fixture
def hub(server):
    server.clear()
    return server


@pytest.fixture(scope="session")
def publish(server, tmp_path_factory):
    with closing(Publisher(server, tmp_path_factory.mktemp("home"))) as publisher:
        yield publisher


@pytest.fixture(scope="session")
def publishable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publishable")
    start_workspace(folder)
    build(folder, "ingest")
    return folder


@pytest.fixture
def workspace(publishable, tmp_path):
    return shutil.copytree(publishable, tmp_path / "workspace")
