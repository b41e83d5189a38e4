"""The server's command and its whole environment."""

from __future__ import annotations

import os
import re
import secrets
from pathlib import Path

from curation.review.studio.state import Account
from curation.support.jsonl import replacing

DATABASE = "label_studio.sqlite3"
# Label Studio also obeys names without its prefix, such as HOST, PORT and DEBUG. So only these
# are inherited: the last two are for a curator who puts a reverse proxy in front.
_INHERITED = (
    "PATH",
    "LANG",
    "LC_ALL",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "LABEL_STUDIO_HOST",
    "LABEL_STUDIO_CSRF_TRUSTED_ORIGINS",
)
_SETTINGS = {
    "DISABLE_SIGNUP_WITHOUT_LINK": "true",
    "ENABLE_LEGACY_API_TOKEN": "true",
    "CORS_ALLOW_ALL_ORIGINS": "false",
    "LATEST_VERSION_CHECK": "false",
    "COLLECT_ANALYTICS": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
# /heidi-tips fetches a file from GitHub and has no switch. No client knows this proxy's scheme,
# so such a request fails before it opens a socket.
_DEAD_END = "offline://offline"
# With this, the corner of the screen counts a reviewer's tasks out of all that are open to them.
_FLAGS = {"fflag_fix_all_optic_79_task_count_is_wrong_short": "true"}
_KEY = re.compile(r"^SECRET_KEY=(.*)\n?", re.MULTILINE)


def command(python: Path, *arguments: str) -> list[str]:
    """Not the `label-studio` script, whose first line breaks on a long path."""
    return [
        str(python),
        "-I",
        "-u",
        "-c",
        "from label_studio.server import main; main()",
        *arguments,
    ]


def environment(data: Path, account: Account | None = None) -> dict[str, str]:
    """The account takes effect only on a database that has none yet."""
    settings = _SETTINGS | {"BASE_DATA_DIR": str(data.absolute())}
    if account:
        settings |= {
            "USERNAME": account.email,
            "PASSWORD": account.password,
            "USER_TOKEN": account.token,
        }
    return (
        {name: os.environ[name] for name in _INHERITED if name in os.environ}
        | {f"LABEL_STUDIO_{name}": value for name, value in settings.items()}
        | _FLAGS
        | dict.fromkeys(("http_proxy", "https_proxy"), _DEAD_END)
        # It makes folders there, and would find the user's cloud credentials.
        | {"HOME": str(data.absolute())}
    )


def provide_secret_key(data: Path) -> None:
    """One in fifty of the server's own keys starts with `$`, which it then takes for a variable."""
    path = data / ".env"
    text = path.read_text("utf-8") if path.exists() else ""
    keys = _KEY.findall(text)
    if len(keys) == 1 and keys[0][:1] not in ("", "$"):
        return
    key = next((key for key in keys[-1:] if key[:1] not in ("", "$")), secrets.token_hex(32))
    with replacing(path) as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(f"{_KEY.sub('', text)}\nSECRET_KEY={key}\n".encode())
