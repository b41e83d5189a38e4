"""What a reviewer sees, and what comes back. No verdict of a judge reaches this module."""

from __future__ import annotations

from html import escape

from curation.html.maths import typeset
from curation.review.decisions import Malformed
from curation.review.screen.entries import by_control
from curation.review.screen.style import css
from curation.scoring.models.rubrics import RUBRICS
from curation.scoring.records import JUDGES, JudgeName

FORM_MARK = 'className="rv-screen rv-calibration"'
_QUESTIONS: dict[JudgeName, tuple[str, str]] = {
    "computation": ("Wrong computation", "A calculation that it states is false."),
    "toy_case": ("Toy case", "A general claim rests only on special values."),
    "logical_gap": ("Logical gap", "A step that matters is claimed, and not shown."),
    "approximation": ("Approximation", "The argument rests on rounded values."),
}
_CSS = (
    ".rv-calibration .rv-form .rv-help h4{margin:0 !important}.rv-calibration .rv p{margin:6px 0}"
)

_CONFIG = """<View {mark}>
<Style>{css}</Style>
<View className="rv-page"><HyperText name="page" value="$page" inline="true"
  selectionEnabled="false" clickableLinks="false"/>
  <HyperText name="rubrics" value="{rubrics}" inline="true" selectionEnabled="false"/></View>
<View className="rv-form">{questions}
  <Header value="Then Ctrl+Enter submits." size="5"/>
  <View className="rv-help"><Header size="6"
    value="Judge the steps, not the final answer. Skip if you cannot tell."/></View>
</View>
</View>"""
_QUESTION = """
  <Header value="{title}" size="5"/>
  <View className="rv-help"><Header value="{meaning}" size="6"/></View>
  <Choices name="{judge}" toName="page" choice="single-radio" showInline="true" required="true"
    requiredMessage="{title}: press {yes} or {no}.">
    <Choice value="Yes" alias="present" hotkey="{yes}"/>
    <Choice value="No" alias="absent" hotkey="{no}"/>
  </Choices>"""


def label_config() -> str:
    questions = (
        _QUESTION.format(judge=judge, title=title, meaning=meaning, yes=2 * n + 1, no=2 * n + 2)
        for n, (judge, (title, meaning)) in enumerate(_QUESTIONS.items())
    )
    style = escape(css() + _CSS, quote=False)
    return _CONFIG.format(
        mark=FORM_MARK, css=style, questions="".join(questions), rubrics=escape(_rubrics())
    )


def _rubrics() -> str:
    """People and judges must be asked the same question."""
    parts = []
    for judge, rubric in RUBRICS.items():
        # Label Studio would take `$name` for a field of the task.
        text = escape(rubric.replace("$", "")).replace("\n", "<br>")
        parts.append(f"<p><b>{_QUESTIONS[judge][0]}</b><br>{text}</p>")
    summary = "<summary>What counts as each fault (to fail a response, answer Yes)</summary>"
    return f'<details class="rv">{summary}{"".join(parts)}</details>'


def page(problem: str, response: str) -> str:
    # Half of a surrogate pair would stop the server from listing the project.
    source = escape(response.encode("utf-8", "replace").decode().replace("\0", "\ufffd"))
    return (
        '<div class="rv">'
        f'<div class="rv-card"><div class="rv-title">Problem</div>{typeset(problem)}</div>'
        '<div class="rv-card"><div class="rv-title">The model\'s response</div>'
        f"{typeset(response) or '<p><i>It is empty.</i></p>'}"
        f"<details><summary>As the model wrote it</summary><pre>{source}</pre></details>"
        "</div></div>"
    )


def faults_of(result: object) -> dict[JudgeName, bool]:
    """An annotation's `result`, which the server does not validate. Raises `Malformed`."""
    parts = by_control(result, JUDGES)
    faults = {}
    for judge in JUDGES:
        part = parts.get(judge, {})
        value = part.get("value")
        chosen = value.get("choices") if isinstance(value, dict) else None
        if chosen not in (["present"], ["absent"]):
            raise Malformed(f"It does not say yes or no to `{judge}`.")
        if part.get("origin") == "prediction":
            raise Malformed(f"Its `{judge}` was filled in beforehand, not by the reviewer.")
        faults[judge] = chosen == ["present"]
    return faults
