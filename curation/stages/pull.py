"""The review server -> new lines in the ledger."""

from __future__ import annotations

from curation.ledger.files import LEDGER
from curation.records.params import Params
from curation.review.studio.connection import Connection, NoServer, find_connection


def run(params: Params) -> None:
    try:
        fetch(find_connection(), params)
    except NoServer as why:
        print(f"pull: skipped. {why}")


def fetch(connection: Connection, params: Params) -> None:
    from curation.review.studio.pull import NoProject, pull  # The SDK is slow to import.

    try:
        print(*pull(connection, params.review.project, LEDGER).lines(), sep="\n")
    except NoProject as why:  # To fail here would keep `make sync` from the push that mends it.
        print(f"Nothing was pulled. {why}")
