"""Small cases, reviewers who use the API as the browser does, and a proxy that fails on cue."""

import threading
import uuid
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from curation.ledger.files import read_ledger
from curation.ledger.policy import Source
from curation.reading import read
from curation.records.params import Approvals
from curation.records.problems import Place, Problem
from curation.review.cases import Reviewer
from curation.review.screen.entries import filled
from curation.review.studio.connection import Connection
from curation.review.studio.pull import pull
from curation.review.studio.push import push
from curation.statement.codec import to_json
from curation.tagging.catalogue import load_catalogue
from tests.pipeline.support import history, item

ACCEPT = [filled("decision", ["accept"])]


def reject(reason):
    return [filled("decision", ["reject"]), filled("reason", [reason])]


def restate(statement):
    return [filled("decision", ["fix_statement"]), filled("statement", [statement])]


def case(name, ledger=None, split="dev", text="Prove it.", author=None, needed=2):
    """As the review stage makes it from the ledger."""
    problem = Problem(name, Place("p.md", 1), text, ("Proof.",), author=author)
    decisions = read_ledger(ledger) if ledger else ()
    reviewer = Reviewer(history(*decisions), Approvals(dev=needed), load_catalogue())
    question = to_json(read(r"Let $x>0$. Prove that $x^2+4\ge4x$.")[0])
    made = item(name, split=split, family=name, question=question)
    items = [replace(made, problem=f"{name}: {text}")]
    return reviewer.family(items, [Source(problem, problem)], [])[0]


class Person:
    def __init__(self, url, account):
        self.email = account.email
        headers = {"Authorization": f"Token {account.token}", "Connection": "close"}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False)
        self.id = self.call("GET", "/api/current-user/whoami")["id"]

    def call(self, method, path, body=None, **params):
        reply = self.http.request(method, path, json=body, params=params).raise_for_status()
        return reply.json() if reply.content else None

    def offered(self, project):
        """The task that Label All Tasks opens."""
        reply = self.http.get(f"/api/projects/{project}/next/")
        return None if reply.status_code == 404 else reply.raise_for_status().json()["id"]

    def submit(self, task, result, **more):
        return self.call("POST", f"/api/tasks/{task}/annotations/", {"result": result} | more)["id"]

    def update(self, annotation, result):
        self.call("PATCH", f"/api/annotations/{annotation}/", {"result": result})

    def tasks(self, project):
        return self.call("GET", "/api/tasks/", project=project, fields="all")["tasks"]

    def views(self, project):
        """The cases in each view that has any."""
        shown = {}
        for view in self.call("GET", "/api/dm/views/", project=project):
            if tasks := self.call("GET", "/api/tasks/", view=view["id"], include="data")["tasks"]:
                shown[view["data"]["title"]] = [task["data"]["case"] for task in tasks]
        return shown


@contextmanager
def proxy(studio, intercept):
    """`intercept(request line, forward)` returns a response, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def relay(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {k: v for k, v in self.headers.items() if k.lower() != "host"}

            def forward():
                return http.request(self.command, self.path, content=body, headers=headers)

            if (reply := intercept(f"{self.command} {self.path}", forward)) is not None:
                with suppress(ConnectionError):
                    self.send_response(reply.status_code)
                    self.send_header("Content-Length", str(len(reply.content)))
                    self.end_headers()
                    self.wfile.write(reply.content)

        do_GET = do_POST = do_PATCH = do_DELETE = relay

        def log_message(self, *_):
            pass

    with (
        httpx.Client(base_url=studio.url, timeout=120, trust_env=False) as http,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Connection(f"http://127.0.0.1:{server.server_port}", studio.token)
        finally:
            server.shutdown()


class Desk:
    """One test's project and ledger, with a curator and three reviewers."""

    def __init__(self, studio, ledger):
        self.studio, self.ledger, self.title = studio, ledger, f"Sync {uuid.uuid4().hex}"
        self.curator, self.first, self.second, self.third = _people(studio)

    def push(self, *cases, through=None):
        pushed = push(through or self.studio.connection, cases, self.title, self.ledger)
        self.project = int(pushed.project_url.split("/")[-2])
        return pushed

    def pull(self, through=None):
        return pull(through or self.studio.connection, self.title, self.ledger)

    def sync(self, *names, **how):
        """As `make sync` does."""
        self.pull()
        return self.push(*(case(name, self.ledger, **how) for name in names))

    def start(self, *names, **how):
        """Returns the ids of the tasks."""
        self.push(*(case(name, **how) for name in names))
        return [task["id"] for task in self.tasks()]

    def tasks(self):
        return sorted(self.curator.tasks(self.project), key=lambda task: task["id"])

    def views(self):
        return self.curator.views(self.project)

    def said(self):
        return [(d.reviewer.partition(".")[0], d.decision) for d in read_ledger(self.ledger)]


@cache
def _people(studio):
    names = ("first", "second", "third")
    accounts = [studio.add_reviewer(f"{n}.sync@example.org", f"{n} Tester") for n in names]
    return [Person(studio.url, account) for account in (studio, *accounts)]


def counts(pushed):
    return pushed.added, pushed.changed, pushed.retired
