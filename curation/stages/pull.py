"""The review server -> new lines in the ledger."""

from __future__ import annotations

from curation.params import Params
from curation.review.ledger import LEDGER
from curation.review.studio.connection import Connection, NoServer, find_connection


def run(params: Params) -> None:
    try:
        fetch(find_connection(), params)
    except NoServer as why:
        print(f"pull: skipped. {why}")


def fetch(connection: Connection, params: Params) -> None:
    from curation.review.studio.pull import pull  # The SDK is slow to import.

    print(*pull(connection, params.review.project, LEDGER).lines(), sep="\n")
