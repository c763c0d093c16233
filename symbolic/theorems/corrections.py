"""The wording of the errata. Each passage names the verdicts without which it may not be said.

Text between dollar signs is TeX that Markdown renderers know too. A name in `<<` and `>>` is a number of the passage's
first certificate, as `symbolic.report.quoting` computes it. What may be damage from extraction has no passage.
"""

from collections.abc import Mapping
from dataclasses import dataclass

FALSE, ASSUMED, CLOSED = "false statement", "false under named assumptions", "refuted in closed form"
GAP, QUESTION, EDGE, SLIP = "gap in a proof", "open question", "missing edge condition", "minor slip"
SEVERITIES = (FALSE, ASSUMED, CLOSED, GAP, QUESTION, EDGE, SLIP)
"""The gravest first."""
AGAINST = (ASSUMED, CLOSED)
"""Evidence against an item that no certificate settles. It is then the item's status."""

ASSUMPTIONS = {
    "block-orderings": "a block has $(n-1)!$ orderings with a given member at a given position",
    "equally-many-partitions": "every $n$ different points are a block of equally many partitions",
    "gaussian-kl": "the divergence between two rounded Gaussian steps is at most the usual formula for unrounded ones",
    "gaussian-step": "a rounded Gaussian step is a distribution with positive weights",
}


@dataclass(frozen=True)
class Passage:
    text: str
    proved: str = ""
    refuted: str = ""
    conditional: str = ""
    """These three hold slugs, separated by spaces."""
    limit: str = ""
    """What the certificates leave unchecked, besides their named assumptions."""


@dataclass(frozen=True)
class Correction:
    result: str
    """The id in the ledger of the result that it is about."""
    parts: str
    """The slugs of that result's parts, displays and steps that it is about too."""
    place: str
    severity: str
    brief: str
    """One sentence, without its full stop. It needs no more than the first passage does."""
    problem: tuple[Passage, ...]
    """The erratum needs the first. The others, like the repairs, are said if their own certificates allow."""
    repair: tuple[Passage, ...] = ()
    quoted_from: str = ""

    @property
    def paper(self) -> str:
        return self.result.partition("/")[0]

    @property
    def items(self) -> list[str]:
        return [self.result, *(f"{self.paper}/{slug}" for slug in self.parts.split())]

    @property
    def shown_by(self) -> str | None:
        """The certificate with the counterexample. A question has none."""
        return None if self.severity == QUESTION else next(iter(self.needs(self.problem[0])))

    def needs(self, passage: Passage) -> Mapping[str, str]:
        """The verdict of each id. A refutation comes first."""
        slugs = {"refuted": passage.refuted, "proved": passage.proved, "conditional": passage.conditional}
        return {f"{self.paper}/{slug}": verdict for verdict, names in slugs.items() for slug in names.split()}


_FINITE = "The general proofs are for finite alphabets."
_ROUNDED = "The general proofs are for iterates rounded to a finite set; the limit to real iterates was not checked."
_CLOSED_FORMS = (
    "Only the comparison of two closed forms was machine-checked. That they are the gap and the bound is our own"
    " calculation with Gaussian integrals."
)
_PAIRS = Passage(
    r"It would be enough to ask for $n \ge 2$: with the loss that is 1 on a quarter of the blocks of each partition,"
    " (a) to (d) then hold together once the input space is large enough.",
    conditional="thm-III.1/repaired",
)

_SAMPLEWISE = (
    Correction(
        "samplewise/thm-III.1",
        "thm-III.1-a",
        "Theorem III.1, at n = 1",
        EDGE,
        "The edge case n = 1 has to be left out",
        (
            Passage(
                "If $r$ may be 0, the statement allows $n = <<n>>$. There (b) gives $I(W; S) = 0$, so no learner on"
                " finite sets has both (a) and (b).",
                refuted="thm-III.1",
                proved="thm-III.1/n1",
            ),
        ),
        (_PAIRS,),
    ),
    Correction(
        "samplewise/thm-III.1",
        "thm-III.1-d",
        "Proof of Theorem III.1(d)",
        GAP,
        "With the printed loss, the construction misses (d) at n = 2",
        (
            Passage(
                "With the loss (12), the construction does not seem to have property (d). At $n = <<n>>$, $d ="
                r" <<d>>$, the event $R(W) - r_S(W) \ge 1/4$ has probability $<<left>>$, which is below $<<right>>$.",
                refuted="thm-III.1-d thm-III.1-d/n2-d3",
                limit="This concerns the printed construction, and not the existence of one.",
            ),
            Passage("At $n = 2$ it stays below $1/2$ however large $d$ is.", conditional="thm-III.1-d/every-d"),
            Passage(
                "The ranges of the two risks with which the proof ends bound the absolute value of the gap, and leave"
                " its sign open.",
                refuted="two-sided/one-sided",
                proved="two-sided",
            ),
            Passage(
                "At $n = <<n>>$, $d = <<d>>$, the event with the absolute value has probability $<<left2>>$.",
                proved="thm-III.1-d/two-sided/n2-d3",
            ),
        ),
        (
            Passage(
                "Property (d) holds as printed if the loss is instead 1 on a quarter of the blocks of each partition"
                " and 0 on the others, and the input space is large enough.",
                conditional="thm-III.1-d/repaired",
            ),
            Passage(
                r"The conclusions drawn from the theorem can also rest on another learner. For every $n \ge 2$ it is"
                " independent of each example, yet on a large enough input space the squared gap, the gap of a single"
                " draw and the mean gap given the sample do not vanish.",
                proved="no-bound/squared no-bound/single-draw no-bound/pac-bayes",
            ),
        ),
    ),
    Correction(
        "samplewise/thm-III.1",
        "thm-III.1-c risks-half",
        "Proof of Theorem III.1(c), after (14)",
        SLIP,
        "The expected risks are not exactly 1/2",
        (
            Passage(
                "The expected empirical and population risks are said to be $<<right>>$. At $n = <<n>>$, $d = <<d>>$"
                " they are $<<left>>$ and $<<left2>>$.",
                refuted="risks-half risks-half/n2-d3",
                proved="thm-III.1-c/n2-d3",
            ),
        ),
        (
            Passage(
                "Property (c) is unharmed. It needs only that the two be equal, which follows from (b) for any loss.",
                proved="independence/gap",
                conditional="thm-III.1-c",
            ),
        ),
    ),
    Correction(
        "samplewise/sec-IV/eq-21-limit",
        "",
        "Section IV, after (21)",
        ASSUMED,
        "At n = 2, the bound (21) does not tend to 0 on the construction",
        (
            Passage(
                "The bound (21) is said to tend to 0 on the construction as $d$ grows. At $n = 2$ we find that it is"
                " at least $1/4 - 2^{-d}$. The authors may wish to revisit this sentence.",
                conditional="sec-IV/eq-21-limit/lower-bound",
                limit=r"This says nothing about $n \ge 4$, or about a limit in which $n$ grows too.",
            ),
        ),
    ),
    Correction(
        "samplewise/cor-1",
        "eq-24",
        "Corollary 1, at m = 1",
        EDGE,
        "The edge case m = 1 has to be left out, as its proof does",
        (
            Passage(
                r"The proof and the surrounding text say $m \ge 2$, but the statement itself does not. The condition is"
                r" needed: at $m = 1$, a learner with $n = <<n>>$ on <<symbols>> symbols has an expected squared gap of"
                " $<<left>>$, while (24) gives $<<right>>$.",
                refuted="cor-1/m=1",
            ),
        ),
        (Passage(r"We suggest repeating $m \ge 2$ in the statement, which then holds.", "cor-1", limit=_FINITE),),
    ),
    Correction(
        "samplewise/thm-A.2",
        "eq-51",
        "Proof of Theorem A.2, (51)",
        GAP,
        "The step (51) is false",
        (
            Passage(
                "Inequality (51) does not seem to hold in general. Let $n = <<n>>$, let the examples be bits with"
                " the law $<<p>>$, and let $W$ be their exclusive or. The rows of losses, one for each $w$, are"
                " $<<loss>>$. When the pairs of the supersample are $<<T>>$, the left side for the first pair is"
                " $<<left>>$ and the right side is $<<right>>$.",
                refuted="eq-51",
            ),
        ),
        (
            Passage(
                "The theorem itself holds as printed. Another argument gives the sharper bound"
                r" $\frac{1}{4n} + (2 - \frac{1}{n}) \frac{1}{n} \sum_i \mathrm{E} \sqrt{2 I^{\tilde Z}(W; J_i)}$"
                " on the expected squared gap. It uses that the sum of the risks on the two halves of the supersample"
                " does not depend on $J$.",
                proved="thm-A.2 thm-A.2/sharper",
                limit=_FINITE,
            ),
        ),
    ),
)

_SUBSET = (
    Correction(
        "subset/prop-1",
        "prop-1-ii prop-1-ii/step",
        "Proof of Proposition 1(ii), before (24)",
        GAP,
        "Under (ii), the step before (24) is false",
        (
            Passage(
                "The proof centres the loss for each hypothesis and keeps the subgaussian constant, which need not"
                " be possible. Take $P_W = <<Q[0]>>$, $P_Z = <<p>>$ and the rows of losses $<<loss>>$. Then (ii)"
                r" holds with $\sigma^2 = <<sigma^2>>$. But the gap at one example, which is the population risk of"
                " $W$ minus its loss there, has at $<<t>>$ a moment generating function of about $<<~left>>$ under"
                " the product law, above the subgaussian bound of about $<<~right>>$.",
                refuted="prop-1-ii/step",
            ),
        ),
        (
            Passage(
                "The proposition holds as printed. It is enough to centre the loss by one constant, its mean under"
                " the product law.",
                proved="prop-1-ii prop-1-ii/step/repaired",
                limit=_FINITE,
            ),
        ),
    ),
    Correction(
        "subset/prop-2",
        "prop-2-ii prop-2-ii/step",
        "Proof of Proposition 2(ii), before (26)",
        GAP,
        "Under (ii), the step before (26) is false",
        (
            Passage(
                r"Under (ii), the gap on the subset need not be $\sigma/\sqrt{M}$-subgaussian. Take $M = <<M>>$, $P_W"
                r" = <<Q[0]>>$, $P_Z = <<p>>$ and the rows of losses $<<loss>>$. Then (ii) holds with $\sigma^2 ="
                " <<sigma^2>>$. But that gap, which is the population risk of $W$ minus its mean loss on the subset,"
                " has at $<<t>>$ a moment generating function of about $<<~left>>$ under the product law, above the"
                " subgaussian bound of about $<<~right>>$.",
                refuted="prop-2-ii/step",
            ),
        ),
        (
            Passage(
                "The proposition holds as printed. One may take the logarithmic moment for each hypothesis separately,"
                " since only its mean under the law of $W$ has to be small.",
                proved="prop-2-ii prop-2-ii/step/repaired",
                limit=_FINITE,
            ),
        ),
    ),
    Correction(
        "subset/eq-11",
        "",
        "Equation (11)",
        FALSE,
        "This quoted bound fails for some priors Q",
        (
            Passage(
                "For an arbitrary $Q$, the constant appears to be too small. Let $N = <<n>>$, $M = <<M>>$ and"
                " $P_Z = <<p>>$, and let the laws of $W$ given each $z$ be $<<Q>>$. With the rows of losses $<<loss>>$,"
                " the range $[<<a>>, <<b>>]$ and a uniform $Q$, the gap is $<<left>>$, while (11) gives about"
                " $<<~right>>$.",
                refuted="eq-11",
            ),
        ),
        (
            Passage(
                r"The bound holds for every $Q$ with $\sqrt{2}(b - a)$ in place of $(b - a)/\sqrt{2}$.",
                proved="eq-11/repaired",
                limit=_FINITE,
            ),
            Passage(
                "The printed constant is right if $Q$ is the law of $W$ given $R$ and the examples outside $J$.",
                proved="eq-11/true-prior",
                limit=_FINITE,
            ),
        ),
        quoted_from="its reference [3]",
    ),
    Correction(
        "subset/remark-4",
        "remark-4/estimate eq-44",
        "Remark 4 and (44)",
        SLIP,
        "If its sum includes step t, our closed form of the gap exceeds that of the bounds",
        (
            Passage(
                "As we read it, the sum in the estimate for step $t$ includes step $t$ itself, although (41) shows"
                r" that the earlier steps are meant. To try the literal reading, let $N = K = T = 1$, $\theta_0 = 0$,"
                r" $\eta = <<eta>>$ and $\sigma = <<sigma>>$, with a fair sign $z$ as the example and the loss $1/2 -"
                r" c z \theta$ clipped to $[0, 1]$, where $c = <<slope>>$. Let $\phi$ be 1 on the positive numbers and"
                r" 0 elsewhere, and average $\theta_1$ inside the root. Our closed form of the gap is then about"
                " $<<~left>>$, while that of (14) and (16) is about $<<~right>>$.",
                refuted="remark-4/literal",
                limit=_CLOSED_FORMS,
            ),
        ),
        (
            Passage(
                "We suggest ending the sum at $t - 1$. For rounded iterates, both bounds then hold.",
                conditional="remark-4",
                limit=_ROUNDED,
            ),
        ),
    ),
    Correction(
        "subset/cor-2",
        "",
        "Corollary 2",
        QUESTION,
        "No certificate proves or refutes it as printed. For rounded iterates, it holds if the choice between f and g"
        " ignores U_J",
        (
            Passage(
                "We could verify the corollary only in the forms below, and would welcome a word on one step: which of"
                " $f$ and $g$ is smaller seems to depend on $U_J$, which the prior may not use.",
                conditional="cor-2/any-choice",
                limit="The doubt about this step is our reading, and no certificate shows it. We have no counterexample"
                " to the corollary.",
            ),
        ),
        (
            Passage(
                "For rounded iterates, the bound holds if each step chooses between $f$ and $g$ without $U_J$, for"
                " example by which is smaller on average under the estimate of $U_J$.",
                conditional="cor-2/any-choice cor-2/repaired",
                limit=_ROUNDED,
            ),
            Passage(
                r"For rounded iterates, it holds with the printed choice if"
                r" $\eta_t^2 \Vert\zeta_t\Vert^2 / (2 \sigma_t^2 |V_t|^2)$ is never"
                " above $5/4$.",
                conditional="cor-2/small-steps",
                limit=_ROUNDED,
            ),
        ),
    ),
    Correction(
        "subset/eq-39",
        "",
        "Equation (39)",
        CLOSED,
        "On one example, our closed form of the gap exceeds that of this quoted bound; the kernel only compares the"
        " two",
        (
            Passage(
                r"The constant appears to be too small. Let $N = K = 2$, $T = 1$, $\theta_0 = 0$, $\eta = <<eta>>$"
                r" and $\sigma = <<sigma>>$, with fair signs $z$ as examples and the loss $1/2 - <<slope>> z \theta$"
                " clipped to $[0, 1]$. Our closed form of the gap is then about $<<~left>>$, while that of (39) is"
                " about $<<~right>>$.",
                refuted="eq-39",
                limit=_CLOSED_FORMS,
            ),
        ),
        (
            Passage(
                r"For rounded iterates and $N \ge 2$, the bound holds with the constant $(b - a)/2$ and the example $J$"
                " averaged inside the root.",
                conditional="eq-39/repaired",
                limit=_ROUNDED,
            ),
            Passage(
                "The paper derives (40) from (39), but for rounded iterates (40) holds by another argument, even with"
                r" $1/2$ in place of $1/\sqrt{2}$.",
                conditional="eq-40 eq-40/sharper",
                limit=_ROUNDED,
            ),
        ),
        quoted_from="its reference [3]",
    ),
)

CORRECTIONS = tuple(sorted((*_SAMPLEWISE, *_SUBSET), key=lambda found: (found.paper, SEVERITIES.index(found.severity))))
