"""`curate leaderboard`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from curation.support.terminal import counted, printable


def leaderboard(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="RESPONSES...", help="Files in IneqMath's leaderboard format."),
    ],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the site is written.")],
    release: Annotated[
        Path | None, typer.Option(help="A release's folder. By default the workspace's.")
    ] = None,
    key: Annotated[
        Path | None,
        typer.Option(help="A key, or a file of answered items. By default the workspace's key."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="The model's name, once for each file. By default the file's."),
    ] = None,
    title: Annotated[str | None, typer.Option(help="By default the release's name.")] = None,
    note: Annotated[
        str, typer.Option(help="Text under each page's title: credit, or how models were run.")
    ] = "",
) -> None:
    """Write a static site: a ranking, plots, the dev responses and a browser of items.

    A model may have a dev file and a test file, as NAME-dev.json and NAME-test.json. Of the test
    split, the site holds only totals. Exits with 0, or with 2 if it could not run.
    """
    from curation.runtime.cache import CACHE
    from curation.scoring.leaderboard.benchmark import find_benchmark
    from curation.scoring.leaderboard.entrants import enter, read_files
    from curation.scoring.leaderboard.folder import check_folder, write_site
    from curation.scoring.leaderboard.results import result_of
    from curation.scoring.leaderboard.site import site_files

    given = read_files(files, names or [])
    benchmark = find_benchmark({file.path: file.rows for file in given}, release, key)
    entrants, warnings = enter(given, benchmark)
    tested = [entrant.path for entrant in entrants if entrant.split == "test"]
    check_folder(out, [*tested, *benchmark.secret, *[CACHE] * bool(tested)])
    for line in (*benchmark.warnings, *warnings):
        print(printable(line), file=sys.stderr)
    results = [result_of(entrant, benchmark.asked[entrant.split]) for entrant in entrants]
    title = title or benchmark.name
    write_site(out, site_files(benchmark, results, title, note), title)
    splits = " and ".join(
        f"{counted(count, 'model')} on {counted(len(items), f'{split} item')}"
        for split, items in benchmark.asked.items()
        if (count := sum(entrant.split == split for entrant in entrants))
    )
    print(printable(f"Ranked {splits}. Open {out / 'index.html'}"))
