import pytest

from curation.sources import load_file, parse_settings


@pytest.fixture
def load(tmp_path):
    """Write a file and load it. Keywords are that source's settings."""

    def write_and_load(name, content=None, **settings):
        path = tmp_path / name
        if content is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(load_file(path, parse_settings({"defaults": settings}), name))

    return write_and_load
