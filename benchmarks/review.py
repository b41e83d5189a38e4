"""Push 2,000 families to a fresh Label Studio, and pull two decisions on each.

    python benchmarks/review.py WORKSPACE [--families N]

WORKSPACE has been built with `dvc repro`. Its families are copied in turn, each copy with ids,
hashes and a source text of its own, and every copy's screen is rendered inside the timed push.
"""

import argparse
import json
import os
import socket
import sqlite3
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import chdir, closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import TypeVar

from curation.records.reviews import Case
from curation.review.queue import load_queue
from curation.review.screen.entries import filled
from curation.review.studio import server
from curation.review.studio.client import connect
from curation.review.studio.pull import pull
from curation.review.studio.push import push
from curation.review.studio.settings import DATABASE
from curation.statement.fingerprint import digest

TITLE = "Benchmark"
T = TypeVar("T")


def copies(originals: list[Case], count: int) -> Iterator[Case]:
    for number, case in zip(range(count), cycle(originals)):
        seen, mark = digest(case.ticket.seen, number), f" (Copy ${number}$.)"
        targets = tuple(replace(t, problem=f"{t.problem}-{number}") for t in case.ticket.targets)
        yield replace(
            case,
            id=f"{case.id}-{number}",
            version=seen,
            state="open",
            ticket=replace(case.ticket, seen=seen, targets=targets),
            problems=tuple(replace(p, text=p.text + mark) for p in case.problems),
        )


def annotate(studio: server.Server, database: Path) -> None:
    """Two submissions through the API, copied to every other task by SQL, which saves minutes."""
    with closing(sqlite3.connect(database, timeout=60)) as db, connect(studio.connection) as client:
        predictions = db.execute("select task_id, result from prediction order by id").fetchall()
        accept = filled("decision", ["accept"])
        other = client.users.create(email="second@example.org", username="second").id
        client.annotations.create(predictions[0][0], result=[accept])
        db.row_factory = sqlite3.Row
        model = dict(db.execute("select * from task_completion").fetchone())
        db.execute("delete from task_completion")
        del model["id"]
        insert = f"insert into task_completion ({','.join(model)}) values (:{',:'.join(model)})"
        for task, prefilled in predictions:
            result = json.dumps([accept, *json.loads(prefilled)])
            for user in (model["completed_by_id"], other):
                who = {"completed_by_id": user, "updated_by_id": user}
                own = {"task_id": task, "result": result, "unique_id": uuid.uuid4().hex}
                db.execute(insert, model | who | own)
        db.execute("update task set total_annotations = 2, is_labeled = 1")
        db.commit()
        size = db.execute("select avg(length(data)) from task").fetchone()[0]
    print(f"A task holds {size / 1000:.0f} KB on average.")


def timed(label: str, work: Callable[[], T]) -> T:
    start, own = time.monotonic(), time.process_time()
    result = work()
    seconds, own = time.monotonic() - start, time.process_time() - own
    load = os.getloadavg()[0]
    print(f"{label}: {seconds:.1f} s ({own:.1f} s of client CPU; load {load:.1f})", flush=True)
    return result


def measure(studio: server.Server, home: Path, cases: list[Case]) -> None:
    ledger, connection = home / "ledger", studio.connection
    first = timed("push", lambda: push(connection, cases, TITLE, ledger))
    again = timed("push again", lambda: push(connection, cases, TITLE, ledger))
    timed("push, retiring 100", lambda: push(connection, cases[100:], TITLE, ledger))
    annotate(studio, home / "data" / DATABASE)
    pulled = timed("pull", lambda: pull(connection, TITLE, ledger))
    repeated = timed("pull again", lambda: pull(connection, TITLE, ledger))
    timed("push, all settled", lambda: push(connection, [], TITLE, ledger))
    print(f"Tasks added: {first.added}, then {again.added}.")
    print(pulled.lines()[-1], repeated.lines()[-1], sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--families", type=int, default=2000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(arguments.workspace):
        originals = [case for case in load_queue() if case.items]
        print(f"{arguments.families} families, copied from {len(originals)}.")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        home = Path(folder)
        try:
            measure(server.start(home, port), home, list(copies(originals, arguments.families)))
        finally:
            server.stop(home)


if __name__ == "__main__":
    main()
