"""The managed server, as the real one behaves."""

import os
import socket
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psutil
import pytest

from curation.review.studio import install, server
from curation.review.studio.install import template
from curation.review.studio.settings import environment, provide_secret_key
from curation.review.studio.state import Account, Launch, recall, remember, running
from curation.support.errors import CannotRun


def get(url, token):
    return httpx.get(url, headers={"Authorization": f"Token {token}"}, timeout=60, trust_env=False)


def test_an_invited_reviewer_gets_an_account_of_their_own(studio):
    reviewer = studio.add_reviewer("invited@example.org", "First Placeholder")
    seen = get(f"{studio.url}/api/current-user/whoami", reviewer.token).json()
    assert (seen["email"], seen["last_name"]) == ("invited@example.org", "Placeholder")
    assert studio.add_reviewer("invited@example.org").token == reviewer.token != studio.token


@pytest.mark.parametrize(
    ("form", "email", "status"),
    [("/user/signup/", "walk-in@example.org", 403), ("/user/login/", server.DEFAULT_EMAIL, 302)],
)
def test_the_curator_can_log_in_and_nobody_can_walk_in(studio, form, email, status):
    with httpx.Client(base_url=studio.url, timeout=60, trust_env=False) as browser:
        browser.get(form)
        csrf = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        reply = browser.post(form, data={"email": email, "password": studio.password} | csrf)
    assert reply.status_code == status


def test_it_listens_on_loopback_only_and_its_secrets_are_private(studio):
    launch = running(studio.home)
    process = psutil.Process(launch.pid)
    listening = [tuple(s.laddr) for s in process.net_connections() if s.status == "LISTEN"]
    assert listening == [("127.0.0.1", launch.port)]
    assert stat.S_IMODE(studio.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((studio.home / "account.json").stat().st_mode) == 0o600
    shown = " ".join([*process.cmdline(), (studio.home / "server.log").read_text()])
    shown += repr(studio.connection) + repr(recall(studio.home, Account))
    assert studio.token not in shown and studio.password not in shown


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_servers_environment_lets_no_request_out(studio, scheme):
    """Aimed at a server that does answer, so that only the dead end can stop it."""
    code = f"import requests; requests.get('{studio.url.replace('http', scheme)}/health')"
    variables = psutil.Process(running(studio.home).pid).environ()
    done = subprocess.run([install.install(), "-c", code], env=variables, capture_output=True)
    assert b"ProxySchemeUnknown" in done.stderr


def test_the_users_variables_do_not_reach_it(tmp_path, monkeypatch):
    names = ("HOST", "PORT", "DEBUG", "no_proxy", "LABEL_STUDIO_DJANGO_DB", "LABEL_STUDIO_API_KEY")
    for name in names:
        monkeypatch.setenv(name, "1")
    assert not set(names) & set(environment(tmp_path))


@pytest.mark.parametrize(
    "before", [None, "", "$k#x(2", "$k\nSECRET_KEY=$j", "k$#x(2", "$k\nSECRET_KEY=k$#x(2"]
)
def test_the_secret_key_never_starts_with_a_dollar_and_a_good_one_stays(tmp_path, before):
    if before is not None:
        (tmp_path / ".env").write_text(f"OTHER=1\nSECRET_KEY={before}\n")
    provide_secret_key(tmp_path)
    *others, key = (tmp_path / ".env").read_text().split()
    assert others == ["OTHER=1"] * (before is not None)
    assert key == "SECRET_KEY=k$#x(2" if "k$" in str(before) else key[11:].isalnum()


def test_the_shared_database_holds_no_account(studio):
    with closing(sqlite3.connect(template(install.install()))) as database:
        for table in ("htx_user", "organization", "authtoken_token", "django_session"):
            assert database.execute(f"select count(*) from {table}").fetchone() == (0,)
    assert not (install.cache_folder() / "migrating").exists()


def test_a_second_start_finds_the_first(studio, free_port):
    before = running(studio.home)
    assert server.start(studio.home).connection == studio.connection
    with pytest.raises(CannotRun, match="already running"):
        server.start(studio.home, free_port)
    assert running(studio.home) == before


def test_a_busy_port_is_an_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(CannotRun, match=f"Port {port} cannot be used"):
            server.start(tmp_path, port)
    assert recall(tmp_path, Launch) is None


def test_stop_spares_a_process_that_inherited_the_pid(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        remember(tmp_path, Launch(other.pid, 8080, "mark"))
        assert not server.stop(tmp_path)
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.slow
def test_a_killed_server_comes_back_with_its_port_and_account(tmp_path, free_port):
    keys = tmp_path / "data/.env"
    keys.parent.mkdir()
    keys.write_text("\nSECRET_KEY=$k#x(2_=!a%9\n")
    try:
        first = server.start(tmp_path, free_port, "Curator@Example.org")
        key = keys.read_text()
        process = psutil.Process(running(tmp_path).pid)
        process.kill()
        process.wait()
        assert server.start(tmp_path) == first
        assert first.account.email == "curator@example.org"
        assert keys.read_text() == key and "$" not in key
    finally:
        stopped = server.stop(tmp_path)
    assert stopped and running(tmp_path) is None


@pytest.mark.slow
def test_a_damaged_database_is_named_as_the_cause(tmp_path, free_port):
    remember(tmp_path, Account("first@example.org", "password", "0" * 40))
    (tmp_path / "data").mkdir()
    (tmp_path / "data/label_studio.sqlite3").write_text("damaged " * 100)
    with pytest.raises(CannotRun, match=r"stopped while starting.*not a database"):
        server.start(tmp_path, free_port)


def test_every_package_is_pinned():
    lines = install.REQUIREMENTS.read_text().splitlines()
    pins = [line.split(" ;")[0] for line in lines if not line.startswith("#")]
    assert "label-studio==1.23.2" in pins
    assert all("==" in pin and not set(pin) & set("/@* ") for pin in pins)


@pytest.fixture
def pins(tmp_path, monkeypatch):
    """A cache of its own, and a pip that asks no registry."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setattr(install, "REQUIREMENTS", tmp_path / "requirements.txt")
    return install.REQUIREMENTS


@pytest.mark.slow
def test_a_killed_install_is_redone_once_however_many_ask(pins, capsys):
    pins.write_text("pip\n")
    remains = install.cache_folder() / "environment/bin/python"
    remains.parent.mkdir(parents=True)
    remains.write_text("half")
    with ThreadPoolExecutor() as pool:
        (python,) = set(pool.map(lambda _: install.install(), range(3)))
    assert subprocess.run([python, "-c", "import pip"]).returncode == 0
    assert capsys.readouterr().err.count("Installing") == 1


@pytest.mark.slow
def test_a_failed_install_gives_pips_reason(pins):
    pins.write_text("label-studio==1.23.2\n")
    with pytest.raises(CannotRun, match="No matching distribution"):
        install.install()
    assert not (install.cache_folder() / "installed").exists()
