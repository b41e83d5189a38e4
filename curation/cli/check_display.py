"""The results of `curate check`, for people."""

from __future__ import annotations

from collections import Counter

from rich.console import Console
from rich.text import Text

from curation.items.checking import Result
from curation.records.items import DULLNESS
from curation.records.verdicts import STRONGEST_FIRST
from curation.support.terminal import counted, printable

_COLOURS = {
    "confirmed": "green",
    "wrong": "red",
    "ill_posed": "red",
    "undecided": "yellow",
    "unreadable": "yellow",
}
_SOLUTIONS = {"complete": "green", "partial": "yellow", "flawed": "red"}
_EVIDENCE = {
    "certificate": "proved, with a certificate",
    "solver": "proved, by a solver",
    "numeric": "not proved: a search found no counterexample",
}
_CONTEXT = 30
# In a longer list a confirmed problem takes one line, so that the faults stand out.
MOST_IN_FULL = 10


class Display:
    def __init__(self, brief: bool) -> None:
        # Only Text objects are printed, so nothing in a problem is taken for markup.
        self.console = Console(soft_wrap=True)
        self.brief = brief
        self.ids: dict[str, list[str]] = {verdict: [] for verdict in _COLOURS}
        self.evidence: Counter[str] = Counter()
        self.spaced = True
        self.solutions: Counter[str] = Counter()

    def show(self, result: Result) -> None:
        verdict = result["verdict"]
        self.ids[verdict].append(result["id"])
        if verdict == "confirmed":
            self.evidence[result["evidence"]] += 1
        one_line = self.brief and verdict == "confirmed"
        if not (self.spaced or one_line):
            self.console.print()
        self.spaced = not one_line
        tail = f"  {result['answer'] or ''}  ({result['evidence']})" if one_line else ""
        self.console.print(
            Text.assemble(
                (f"{verdict:<11}", f"bold {_COLOURS[verdict]}"),
                (printable(result["id"]), "bold"),
                (f"  {printable(result['place'])}", "dim"),
                tail,
            )
        )
        for note in result["notes"]:
            self._line("Note", note, "yellow")
        self.solutions.update(solution["status"] for solution in result.get("solutions", ()))
        if one_line:
            self._solutions(result, faults_only=True)
            return
        if verdict == "unreadable":
            self._refusal(result)
        elif "parts" in result:
            for number, part in enumerate(result["parts"], 1):
                self._line(f"Part {number}", part["verdict"], _COLOURS[part["verdict"]])
                self._part(part)
        else:
            self._part(result)
        self._repairs(result)
        self._solutions(result, faults_only=False)
        if "derived_solution" in result and verdict == "confirmed":
            proof = result["derived_solution"] or "None that is short enough to follow."
            for number, paragraph in enumerate(proof.split("\n\n")):
                self._line("" if number else "Our proof", paragraph)
        self.console.print()

    def summary(self) -> None:
        total = sum(map(len, self.ids.values()))
        if total < 2:
            return
        if not self.spaced:
            self.console.print()
        self.console.print(Text(f"Checked {counted(total, 'problem')}", "bold"))
        for verdict, ids in self.ids.items():
            detail = ", ".join(ids[:40]) + (", ..." if len(ids) > 40 else "")
            if verdict == "confirmed":
                detail = ", ".join(f"{self.evidence[e]:,} {e}" for e in STRONGEST_FIRST)
            self._line(verdict, f"{len(ids):,}: {detail}" if ids else "0")
        if self.solutions:
            self._line("solutions", ", ".join(f"{self.solutions[s]:,} {s}" for s in _SOLUTIONS))

    def _repairs(self, result: Result) -> None:
        for number, repair in enumerate(result["repairs"], 1):
            self._line(f"Repair {number}", f"{repair['change']} ({repair['evidence']})", "green")
            self._line("", repair["support"])
            self._line("", _without_options(repair["statement"]))

    def _solutions(self, result: Result, faults_only: bool) -> None:
        for number, solution in enumerate(result.get("solutions", ()), 1):
            status = solution["status"]
            if faults_only and not solution["note"]:
                continue
            counts = ", ".join(f"{solution[s]:,} {s}" for s in ("proved", "refuted", "unchecked"))
            self._line(f"Solution {number}", f"{status} (steps: {counts})", _SOLUTIONS[status])
            if status != "flawed":
                self._line("", solution["note"])
            for step in result["steps"]:
                if step["solution"] == number and step["status"] == "refuted":
                    self._line("False step", f"{step['text']}  ({step['place']})", "red")
                    self._line("Why", step["reason"])
                    self._witness(step["witness"])

    def _witness(self, point: dict[str, str] | None) -> None:
        self._line("Witness", ", ".join(f"{name} = {v}" for name, v in (point or {}).items()))

    def _part(self, part: Result) -> None:
        self._line("Read as", _without_options(part["read_as"]))
        for assumption in part["assumptions"]:
            self._line("Assuming", assumption, "yellow")
        self._line("Given", part.get("given"))
        if part["kind"] == "proof":
            self._line("Strongest", part["answer"])
        else:
            self._line("Answer" if part["verdict"] == "confirmed" else "Right", part["answer"])
        self._line("Why", part["message"])
        self._witness(part["witness"])
        if part["verdict"] == "confirmed":
            self._line("Evidence", _EVIDENCE.get(part["evidence"]))
            guesses = ", ".join(part["shortcuts"]).replace("_", " ")
            self._line("Level", part["difficulty"] + f" (shortcuts: {guesses})" * bool(guesses))
        for item in part["items"]:
            if item["variant"] != "faithful":
                sides = item["problem"].split("$$")[1].strip().removesuffix(".")
                self._line("Variant", f"{item['answer']} for ${sides}$ ({item['variant']})")
                continue
            self._line(item["type"].title(), _without_options(item["problem"]))
            self._line("", f"{item['answer']} ({item['evidence']})", "bold")
            self._line("", item["solution_note"])
            self._line("", DULLNESS.get(item["dull"]), "yellow")
        for gap in part["skipped"]:
            self._line(f"No {gap['type']}", gap["message"], "yellow")

    def _refusal(self, result: Result) -> None:
        self._line("Why", result.get("message"))
        if result.get("span"):
            (start, end), text = result["span"], result["text"]
            before = printable(text[max(start - _CONTEXT, 0) : start] + "|")[:-1]
            inside = printable(text[start:end])[:100] or " "
            after = printable("|" + text[end : end + _CONTEXT])[1:]
            self.console.print(Text.assemble(_label("At"), before, (inside, "red"), after))
            marks = " " * Text(before).cell_len + "^" * Text(inside).cell_len
            self.console.print(Text.assemble(_label(""), (marks, "red")))
        self._line("Try", result.get("suggestion"))

    def _line(self, label: str, text: str | None, style: str = "") -> None:
        if text:
            self.console.print(Text.assemble(_label(label), (printable(text), style)))


def _label(label: str) -> tuple[str, str]:
    return f"  {label:<12}", "dim"


def _without_options(text: str) -> str:
    return text.partition("Options:")[0]
