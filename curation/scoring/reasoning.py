"""Sets a model's reasoning apart from its reply. Only the reply can state an answer."""

from __future__ import annotations

import re

_NAME = (
    r"(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|reflection|scratch_?pad"
    r"|inner_monologue|working_out)"
)
# <think>, [THINK], ◁think▷, <seed:think>, <|begin_of_thought|>, <start_working_out> and the like.
_TAG = re.compile(
    rf"(?:<\|?|◁|\[(?=/?think\]))(?:(?P<closes>/|end_)|begin_|start_)?(?:of_|\w{{1,12}}:)?"
    rf"(?P<name>{_NAME})(?: [\w-]{{1,20}}=[^<>\n]{{1,80}})? ?(?:\|?>|▷|\])"
    # A channel of reasoning lasts until the final one opens.
    r"|<\|channel\|?>(?:analysis|thought)(?:<\|message\|>)?"
    r"|(?P<final><\|channel\|>final(?:<\|message\|>)?|<channel\|>)",
    re.IGNORECASE,
)
_LONGEST_TAG = 200


def reply(response: str) -> str:
    """What follows the last reasoning, and nothing if that was never finished.

    A closing tag needs no opening one, which a chat template may have put in the prompt.
    """
    unfinished: list[str] = []
    start = 0
    for tag in _TAG.finditer(response):
        # Models mix <think> with </thinking>.
        name = re.sub("^th.*", "think", (tag["name"] or "think").lower())
        if tag["closes"] or tag["final"]:
            start = tag.end()
            if name in unfinished:
                del unfinished[unfinished.index(name) :]
        elif name not in unfinished:
            unfinished.append(name)
    return "" if unfinished else response[start:]


def with_opening_tag(prompt: str, response: str) -> str:
    """A prompt that ends by opening the reasoning makes it part of the response."""
    ending = prompt.rstrip()[-_LONGEST_TAG:]
    for tag in _TAG.finditer(ending):
        if tag.end() == len(ending) and not (tag["closes"] or tag["final"]):
            return tag[0] + response
    return response
