"""The words, commands and symbols that the reader knows, and its advice on those that it refuses."""

import re
import unicodedata

from symbolic.language.syntax.source import INVISIBLE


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
    "kl_inverse": 2,
    "sum": 4,
    "prod": 4,
}
RANDOM = ("H", "I", "indep", "markov")
"""Functions of random variables."""
FUNCTIONS = {*ARITY, *RANDOM, "min", "max", "large"}
ONLY_CALLED = ("h", "kl", "kl_inverse", "large", *RANDOM)
"""Functions before a parenthesis, and names elsewhere."""
MEANS = ("E", "Var", "Cov", "Pr")
CONDITIONAL = (*MEANS, "H", "I", "law", "indep", "iid", "integrable")
"""A bar in their brackets may mean "given"."""
DIVERGENCES = ("kl", "kl_inverse", "KL", "chi2", "renyi", "TV", "hellinger2")
LAWS = ("law", "product", "Bernoulli", "Normal", "Rademacher")
CALLS = {
    *(*MEANS, *DIVERGENCES[2:], *LAWS[:-1], "ind", "density", "norm", "dot", "sup", "inf", "iid", "subgaussian"),
    *("convex", "concave", "increasing", "lipschitz", "avg", "pairs", "subsets"),
    *("mean", "integer", "integrable", "measurable", "dist", "size", "fst", "snd", "given"),
}
"""Words before a bracket, unless the claim declares nothing and has a number of that name."""
PREDICATES = (
    *("indep", "markov", "iid", "subgaussian", "convex", "concave", "increasing", "lipschitz"),
    *("integer", "integrable", "measurable", "dist"),
)
SECOND = ("E", "Var", "Cov", "Pr", "I", "H", "KL", "law")
"""With a `~` after them, these are about a second setting."""
DEFINITIONS = ("joint", "standard", "selected", "supersample")
SETTING = {
    **dict.fromkeys(("W", "S", "Z", "T", "J", "Lambda", "R", "r_S"), "random"),
    "n": "integer",
    "L": "real",
    "loss": "function",
    "prior": "distribution",
}
"""The names of a learning problem, and their kinds."""
INDEXED = ("Z", "T", "J", "Lambda")
RISKS = ("R", "r_S")
"""Random numbers that are also functions of a hypothesis."""

_TOKENS = {
    "RELATION <=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    "RELATION >=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    "RELATION <": r"< \lt",
    "RELATION >": r"> \gt",
    "RELATION =": "= ==",
    "RELATION !=": r"!= ≠ \ne \neq \not=",
    "LAW ~": r"~ ∼ \sim",
    "LAW <<": r"<< ≪ \ll",
    "LAW indep": r"⊥ ⫫ \perp \Perp",
    "SIGN +": "+",
    "SIGN -": "-",
    "TIMES *": r"* × · ⋅ ∙ \cdot \times \ast",
    "TIMES /": r"/ ÷ ∕ ⁄ \div",
    "TENSOR product": r"⊗ \otimes",
    "DOTS ...": r"... … ⋯ \dots \ldots \cdots \dotsc \dotsb \dotsm",
    "POWER ^": "^ **",
    "SUB _": "_",
    "BANG !": "!",
    "COMMA ,": ",",
    "SEPARATOR ;": ";",
    "SEPARATOR @": "@",
    "SEPARATOR ..": "..",
    "BAR ||": r"‖ ∥ \| \Vert \parallel",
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
    "OPEN <": r"⟨ 〈 \langle",
    "CLOSE <": r"⟩ 〉 \rangle",
    "FENCE norm": r"\lVert",
    "CLOSE norm": r"\rVert",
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
    "BIG sum": r"∑ \sum",
    "BIG prod": r"∏ \prod",
    "BIG sup": r"\sup",
    "BIG inf": r"\inf",
    "BIG exists": r"⋃ \bigcup",
    "BIG forall": r"⋂ \bigcap",
    "QUANTIFIER forall": r"∀ \forall forall",
    "QUANTIFIER exists": r"∃ \exists exists",
    "IN in": r"∈ \in in",
    "NOT not": r"¬ \neg \lnot not",
    "AND and": r"∩ \land \cap and &&",
    "AND wedge": r"∧ \wedge",
    "OR or": r"∪ \lor \cup or",
    "OR vee": r"∨ \vee",
    "IMPLIES =>": r"=> ⇒ ⟹ \Rightarrow \Longrightarrow \implies",
    "IFF <=>": r"<=> ⇔ ⟺ \Leftrightarrow \Longleftrightarrow \iff",
    "IF if": "if",
    "THEN then": "then",
    "ELSE else": "else",
    "ARROW ->": "->",
    "INFINITY inf": r"∞ \infty inf infty infinity oo",
    "SET R": "ℝ",
    "SET Z": "ℤ",
    "SET N": "ℕ",
}
TOKENS = {s: (token.split()[0], token.split()[1]) for token, spellings in _TOKENS.items() for s in spellings.split()}
"""The type and the value of each spelling."""
ENDS_OPERAND = ("NUMBER", "NAME", "NAMED", "CLOSE", "BANG", "INFINITY", "SET")
STARTS_OPERAND = (
    *("NUMBER", "NAME", "NAMED", "OPEN", "FENCE", "FUNCTION", "INDICATOR"),
    *("STACK", "ROOT", "NTH_ROOT", "BIG", "INFINITY"),
)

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
        "Σ Π": r"type `\sum` or `\prod` for the operator, and `\Sigma` or `\Pi` for a variable",
        r"\lg": "the base is not known; type `log2(x)` or `log(x)/log(10)`",
        r"\mathbf \boldsymbol \bm \vec": "variables are numbers, not vectors, unless you declare them: `vector u`",
        r"\mathbb \mathcal \mathscr \mathfrak": (
            "type a plain letter for a number, also for the size of a set, or declare this, as in `distribution P`"
        ),
        r"∫ \int": "a claim has no calculus; type the closed form, or `E(f(x), x ~ P)` for an integral against a law",
        r"∇ \nabla": "a claim has no calculus; type a name for the gradient, with the given `vector function g`",
        r"∂ \partial \lim": "a claim has no calculus; type the closed form",
        "//": "type `floor(a/b)`",
    }
)
PROSE = {"iff", "for", "when", "where", "with", "mod", "bit", "bits", "nats"}
OTHER_FUNCTIONS = {"sin", "cos", "tan", "cot", "sec", "det", "sup", "lim", "sgn", "sign", "Var", "var", "Cov", "cov"}
WORDS = {*FUNCTIONS, *LETTER_NAMES, *OTHER_FUNCTIONS, "eps", "lam", "Pr"} - {"h", "H", "I", "kl", "kl_inverse"}
"""A run of letters that holds one of these is not a product."""
KNOWN = "exp, log, ln, log2, sqrt, abs, min, max, sinh, cosh, tanh, erf, erfc, factorial, binomial, floor, ceil, kl, h"
