"""The screen's style sheet. Label Studio escapes `>` in it, so it has no child selectors."""

from __future__ import annotations

from curation.pages.maths import font_css

# Colours are Label Studio's own, so that its dark theme works too.
_CSS = """
.rv-screen{display:flex;gap:14px;align-items:flex-start}
.rv-page{flex:1;min-width:0}
.rv-form{flex:0 0 250px;min-width:0;position:sticky;top:0}
.rv-form h5{font-size:14px;margin:10px 0 4px !important}
.rv-form textarea{font-size:14px}
.rv-help h1,.rv-help h6{font-size:12px !important;font-weight:400 !important;opacity:.75}
.rv-hidden{display:none}
.rv{font-size:14px;line-height:1.4;white-space:normal;overflow-wrap:anywhere}
.rv math{font-size:1.1em}
.rv math[display=block]{margin:4px 0}
.rv p{margin:0 0 3px}
.rv ul{margin:0;padding-left:18px;list-style:disc}
.rv-row{display:grid;grid-template-columns:repeat(auto-fit,minmax(330px,1fr));column-gap:8px}
.rv-card{border:1px solid var(--color-neutral-border,#ccc);border-radius:6px;padding:6px 10px;
  margin-bottom:8px;min-width:0;overflow-x:auto}
.rv-title{font-size:12px;font-weight:700;margin-bottom:2px}
.rv-aside{font-size:12px;font-weight:400;color:var(--color-neutral-content-subtle,#555)}
.rv-top{margin-bottom:6px}
.rv-alert{border-color:#d33;border-left-width:5px;background:rgba(221,51,51,.08)}
.rv-caution{border-left:4px solid #e90;background:rgba(238,153,0,.12);padding:2px 8px;margin:4px 0}
.rv-answer{border-left:4px solid #2a5;background:rgba(34,170,85,.1);padding:2px 8px;margin:4px 0}
.rv-evidence{display:flex;gap:8px;align-items:flex-start;font-size:13px}
.rv-words{flex:1;min-width:0}
.rv-plot{flex:0 0 40%;max-width:220px}
.rv-plot svg{width:100%;height:auto}
.rv summary{cursor:pointer;font-size:12px;color:var(--color-neutral-content-subtle,#555)}
.rv pre{white-space:pre-wrap;font-size:12px;margin:2px 0;font-family:monospace !important;
  user-select:text}
"""


def css() -> str:
    return font_css(".rv") + _CSS
