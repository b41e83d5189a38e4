"""The form: Label Studio's labelling config, and what is filled in beforehand."""

from __future__ import annotations

import json
from collections import defaultdict
from html import escape

from curation.records.reviews import Case
from curation.review.screen.entries import Result, filled
from curation.review.screen.offers import targets
from curation.review.screen.style import css
from curation.tagging.catalogue import Catalogue

# A box of the class `rv-roomy` widens the form while it is in sight.
_CONFIG = r"""<View className="rv-screen">
<Style>{css}</Style>
<View className="rv-page"><HyperText name="page" value="$page" inline="true"
  selectionEnabled="false" clickableLinks="false"/></View>
<View className="rv-form">
  <Choices name="decision" toName="page" choice="single-radio" value="$decisions" required="true"
    requiredMessage="Choose a decision: click it, or press its number."/>
  <View {when}="fix_answer">
    <Header value="The right answer to" size="5"/>
    <Choices name="answer_target" {one} value="$answer_targets"
      requiredMessage="Choose what the answer is for."/>
  </View>
  <View {when}="fix_statement">
    <Header value="The whole problem, in place of" size="5"/>
    <Choices name="statement_target" {one} value="$statement_targets"
      requiredMessage="Choose the source to restate."/>
  </View>
  <View {when}="fix_solution,drop_solution">
    <Header value="Which solution" size="5"/>
    <Choices name="solution_target" {one} value="$solution_targets"
      requiredMessage="Choose the solution."/>
  </View>
  <View {when}="{writing}">
    <HyperText name="way_in" value="{way_in}" inline="true" selectionEnabled="false"/>
  </View>
  <View {when}="fix_answer">
    <TextArea name="answer" {box} rows="2" placeholder="C = \frac{{3}}{{2}}   or   (B)"
      required="true" requiredMessage="Type the right answer."/>
  </View>
  <View className="rv-roomy" {when}="fix_statement">
    <TextArea name="statement" {box} rows="8" value="$statement_draft"
      placeholder="Let ... Prove that ... (in LaTeX)"
      required="true" requiredMessage="Type the whole problem."/>
    <TextArea name="statement_answer" {box} rows="1" placeholder="Its answer, if it asks for one"/>
  </View>
  <View className="rv-roomy" {when}="fix_solution">
    <TextArea name="solution" {box} rows="11" value="$solution_draft"
      placeholder="The whole solution, as prose with LaTeX"
      required="true" requiredMessage="Type the whole solution."/>
  </View>
  <View {when}="reject">
    <TextArea name="reason" {box} rows="5" placeholder="The reason, for the author"
      required="true" requiredMessage="Give a reason for the rejection."/>
  </View>
  <View {when}="{writing}">
    <HyperText name="way_out" value="{way_out}" inline="true" selectionEnabled="false"/>
  </View>
  <View className="rv-help" {when}="fix_answer,fix_statement,fix_solution"><Header size="6"
    value="Your fix is verified at the next sync, and comes back to you typeset."/></View>
  <Header value="Theorems used" size="5"/>
  <Taxonomy name="tags" toName="page" placeholder="Type to search">{theorems}</Taxonomy>
  <View className="rv-hidden"><TextArea name="shown_tags" {box}/></View>
</View>
</View>"""
_ONE = 'toName="page" choice="single-radio" showInline="true" required="true"'
_BOX = 'toName="page" maxSubmissions="1" editable="true" showSubmitButton="false"'
_WHEN = 'visibleWhen="choice-selected" whenTagName="decision" whenChoiceValue'
# Label Studio has no key that enters a text box, and its keys are dead inside one. These two
# hints take the focus, just before and after the boxes.
_WAY_IN = '<button class="rv-aside" accesskey="w">Alt+W, then Tab, to write.</button>'
_WAY_OUT = (
    '<button class="rv-aside" accesskey="q">Shift+Enter saves the text as a draft. '
    "Alt+Q leaves a box, and then Ctrl+Enter submits.</button>"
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
        one=_ONE,
        writing="fix_answer,fix_statement,fix_solution,reject",
        when=_WHEN,
        way_in=escape(_WAY_IN),
        way_out=escape(_WAY_OUT),
        theorems="\n".join(theorems),
    )


def _choice(label: str, alias: str, children: str = "") -> str:
    # Label Studio would take `$name` in a label for a field of the task.
    shown = escape(label.replace("$", ""))
    return f'<Choice value="{shown}" alias="{escape(alias)}">{children}</Choice>'


def prefill(case: Case, book: Catalogue) -> list[Result]:
    """A prediction's result: the tags, and a fix's target if there is only one. No decision."""
    paths: dict[str, list[str]] = {}
    for tag in (tag for item in case.items for tag in item.tags):
        if tag.theorem is None:
            paths[tag.category] = [tag.category]
        elif tag.theorem in book.theorems:
            paths[tag.theorem] = [book.theorems[tag.theorem].category, tag.theorem]
    likely = targets(case)
    if shown := [target.label for target in case.ticket.solutions if target.text]:
        likely["solution_target"] = shown
    result = [filled(name, labels) for name, labels in likely.items() if len(labels) == 1]
    if paths:
        result.append(filled("tags", list(paths.values())))
    return [*result, filled("shown_tags", [json.dumps(list(paths))])]
