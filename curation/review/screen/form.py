"""The form: Label Studio's labelling config, what is filled in beforehand, and what comes back."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Container
from html import escape
from typing import Any, Literal

from curation.records.reviews import Case, Entry
from curation.review.decisions import Malformed
from curation.review.screen.style import css
from curation.tagging.catalogue import Catalogue

# One control's part of an annotation or a prediction.
Result = dict[str, Any]

# Each kind of fix is a choice of its own, so that the form can require what that kind needs.
_DECISIONS: dict[str, Literal["accept", "fix", "reject"]] = {
    "accept": "accept",
    "fix_answer": "fix",
    "fix_statement": "fix",
    "reject": "reject",
}
# Each control's type, and the key of its value. Stored annotations depend on these names.
_CONTROLS = {
    "decision": ("choices", "choices"),
    "answer_target": ("choices", "choices"),
    "answer": ("textarea", "text"),
    "statement_target": ("choices", "choices"),
    "statement": ("textarea", "text"),
    "statement_answer": ("textarea", "text"),
    "reason": ("textarea", "text"),
    "tags": ("taxonomy", "taxonomy"),
    # Out of sight. An emptied control is absent from a result, so only this copy of the
    # pre-filled tags tells a reviewer who removed them all from one who was shown none.
    "shown_tags": ("textarea", "text"),
}
_TARGET_KEYS = "qwertyuiop"

_CONFIG = r"""<View className="rv-screen">
<Style>{css}</Style>
<View className="rv-page"><HyperText name="page" value="$page" inline="true"
  selectionEnabled="false" clickableLinks="false"/></View>
<View className="rv-form">
  <Header value="Decision" size="5"/>
  <Choices name="decision" toName="page" choice="single-radio" required="true"
    requiredMessage="Choose a decision: press 1, 2, 3 or 4.">
    <Choice value="Accept" alias="accept" hotkey="1"/>
    <Choice value="Fix an answer" alias="fix_answer" hotkey="2"/>
    <Choice value="Fix the statement" alias="fix_statement" hotkey="3"/>
    <Choice value="Reject" alias="reject" hotkey="4"/>
  </Choices>
  <View {when}="fix_answer">
    <Header value="The right answer to" size="5"/>
    <Choices name="answer_target" toName="page" choice="single-radio" value="$answer_targets"
      required="true" requiredMessage="Choose what the answer is for."/>
  </View>
  <View {when}="fix_statement">
    <Header value="The whole problem, in place of" size="5"/>
    <Choices name="statement_target" toName="page" choice="single-radio"
      value="$statement_targets" required="true" requiredMessage="Choose the source to restate."/>
  </View>
  <HyperText name="way_in" value="{way_in}" inline="true" selectionEnabled="false"/>
  <View {when}="fix_answer">
    <TextArea name="answer" {box} rows="2" placeholder="C = \frac{{3}}{{2}}   or   (B)"
      required="true" requiredMessage="Type the right answer."/>
  </View>
  <View {when}="fix_statement">
    <TextArea name="statement" {box} rows="6" placeholder="Let ... Prove that ... (in LaTeX)"
      required="true" requiredMessage="Type the whole problem."/>
    <TextArea name="statement_answer" {box} rows="2" placeholder="Its answer, if it asks for one"/>
  </View>
  <View {when}="reject">
    <TextArea name="reason" {box} rows="5" placeholder="The reason, for the author"
      required="true" requiredMessage="Give a reason for the rejection."/>
  </View>
  <HyperText name="way_out" value="{way_out}" inline="true" selectionEnabled="false"/>
  <Header value="Theorems used" size="5"/>
  <Taxonomy name="tags" toName="page" placeholder="Type to search">{theorems}</Taxonomy>
  <View className="rv-help"><Header size="6"
    value="To fix only the tags, change them and accept."/></View>
  <View className="rv-hidden"><TextArea name="shown_tags" {box}/></View>
</View>
</View>"""
_BOX = 'toName="page" maxSubmissions="1" editable="true" showSubmitButton="false"'
_WHEN = 'visibleWhen="choice-selected" whenTagName="decision" whenChoiceValue'
# Label Studio has no key that enters a text box, and its keys are dead inside one. These two
# hints take the focus, just before and after the boxes.
_WAY_IN = '<button class="rv-aside" accesskey="w">Alt+W, then Tab, to write.</button>'
_WAY_OUT = (
    '<button class="rv-aside" accesskey="q">Alt+Q leaves a box. Then Ctrl+Enter submits.</button>'
)


def label_config(book: Catalogue) -> str:
    """It uses the fields of `page.task_fields`."""
    by_category = defaultdict(list)
    for theorem in book.theorems.values():
        by_category[theorem.category].append(_choice(theorem.name, theorem.id))
    theorems = [_choice(name, name, "".join(by_category[name])) for name in sorted(by_category)]
    return _CONFIG.format(
        css=escape(css(), quote=False),
        box=_BOX,
        when=_WHEN,
        way_in=escape(_WAY_IN),
        way_out=escape(_WAY_OUT),
        theorems="\n".join(theorems),
    )


def _choice(label: str, alias: str, children: str = "") -> str:
    # Label Studio would take `$name` in a label for a field of the task.
    shown = escape(label.replace("$", ""))
    return f'<Choice value="{shown}" alias="{escape(alias)}">{children}</Choice>'


def target_choices(case: Case) -> dict[str, list[dict[str, str]]]:
    """The task's fields that list what each kind of fix can be about."""
    return {
        f"{control}s": [
            {"value": label} | ({"hotkey": keys[index]} if index < len(keys) else {})
            for index, label in enumerate(labels)
        ]
        for (control, labels), keys in zip(
            _targets(case).items(), (_TARGET_KEYS, "asdfghjkl"), strict=True
        )
    }


def _targets(case: Case) -> dict[str, list[str]]:
    sources = [target.label for target in case.ticket.targets if not target.item]
    items = [target.label for target in case.ticket.targets if target.item]
    return {"answer_target": items or sources, "statement_target": sources}


def prefill(case: Case, book: Catalogue) -> list[Result]:
    """A prediction's result: the tags, and a fix's target if there is only one. No decision."""
    paths: dict[str, list[str]] = {}
    for tag in (tag for item in case.items for tag in item.tags):
        if tag.theorem is None:
            paths[tag.category] = [tag.category]
        elif tag.theorem in book.theorems:
            paths[tag.theorem] = [book.theorems[tag.theorem].category, tag.theorem]
    result = [filled(name, labels) for name, labels in _targets(case).items() if len(labels) == 1]
    if paths:
        result.append(filled("tags", list(paths.values())))
    return [*result, filled("shown_tags", [json.dumps(list(paths))])]


def filled(control: str, values: list[Any]) -> Result:
    """One control as Label Studio stores it, such as `filled("decision", ["accept"])`."""
    kind, key = _CONTROLS[control]
    return {"from_name": control, "to_name": "page", "type": kind, "value": {key: values}}


def entry_of(result: object) -> Entry:
    """An annotation's `result`, which the server does not validate. Raises `Malformed`.

    The result itself tells which tags were pre-filled, so nothing else is needed.
    """
    parts = by_control(result, _CONTROLS)
    choice = _one(parts, "decision")
    if choice is None:
        raise Malformed("It has no decision.")
    if choice not in _DECISIONS:
        raise Malformed(f"Its decision {choice[:40]!r} is not one of the form's.")
    if parts["decision"].get("origin") == "prediction":
        raise Malformed("Its decision was filled in beforehand, not by the reviewer.")
    statement = _text(parts, "statement")
    answer = _text(parts, "statement_answer" if choice == "fix_statement" else "answer")
    if choice == "fix_statement" and not statement:
        raise Malformed("It fixes the statement, and gives none.")
    if choice == "fix_answer" and not answer:
        raise Malformed("It fixes an answer, and gives none.")
    if choice == "fix_answer" and statement:
        raise Malformed("It fixes an answer, and yet gives a statement.")
    target = {"fix_answer": "answer_target", "fix_statement": "statement_target"}.get(choice)
    return Entry(
        _DECISIONS[choice],
        reason=_text(parts, "reason") or "",
        target=_one(parts, target) if target else None,
        statement=statement,
        answer=answer,
        tags=_changed_tags(parts),
    )


def by_control(result: object, controls: Container[str]) -> dict[str, Result]:
    if not isinstance(result, list) or not all(isinstance(part, dict) for part in result):
        raise Malformed("Its result is not a list of the form's fields.")
    parts: dict[str, Result] = {}
    for part in result:
        name = part.get("from_name")
        if not isinstance(name, str) or name not in controls:
            raise Malformed(f"It has a field {str(name)[:40]!r}, which is not on the form.")
        if name in parts:
            raise Malformed(f"It has the field `{name}` twice.")
        parts[name] = part
    return parts


def _values(parts: dict[str, Result], control: str) -> list[Any]:
    if control not in parts:
        return []
    value = parts[control].get("value")
    values = value.get(_CONTROLS[control][1]) if isinstance(value, dict) else None
    if not isinstance(values, list):
        raise Malformed(f"Its field `{control}` does not hold a list.")
    return values


def _strings(values: object, control: str) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise Malformed(f"Its field `{control}` holds something other than text.")
    return values


def _one(parts: dict[str, Result], control: str) -> str | None:
    values = [value for value in _strings(_values(parts, control), control) if value.strip()]
    if len(values) > 1:
        raise Malformed(f"Its field `{control}` holds {len(values)} values, not one.")
    return values[0] if values else None


def _text(parts: dict[str, Result], control: str) -> str | None:
    if control == "reason":
        return "\n".join(_strings(_values(parts, control), control)).strip()
    return (_one(parts, control) or "").strip() or None


def _changed_tags(parts: dict[str, Result]) -> tuple[str, ...] | None:
    paths = [_strings(path, "tags") for path in _values(parts, "tags")]
    tags = tuple(dict.fromkeys(path[-1] for path in paths if path))
    if (shown := _one(parts, "shown_tags")) is None:
        return tags if tags and parts["tags"].get("origin") != "prediction" else None
    try:
        before = _strings(json.loads(shown), "shown_tags")
    except (ValueError, RecursionError):
        raise Malformed("Its copy of the pre-filled tags is damaged.") from None
    return None if set(tags) == set(before) else tags
