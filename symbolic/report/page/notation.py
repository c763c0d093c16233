"""What the language's own names and marks mean, for those that a statement uses."""

from collections.abc import Iterable
from typing import NamedTuple

from symbolic.kernel.printed import Printed
from symbolic.kernel.statements import TOTAL
from symbolic.language.printed import nodes

NO_VALUES = TOTAL.removeprefix("where ")


class Note(NamedTuple):
    key: str
    title: str
    text: str
    signs: tuple[str, ...]
    """Parts of the printer's templates, or names that are called, at which it is needed."""


NOTES = (
    Note(
        "setting",
        "the learning problem",
        "The sample S holds n examples Zᵢ, drawn independently from the law p. The learner Q draws the hypothesis W"
        " given S, and ℓ(w, z) is the loss. R is the risk of W, its mean loss on a fresh example, and r with S below"
        " is its mean loss on the sample. Elsewhere these risks are R(p, ℓ, w) and r(ℓ, s, w), or R(w) and r(s, w)."
        " In the supersample setting, T holds n pairs of independent examples and J"
        " holds n fair bits: bit i picks Zᵢ from pair i.",
        ("has weight", "R", "r"),
    ),
    Note(
        "tilde",
        "the mark ∼",
        "Where a statement has both settings, a mean, a law or an information with this mark over it is in the"
        " supersample setting, and one without is in the standard one.",
        ("~(",),
    ),
    Note(
        "information",
        "I and H",
        "Mutual information and entropy, in nats. After a bar, they are conditional, which is a number.",
        ("I(", "H(", "I~(", "H~(", "I"),
    ),
    Note(
        "given",
        "a variable above I or 𝔼",
        "The quantity given the value of that variable, which is random: the disintegrated information, or the"
        " conditional mean. In text it follows an @.",
        (" @ ",),
    ),
    Note(
        "laws",
        "ℙ and KL",
        "ℙ with variables below is their law, given those after the bar. KL is the divergence of the first law from"
        " the second, in nats.",
        ("law(", "law~(", "KL("),
    ),
    Note(
        "weights",
        "weights",
        "A weight μ is a table of numbers on a finite set of outcomes, and a random variable X is a function of the"
        " outcome. dist(μ) says that μ is a probability distribution. E(μ, f) is the mean of f, Pr(μ, X, x) the"
        " probability that X = x, and given(μ, X, x) the weight conditioned on that. I(μ, X, Y) and KL(μ, X, q) are"
        " the information and the divergence under μ.",
        ("dist", "E", "Pr", "given", "I", "KL"),
    ),
    Note(
        "draws",
        "iid, joint and selected",
        "iid(p, s) is the probability of the sample s, for independent examples of law p. joint(μ, K) draws an outcome"
        " from μ and then a second value from K at it. selected(T, J) is the sample that the bits J pick from the"
        " pairs T. standard(p, Q) and supersample(p, Q) are the weights of the two settings.",
        ("iid", "joint", "selected", "standard", "supersample"),
    ),
    Note(
        "subgaussian",
        "subgaussian",
        "A quantity x is subgaussian with scale σ if 𝔼[exp(t (x − 𝔼[x]))] ≤ exp(t²σ²/2) for every real t.",
        ("subgaussian(", "subgaussian~(", "subgaussian"),
    ),
    Note(
        "binary",
        "kl and h",
        "kl(p, q) is the divergence between coins of bias p and q, and h(p) is the entropy of the first, in nats.",
        ("kl(", "h("),
    ),
    Note(
        "total",
        "terms with no value",
        f"The claim is read so that {NO_VALUES}. The verdict does not depend on which real that is.",
        (NO_VALUES,),
    ),
    Note(
        "sets",
        "sets and tables",
        "A script letter is a finite set that is not empty, or any such set if it has a prime before it. Bars give its"
        " size. 𝒜 → ℬ is the set of tables with an entry in ℬ for each element of 𝒜, so a subset of 𝒩 is a table in"
        " 𝒩 → Bool. 𝟙[C] is 1 if C holds, and else 0.",
        ("type", "ind("),
    ),
)


def notes(formulas: Iterable[Printed]) -> list[Note]:
    parts = list(nodes(formulas))
    templates = {part.form for part in parts}
    called = {part.parts[0] for part in parts if part.form == "{}({})"} | (templates & {"type"})

    def is_used(sign: str) -> bool:
        if sign.isalpha():
            return sign in called
        return any(
            form.startswith(sign) if sign[0].isalpha() and sign[-1] == "(" else sign in form for form in templates
        )

    return [note for note in NOTES if any(map(is_used, note.signs))]
