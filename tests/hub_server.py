"""As much of the Hugging Face Hub as its real client needs to read a dataset, on loopback."""

import hashlib
import json
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Hub:
    """A context manager. Clients read HF_ENDPOINT at import, so run them with `environment`."""

    def __init__(self):
        self.commits = {}  # (repo, commit id) -> {path: bytes}
        self.refs = {}  # (repo, branch or tag) -> commit id
        self.refuse = None  # Requests whose path matches this pattern get a 403.
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def commit(self, repo, files, tag=None):
        sha = hashlib.sha1(repr((repo, len(self.commits), files)).encode()).hexdigest()
        self.commits[repo, sha] = files
        for ref in filter(None, (sha, "main", tag)):
            self.refs[repo, ref] = sha
        return sha

    def environment(self, home):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "HUGGING"))}
        return inherited | {
            "HF_ENDPOINT": f"http://127.0.0.1:{self._server.server_port}",
            "HF_HOME": str(home),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }


_ROUTE = re.compile(
    r"(?:/api)?/datasets/([^/]+/[^/]+)(?:/(revision|tree|resolve|paths-info)/([^/]+)/?(.*))?"
)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub, url = self.server.hub, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if hub.refuse and re.search(hub.refuse, url.path):
            return self._send(403, b"{}")
        route = _ROUTE.fullmatch(url.path)
        if not route or (route[1], "main") not in hub.refs:
            return self._missing("RepoNotFound")
        repo, verb, path = route[1], route[2], unquote(route[4] or "")
        sha = hub.refs.get((repo, unquote(route[3] or "main")))
        if sha is None:
            return self._missing("RevisionNotFound")
        files = hub.commits[repo, sha]
        if verb == "resolve":
            return self._file(files.get(path), sha)
        if verb == "tree":
            entries = _tree(files, path, "recursive=true" in url.query.lower())
            return self._json(entries) if entries else self._missing("EntryNotFound")
        if verb == "paths-info":
            asked = unquote(body.decode())
            return self._json([e for e in _tree(files, "", True) if e["path"] in asked])
        return self._json({"id": repo, "sha": sha, "siblings": [{"rfilename": f} for f in files]})

    do_HEAD = do_POST = do_GET

    def _file(self, content, sha):
        if content is None:
            return self._missing("EntryNotFound", {"X-Repo-Commit": sha})
        headers = {"X-Repo-Commit": sha, "ETag": f'"{hashlib.sha1(content).hexdigest()}"'}
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, last = int(span[1]), min(int(span[2] or len(content)), len(content) - 1)
            headers["Content-Range"] = f"bytes {start}-{last}/{len(content)}"
            return self._send(206, content[start : last + 1], headers)
        return self._send(200, content, headers)

    def _json(self, value):
        self._send(200, json.dumps(value).encode(), {"Content-Type": "application/json"})

    def _missing(self, code, headers=None):
        self._send(404, b"{}", {"X-Error-Code": code, **(headers or {})})

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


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
