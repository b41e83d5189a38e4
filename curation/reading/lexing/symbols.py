"""The spellings of each symbol. A new notation is usually one more entry here."""

from __future__ import annotations

from curation.statement.expr import TRIGONOMETRIC


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: symbol for symbol, row in spellings.items() for spelling in row.split()}


SYMBOLS = _table(
    {
        ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧",
        "<=": r"<= =< \le \leq \leqslant \leqq ≤ ⩽ ≦",
        "!=": r"\ne \neq ≠ \not= =/= <>",
        ">": r"\gt",
        "<": r"\lt",
        "=": r"== := \coloneqq ≔",
        "implies": r"=> ==> \Rightarrow \implies \Longrightarrow ⇒ ⟹",
        "-": "− – ‐ ‑",
        "*": r"\cdot \times \ast \bullet \cdotp · ⋅ × ∙ • ∗",
        "/": "⁄ ∕",
        "^": "**",
        "'": r"′ ’",
        ",": "、",
        ".": "。",
        ":": r"\colon",
        "dots": r"\dots \ldots \cdots \dotsb \dotsc \dotsm \hdots ... .... …… … ⋯⋯ ⋯ ···",
        "|": r"\vert \mid ∣",
        "|(": r"\lvert \left| \left\vert \left\lvert \bigl| \Bigl|",
        "|)": r"\rvert \right| \right\vert \right\rvert \bigr| \Bigr|",
        "[": r"\lbrack 【",
        "]": r"\rbrack 】",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "⌊": r"\lfloor",
        "⌋": r"\rfloor",
        "⌈": r"\lceil",
        "⌉": r"\rceil",
        "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
        "over": r"\over",
        "binom": r"\binom \dbinom \tbinom",
        "choose": r"\choose",
        "sqrt": r"\sqrt",
        "√": r"\surd",
        "sum": r"\sum \Sigma ∑ Σ",
        "prod": r"\prod \Pi ∏ Π",
        "cycsum": r"\cycsum \sumcyc \csum",
        "symsum": r"\symsum \sumsym",
        "cycprod": r"\cycprod \prodcyc",
        "pi": r"\pi π",
        "infinity": r"\infty ∞",
        "degrees": r"\circ \degree ° º",
        "∈": r"\in ∊",
        "setminus": r"\setminus \backslash ∖",
        "R": r"\R \RR \Reals ℝ",
        "N": r"\N \NN ℕ",
        "Z": r"\Z \ZZ ℤ",
        "C": r"\C \CC ℂ",
        "subset": r"\subset \subseteq ⊂ ⊆",
        "union": r"\cup ∪",
        "∉": r"\notin",
        "⟨": r"\langle",
        "⟩": r"\rangle",
        "overline": r"\overline \bar",
        "re": r"\Re \Real",
        "im": r"\Im \Imag",
        "boxed": r"\boxed \fbox",
        "blank": r"\square \Box \bigcirc □ ◯",
        "tan": r"\tg",
        "cot": r"\ctg \cotg",
        "csc": r"\cosec",
    }
)
FUNCTIONS = TRIGONOMETRIC | {"ln", "lg", "log", "exp", "arcsin", "arccos", "arctan"}
FUNCTIONS |= {"sinh", "cosh", "tanh"}
SYMBOLS |= {f"\\{name}": name for name in FUNCTIONS | {"min", "max"}}
# Names that mean the same without their backslash, as in a terminal.
PLAIN_NAMES = FUNCTIONS | {"sqrt", "cbrt", "root", "abs", "floor", "ceil", "min", "max", "binom"}
PLAIN_NAMES |= {"pi", "sum", "prod"}

# Symbols that stand for English words.
WORDS = {
    **dict.fromkeys([r"\forall", "∀"], "for all"),
    **dict.fromkeys([r"\triangle", r"\bigtriangleup", r"\vartriangle", "△"], "triangle"),
    **dict.fromkeys([r"\land", r"\wedge", "∧", r"\&"], "and"),
    **dict.fromkeys([r"\lor", r"\vee", "∨"], "or"),
}
GREEK_LETTERS = _table(
    {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε ϵ", "theta": "θ"}
    | {"lambda": "λ", "mu": "μ", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ ϕ"}
    | {"psi": "ψ", "omega": "ω", "Delta": "Δ ∆"}
)

# Commands that change only the look.
IGNORED = frozenset(
    r"""\left \right \left. \right. \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr \biggl
    \biggr \Biggl \Biggr \displaystyle \textstyle \scriptstyle \limits \nolimits \, \; \: \! \/ ~ &
    \rm \it \bf \em \sl \nonumber \notag \noindent \medskip \smallskip \bigskip \hfill \large \Large
    \small \thinspace \enspace \allowbreak \centering \stopitemize \stopformula \startformula
    \mathstrut " “ ”""".split()  # noqa: SIM905
)
# Commands that part one formula from the next.
BREAKS = frozenset({"\\\\", r"\quad", r"\qquad", r"\newline", r"\par", r"\cr"})
# Commands that are dropped together with their argument.
DROPPED_WITH_ARGUMENT = frozenset({r"\label", r"\tag", r"\index", r"\hspace", r"\vspace"})
PROSE_FONTS = frozenset(
    {r"\text", r"\textrm", r"\textbf", r"\textit", r"\textsc", r"\textnormal", r"\textup"}
    | {r"\emph", r"\mbox", r"\hbox", r"\intertext"}
)
MATH_FONTS = frozenset({r"\mathrm", r"\operatorname", r"\mathit", r"\mathop", r"\ensuremath"})
SET_FONTS = frozenset({r"\mathbb", r"\mathbf", r"\Bbb", r"\mathds", r"\boldsymbol", r"\bm"})
PROSE_ENVIRONMENTS = frozenset({"enumerate", "itemize", "center", "quote", "compactenum"})
