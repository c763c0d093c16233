"""Tells a remark that only says why a step holds from one that may say when it holds, or what it means.

Only words from the lists here are taken for a reason: no list of the words that change a meaning could be complete.
"""

import re
import unicodedata


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_REFERENCE = re.compile(r"\\(?:eqref|[cC]?ref|autoref|cite[pt]?)\s*(?:\[[^][]*\])?\{[^{}]*\}")
_FONT = re.compile(
    r"\\(?:text[a-z]*|mbox|mathrm|rm|emph|tiny|scriptsize|footnotesize|small|q?quad)(?![A-Za-z])|\\[,;:! ]"
)
_ACCENT = re.compile(r"""\{\\["'`^]\{?(\w)\}?\}|\\["'`^](?:\{(\w)\}|(\w))""")
_NUMBER = re.compile(r"\((?:[a-z]|[ivx]+|[A-Z]?[0-9.]+[a-z]?|\*+|\\star|\\ast|\\dagger)\)")
_NUMBERED = re.compile(
    r"(?i:\b(lemma|theorem|thm|proposition|prop|corollary|eqn?|equation|inequality|section|appendix|step|fact|claim"
    r"|remark|definition|assumption|lem|cor|def|ineq|sec|app|chapter|exercise|example|part|item)s?\b)"
    r"\.?\s*(?:[A-Z]?\.?[0-9][0-9.]*[a-z]?|[A-Z]\b|[IVX]+(?:\.[0-9]+)?\b)"
    r"(?:\s*(?:,|and)\s*[0-9][0-9.]*)*"
)
_LINKS = _words("by using from see cf via the of and so hence thus therefore then again also both finally")
_RESULTS = _words(
    "inequality inequalities identity bound lemma theorem thm proposition prop corollary eq eqn equation rule formula "
    "identities bounds lemmas theorems propositions equations eqs lem cor ineq principle"
)
_NAMES = _words(
    "jensen pinsker cauchy schwarz markov chebyshev hoeffding chernoff young holder minkowski bernoulli fano gibbs "
    "donsker varadhan taylor am gm triangle chain data processing dpi union convexity concavity monotonicity linearity "
    "symmetry algebra fubini tonelli bayes bernstein bennett azuma mcdiarmid han bretagnolle huber kraft cs "
    "efron stein sauer shelah massart talagrand rademacher poincare sobolev shearer hadamard fatou bunyakovsky schur "
    "karamata fenchel legendre lagrange csiszar kullback leibler sanov cramer rao cantelli paley zygmund kolmogorov "
    "lyapunov khintchine vandermonde pascal cam assouad finetti hopital gronwall pythagorean pigeonhole qm hm"
)
_METHODS = _words(
    # The verbs say what was done to the formula, and the nouns what was used. None restricts a variable.
    "rearranging rearrangement simplifying simplification expanding factoring factorising factorizing collecting "
    "grouping regrouping combining cancelling canceling cancellation completing telescoping summing adding subtracting "
    "applying squaring differentiating differentiation integration parts direct elementary simple straightforward "
    "standard usual classical basic computation calculation calculus arithmetic geometric harmonic mean value "
    "terms term sides square squares sum series product quotient binomial reverse tower property properties law total "
    "variance expectation probability entropy mutual information divergence relative kl variational representation "
    "conditioning reduces nonnegativity positivity subadditivity additivity submodularity log logarithm exponential "
    "exp root function tangent line change measure duality definition definitions assumption assumptions hypothesis "
    "hypotheses induction inductive independence construction previous preceding above last first second next same "
    "step section appendix fact claim remark argument proof a an this that it we get have obtain gives yields follows "
    "which is due thanks according et al def sec app chapter exercise example part item steps lines display "
    "manipulation manipulations calculations computations simplifications algebraic routine easy short some "
    "similar similarly analogous analogously likewise well known famous trivial trivially clearly obvious obviously "
    "immediate immediately directly inspection after below earlier former latter following third final once more twice "
    "application applied use used uses apply follow implies implied shown proved established derived noted "
    "recall recalling noting note observing observation invoking result results estimate estimates relation recursion "
    "recurrence expansion substitution substituting inserting plugging back together multiplying dividing out "
    "rewriting reordering reindexing splitting decomposition decomposing unrolling iterating bounding upper lower "
    "integrating evaluating solving factor factors factorisation factorization fraction fractions numerator "
    "denominator denominators clearing cross side left right hand sums products roots powers exponential "
    "exponentials exponentiating logarithms logs derivative derivatives integral fundamental sandwich comparison "
    "weighted generalised generalized conditional joint iterated expectations entropies divergences maximum minimum "
    "distributivity associativity commutativity transitivity homogeneity continuity boundedness superadditivity "
    "symmetrisation symmetrization contraction concentration trick technique method reasoning characterisation "
    "characterization choice our its their these those two le de van"
)
_SUBJECT = (
    r"(?:the )?(?:log(?:arithm)?|ln|exp(?:onential)?|square root|squares?|(?:relative )?entropy|mutual information"
    r"|(?:kl )?divergence|kl)"
)
_FACTS = re.compile(
    rf"\b(?:(?:since|because|as) )?(?:{_SUBJECT} (?:is|are) (?:concave|convex|increasing|monotone|non-?negative)"
    r"|conditioning (?:reduces|(?:cannot|does not) increase) entropy)\b"
    rf"|(?<=rule) for {_SUBJECT}\b|\btaking (?:logs|logarithms|square roots)(?! (?:to|of))\b"
    r"|\bdropping (?:an?|the) (?:non-?)?(?:negative|positive) term\b"
    r"|\b(?:proved|shown|established|derived) in (?=lemma|theorem|proposition|appendix|section)"
    r"|\bwhere (?=we (?:have )?used?\b|the \w+ (?:step|line|inequality) (?:uses|follows))"
    r"|\bas (?=shown|noted|above)|(?<=standard) arguments\b|(?<=similar) arguments\b"
)
"""Whole phrases that are reasons, although a word of each could also start a condition."""
_FUNCTION = re.compile(r"(?<=ity of )\$?\\(log|ln|exp)\b\$?")
"""As in `by concavity of $\\log$`."""
_OWN_FACT = re.compile(
    r"\\(?:eqref|[cC]?ref|autoref)|[0-9]"
    r"|\b(?:[Ss]ymmetry|Markov(?!['’]| [Ii]neq)|(?:Lemma|Theorem|Proposition) [A-Z]+)\b"
)
_PHRASES = re.compile(
    r"\b(?:due|thanks|according) to\b|\bnon-(?=negativity)|\bas (?:before|claimed|desired|required)\b"
)
_MEANING = re.compile(
    r"\b(?:(?:geometric|harmonic|arithmetic|binomial|standard|usual|classical|basic|same|our|iterated|two|weighted"
    r"|generali[sz]ed) (?:logs?|logarithms?|entropy)|(?:first|second|third|last|final|two|some|lower) (?:terms?|roots?)"
    r"|(?:logs?|logarithms?|entropy|exp|function|root|term|value|it|this|that|which) is"
    r"|(?:above|below|from|after|logs?|logarithms?) (?:two|some(?! algebra))|after (?:a|the) \w+ steps?"
    r"|integral (?:argument|value|power|root)s?)\b"
)
"""Harmless words that may together say what something stands for."""
_AUTHOR = re.compile(
    r"\b[A-Z][a-z]+(?:[-–]+[A-Z][a-z]+)*(?=['’]s?\s+(?P<own>\w+)|\s+(?P<result>\w+))"
    r"|(?<=\b[Bb]y )[A-Z][a-z]+(?<!ing|ion)(?=\W*$)"
)
_TAG = re.compile(
    r"\(?(?:[A-Z]{0,4}[-.]?[0-9.]*[a-z]?'*|[ivx]+|(?:\*|\\(?:star|ast|d?dagger|diamond|\w+suit))+)\)?"
    r"|\\(?:qed(?:here|symbol)?|(?:black)?square|Box)|\\(?:eq)?ref\{[^{}]*\}'*"
)
_RESTRICTIONS = _words("whp wp as ae iid bit bits nats")


def _prose(text: str) -> str:
    """Without fonts, accents, references and numbers of results."""
    text = _ACCENT.sub(lambda found: found[1] or found[2] or found[3], text)
    text = re.sub(r"\bL['’](?=H)", "", text)
    text = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    text = re.sub(r"[{}~]", " ", _FONT.sub(" ", _REFERENCE.sub("(1)", text)))
    text = _NUMBER.sub(" ", re.sub(r"\(\s+|\s+\)", lambda bracket: bracket[0].strip(), text))
    return " ".join(_NUMBERED.sub(r"\1", text).split())


def _only(text: str, vocabulary: frozenset[str]) -> bool:
    text = re.sub(r"['’]s?(?!\w)", " ", text)
    return not re.search(r"[^A-Za-z\s(),;.\[\]–-]", text) and vocabulary.issuperset(re.findall(r"\w+", text.lower()))


def is_plain_reason(text: str) -> bool:
    """True of `(a)`, `(Jensen)` and `by Lemma 2`, which only name a result."""
    return _only(_prose(text), _LINKS | _RESULTS | _NAMES)


def cites_a_fact(text: str) -> bool:
    """True of `by Lemma 2` and `by symmetry`. What they rest on is in the paper, and may be missing from the mark."""
    return is_plain_reason(text) and bool(_OWN_FACT.search(text))


def is_reason(text: str) -> bool:
    """Also true of `by assumption`, `by expanding the square` and `by Szabo's lemma`, which the reader is shown."""

    def named(found: re.Match[str]) -> str:
        follows = (found["own"] or found["result"] or "lemma").lower()
        return "" if (follows in _RESULTS or follows == "et") and found[0].lower() not in _RESTRICTIONS else found[0]

    text = _FACTS.sub(" ", _AUTHOR.sub(named, _prose(_FUNCTION.sub(r"\1", text))).lower())
    text = _PHRASES.sub(lambda found: " " * (found[0] != "non-") or "non", text)
    return _only(text, _LINKS | _RESULTS | _NAMES | _METHODS) and not _MEANING.search(text)


def is_no_quantity(text: str) -> bool:
    """Whether it cannot be a factor in words, as `union bound` could: it starts with `by`, or is like `(Jensen)`."""
    text = _prose(text).lower()
    opener = re.match(r"\W*(?:by|using|from|via|see|cf|due|thanks|according|and|so|hence|thus)\b|\W*$", text)
    return bool(opener) or (text.startswith("(") and is_plain_reason(text))


def is_citation(text: str) -> bool:
    """Whether it is nothing but references and punctuation."""
    return not _NUMBER.sub("", _REFERENCE.sub("", text)).strip("().,; ")


def is_label(text: str) -> bool:
    """Whether it is a number, a sign or a short name in capitals."""
    name = re.sub(r"[$\s]", "", text).replace(r"\theequation", "1")
    return bool(_TAG.fullmatch(name)) and re.sub(r"\W", "", name).lower() not in _RESTRICTIONS


def is_tag(text: str) -> bool:
    return is_label(text) or is_reason(text)


def printed(text: str) -> str:
    """The remark without its fonts."""
    text = re.sub(r"\\(?:text[a-z]*|mbox|mathrm|emph)\s*\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1", text)
    return " ".join(text.replace("~", " ").split())
