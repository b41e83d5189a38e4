"""Inspect is optional, and nothing outside this package imports it."""

from importlib.util import find_spec

from curation.support.errors import CannotRun


def require_inspect() -> None:
    if find_spec("inspect_ai") is None:
        raise CannotRun(
            "This needs Inspect, which is in the extra `models`: "
            "run `pip install '.[models]'` in the project's folder."
        )
