"""Start, find and stop a workspace's own Label Studio."""

from __future__ import annotations

import os
import secrets
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from curation.review.studio.connection import Connection
from curation.review.studio.install import create_database, exclusive, failure, install, say
from curation.review.studio.settings import DATABASE, command, environment, provide_secret_key
from curation.review.studio.state import (
    DEFAULT_PORT,
    LOOPBACK,
    MARK,
    Account,
    Launch,
    file_of,
    recall,
    remember,
    running,
)
from curation.support.errors import CannotRun

DEFAULT_EMAIL = "curator@example.org"
_LOG = "server.log"
# After an upgrade, a start includes migrations.
_START_SECONDS = 600
_STOP_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Server:
    url: str
    account: Account
    invite_link: str

    @property
    def connection(self) -> Connection:
        return Connection(self.url, self.account.token)

    def directions(self) -> list[str]:
        port = httpx.URL(self.url).port or 80
        return [
            f"Label Studio is running at {self.url}",
            f"  Your login:  {self.account.email}",
            f"  Password:    {self.account.password}",
            f"  Invite link: {self.invite_link}",
            "Whoever has the link can make an account, and can then change or delete anything.",
            "Only this machine reaches the server. A reviewer elsewhere first opens a tunnel:",
            f"  ssh -N -L {port}:{LOOPBACK}:{port} USER@THIS_MACHINE",
            "`make sync` collects the decisions. `curate review stop` stops the server.",
        ]


def start(home: Path, port: int | None = None, email: str = DEFAULT_EMAIL) -> Server:
    """Or find it running. The port defaults to the last one, and `email` counts only at first."""
    _make_private(home)
    with exclusive(home):
        launch = running(home)
        if launch is None:
            last = recall(home, Launch)
            launch = _launch(home, port or (last.port if last else DEFAULT_PORT), email)
        elif port not in (None, launch.port):
            raise CannotRun(
                f"The review server is already running at {launch.url}. "
                "To move it, run `curate review stop` first."
            )
        _await(home, launch)
        account = _account(home, email)
        return Server(launch.url, account, _invite_link(home, launch, account))


def stop(home: Path) -> bool:
    """Whether it was running."""
    launch = running(home)
    if launch is None:
        return False
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(launch.pid)
        for end in (process.terminate, process.kill):
            end()
            deadline = time.monotonic() + _STOP_SECONDS
            while time.monotonic() < deadline:
                if not process.is_running() or process.status() == psutil.STATUS_ZOMBIE:
                    return True
                time.sleep(0.05)
        raise CannotRun(f"The review server, process {launch.pid}, does not stop.")
    return True


def _make_private(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    home.chmod(0o700)
    # Whatever the workspace's own .gitignore says.
    (home / ".gitignore").write_text("*\n")


def _account(home: Path, email: str) -> Account:
    if account := recall(home, Account):
        return account
    if (home / "data" / DATABASE).exists():
        raise CannotRun(
            f"{file_of(home, Account)} is missing, and the server's database needs it. "
            f"Restore it, or move {home} away to begin again from the ledger."
        )
    # The login form lowers the address before it looks for it.
    account = Account(email.lower(), secrets.token_hex(12), secrets.token_hex(20))
    remember(home, account)
    return account


def _launch(home: Path, port: int, email: str) -> Launch:
    _require_free(port)
    python, data = install(), home / "data"
    account = _account(home, email)
    if not (data / DATABASE).exists():
        create_database(python, data)
    provide_secret_key(data)
    say(f"Starting Label Studio on port {port}.")
    mark = secrets.token_hex(16)
    arguments = ("start", "--no-browser", "--internal-host", LOOPBACK, "--port", str(port))
    with (home / _LOG).open("wb") as log:
        process = subprocess.Popen(
            command(python, *arguments),
            cwd=data,
            env=environment(data, account) | {MARK: mark},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    launch = Launch(process.pid, port, mark)
    try:
        remember(home, launch)
    except BaseException:
        # Nothing could find it again.
        process.kill()
        raise
    return launch


def _require_free(port: int) -> None:
    with socket.socket() as probe:
        # As the server does, so that the closed connections of its last run do not count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError as error:
            raise _port_error(port, os.strerror(error.errno or 0)) from None


def _port_error(port: int, cause: str) -> CannotRun:
    return CannotRun(
        f"Port {port} cannot be used: {cause}. Choose another: `curate review start --port N`."
    )


def _await(home: Path, launch: Launch) -> None:
    """Until our process listens. An answer on the port might be another program's."""
    deadline = time.monotonic() + _START_SECONDS
    while not (ports := _listening(launch)):
        time.sleep(0.2)
        if running(home) != launch:
            raise failure("Label Studio stopped while starting", home / _LOG)
        if time.monotonic() > deadline:
            stop(home)
            raise failure(f"Label Studio did not start in {_START_SECONDS} s", home / _LOG)
    if launch.port not in ports:
        # It moves to the next free port without failing.
        stop(home)
        raise _port_error(launch.port, "another program took it meanwhile")


def _listening(launch: Launch) -> set[int]:
    try:
        sockets = psutil.Process(launch.pid).net_connections("tcp")
    except psutil.Error:
        return set()
    return {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}


def _invite_link(home: Path, launch: Launch, account: Account) -> str:
    headers = {"Authorization": f"Token {account.token}"}
    try:
        # The user's proxy must not see the token.
        reply = httpx.get(f"{launch.url}/api/invite", headers=headers, timeout=120, trust_env=False)
    except httpx.HTTPError as error:
        raise CannotRun(f"{launch.url} does not answer: {error} (see {home / _LOG}).") from None
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        raise CannotRun(
            f"{launch.url} refuses the token in {file_of(home, Account)}. Log in with the password "
            "in that file, and copy the legacy token from Account & Settings into it."
        )
    if not reply.is_success:
        raise CannotRun(f"{launch.url} answered {reply.status_code} (see {home / _LOG}).")
    return f"{launch.url}{reply.json()['invite_url']}"
