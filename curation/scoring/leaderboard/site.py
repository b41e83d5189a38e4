"""The site's files. A list is kept in compressed blocks, and a page loads those that it shows.

Blocks are scripts, since a page that was opened as a file may fetch nothing else.
"""

from __future__ import annotations

import gzip
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain, islice
from string import Template

from curation.html.maths import font_css
from curation.runtime.code_version import short_hash
from curation.scoring.leaderboard.baselines import baselines
from curation.scoring.leaderboard.benchmark import Benchmark
from curation.scoring.leaderboard.entries import Entry, Tag, item_entry, responses_entry
from curation.scoring.leaderboard.folder import ASSETS, MARK
from curation.scoring.leaderboard.ranking import plots_html, ranking_html
from curation.scoring.leaderboard.results import Result
from curation.support.terminal import progress

_PAGES = {"index.html": "Ranking", "responses.html": "Responses", "items.html": "Items"}


class _Assets(dict[str, bytes]):
    def add(self, text: str, suffix: str) -> str:
        """Named by its content, so that no browser mixes two builds."""
        content = _utf8(f"/* {MARK} */\n{text}")
        self[name := f"{ASSETS}/{short_hash(content)}.{suffix}"] = content
        return name

    def pack(self, value: object) -> str:
        packed = gzip.compress(json.dumps(value).encode(), 6, mtime=0)
        return self.add(f'document.currentScript.packed = "{b64encode(packed).decode()}";\n', "js")


def site_files(
    benchmark: Benchmark, results: Sequence[Result], title: str, note: str
) -> dict[str, bytes]:
    """By path, with the pages last."""
    assets = _Assets()
    on_dev = [result for result in results if result.split == "dev"]
    on_dev.sort(key=lambda result: -sum(a.status == "correct" for a in result.attempts.values()))
    bodies = {"index.html": _front(benchmark, results)}
    if on_dev:
        entries = (responses_entry(row, on_dev) for row in benchmark.dev)
        index = _index(assets, progress(entries, len(benchmark.dev), "Typesetting responses"), 1)
        bodies["responses.html"] = _list("Responses to the dev items", index, 5, _picker(on_dev))
    if total := len(benchmark.dev) + len(benchmark.train):
        items = chain(
            (item_entry(row, "dev", bool(on_dev)) for row in benchmark.dev),
            (item_entry(row, "train", False) for row in benchmark.train),
        )
        index = _index(assets, progress(items, total, "Typesetting items"), 50)
        heading = "Train and dev items" if benchmark.train else "Dev items"
        bodies["items.html"] = _list(heading, index, 20)
    notices = "".join(
        files("curation.html").joinpath("font", name).read_text("utf-8")
        for name in ("NOTICE.txt", "GUST-FONT-LICENSE.txt")
    )
    shared = {
        "mark": MARK,
        "title": escape(title),
        "version": _version(benchmark),
        "note": f'<p class="note">{escape(note)}</p>' if note else "",
        "footer": _footer(benchmark),
        "font": assets.add(f"/*\n{notices}*/\n{font_css('main')}", "css"),
        "style": assets.add(_text("site.css"), "css"),
        "script": assets.add(_text("site.js"), "js"),
    }
    page = Template(_text("page.html"))
    return assets | {
        name: _utf8(page.substitute(shared, page=_PAGES[name], nav=_nav(name, bodies), body=body))
        for name, body in bodies.items()
    }


def _front(benchmark: Benchmark, results: Sequence[Result]) -> str:
    tables, plots = [], []
    for split, items in benchmark.asked.items():
        standings = [result.standing for result in results if result.split == split]
        if standings or split == "dev":
            rows = [*standings, *(baselines(benchmark) if split == "dev" else ())]
            tables.append(ranking_html(split, items, rows))
            plots.append(plots_html(split, items, rows) if standings else "")
    return "".join([*tables, *plots, _text("method.html")])


def _index(assets: _Assets, entries: Iterator[Entry], size: int) -> str:
    """Tags stand once, and entries hold their numbers."""
    tags: dict[Tag, int] = {}
    listed, blocks = [], []
    while block := list(islice(entries, size)):
        blocks.append(assets.pack([entry.html for entry in block]))
        for entry in block:
            numbers = [tags.setdefault(tag, len(tags)) for tag in entry.tags]
            listed.append((entry.data_id, numbers, entry.words))
    return assets.pack({"tags": list(tags), "entries": listed, "blocks": blocks, "size": size})


def _list(heading: str, index: str, page: int, picker: str = "") -> str:
    return Template(_text("list.html")).substitute(
        heading=heading, index=index, page=page, picker=picker
    )


def _picker(results: Sequence[Result]) -> str:
    boxes = "".join(
        f'<label><input type="checkbox" value="{number}" checked autocomplete="off"> '
        f"<bdi>{escape(result.standing.name)}</bdi></label>"
        for number, result in enumerate(results)
    )
    return f'<div id="models" role="group" aria-label="Models to show">{boxes}</div>'


def _nav(current: str, pages: Iterable[str]) -> str:
    here = ' aria-current="page"'
    return "".join(f'<a href="{p}"{here * (p == current)}>{_PAGES[p]}</a>' for p in pages)


def _version(benchmark: Benchmark) -> str:
    if not (manifest := benchmark.manifest):
        own = "Scored against the answers in the response files"
        return own if benchmark.warnings else "Scored against a file of answered items"
    draft = ' <span class="caution">draft: some items await review</span>' * manifest["draft"]
    return f"Version {escape(manifest['version'])}{draft}"


def _footer(benchmark: Benchmark) -> str:
    if not (manifest := benchmark.manifest):
        return ""
    return escape(
        f"{manifest['name']} {manifest['version']}, rows {manifest['rows'][:12]}. Each item states "
        f"its own credit and licence. Benchmark data, canary {manifest['canary']}."
    )


def _text(name: str) -> str:
    return files("curation.scoring.leaderboard").joinpath(name).read_text("utf-8")


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "replace")
