"""How quick the report's page is in Chromium, with a built workspace's entries repeated.

python -m benchmarks.report WORKSPACE [--problems 20000]
"""

import argparse
import gzip
import json
import re
import time
from base64 import b64decode
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from curation.release.report.listing import Entry
from curation.release.report.page import Build, report_page
from curation.release.report.tallies import Tallies
from tests.browser import chromium


def entries_of(page):
    blocks = re.findall(r'<script class="(?:index|bodies)"[^>]*>(.*?)</script>', page)
    for index, bodies in zip(blocks[::2], blocks[1::2], strict=True):
        html = json.loads(gzip.decompress(b64decode(bodies)))
        yield from (Entry(*row, body) for row, body in zip(json.loads(index), html, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--problems", type=int, default=20_000)
    options = parser.parse_args()
    processed = options.workspace / "processed"
    real = list(entries_of((processed / "report.html").read_text("utf-8")))
    many = (
        entry._replace(words=f"{entry.words} row{number}.")
        for number, entry in enumerate(islice(cycle(real), options.problems))
    )
    build = Build("Large", json.loads((processed / "funnel.json").read_text()), Tallies())
    with TemporaryDirectory() as folder, chromium() as browser:
        path, page = Path(folder, "report.html"), browser.page()
        path.write_bytes(b"".join(report_page(build, many)))
        print(f"{options.problems:,} entries from {len(real)}: {path.stat().st_size / 1e6:.0f} MB")
        steps = {"open": lambda: page.goto(path.as_uri())}
        for query in ("prove", f"row{options.problems - 1}."):
            steps[f"search {query}"] = lambda query=query: page.fill("#query", query)
        for name, step in steps.items():
            start = time.monotonic()
            step()
            page.wait_for_selector("article")
            print(f"{name}: {time.monotonic() - start:.2f} s")


if __name__ == "__main__":
    main()
