"""The last build's queue -> the review server."""

from __future__ import annotations

from collections.abc import Iterator

from curation.records.params import Params
from curation.records.reviews import Case
from curation.review.queue import load_queue
from curation.review.studio.connection import Connection, NoServer, find_connection


def run(params: Params) -> None:
    try:
        send(find_connection(), load_queue(), params)
    except NoServer as why:
        print(f"push: skipped. {why}")


def send(connection: Connection, cases: Iterator[Case], params: Params) -> None:
    from curation.review.studio.push import push  # The SDK is slow to import.

    pushed = push(connection, cases, params.review.project)
    print(*pushed.lines(), f"Review at {pushed.project_url}", sep="\n")
