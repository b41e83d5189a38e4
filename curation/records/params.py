"""params.yaml, typed and checked. A key that is left out takes its default."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curation.records.licences import misspelt_id
from curation.records.params_file import read_settings
from curation.records.tags import LEVELS, Level
from curation.statement.codec import from_json
from curation.support.errors import CannotRun
from curation.support.validation import validate

PARAMS = Path("params.yaml")
PROBLEMS = Path("raw/problems")


@dataclass(frozen=True, slots=True)
class VerifyParams:
    effort: float = 1.0
    seconds: float = 60.0
    memory_mb: int = 2048
    jobs: int = 0
    # The address of a Dask scheduler. None verifies on this machine.
    scheduler: str | None = None


@dataclass(frozen=True, slots=True)
class CacheParams:
    # For all of .cache/. None is no limit.
    max_mb: float | None = None


@dataclass(frozen=True, slots=True)
class Mix:
    """The answers wanted among each split's relation items."""

    # Weights by option. One that is left out has 0. Only a source that is an identity gives (C).
    target: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys("ABDEF", 19.0) | {"C": 5.0}
    )
    # In a split with at least `from_items` relation items, a share outside these is reported.
    least: float = 0.12
    most: float = 0.3
    from_items: int = 100

    @property
    def shares(self) -> dict[str, float]:
        return {o: self.target.get(o, 0) / sum(self.target.values()) for o in "ABCDEF"}


@dataclass(frozen=True, slots=True)
class LeastDifficulty:
    dev: Level = "easy"
    test: Level = "easy"

    def of(self, split: str) -> Level:
        return self.test if split == "test" else self.dev

    def admits(self, split: str, level: Level) -> bool:
        return LEVELS.index(level) >= LEVELS.index(self.of(split))


@dataclass(frozen=True, slots=True)
class SplitParams:
    seed: int = 0
    # A whole number counts families, and a decimal is their share.
    dev: float = 0.15
    test: float = 0.2
    mix: Mix = Mix()
    # The largest share of dev's or test's bound items that may have one answer.
    commonest_bound: float = 0.15
    # Files and folders under raw/overlap/, whose families are kept out of train, or out of test.
    benchmarks: tuple[str, ...] = ()
    public_corpora: tuple[str, ...] = ()
    least_difficulty: LeastDifficulty = LeastDifficulty()
    # Ids of published dev and test items, whose families leave the release.
    retired: tuple[str, ...] = ()
    # A family stays as it was last built, when problems come and go.
    stable: bool = False


@dataclass(frozen=True, slots=True)
class Approvals:
    """How many distinct reviewers must accept an item."""

    train_proved: int = 0
    train_numeric: int = 1
    dev: int = 2
    test: int = 2
    # For an item that has only its author's answer. It stays out until then.
    unverified: int = 2
    # For an item that has only `numeric` evidence, in any split. It stays out until then.
    numeric: int = 0


@dataclass(frozen=True, slots=True)
class ReviewParams:
    approvals: Approvals = Approvals()
    # E-mail addresses of reviewers, by the name that they write problems under.
    people: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # A team's Label Studio. None is the one that `curate review start` runs.
    url: str | None = None
    project: str = "Inequality review"


@dataclass(frozen=True, slots=True)
class ReleaseParams:
    name: str = "Verified inequalities"
    version: str = "0.1.0"
    license: str = "other"


@dataclass(frozen=True, slots=True)
class PublishParams:
    # On the Hub, as in `owner/name`.
    repo: str | None = None
    private: bool = False
    # A private repository for the test key.
    key_repo: str | None = None


@dataclass(frozen=True, slots=True)
class Params:
    # Checked by `curation.sources.parse_settings`.
    sources: Any = None
    verify: VerifyParams = VerifyParams()
    cache: CacheParams = CacheParams()
    split: SplitParams = SplitParams()
    review: ReviewParams = ReviewParams()
    release: ReleaseParams = ReleaseParams()
    publish: PublishParams = PublishParams()


def load_params(path: Path = PARAMS) -> Params:
    data = read_settings(path)
    validate("params", data, str(path))
    if isinstance(level := data.get("split", {}).get("least_difficulty"), str):
        data["split"]["least_difficulty"] = {"dev": level, "test": level}
    params = from_json(Params, {key: data[key] for key in data if key != "format"})
    licence = params.release.license
    if near := misspelt_id(licence):
        raise CannotRun(
            f"{path}: release.license: `{licence}` is not a licence's id on the Hub. "
            f"Did you mean `{near}`? For a licence of your own, write `other`."
        )
    if sum(size for size in (params.split.dev, params.split.test) if isinstance(size, float)) > 1:
        raise CannotRun(f"{path}: split: the shares of dev and test add up to more than 1.")
    mix = params.split.mix
    if not any(mix.target.values()):
        raise CannotRun(f"{path}: split.mix.target: some option needs a weight above 0.")
    for option, share in mix.shares.items():
        if share > mix.most or (0 < share < mix.least and option != "C"):
            raise CannotRun(
                f"{path}: split.mix: the target gives ({option}) a share of {share:.2f}, "
                f"outside `least` {mix.least:g} and `most` {mix.most:g}."
            )
    return params
