"""`curate score`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable


def score(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="RESPONSES...", help="Files in IneqMath's leaderboard format."),
    ],
    key: Annotated[
        Path | None, typer.Option(help="A key, a release's folder, or a file of answered items.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a file.")] = False,
    items: Annotated[
        bool, typer.Option("--items", help="Each item's result, even against a withheld key.")
    ] = False,
    split: Annotated[
        str | None,
        typer.Option(help="Of a release's folder: by default dev for --key, test for --validate."),
    ] = None,
    validate: Annotated[
        Path | None,
        typer.Option(metavar="RELEASE", help="Only check that the files fit this release."),
    ] = None,
    steps: Annotated[bool, typer.Option("--steps", help="Check each step, with no model.")] = False,
    judge_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Run all four judges, with this model.")
    ] = None,
    judgements: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write what the judges say, as JSON Lines.")
    ] = None,
    solve_rates: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write how often each item was solved, as JSON Lines."),
    ] = None,
) -> None:
    """Score models' final answers exactly, and rank several files.

    Exits with 0 if it could score, whatever the score, 1 if --validate finds a fault, and 2 if it
    could not run.
    """
    steps = steps or judge_model is not None
    if validate:
        if key or steps or judgements or items or solve_rates:
            raise CannotRun("--validate scores nothing, and takes only --split and --json.")
        raise typer.Exit(0 if _validate(files, validate, split, as_json) else 1)
    if split and not key:
        raise CannotRun("--split needs --key or --validate.")
    if judgements and (not steps or len(files) > 1):
        raise CannotRun("--judgements needs one file, and --steps or --judge-model.")
    if solve_rates and not key:
        raise CannotRun("--solve-rates needs --key, so that all files answer the same items.")
    _check_output("--judgements", judgements, [*files, key])
    _check_output("--solve-rates", solve_rates, [*files, key, judgements])

    from curation.scoring.files import read_key, read_responses
    from curation.scoring.matching import match, own_key
    from curation.scoring.report import ranked, report

    # Every file is read before any is judged, since judging may cost money.
    given = {str(path): read_responses(path) for path in files}
    shared = read_key(key, split) if key else None
    if solve_rates and not items and any(item.withheld for item in shared or ()):
        raise CannotRun("The key is withheld, and solve rates tell of single answers: add --items.")
    keys = {name: shared or own_key(rows, name) for name, rows in given.items()}
    matches = {name: match(rows, keys[name]) for name, rows in given.items()}
    for name, matched in matches.items():
        if len(matched.faults["missing"]) == len(keys[name]):
            raise CannotRun(f"{name}: no id is in {key}. Is it for another release or split?")
    if not key:
        _warn("No --key was given, so each row's own `answer` is used.")
    if len({frozenset(item.data_id for item in asked) for asked in keys.values()}) > 1:
        _warn("The files hold different items, so their scores are not comparable.")
    results = []
    for name, matched in matches.items():
        judged, checked = None, None
        if steps:
            from curation.scoring.steps import check_all, judge_all, write_judgements

            checked = check_all(matched.responses)
            judged = judge_all(matched.responses, checked, judge_model)
            if judgements:
                write_judgements(judgements, matched.responses, judged)
        results.append(report(name, keys[name], matched, judged, items, checked))
    _show(ranked(results), as_json, items)
    if solve_rates and shared:
        from curation.scoring.solve_rates import rates_of, summary
        from curation.support.jsonl import write_lines

        rates = rates_of(shared, results)
        write_lines(solve_rates, "solve_rate", rates)
        _warn(summary(rates))


def _check_output(option: str, output: Path | None, others: list[Path | None]) -> None:
    if output and output.resolve() in {path.resolve() for path in others if path}:
        raise CannotRun(f"{option} would overwrite {output}, which is an input.")
    if output and output.is_dir():
        raise CannotRun(f"{option} needs a file, and {output} is a folder.")


def _show(results: list[dict[str, Any]], as_json: bool, items: bool) -> None:
    from curation.scoring import display

    for result in results:
        for line in display.fault_lines(result):
            _warn(line)
        if as_json:
            print(json.dumps(result))
        elif items:
            print(printable(result["file"]), *display.item_lines(result), "", sep="\n")
    if not as_json:
        print(*(display.ranking(results) if results[1:] else display.single(results[0])), sep="\n")


def _validate(files: list[Path], release: Path, split: str | None, as_json: bool) -> bool:
    from curation.scoring.display import fault_lines
    from curation.scoring.files import read_items, read_responses, split_file
    from curation.scoring.report import validation

    asked = read_items(split_file(release, split or "test") if release.is_dir() else release, split)
    results = [validation(str(path), read_responses(path), asked) for path in files]
    for result in results:
        verdict = "valid" if result["valid"] else "NOT valid"
        summary = printable(f"{result['file']}: {verdict} for {counted(len(asked), 'item')}.")
        print(json.dumps(result) if as_json else "\n".join((*fault_lines(result), summary)))
    return all(result["valid"] for result in results)


def _warn(line: str) -> None:
    print(line, file=sys.stderr)
