"""One real Label Studio for the whole test session. Give each test a project title of its own."""

import socket
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from curation.review.studio import server
from curation.review.studio.connection import Connection
from curation.review.studio.state import Account

PASSWORD = "a-test-password"


@dataclass(frozen=True)
class Studio:
    home: Path
    url: str
    email: str
    password: str
    token: str
    invite_link: str

    @property
    def connection(self):
        return Connection(self.url, self.token)

    def add_reviewer(self, email, name=""):
        """Sign up through the invite link, or log in if an earlier test did so."""
        with httpx.Client(base_url=self.url, timeout=60, trust_env=False) as browser:
            for form in (self.invite_link, "/user/login/"):
                browser.get(form)
                csrf = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
                reply = browser.post(form, data={"email": email, "password": PASSWORD} | csrf)
                if reply.is_redirect:
                    break
            assert reply.is_redirect, f"{email} could not sign up: {reply.status_code}"
            token = browser.get("/api/current-user/token").raise_for_status().json()["token"]
            if name:
                user = browser.get("/api/current-user/whoami").json()["id"]
                first, _, last = name.partition(" ")
                names = {"first_name": first, "last_name": last}
                browser.patch(f"/api/users/{user}/", json=names).raise_for_status()
        return Account(email, PASSWORD, token)


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def free_port():
    return _free_port()


@pytest.fixture(scope="session")
def studio(tmp_path_factory):
    home = tmp_path_factory.mktemp("studio") / ".review"
    try:
        started = server.start(home, _free_port())
        account = started.account
        yield Studio(
            home, started.url, account.email, account.password, account.token, started.invite_link
        )
    finally:
        server.stop(home)
