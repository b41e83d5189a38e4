"""Responses as models write them, marked alike by `curate score` and by both rewards."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.scoring.training.rewards import answer_reward, compute_score

CASES = Path(__file__).with_name("responses.jsonl")
STATES_4 = [
    # What follows the reasoning.
    "<think>The answer is 2.</think>\n\nThe answer is 4.",
    "The answer is 2?\n</think>\n\n4",
    r"<think>\boxed{2}</think>No.<think>\boxed{3}</think>So \boxed{4}.",
    r"<think>I am to use <reasoning> tags. \boxed{2}</think>\boxed{4}",
    r"<think>\boxed{2}</thinking>\boxed{4}",
    "<reasoning>\nThe answer is 2.\n</reasoning>\n<answer>\n4\n</answer>",
    r"[THINK]\boxed{2}[/THINK]C = 4",
    r"<|begin_of_thought|>\boxed{2}<|end_of_thought|><|begin_of_solution|>\boxed{4}",
    "<|channel|>analysis<|message|>The answer is 2<|end|><|start|>assistant"
    "<|channel|>final<|message|>The answer is 4<|return|>",
    r"[Analysis] I think that a<b, for a reason>all. \boxed{4}",
    # Zeros.
    "The answer is $C = 04$.",
    r"\boxed{\textbf{004}}",
    "004",
    "The answer is 4.0E+00",
    # Boxes.
    r"So \fbox{$C = 4$}.",
    r"So \framebox[2cm][c]{4}.",
    r"So $\framebox{$\displaystyle 4$}$",
    r"So \fcolorbox{red}{white}{4}",
    r"So \boxed{\color{red}{4}}",
    r"So \boxed{\textcolor{blue}{4}}",
    r"The answer is \underline{4}.",
    # Emphasis.
    "The answer is *4*.",
    "The answer is _4_.",
    "The answer is __4__",
    "The answer is ***4***.",
    "The answer is **_4_**.",
    "The answer is *C = 4*, attained at a = b.",
    "The answer is C = **4**.",
    "The answer is **C** = **4**",
    "The answer is **$4$**, with equality at 1.",
    "The answer is *2*2*.",
    "The answer is 2*1*2.",
    "The answer is 2**2.",
    "The answer is <b>4</b>.",
    "The answer is ~~3~~ 4.",
    "*The answer is 4.*",
    "_The answer is 4._",
    "**The answer is *4*.**",
    "The *answer is* 4.",
    "_Answer:_ 4",
    "**Answer**\n4",
    "**Final answer: 4**\n\nGood luck.",
    "**4**",
    "*C = 4*",
    "The answer is $C^* = 4$, where $C^*$ is best.",
    # Empty boxes.
    r"\boxed{4} \boxed{}",
    r"\boxed{4}. The format was $\boxed{ }$.",
    r"The answer is 4. It goes in \boxed{\,}.",
    r"\boxed{4}. It goes in \boxed{\text{}} or \fbox{\phantom{00}} or \boxed{...}.",
    "\\boxed{4}\n\nFinal answer: $\\boxed{}$",
    "\\boxed{4}\n\nThe answer is $C = \\boxed{}$.",
    r"\boxed{4}. My answer is in \boxed{}.",
    r"The answer is \boxed{4}, placed in \boxed{} as asked.",
    r"\boxed{4} (using $\boxed{}$ as asked)",
    r"So \boxed{4}. I put it in \boxed as asked.",
    r"I put it in \boxed{}: the answer is 4.",
]
STATES_NO_4 = [
    r"<think>\boxed{4}",
    r"<THINK>\boxed{4}",
    "<thinking>The answer is 4.",
    "<reasoning>The answer is 4.",
    "<thought><answer>4</answer>",
    r"<scratchpad>\boxed{4}",
    r"<seed:think>\boxed{4}",
    r"◁think▷\boxed{4}",
    r"[THINK]\boxed{4}",
    r"<|begin_of_thought|>\boxed{4}",
    r"<start_working_out>\boxed{4}",
    r"<|channel|>analysis<|message|>\boxed{4}",
    r"<think><reflection>Hm.</reflection>\boxed{4}",
    r"<think>Hm.</think>\boxed{4}<think>But wait",
    r"<think>\boxed{4}</think>",
    r"\boxed{4}</think>I give up.",
    r"<think>\boxed{4}</think>\boxed{}",
    r"The answer is \boxed{}.",
    r"\boxed{4}, no: \framebox{5}",
    r"\framebox{4} or \framebox{5}",
    "The answer is *4* or *5*.",
    "The answer is **not** 4.",
    "The answer is ~~4~~",
    "The answer is 0.04",
    "The answer is 1,004",
    r"The answer is 8\frac{1}{2}",
]
NUMBERS = [
    (r"\frac{5}{2}", r"2\frac12", True),
    (r"\frac{5}{2}", r"2 \dfrac{1}{2}", True),
    (r"\frac{5}{2}", r"2\,\tfrac{1}{2} = 2.5", True),
    (r"\frac{5}{2}", "2 1/2", True),
    (r"\frac{5}{2}", "2½", True),
    (r"2\frac{1}{2}", "2.5", True),
    (r"-\frac{5}{2}", r"-2\frac{1}{2}", True),
    (r"-\frac{3}{2}", r"-2\frac{1}{2}", False),
    ("1", r"2\frac{1}{2}", False),
    ("1", r"2 \cdot \frac{1}{2}", True),
    (r"\frac{21}{2}", "21/2", True),
    (r"\frac{7}{2}", r"2\frac{3}{2}", False),
    (r"\sqrt3", r"2\frac{\sqrt3}{2}", True),
    (r"\frac14", "0,25", True),
    ("1000", "1,000", True),
    ("025", "25", True),
]


def bound(gold, response, expect):
    return {"type": "bound", "problem": "", "answer": gold, "response": response, "expect": expect}


ROWS = [
    *map(json.loads, CASES.read_text("utf-8").splitlines()),
    *(bound("$C = 4$", response, True) for response in STATES_4),
    *(bound("$C = 4$", response, False) for response in STATES_NO_4),
    *(bound(gold, rf"The answer is \boxed{{{said}}}.", right) for gold, said, right in NUMBERS),
    *(
        bound(r"(B) $\geq$", f"The answer is {said}.", True) | {"type": "relation"}
        for said in ("*B*", "_(B)_", r"*(B) $\geq$*", r"**(B)** $\geq$", r"\framebox{B}")
    ),
]


def marks(folder, rows):
    path = folder / "responses.json"
    path.write_text(json.dumps([row | {"data_id": k} for k, row in enumerate(rows)]))
    printed = json.loads(CliRunner().invoke(app, ["score", str(path), "--json"]).stdout)
    return {int(item["data_id"]): item["correct"] for item in printed["items"]}


def trl(row, completion, **more):
    columns = {name: [row[name]] for name in ("problem", "type", "answer")}
    return answer_reward([completion], **columns, **more)[0]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    return marks(tmp_path_factory.mktemp("score"), ROWS)


@pytest.mark.parametrize("k", range(len(ROWS)), ids=lambda k: ascii(ROWS[k]["response"])[:70])
def test_scores_and_rewards_agree_with_the_right_mark(marked, k):
    row = ROWS[k]
    assert marked[k] is row["expect"]
    assert trl(row, [{"role": "assistant", "content": row["response"]}]) == row["expect"]
    assert compute_score("ours", row["response"], row["answer"], row) == row["expect"]


@pytest.mark.parametrize(
    ("prompt", "response", "right"),
    [
        ("Solve it.\n<think>\n", r"Maybe \boxed{4}. Let me", False),
        ("Solve it.\n<think>\n", r"Hm.</think>\boxed{4}", True),
        ("Solve it.\n<think>\n\n</think>\n", r"\boxed{4}", True),
        ("Use <think> tags if you like.", r"\boxed{4}", True),
    ],
)
def test_reasoning_that_the_prompt_opened(tmp_path, prompt, response, right):
    row = bound("4", response, right) | {"prompt": prompt}
    assert marks(tmp_path, [row]) == {0: right}
    assert trl(row, response, prompts=[prompt]) == right
    assert trl(row, response, prompts=[[{"role": "assistant", "content": prompt}]]) == right


def test_a_message_part_of_reasoning_states_no_answer():
    parts = [{"type": "reasoning", "text": r"\boxed{4}"}, {"type": "text", "text": "Hm."}]
    assert trl(bound("4", "", False), [{"role": "assistant", "content": parts}]) == 0
