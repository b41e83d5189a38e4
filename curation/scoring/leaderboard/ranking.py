"""The front page: each split's table and plots. It reads without a script."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape

from curation.html.maths import typeset_inline
from curation.scoring.files import Asked
from curation.scoring.leaderboard.benchmark import Scored
from curation.scoring.leaderboard.scores import Score, Standing, groups_of
from curation.statement.model import OPTION_SPELLINGS
from curation.support.terminal import counted

_COLUMNS = ("Model", "Answer accuracy", "Right and no refuted step", "Steps checked")
_SORTED = ' aria-sort="descending"'
_NONE = '<td class="none" data-value="-1">{}</td>'


def ranking_html(split: Scored, items: Sequence[Asked], standings: Sequence[Standing]) -> str:
    ordered = _ordered(standings)
    models = [_least(one.right) for one in ordered if not one.method]
    rows = "".join(_row(one, 1 + sum(m > _least(one.right) for m in models)) for one in ordered)
    headers = "".join(
        f'<th scope="col"{_SORTED * (place == 1)}><button>{name}</button></th>'
        for place, name in enumerate(_COLUMNS)
    )
    return (
        f'<section id="{split}"><h2>{split.title()} ranking</h2>'
        f'<p class="aside">{_about(split, items, bool(models))}</p>'
        f'<div class="sheet"><table class="ranking" aria-label="{split.title()} ranking"><thead>'
        f'<tr><th scope="col"><abbr title="Rank by answer accuracy">#</abbr></th>{headers}</tr>'
        f"</thead><tbody>{rows}</tbody></table></div></section>"
    )


def _about(split: Scored, items: Sequence[Asked], has_models: bool) -> str:
    types = {kind: len(ids) for kind, ids in groups_of(items)["type"].items()}
    sizes = " and ".join(counted(size, kind) for kind, size in types.items())
    if split == "test":
        chance = types.get("relation", 0) / len(OPTION_SPELLINGS) / len(items)
        rest = f"Options picked at random score {chance:.1%} on average. " * bool(chance)
        rest += "The answers are withheld, and the scores of other baselines would tell of them."
    elif has_models:
        rest = 'The answers are public. <a href="responses.html">Read the responses</a>.'
    else:
        rest = "No model’s responses to these were given."
    return f"{counted(len(items), 'item')}: {sizes}. {rest}"


def plots_html(split: Scored, items: Sequence[Asked], standings: Sequence[Standing]) -> str:
    ordered, parts = _ordered(standings), []
    for plot, bars in groups_of(items).items():
        if figures := "".join(_figures(plot, list(bars), ordered)):
            parts.append(f'<h3>By {plot}</h3><div class="plots">{figures}</div>')
    about = "Answer accuracy, with 95% intervals."
    about += " An item may be in several categories." * any(item.categories for item in items)
    if absent := [plot for plot, bars in groups_of(items).items() if not bars]:
        about += f" These items record no {' and no '.join(absent)}."
    if split == "test":
        about += " Groups that would tell of single items are left out."
    if not parts:
        about = "None is shown: it would tell too much of single items."
    return (
        f'<section id="{split}-plots"><h2>{split.title()} breakdown</h2>'
        f'<p class="aside">{about}</p>{"".join(parts)}</section>'
    )


def _ordered(standings: Sequence[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda s: (-_least(s.right), -_least(s.unrefuted), s.name))


def _least(score: Score | None) -> int:
    return score.least if score else -1


def _row(one: Standing, rank: int) -> str:
    remarks = "".join(f'<span class="caution">{escape(words)}</span>' for words in one.cautions)
    if one.method:
        remarks = f' <span class="chip">baseline</span><small>{typeset_inline(one.method)}</small>'
    absent = _NONE.format("–" if one.method else "withheld")
    return (
        f'<tr class="{"baseline" if one.method else "model"}">'
        f'<td class="rank">{rank if one.right and not one.method else ""}</td>'
        f'<th scope="row"><bdi>{escape(one.name)}</bdi>{remarks}</th>'
        f"{_cell(one.right, 'right') if one.right else absent}"
        f"{_cell(one.unrefuted, 'unrefuted') if one.unrefuted else absent}{_steps(one)}</tr>"
    )


def _cell(score: Score, kind: str) -> str:
    low, high = score.interval
    count = f"<span>{score.least:,} of {score.total:,}</span> " * (score.least == score.most)
    return (
        f'<td class="{kind}" data-value="{score.least}"><b>{_percent(score, 1)}</b> '
        f'<small>{count}<span title="95% confidence interval">'
        f"CI {100 * low:.0f}–{high:.0%}</span></small>{_bar(score)}</td>"
    )


def _steps(one: Standing) -> str:
    if not one.steps:
        return _NONE.format("–" if one.method else "no steps found")
    checked = one.steps_checked / one.steps
    return (
        f'<td data-value="{checked:.4f}">{checked:.0%} '
        f"<small><span>{one.steps_checked:,} of {one.steps:,}</span></small> "
        f'<small class="under">{one.steps_refuted:,} refuted</small></td>'
    )


def _percent(score: Score, digits: int) -> str:
    ends = (f"{100 * count / score.total:.{digits}f}" for count in (score.least, score.most))
    return "–<wbr>".join(dict.fromkeys(ends)) + "%"


def _bar(score: Score) -> str:
    low, high = score.interval
    return (
        f'<span class="bar" role="img" aria-label="95% interval {low:.0%} to {high:.0%}">'
        f'<i style="width:{score.least / score.total:.1%}"></i>'
        f'<u style="left:{low:.1%};width:{high - low:.1%}"></u></span>'
    )


def _figures(plot: str, labels: Sequence[str], standings: Sequence[Standing]) -> Iterator[str]:
    for label in labels:
        scores = [(one, one.plots.get(plot, {}).get(label)) for one in standings]
        if not (total := next((score.total for _, score in scores if score), 0)):
            continue
        rows = "".join(
            f'<tr class="{"baseline" if one.method else "model"}">'
            f'<th scope="row"><bdi>{escape(one.name)}</bdi></th>'
            + (
                f"<td>{_bar(score)}</td><td>{_percent(score, 0)}</td></tr>"
                if score
                else '<td class="none">withheld</td><td></td></tr>'
            )
            for one, score in scores
        )
        caption = f"{escape(label[:1].upper() + label[1:])} <small>{counted(total, 'item')}</small>"
        table = f'<table class="plot"><caption>{caption}</caption>{rows}</table>'
        yield f'<div class="sheet">{table}</div>'
