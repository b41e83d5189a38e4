"""The screen's style sheet. Label Studio escapes `>` in it, so it has no child selectors."""

from __future__ import annotations

from curation.html.maths import font_css

# Colours are Label Studio's own, so that its dark theme works too. Its side panels, which are
# for drawing on images, give way to the mathematics.
_CSS = """
.lsf-sidepanels:has(.rv-screen){padding:0 !important}
.lsf-sidepanels:has(.rv-screen) .lsf-sidepanels__wrapper{display:none}
.rv-screen{display:flex;gap:14px;align-items:flex-start}
.rv-page{flex:1;min-width:0}
.rv-form{flex:0 0 220px;min-width:0;position:sticky;top:0;max-height:calc(100vh - 126px);
  overflow:hidden auto}
.rv-form:has(.rv-roomy:not([style*=none])){flex-basis:44%}
.rv-form .ant-form-item{margin-bottom:4px}
.rv-form .lsf-choices{margin:0}
.rv-roomy textarea{font-family:monospace !important}
.rv-form h4{font-size:14px;line-height:1.3;font-weight:700;margin:10px 0 4px !important}
.rv-form .lsf-htx-richtext{line-height:1.3}
.rv-form button.rv-aside{border:0;padding:0;background:none;text-align:left}
.rv-form textarea,.rv-form input{font-size:14px}
.rv-form .rv-help h4{font-size:12px;font-weight:400;opacity:.75}
.rv-hidden{display:none}
.rv{font-size:14px;line-height:1.4;white-space:normal;overflow-wrap:anywhere}
.rv math[display=block]{margin:0}
.rv p{margin:0 0 3px}
.rv ul{margin:0;padding-left:18px;list-style:disc}
.rv-row{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr));column-gap:8px}
.rv-card{border:1px solid var(--color-neutral-border,#ccc);border-radius:6px;padding:6px 10px;
  margin-bottom:8px;min-width:0;overflow-x:auto}
.rv-title{font-size:12px;font-weight:700;margin-bottom:2px}
.rv-aside{font-size:12px;font-weight:400;color:var(--color-neutral-content-subtle,#555)}
.rv-options{display:flex;flex-wrap:wrap;column-gap:14px}
.rv-alert{border-color:#d33;border-left-width:5px;background:rgba(221,51,51,.08)}
.rv-flawed{border-color:#d33;border-left-width:5px}
.rv-repair{border-color:#2a5;border-left-width:5px}
.rv-change{display:grid;grid-template-columns:auto 1fr;gap:3px 8px;align-items:baseline}
.rv-change div,.rv-row div{min-width:0}
.rv-change b{font-size:12px;white-space:nowrap}
.rv .removed{background:#fbb;color:#700;padding:1px}
.rv .added{background:#9e9;color:#040;padding:1px}
.rv q{quotes:none;background:rgba(128,128,128,.14)}
.rv-step{display:flex;gap:6px;align-items:baseline;margin:2px 0}
.rv-step b{flex:0 0 70px;font-size:11px;text-align:center;border-radius:3px;
  background:rgba(128,128,128,.18)}
.rv-proved b{background:rgba(34,170,85,.25)}
.rv-refuted b{background:#c22;color:#fff}
.rv-caution{border-left:4px solid #e90;background:rgba(238,153,0,.12);padding:2px 8px;margin:4px 0}
.rv-answer{border-left:4px solid #2a5;background:rgba(34,170,85,.1);padding:2px 8px;margin:4px 0}
.rv-evidence{display:flex;gap:8px;align-items:flex-start;font-size:13px}
.rv-words{flex:1;min-width:0}
.rv-plot figcaption{font-size:11px !important;line-height:1.2}
.rv-plot{flex:0 0 40%;max-width:220px}
.rv-plot svg{width:100%;height:auto}
.rv summary{cursor:pointer;font-size:12px;color:var(--color-neutral-content-subtle,#555)}
.rv pre{white-space:pre-wrap;font-size:12px;margin:2px 0;font-family:monospace !important;
  user-select:text}
"""


def css() -> str:
    return font_css(".rv") + _CSS
