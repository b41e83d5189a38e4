"""What may be published, and where an earlier attempt stopped."""

from __future__ import annotations

import secrets
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from curation.records.params import Params, PublishParams
from curation.records.releases import RELEASES, Record, path_of, read_records
from curation.release.changes import compare, version_fault
from curation.release.hub import attempt, keys
from curation.release.hub.build import Build, copy_build, files_in
from curation.release.hub.checkout import changed_paths, git_commit
from curation.release.hub.client import Repository, State, connect
from curation.release.hub.failures import HubFailure
from curation.release.hub.options import Options
from curation.release.hub.owner import keep_owners
from curation.release.sealing import KEY, seal
from curation.support.errors import CannotRun
from curation.support.jsonl import locked
from curation.support.terminal import counted, printable

_NO_REPO = "params.yaml: publish.repo is not set. Name a dataset on the Hub, as in `owner/name`."


@dataclass(frozen=True, slots=True)
class Target:
    repository: Repository
    # The private repository for keys.
    vault: Repository | None
    # As the run found it. None if it does not exist yet.
    state: State | None
    private: bool


def publish(params: Params, options: Options) -> None:
    if not RELEASES.is_dir():
        raise CannotRun(f"There is no {RELEASES}/ here. Run this in the project's folder.")
    if not params.publish.repo and not options.dry_run:
        raise CannotRun(_NO_REPO)
    with locked(RELEASES), tempfile.TemporaryDirectory() as scratch:
        records = read_records()
        build = copy_build(Path(scratch))
        _check_fresh(build, records)
        target = _target(params.publish, records, options)
        if target:
            for record in records:
                if record.commit is None and _resume(target, record, build, options):
                    return
        same = next((r for r in records if r.version == build.record.version), None)
        if same and not _same_rows(same, build.record):
            raise CannotRun(
                f"v{same.version} is published with other rows or another key, and never changes. "
                "Raise release.version in params.yaml."
            )
        if target and same and same.commit:
            _confirm(target, same, build, options)
        else:
            earlier = [record for record in records if record is not same]
            _publish_new(target, build, earlier, same, options)


def _same_rows(one: Record, other: Record) -> bool:
    return (one.version, one.rows, one.key) == (other.version, other.rows, other.key)


def _check_fresh(build: Build, records: list[Record]) -> None:
    changed = changed_paths()
    if any(_same_rows(record, build.record) for record in records):
        changed.discard(RELEASES.as_posix())  # Publishing this very build changed it.
    if changed:
        names = sorted(changed)
        listed = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if names[4:] else "")
        raise CannotRun(f"The build is out of date: {listed} changed since. Run `make` first.")


def _target(settings: PublishParams, records: list[Record], options: Options) -> Target | None:
    if not settings.repo:
        return None
    same_place = CannotRun("params.yaml: publish.key_repo must differ from publish.repo.")
    if settings.repo.lower() == (settings.key_repo or "").lower():
        raise same_place
    api = connect(options.timeout, to_write=not options.dry_run)
    repository = Repository(api, settings.repo)
    vault = Repository(api, settings.key_repo) if settings.key_repo else None
    vault_state = keys.private_state(vault, create=False) if vault else None
    if state := repository.state():
        if vault_state and vault_state.name == state.name:  # A renamed one keeps its old name too.
            raise same_place
        _check_privacy(state, settings.private)
        if unknown := attempt.versions_in(state) - {record.version for record in records}:
            raise CannotRun(
                f"{repository.name} has {', '.join(f'v{v}' for v in sorted(unknown))}, of which "
                f"{RELEASES}/ has no record. Get the record from whoever published it "
                "(`git pull`), and build again."
            )
    return Target(repository, vault, state, settings.private)


def _check_privacy(state: State, private: bool) -> None:
    if private and not state.private:
        raise CannotRun(
            f"publish.private is true, but {state.name} is public. Make it private on the Hub."
        )


def _state_for(target: Target, record: Record) -> State:
    """That of the repository that the record went to, which must be the one at hand."""
    name, path = target.repository.name, path_of(record.version)
    if (record.repo or "").lower() != name.lower():
        raise CannotRun(
            f"{path} says that v{record.version} went to {record.repo}, but publish.repo is "
            f"{name}. Only a new version can go elsewhere, once that one is complete."
        )
    if target.state is None:
        raise CannotRun(
            f"{path} says that v{record.version} went to {name}, which does not exist, or which "
            "the token may not see."
        )
    return target.state


def _resume(target: Target, record: Record, build: Build, options: Options) -> bool:
    """Deals with an attempt that was cut short. True if that leaves nothing to do."""
    state, tag = _state_for(target, record), f"v{record.version}"
    this_build = _same_rows(record, build.record)
    if made := attempt.find_commit(state, record):
        print(f"An earlier attempt left {tag} as commit {made[:12]}.")
        if options.dry_run:
            print("It would be tagged, read back and recorded.")
            return this_build
        if this_build:
            keys.keep_key(record, build.key)
        try:
            attempt.finish(target.repository, target.vault, record, made)
        except attempt.NotOurRows as fault:
            if build.record.number <= record.number:
                raise
            print(f"Warning: {fault}")
        return this_build
    if record.version in attempt.versions_in(state):
        raise CannotRun(
            f"{target.repository.name} has a {tag} that is not the one in "
            f"{path_of(record.version)}. Replace that file with its publisher's, and build again."
        )
    if this_build:
        return False
    if not options.dry_run:
        attempt.withdraw(record)
    raise CannotRun(
        f"The earlier attempt at {tag} made nothing public, so its record "
        f"{'would be' if options.dry_run else 'was'} removed. This build rests on that record: "
        "after that, run `make` and publish again."
    )


def _confirm(target: Target, record: Record, build: Build, options: Options) -> None:
    state, tag, name = _state_for(target, record), f"v{record.version}", target.repository.name
    assert record.commit
    if tag not in state.tags:
        raise CannotRun(
            f"{name} has lost the tag {tag}. Restore it: hf repos tag create {name} {tag} "
            f"--repo-type dataset --revision {record.commit}"
        )
    attempt.read_back(target.repository, record, record.commit)
    print(f"{tag} is already in {name}, with the same rows and key. Nothing to publish.")
    if not options.dry_run:  # For a fresh clone, or a key repository that was named later.
        keys.keep_key(record, build.key)
        if target.vault:
            keys.upload_key(target.vault, record)


def _publish_new(
    target: Target | None,
    build: Build,
    earlier: list[Record],
    pending: Record | None,
    options: Options,
) -> None:
    last = earlier[-1] if earlier else None
    kept = keep_owners(target.repository, target.state, build) if target and target.state else []
    print(*_plan(target, build, last), *map(printable, kept), sep="\n", flush=True)
    refusals = list(_refusals(build, last, options))
    if not pending and (keys.folder_of(build.record) / KEY).exists():
        refusals.append(
            f"{keys.folder_of(build.record)}/ holds a key, but its record is missing. "
            f"Restore {path_of(build.record.version)}, or move that folder away."
        )
    if refusals or target is None:
        raise CannotRun(" ".join(refusals if target else [*refusals, _NO_REPO]))
    record = pending or replace(
        build.record, salt=secrets.token_hex(32), repo=target.repository.name
    )
    seal(build.folder, record, build.key, git_commit(), record.draft)
    if options.dry_run:
        print("This was a dry run: nothing was uploaded or written.")
        return
    if target.vault:
        keys.private_state(target.vault, create=True)
    state = target.state
    if state is None:
        state = target.repository.create(private=target.private)
        _check_privacy(state, target.private)
        if attempt.versions_in(state):
            raise CannotRun(f"Somebody else published in {state.name} meanwhile. Publish again.")
    made = attempt.commit(target.repository, state, build, record)
    try:
        attempt.finish(target.repository, target.vault, record, made, build.folder)
    except HubFailure as failure:
        raise CannotRun(f"v{record.version} is committed, but not complete. {failure}") from None


def _plan(target: Target | None, build: Build, last: Record | None) -> Iterator[str]:
    record, state = build.record, target.state if target else None
    shown = sum(not item.held_back for item in record.items)
    yield f"v{record.version}: {counted(shown, 'item')}{', a draft' if record.draft else ''}."
    if last:
        changes = compare(last, record)
        yield f"Since v{last.version}: {changes.summary()}"
        yield from _indented(changes.lines())
    if target:
        private = state.private if state else target.private
        where = f"on commit {state.head[:12]}" if state else "to be created"
        yield f"To {target.repository.name} ({'private' if private else 'public'}, {where}):"
    else:
        yield "Files:"
    for name, path in files_in(build.folder).items():
        verb = "replace" if state and name in state.files else "add"
        yield f"  {verb} {name} ({path.stat().st_size:,} bytes)"
    yield from _indented(f"delete {name}" for name in attempt.stale_files(state, build))
    also = f", and to {target.vault.name} (private)" if target and target.vault else ""
    yield f"The key goes to {keys.folder_of(record)}/{also}."
    if build.licence_faults:
        yield "Licence faults:"
        yield from _indented(build.licence_faults)
    if build.leaks:
        yield "Leaks:"
        yield from _indented(build.leaks)


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {printable(line)}" for line in lines)


def _refusals(build: Build, last: Record | None, options: Options) -> Iterator[str]:
    if last and (fault := version_fault(last, build.record)):
        yield fault
    if build.record.draft and not options.allow_draft:
        yield (
            "The release is a draft: items await review. Have them reviewed, or pass "
            "--allow-draft, and the card will say so."
        )
    if build.licence_faults and not options.allow_licence_faults:
        yield (
            f"The sources have {counted(len(build.licence_faults), 'licence fault')}, listed "
            "above. Settle the licences, or pass --allow-licence-faults."
        )
