"""A dataset repository on the Hub. Every call has a time limit, and fails with one sentence."""

from __future__ import annotations

import logging
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    constants,
    get_token,
    set_client_factory,
)
from huggingface_hub.errors import RepositoryNotFoundError
from huggingface_hub.utils import httpx  # Its own HTTP library, which version 2 changed.
from huggingface_hub.utils._http import default_client_factory
from huggingface_hub.utils.tqdm import disable_progress_bars

from curation.release.hub.failures import explained
from curation.support.errors import CannotRun

_DATASET = "dataset"


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    title: str
    description: str


@dataclass(frozen=True, slots=True)
class State:
    """A repository at one moment. Its files and commits are those of `head`."""

    name: str
    private: bool
    head: str
    files: frozenset[str]
    tags: frozenset[str]
    commits: tuple[Commit, ...]


def connect(seconds: float, *, to_write: bool) -> HfApi:
    """Sets up the process's shared client. The token stays with it, and we never hold it."""

    def limit(request: httpx.Request) -> None:
        # On each request, since some calls pass `timeout=None` over the client's own.
        request.extensions["timeout"] = httpx.Timeout(seconds).as_dict()

    def client() -> httpx.Client:
        made = default_client_factory()
        made.event_hooks["request"].append(limit)
        made.event_hooks["response"].append(_check_card_answer)
        return made

    set_client_factory(client)
    # Xet has a client of its own, beyond our time limit. The Hub takes LFS too.
    constants.HF_HUB_DISABLE_XET = True
    disable_progress_bars()
    # Its other warnings quote signed addresses.
    logging.getLogger("huggingface_hub.utils._http").addFilter(
        lambda line: line.getMessage().startswith(("Retrying", "Rate limited"))
    )
    api = HfApi()
    if get_token():
        # With a bad token, a private repository would look like a missing one.
        with explained("log in"):
            api.whoami()
    elif to_write:
        raise CannotRun("There is no token for the Hub. Set HF_TOKEN, or run `hf auth login`.")
    return api


def _check_card_answer(response: httpx.Response) -> None:
    # The client reads this answer as JSON before it looks at the status. 400 lists the faults.
    if response.request.url.path.endswith("/validate-yaml") and response.status_code > 400:
        response.raise_for_status()


@dataclass(frozen=True, slots=True)
class Repository:
    api: HfApi
    name: str

    def state(self) -> State | None:
        """None if there is no such repository, or the token may not see it."""
        with explained(f"read {self.name}"):
            try:
                info = self.api.dataset_info(self.name)
            except RepositoryNotFoundError:
                return None
            refs = self.api.list_repo_refs(self.name, repo_type=_DATASET)
            commits = self.api.list_repo_commits(self.name, repo_type=_DATASET, revision=info.sha)
            return State(
                name=info.id,
                private=info.private is True,
                head=commits[0].commit_id,
                files=frozenset(file.rfilename for file in info.siblings or ()),
                tags=frozenset(tag.name for tag in refs.tags),
                commits=tuple(Commit(c.commit_id, c.title, c.message) for c in commits),
            )

    def commit_of(self, revision: str) -> str | None:
        with explained(f"look up {revision} in {self.name}"):
            return self.api.dataset_info(self.name, revision=revision).sha

    def create(self, *, private: bool) -> State:
        """Check the result: one that somebody made meanwhile keeps its own visibility."""
        with explained(f"create {self.name}"):
            self.api.create_repo(self.name, repo_type=_DATASET, private=private, exist_ok=True)
        if state := self.state():
            return state
        raise CannotRun(f"{self.name} exists, but the token may not read it.")

    def prepare(
        self, files: Mapping[str, Path], delete: Iterable[str] = ()
    ) -> Callable[[str, str, str], str]:
        """Uploads the large files, which nobody sees yet. The result makes the commit."""
        with explained(f"upload to {self.name}"):
            added = [CommitOperationAdd(name, path) for name, path in files.items()]
            self.api.preupload_lfs_files(self.name, added, repo_type=_DATASET, free_memory=False)

        def commit(parent: str, title: str, description: str) -> str:
            with explained(f"commit to {self.name}"):
                return self.api.create_commit(
                    self.name,
                    [*added, *(CommitOperationDelete(name, is_folder=False) for name in delete)],
                    repo_type=_DATASET,
                    parent_commit=parent,
                    commit_message=title,
                    commit_description=description,
                ).oid

        return commit

    def tag(self, tag: str, commit: str) -> None:
        """A tag that exists stays where it is, so check `commit_of` afterwards."""
        with explained(f"tag {tag} in {self.name}"):
            self.api.create_tag(
                self.name, tag=tag, revision=commit, repo_type=_DATASET, exist_ok=True
            )

    def files_at(self, commit: str) -> set[str]:
        with explained(f"read {self.name} back"):
            return set(self.api.list_repo_files(self.name, repo_type=_DATASET, revision=commit))

    def download(self, commit: str, folder: Path, names: Iterable[str]) -> None:
        """Through an empty cache, so that every byte comes from the Hub."""
        with explained(f"read {self.name} back"), tempfile.TemporaryDirectory() as cache:
            for name in names:
                cached = self.api.hf_hub_download(
                    self.name, name, repo_type=_DATASET, revision=commit, cache_dir=cache
                )
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(Path(cached).read_bytes())
