"""As much of the Hugging Face Hub as its real client needs for a dataset, on loopback."""

import base64
import hashlib
import json
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.hub_cards import card_faults

TOKEN = "hf_placeholderWriteToken"
READ_TOKEN = "hf_placeholderReadToken"
_WRITES = re.compile(r"/(repos/create|preupload/.*|objects/batch|commit/.*|tag/.*)$")


@dataclass
class Fault:
    """Spoils the next `times` requests whose "METHOD path" matches `pattern`."""

    pattern: str
    status: int | None = None  # Sent with an HTML body, as a proxy would.
    hang: bool = False  # No answer, until the client gives up.
    action: Callable[[], object] | None = None
    after: bool = False  # The request takes effect first.
    times: int = 1


class Hub:
    """A context manager. Clients read HF_ENDPOINT at import, so run them with `environment`."""

    def __init__(self):
        self.commits = {}  # (repo, commit id) -> {path: bytes}, oldest first
        self.messages = {}  # commit id -> (title, description)
        self.refs = {}  # (repo, branch, tag or commit id) -> commit id
        self.private = set()
        self.blobs = {}  # LFS objects, by SHA-256
        self.requests = []  # (method, path and query, body)
        self.faults = []
        self.refuse = None  # Requests whose path matches this pattern get a 403.
        self.lock = threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def clear(self):
        for state in (
            self.commits,
            self.refs,
            self.private,
            self.blobs,
            self.requests,
            self.faults,
        ):
            state.clear()

    def create(self, repo, private=False):
        if private:
            self.private.add(repo)
        return self.commit(repo, {".gitattributes": b"*.parquet filter=lfs\n"})

    def commit(self, repo, files, tag=None, message=("A commit", "")):
        sha = hashlib.sha1(repr((repo, len(self.commits), files)).encode()).hexdigest()
        self.commits[repo, sha], self.messages[sha] = files, message
        for ref in filter(None, (sha, "main", tag)):
            self.refs[repo, ref] = sha
        return sha

    def files(self, repo, ref="main"):
        return self.commits[repo, self.refs[repo, ref]]

    def history(self, repo):
        return [sha for name, sha in self.commits if name == repo]

    def tags(self, repo):
        refs = self.refs.items()
        return {ref: sha for (name, ref), sha in refs if name == repo and ref not in (sha, "main")}

    def environment(self, home):
        ours = ("HF_", "HUGGING", "CURATE_")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        return inherited | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }


_ROUTE = re.compile(
    r"(?:/api)?/datasets/([^/]+/[^/]+?)(?:\.git/info/lfs/objects)?"
    r"(?:/(revision|tree|resolve|paths-info|refs|commits|preupload|batch|commit|tag)"
    r"(?:/([^/]+)/?(.*))?)?"
)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub, url = self.server.hub, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with hub.lock:
            hub.requests.append((self.command, self.path, body))
            line = f"{self.command} {url.path}"
            fault = next((f for f in hub.faults if f.times and re.search(f.pattern, line)), None)
            if fault is None:
                return self._send(*self._answer(hub, url, body))
            fault.times -= 1
            answer = self._answer(hub, url, body) if fault.after else None
            if fault.action:
                fault.action()
        if fault.hang:
            return self.rfile.read(1)  # Returns when the client hangs up.
        if fault.status:
            answer = fault.status, b"<html><h1>Sorry</h1></html>", {"Content-Type": "text/html"}
        return self._send(*(answer or self._answer(hub, url, body)))

    do_HEAD = do_POST = do_PUT = do_GET

    def _answer(self, hub, url, body):
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if hub.refuse and re.search(hub.refuse, url.path):
            return 403, b"{}", {}
        if url.path.startswith("/lfs/"):  # The address is the permission, as a signed one is.
            hub.blobs[hashlib.sha256(body).hexdigest()] = body
            return _json({})
        writes = _WRITES.search(url.path) and "/resolve/" not in url.path
        if (token or writes or "whoami" in url.path) and token not in (TOKEN, READ_TOKEN):
            return _error(401, "Invalid credentials in Authorization header")
        if writes and token != TOKEN:
            return _error(403, f"The token {token} may only read")
        if url.path == "/api/whoami-v2":
            return _json({"type": "user", "name": "curator"})
        if url.path == "/api/validate-yaml":
            errors = [{"message": fault} for fault in card_faults(json.loads(body)["content"])]
            return _json({"errors": errors, "warnings": []}, 400 if errors else 200)
        if url.path == "/api/repos/create":
            return _create(hub, json.loads(body))
        route = _ROUTE.fullmatch(url.path)
        if not route or (route[1], "main") not in hub.refs:
            return _missing("RepoNotFound")
        repo, verb, path = route[1], route[2], unquote(route[4] or "")
        if repo in hub.private and not token:
            return _error(401, "Invalid username or password.")
        sha = hub.refs.get((repo, unquote(route[3] or "main")))
        if sha is None:
            return _missing("RevisionNotFound")
        if writes:
            return _WRITERS[verb](hub, repo, sha, body)
        files = hub.commits[repo, sha]
        if verb == "resolve":
            return self._file(files.get(path), sha)
        if verb == "tree":
            entries = _tree(files, path, "recursive=true" in url.query.lower())
            return _json(entries) if entries else _missing("EntryNotFound")
        if verb == "paths-info":
            asked = unquote(body.decode())
            return _json([e for e in _tree(files, "", True) if e["path"] in asked])
        if verb == "refs":
            tags = [
                {"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": target}
                for tag, target in hub.tags(repo).items()
            ]
            return _json({"branches": [], "converts": [], "tags": tags})
        if verb == "commits":
            history = hub.history(repo)
            return _json([_log_entry(hub, c) for c in history[history.index(sha) :: -1]])
        siblings = [{"rfilename": name} for name in files]
        return _json({"id": repo, "sha": sha, "private": repo in hub.private, "siblings": siblings})

    def _file(self, content, sha):
        if content is None:
            return _missing("EntryNotFound", {"X-Repo-Commit": sha})
        headers = {"X-Repo-Commit": sha, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, last = int(span[1]), min(int(span[2] or len(content)), len(content) - 1)
            headers["Content-Range"] = f"bytes {start}-{last}/{len(content)}"
            return 206, content[start : last + 1], headers
        return 200, content, headers

    def _send(self, status, body, headers):
        with suppress(ConnectionError):  # A test may have killed the client.
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)


def _json(value, status=200, headers=None):
    headers = {"Content-Type": "application/json", **(headers or {})}
    return status, json.dumps(value).encode(), headers


def _error(status, message):
    return _json({"error": message}, status, {"X-Error-Message": message})


def _missing(code, headers=None):
    return 404, b"{}", {"X-Error-Code": code, **(headers or {})}


def _create(hub, asked):
    repo = f"{asked['organization']}/{asked['name']}"
    url = {"url": f"{hub.url}/datasets/{repo}"}
    if (repo, "main") in hub.refs:  # Its visibility stays as it is.
        return _json(url | {"error": "You already created this dataset repo"}, 409)
    hub.create(repo, asked.get("visibility") == "private")
    return _json(url)


def _preupload(hub, repo, sha, body):
    paths = [file["path"] for file in json.loads(body)["files"]]
    modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
    files = [{"path": p, "uploadMode": mode, "shouldIgnore": False} for p, mode in modes.items()]
    return _json({"files": files})


def _batch(hub, repo, sha, body):
    objects = json.loads(body)["objects"]
    for blob in objects:
        if blob["oid"] not in hub.blobs:
            blob["actions"] = {"upload": {"href": f"{hub.url}/lfs/{blob['oid']}?signature=SIGNED"}}
    return _json({"transfer": "basic", "objects": objects})


def _commit(hub, repo, sha, body):
    header, *operations = map(json.loads, body.splitlines())
    header, files = header["value"], dict(hub.commits[repo, sha])
    if header.get("parentCommit", sha) != sha:
        return _error(412, "A commit has happened since. Please refresh and try again.")
    for operation in operations:
        kind, value = operation["key"], operation["value"]
        if kind == "file":
            files[value["path"]] = base64.b64decode(value["content"])
        elif kind == "lfsFile":
            files[value["path"]] = hub.blobs[value["oid"]]
        elif files.pop(value["path"], None) is None:
            return _missing("EntryNotFound")
    new = hub.commit(repo, files, message=(header["summary"], header["description"]))
    return _json({"commitOid": new, "commitUrl": f"{hub.url}/datasets/{repo}/commit/{new}"})


def _tag(hub, repo, sha, body):
    tag = json.loads(body)["tag"]
    if (repo, tag) in hub.refs:
        return _error(409, "Tag reference exists already")
    hub.refs[repo, tag] = sha
    return _json({})


_WRITERS = {"preupload": _preupload, "batch": _batch, "commit": _commit, "tag": _tag}


def _log_entry(hub, sha):
    title, message = hub.messages[sha]
    date = "2025-01-01T00:00:00.000Z"
    return {"id": sha, "title": title, "message": message, "authors": [], "date": date}


def _tree(files, folder, recursive):
    prefix = f"{folder}/" if folder else ""
    entries = {}
    for path, content in files.items():
        parts = path.removeprefix(prefix).split("/") if path.startswith(prefix) else []
        for depth in range(1, (len(parts) if recursive else min(len(parts), 1)) + 1):
            name = prefix + "/".join(parts[:depth])
            kind = "file" if name == path else "directory"
            oid = hashlib.sha1(content).hexdigest()
            entries[name] = {"type": kind, "path": name, "size": len(content), "oid": oid}
    return list(entries.values())
