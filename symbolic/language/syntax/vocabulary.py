"""The words, commands and symbols that the reader knows, and its advice on those that it refuses."""

import re
import unicodedata


def _each(table: dict[str, str]) -> dict[str, str]:
    return {spelling: value for spellings, value in table.items() for spelling in spellings.split()}


_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon"
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", f"{_SMALL} phi chi psi omega".split(), strict=True))
LETTERS = {
    **{letter: name for letter, name in _GREEK.items() if letter != "ο"},
    **{letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΦΨΩ"},
    "ϵ": "epsilon",
    "ϑ": "theta",
    "ϕ": "phi",
    "ϱ": "rho",
    "ς": "sigma",
    "ϰ": "kappa",
    "ϖ": "varpi",
    "ℓ": "ell",
}
"""Characters that are one letter, and its name."""
VARIANTS = {f"var{name}": name for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")}
LETTER_NAMES = {*LETTERS.values(), *VARIANTS, "Sigma", "Pi", "Upsilon"}
CONSTANTS = ("pi", "e")

ACCENTS = _each({"hat widehat \u0302": "hat", "bar overline \u0304 \u0305": "bar", "tilde widetilde \u0303": "tilde"})
SUPERSCRIPTS = dict(
    zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵖʳˢᵗᵘᵛʷˣʸᶻᴺ", "0123456789+-()abcdefghijklmnprstuvwxyzN", strict=True)
)
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-=aehijklmnoprstuvx", strict=True))
FRACTIONS = {c: unicodedata.normalize("NFKC", c).split("⁄") for c in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"}

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff"
_ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E]
SAME_CHARACTER: dict[int, str | int] = {
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _ITALICS},
    **str.maketrans("−–‐‑µ∆\u2126′’ℯ∗⋆＜＞＝（）＋，\u2062", "----μΔΩ''e**<>=()+, "),
    0x1D716: "ϵ",
    0x1D717: "ϑ",
    0x1D719: "ϕ",
}
"""Replacements of one character by one, so that columns stay. General normalisation would turn 10² into 102."""

ARITY = {
    **dict.fromkeys(("exp", "log", "ln", "log2", "sqrt", "abs", "sinh", "cosh", "tanh", "erf", "erfc"), 1),
    **dict.fromkeys(("factorial", "floor", "ceil", "h"), 1),
    "binomial": 2,
    "kl": 2,
    "sum": 4,
    "prod": 4,
}
RANDOM = ("H", "I", "indep", "markov")
"""Functions of random variables."""
FUNCTIONS = {*ARITY, *RANDOM, "min", "max", "large"}
ONLY_CALLED = ("h", "kl", "large", *RANDOM)
"""Functions before a parenthesis, and names elsewhere."""

_TOKENS = {
    "RELATION <=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    "RELATION >=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    "RELATION <": r"< \lt",
    "RELATION >": r"> \gt",
    "RELATION =": "= ==",
    "RELATION !=": r"!= ≠ \ne \neq \not=",
    "SIGN +": "+",
    "SIGN -": "-",
    "TIMES *": r"* × · ⋅ ∙ \cdot \times \ast",
    "TIMES /": r"/ ÷ ∕ ⁄ \div",
    "POWER ^": "^ **",
    "SUB _": "_",
    "BANG !": "!",
    "COMMA ,": ",",
    "SEPARATOR ;": ";",
    "SEPARATOR ||": r"‖ ∥ \| \Vert \lVert \rVert \parallel",
    "COLON :": r": \colon",
    "BAR |": r"| ∣ \vert \mid",
    "OPEN (": "(",
    "CLOSE (": ")",
    "OPEN [": r"[ \lbrack",
    "CLOSE [": r"] \rbrack",
    "OPEN {": "{",
    "CLOSE {": "}",
    r"OPEN \{": r"\{ \lbrace",
    r"CLOSE \{": r"\} \rbrace",
    "FENCE abs": r"\lvert",
    "CLOSE abs": r"\rvert",
    "FENCE floor": r"⌊ \lfloor",
    "CLOSE floor": r"⌋ \rfloor",
    "FENCE ceil": r"⌈ \lceil",
    "CLOSE ceil": r"⌉ \rceil",
    "STACK /": r"\frac \tfrac \dfrac \cfrac \nicefrac \sfrac",
    "STACK binomial": r"\binom \tbinom \dbinom",
    "OVER /": r"\over",
    "OVER binomial": r"\choose",
    "ROOT sqrt": r"\sqrt",
    "FUNCTION √": "√",
    "BIG series": r"∑ \sum",
    "BIG product": r"∏ \prod",
    "FORALL forall": r"∀ \forall forall",
    "IN in": r"∈ \in in",
    "AND and": r"\land and &&",
    "IMPLIES =>": r"=> ⇒ ⟹ \Rightarrow \implies",
    "INFINITY inf": r"∞ \infty inf infty infinity oo",
    "SET R": "ℝ",
    "SET Z": "ℤ",
    "SET N": "ℕ",
}
TOKENS = {s: (token.split()[0], token.split()[1]) for token, spellings in _TOKENS.items() for s in spellings.split()}
"""The type and the value of each spelling."""

_ENVIRONMENTS = "equation|align|aligned|gather|gathered|multline|split|eqnarray|displaymath|math"
SPACE = re.compile(
    rf"(?:[^\S\n]|[~{INVISIBLE}]|&(?!&)|\\[,;:!> ]|\\label\s*\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}"
    r"|(?<![_^])\{\}(?![_^])"
    r"|\\(?:nonumber|notag|(?:display|text|script)style|(?:no)?limits|(?:thin|med|thick|en)space)(?![A-Za-z]))+"
)
GAP = re.compile(
    r"\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\q?quad(?![A-Za-z])|\\hspace\*?\{[^{}]*\}|[$\n]|\\[][()]"
    rf"|\\(?:begin|end)\{{(?:{_ENVIRONMENTS})\*?\}}"
)
"""Space wide enough to part two formulas."""
SIZE = re.compile(r"\\(?:m?(left|right)|middle|[Bb]igg?([lr])?m?)(?![A-Za-z])\s*")
UPRIGHT = re.compile(
    r"\\(?:operatorname\*?|math(?:rm|it|sf|op)|text(?:rm|it|normal)?|mbox)\s*\{([^{}]*)\}|\{\\rm\b\s*([^{}]*)\}"
)

ADVICE = _each(
    {
        r"≈ ≃ ∼ ≲ ≳ ≪ ≫ ∝ << >> \approx \simeq \sim \lesssim \gtrsim \ll \gg \asymp \propto": (
            "this relation has no exact meaning; type one of < <= = >= > != with explicit constants"
        ),
        r":= ≔ ≜ ≡ \coloneqq \triangleq \equiv": "type `=`, and put a definition in a given",
        "=<": "type `<=`",
        "<> ~= /=": "type `!=`",
        r"± ∓ \pm \mp": "this is two claims; type one with `+` and one with `-`",
        r"... … ⋯ \dots \ldots \cdots": "the omitted part is not known; type it out, or `sum(term, k, first, last)`",
        r"% \%": "type a percentage as a fraction, such as `5/100`, and leave comments out",
        r"-> → ↔ \to \rightarrow \leftrightarrow": "type `markov(X, Y, Z)` for a chain, or `large(n)`",
        r"⊥ ⫫ \perp": "type `indep(X, Y)`",
        r"∧ ∨ \wedge \vee \lor": "type `min(a, b)` or `max(a, b)`, and each relation as a given of its own",
        "Σ Π": r"type `\sum` or `\prod` for the operator, and `\Sigma` or `\Pi` for a variable",
        r"\lg": "the base is not known; type `log2(x)` or `log(x)/log(10)`",
        r"\mathbb \Pr 𝔼 ℙ": "a claim has no expectations or probabilities; name the number with a variable",
        r"\mathbf \boldsymbol \bm \vec \langle ⟨": "variables are numbers, not vectors; write out the components",
        r"\mathcal \mathscr \mathfrak": "type a plain letter for a number, also for the size of a set",
        r"∫ ∂ ∇ \int \partial \nabla \lim \sup \inf": "a claim has no calculus; type the closed form",
        "//": "type `floor(a/b)`",
    }
)
PROSE = {
    "or",
    "if",
    "iff",
    "for",
    "not",
    "when",
    "where",
    "with",
    "then",
    "else",
    "mod",
    "exists",
    "bit",
    "bits",
    "nats",
}
OTHER_FUNCTIONS = {"sin", "cos", "tan", "cot", "sec", "det", "sup", "lim", "sgn", "sign", "Var", "var", "Cov", "cov"}
WORDS = {*FUNCTIONS, *LETTER_NAMES, *OTHER_FUNCTIONS, "eps", "lam", "Pr"} - {"h", "H", "I", "kl"}
"""A run of letters that holds one of these is not a product."""
KNOWN = "exp, log, ln, log2, sqrt, abs, min, max, sinh, cosh, tanh, erf, erfc, factorial, binomial, floor, ceil, kl, h"
