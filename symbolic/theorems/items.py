"""Every result and displayed formula of both papers, and how they hang together. It holds no verdict."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_GENERAL = "no certificate settles it"
_COUNTING = "a counting formula, certified on instances; our proof of Lemma 1 does not go through it"
_LIMIT = "a limit over problems of growing size is not one claim, and only a lower bound at n = 2 is certified"
_CLOSED = "the kernel has no Gaussian integrals, so it compares only closed forms of the two sides on one example"
_CHOICE = (
    "it is neither proved nor refuted as printed; for rounded iterates, the related ones prove it with another"
    " choice between f and g, and with the printed choice for small steps"
)
_SCALAR = "no certificate states it as printed"


@dataclass(frozen=True)
class Item:
    slug: str
    name: str
    subject: str
    kind: str
    """`definition`; `scalar`, about numbers; `example`, which one instance proves; or `general`, which neither can."""
    reason: str = ""
    """Why it is not checked, for as long as no certificate settles it."""
    parts: str = ""
    """The slugs of its parts and steps. Their certificates are listed with it too."""


def _definition(slug: str, name: str, subject: str) -> Item:
    return Item(slug, name, subject, "definition")


def _scalar(slug: str, name: str, subject: str, reason: str = _SCALAR) -> Item:
    return Item(slug, name, subject, "scalar", reason)


def _general(slug: str, name: str, subject: str, reason: str = _GENERAL, parts: str = "") -> Item:
    return Item(slug, name, subject, "general", reason, parts)


def _equations(numbers: Iterable[int], subject: str, kind: str = "general", reason: str = _GENERAL) -> list[Item]:
    return [Item(f"eq-{k}", f"({k})", subject, kind, "" if kind == "definition" else reason) for k in numbers]


def _slugs(numbers: Iterable[int]) -> str:
    return " ".join(f"eq-{k}" for k in numbers)


_SAMPLEWISE = [
    _general("xu-raginsky", "Section I-A", "the bound by I(W; S)"),
    *_equations([1], "the sample-wise bound"),
    *_equations([2], "the bound from subsets of size m"),
    *_equations([3, 4], "the form that a sample-wise bound would take", "definition"),
    *_equations([5], "a bound on the squared gap"),
    _general(
        "lemma-1",
        "Lemma 1",
        "the parities of two blocks are almost uncorrelated",
        parts="eq-6 eq-7 eq-8 lemma-1/q-ratio lemma-1/threshold lemma-1/covariance",
    ),
    *_equations([6], "the covariance of two parities", "definition"),
    *_equations([7], "the probability that both blocks are odd", reason=_COUNTING),
    *_equations([8], "the product of the two marginals", reason=_COUNTING),
    _scalar("lemma-1/q-ratio", "after (8)", "the bound on q/q'"),
    _scalar("lemma-1/threshold", "Lemma 1, proof", "a size N' that is large enough"),
    _scalar("lemma-1/covariance", "Lemma 1, proof", "from the ratio to the covariance"),
    _general(
        "thm-III.1",
        "Theorem III.1",
        "there is a learner with no sample-wise information and a large gap",
        parts="thm-III.1-a thm-III.1-b thm-III.1-c thm-III.1-d thm-III.1/g2",
    ),
    _general("thm-III.1-a", "Theorem III.1(a)", "the KL divergence is large", parts="kl-lower-bound"),
    _general("thm-III.1-b", "Theorem III.1(b)", "W is independent of each example"),
    _general("thm-III.1-c", "Theorem III.1(c)", "the expected gap is zero"),
    _general(
        "thm-III.1-d",
        "Theorem III.1(d), for the printed loss",
        "the printed construction's gap is often at least 1/4",
        parts="variance two-sided",
    ),
    _scalar("thm-III.1/g2", "after Theorem III.1", "the expected squared gap is at least 1/16"),
    _general("no-bound/squared", "after Theorem III.1", "no sample-wise bound on the squared gap"),
    _general("no-bound/single-draw", "after Theorem III.1", "no sample-wise bound on a single draw"),
    _general("no-bound/pac-bayes", "after Theorem III.1", "no sample-wise bound of PAC-Bayes type"),
    *_equations(range(9, 13), "the construction: hypotheses, learner, parity and loss", "definition"),
    _scalar("rho", "Theorem III.1, proof", "the probability of a duplicate example"),
    _scalar("support-sizes", "proof of (a)", "the ratio of the two support sizes"),
    _scalar("kl-lower-bound", "proof of (a), line 3", "the lower bound on the KL divergence"),
    _scalar("kl-lower-bound/expand", "proof of (a), line 4", "the logarithm, expanded"),
    _scalar("kl-large-d", "proof of (a), line 5", "the approximation for large d", "printed as an approximation"),
    _general("independence", "proof of (b)", "the law of an example given W"),
    *_equations([13, 14, 15], "the risks of the construction"),
    _general("risks-half", "after (14)", "both expected risks are 1/2"),
    _general("variance", "after (15)", "the variance of the population risk"),
    _general("chebyshev", "proof of (d)", "Chebyshev's inequality for the population risk"),
    _scalar("two-sided", "end of the proof of (d)", "the two risks differ by at least 1/4"),
    *_equations([16, 17, 18], "a bound in the supersample setting"),
    *_equations([19, 20, 21], "a sample-wise bound in the supersample setting"),
    _general("sec-IV/vanish", "Section IV, the bounds that vanish", "(17), (19) and (20) are 0 on the construction"),
    _general("sec-IV/eq-21-limit", "Section IV, after (21)", "(21) tends to 0 on the construction", _LIMIT),
    _general("thm-V.1", "Theorem V.1", "the squared gap, by pairs of examples", parts="eq-22 eq-23 thm-V.1/expansion"),
    *_equations([22], "the bound of Theorem V.1"),
    _general("thm-V.1/expansion", "Theorem V.1, proof", "the square, expanded"),
    _general("thm-V.1/lemma-2", "Theorem V.1, proof", "Lemma 2 for one pair"),
    _general("thm-V.1/uncorrelated", "after (23)", "the cross term under the product law is 0"),
    *_equations([23], "a step of Theorem V.1"),
    _general("remark-1", "Remark 1", "the supersample form of Theorem V.1"),
    _general("cor-1", "Corollary 1", "the squared gap, by subsets of size m", parts="eq-24"),
    *_equations([24], "the bound of Corollary 1"),
    _general("cor-1/monotone", "Corollary 1, proof", "the bound grows with m"),
    _general("cor-1/chain", "Corollary 1, proof", "from pairs to subsets"),
    _general("markov", "after Corollary 1", "tail bounds by Markov's inequality"),
    _general("higher-moments", "end of Section V", "higher moments of the gap"),
    _general("conclusion/abs", "Section VI", "the absolute gap"),
    _general("lemma-2", "Lemma 2", "decoupling by mutual information", parts="eq-25"),
    *_equations([25], "the bound of Lemma 2"),
    _general("thm-A.1", "Theorem A.1", "sample-wise supersample bounds", parts=_slugs(range(26, 36))),
    *_equations([26, 27, 28], "a bound of Theorem A.1"),
    *_equations([29], "notation for the proof of Theorem A.1", "definition"),
    *_equations(range(30, 36), "a step of Theorem A.1"),
    _general("remark-2", "Remark 2", "how the bounds of Theorem A.1 compare"),
    _general("thm-A.2", "Theorem A.2", "the squared gap in the supersample setting", parts=_slugs(range(36, 53))),
    *_equations([36], "the bound of Theorem A.2"),
    *_equations(range(37, 53), "a step of Theorem A.2"),
    _general("thm-A.3", "Theorem A.3", "tighter bounds on the squared gap", parts=_slugs(range(53, 65))),
    *_equations(range(53, 58), "a bound of Theorem A.3"),
    *_equations([58, 59], "a step of Theorem A.3"),
    *_equations([60], "notation for the proof of Theorem A.3", "definition"),
    *_equations(range(61, 65), "a step of Theorem A.3"),
    _general("remark-3", "Remark 3", "how the bounds of Theorem A.3 compare"),
]

_SUBSET = [
    *_equations([1], "the generalization error", "definition"),
    _definition("empirical-gen", "Section I", "the empirical generalization error"),
    _general("gen-equals-empirical", "Section I", "the two errors have the same mean"),
    _definition("relative-entropy", "Section II", "relative entropy"),
    _general(
        "lemma-1",
        "Lemma 1",
        "a mean, bounded by an information",
        parts=f"lemma-1-i lemma-1-ii {_slugs([2, *range(18, 24)])}",
    ),
    _general("lemma-1-i", "Lemma 1(i)", "under the first condition"),
    _general("lemma-1-ii", "Lemma 1(ii)", "under the second condition"),
    *_equations([2], "the bound of Lemma 1"),
    _general(
        "prop-1", "Proposition 1", "the individual-sample bound", parts=f"prop-1-i prop-1-ii {_slugs([3, 4, 24, 25])}"
    ),
    _general("prop-1-i", "Proposition 1(i)", "under the first condition"),
    _general("prop-1-ii", "Proposition 1(ii)", "under the second condition", parts="prop-1-ii/step"),
    *_equations([3, 4], "a bound of Proposition 1"),
    _general(
        "prop-2", "Proposition 2", "the random-subset bound", parts=f"prop-2-i prop-2-ii {_slugs([5, 6, 26, 27])}"
    ),
    _general("prop-2-i", "Proposition 2(i)", "under the first condition"),
    _general("prop-2-ii", "Proposition 2(ii)", "under the second condition", parts="prop-2-ii/step"),
    *_equations([5, 6], "a bound of Proposition 2"),
    Item("remark-1", "Remark 1", "condition (i) does not imply condition (ii)", "example", _GENERAL),
    _general("prop-3", "Proposition 3", "individual samples of a supersample", parts=_slugs([7, 8, 9, 28, 29])),
    *_equations([7, 8, 9], "a formula of Proposition 3"),
    _general("prop-4", "Proposition 4", "random subsets of a supersample", parts=_slugs([10, 30, 31])),
    *_equations([10], "a bound of Proposition 4"),
    _general("prop-4/display", "Proposition 4", "its unnumbered display"),
    _general(
        "remark-2", "Remark 2", "related work", "it points to another derivation, in a paper that we did not check"
    ),
    _general("sec-III-B", "Section III-B", "the limits of the framework", "an informal comment, with no formula"),
    *_equations([11], "a tighter random-subset bound for M = 1"),
    _general("prop-5", "Proposition 5", "a bound from one random index", parts="eq-12"),
    *_equations([12], "the bound of Proposition 5"),
    _general("remark-3", "Remark 3", "the mean over a uniform index"),
    *_equations([13], "the SGLD update", "definition"),
    _general("prop-6", "Proposition 6", "the SGLD bound", parts=_slugs([14, *range(32, 35)])),
    *_equations([14], "the bound of Proposition 6"),
    _general("cor-1", "Corollary 1", "the SGLD bound for a Lipschitz loss", parts="eq-15"),
    *_equations([15], "the bound of Corollary 1"),
    _general("negrea-reduced", "after (15)", "the earlier SGLD bound, for comparison"),
    _scalar("threshold-8", "after (15)", "the threshold 1/8"),
    _scalar("threshold-16", "after (15)", "the threshold 1/16"),
    _general("remark-4", "Remark 4", "estimating U from the trajectory", parts=_slugs(range(41, 46))),
    _general("remark-4/estimate", "Remark 4", "the estimate"),
    _definition("remark-4/y", "Remark 4", "the terms Y"),
    _general("prop-7", "Proposition 7", "the SGLD bound from a mixture", parts=_slugs([16, *range(35, 39)])),
    *_equations([16], "the bound of Proposition 7"),
    _scalar("crossover", "after Proposition 7", "the two bounds cross at 2.21"),
    _scalar("large-x-limit", "after Proposition 7", "the mixture bound stays finite"),
    _general("cor-2", "Corollary 2", "the smaller of the two SGLD bounds", _CHOICE),
    _definition("cor-2/f-g", "Corollary 2", "the terms f and g"),
    _definition("information-density", "Appendix A", "information density"),
    _definition("conditional-information-density", "Appendix A", "conditional information density"),
    _general("information-density/independent", "Appendix A", "the density under independence"),
    *_equations([17], "subgaussianity", "definition"),
    *_equations(range(18, 24), "a step of Lemma 1"),
    _general("prop-1-ii/step", "before (24)", "the gap at one example is subgaussian"),
    *_equations([24, 25], "a step of Proposition 1"),
    _general("prop-2-ii/step", "before (26)", "the gap on a subset is subgaussian"),
    *_equations([26, 27], "a step of Proposition 2"),
    *_equations([28, 29], "a step of Proposition 3"),
    *_equations([30, 31], "a step of Proposition 4"),
    _general("prop-6/chain-rule", "Appendix F", "the chain rule along the trajectory"),
    _general("prop-6/restrict", "Appendix F", "only the steps that use the example count"),
    *_equations([32, 33], "the mean of one step", "definition"),
    *_equations([34], "the KL divergence of one step", "scalar"),
    *_equations([35, 36], "the mean of one component of the mixture", "definition"),
    *_equations([37], "the KL divergence from a mixture"),
    _scalar("eq-37/u=0", "after (37)", "its right side at U = 0"),
    _scalar("eq-37/u=1", "after (37)", "its right side at U = 1"),
    *_equations([38], "both cases in one formula", "scalar", _SCALAR),
    *_equations([39], "the earlier SGLD bound", reason=_CLOSED),
    _definition("xi", "after (39)", "the gradient incoherence"),
    *_equations([40], "the earlier SGLD bound for a Lipschitz loss"),
    *_equations([41], "the estimate, from a likelihood ratio", "definition"),
    *_equations([42], "the estimate, by Bayes' rule", "scalar"),
    *_equations([43], "the density of the trajectory", "definition"),
    *_equations([44], "the estimate as a sum over steps"),
    *_equations([45], "the terms Y", "definition"),
]

PAPERS = {"samplewise": _SAMPLEWISE, "subset": _SUBSET}
ITEMS = {f"{paper}/{item.slug}": item for paper, items in PAPERS.items() for item in items}


def _table(paper: str, slugs: Mapping[str, str]) -> dict[str, list[str]]:
    return {f"{paper}/{slug}": [f"{paper}/{other}" for other in others.split()] for slug, others in slugs.items()}


_REPEATS = {
    "samplewise": {
        "thm-III.1/repaired": "thm-III.1",
        "thm-V.1": "eq-22",
        "eq-23": "thm-V.1/lemma-2",
        "cor-1": "eq-24",
        "lemma-2": "eq-25",
        "eq-19": "eq-26",
        "eq-20": "eq-27",
        "eq-21": "eq-28",
        "thm-A.2": "eq-36 eq-52",
        "eq-40": "eq-41",
        "eq-46": "eq-47",
        "eq-44": "eq-58",
        "thm-A.3": "remark-1",
    },
    "subset": {
        "lemma-1": "eq-2",
        "prop-1": "eq-3",
        "eq-24": "eq-4",
        "prop-2": "eq-5",
        "eq-26": "eq-6",
        "remark-1/not-implied": "remark-1",
        "prop-3": "eq-7",
        "eq-8": "eq-28",
        "eq-9": "eq-29",
        "prop-4": "eq-10",
        "eq-30": "prop-4/display",
        "prop-5": "eq-12",
        "prop-6": "eq-14",
        "cor-1": "eq-15",
        "prop-7": "eq-16",
        "eq-40": "negrea-reduced",
        "eq-42/step": "eq-42",
        "eq-44": "remark-4/estimate",
    },
}
STATED_BY = {
    item: id_ for paper, rows in _REPEATS.items() for id_, items in _table(paper, rows).items() for item in items
}
"""Items that repeat, or are one line of, the claim of another id."""

_RESTRICTED = {
    "samplewise": {
        "for a loss in [0, 1], with the constant log 3": "eq-5",
        "for n >= 2, with another loss": "thm-III.1/repaired",
        "for n >= 2": "thm-III.1-a",
        "for m >= 2": "cor-1",
        "as algebra, from (c) and (d)": "thm-III.1/g2",
        "as algebra on the printed counts": "rho support-sizes lemma-1/covariance",
        "given the conclusion of Lemma 1": "variance chebyshev",
        "by another learner": "no-bound/squared no-bound/single-draw no-bound/pac-bayes",
        "with the root over 2 I alone": "eq-50",
    },
    "subset": {
        "for rounded iterates": "prop-6 prop-6/restrict prop-7 cor-1 eq-37 eq-40",
        "for rounded iterates, with the sum up to t - 1": "remark-4",
        "with the sum up to t - 1": "eq-44",
        "on a finite set of iterates": "prop-6/chain-rule",
        "by one example, for the same sigma": "remark-1/not-implied",
        "in one coordinate": "eq-34",
        "as algebra, from Bayes' formula": "eq-42/step",
        "for one draw of the batches": "threshold-8",
        "for one draw of the batches, against a constant that we derived": "threshold-16",
    },
}
ONLY = {
    f"{paper}/{slug}": text
    for paper, rows in _RESTRICTED.items()
    for text, slugs in rows.items()
    for slug in slugs.split()
}
"""For a certificate that shows less than the printed item, or a variant of it: the words that follow its verdict."""

_PARTS_OF_III_1 = {
    "thm-III.1-a": "rho support-sizes kl-lower-bound kl-lower-bound/expand",
    "thm-III.1-b": "independence",
    "thm-III.1-c": "eq-13 eq-14 risks-half",
    "thm-III.1-d": "eq-15 variance chebyshev two-sided",
}
STEPS = _table(
    "samplewise",
    {
        "lemma-1": "eq-7 eq-8 lemma-1/q-ratio lemma-1/threshold lemma-1/covariance",
        "thm-III.1": " ".join([*_PARTS_OF_III_1.values(), "thm-III.1-d"]),
        **_PARTS_OF_III_1,
        "thm-V.1": "thm-V.1/expansion eq-23 thm-V.1/uncorrelated",
        "cor-1": "cor-1/monotone cor-1/chain",
        "thm-A.1": _slugs(range(30, 36)),
        "thm-A.2": _slugs(range(37, 53)),
        "thm-A.3": _slugs(range(58, 65)),
    },
) | _table(
    "subset",
    {
        **dict.fromkeys(["lemma-1", "lemma-1-i", "lemma-1-ii"], _slugs(range(18, 23))),
        "prop-1-i": "eq-24 eq-25",
        **dict.fromkeys(["prop-1", "prop-1-ii"], "prop-1-ii/step eq-24 eq-25"),
        "prop-2-i": "eq-26 eq-27",
        **dict.fromkeys(["prop-2", "prop-2-ii"], "prop-2-ii/step eq-26 eq-27"),
        "prop-3": "gen-equals-empirical eq-28 eq-29",
        "prop-4": "eq-30 eq-31",
        **dict.fromkeys(["prop-6", "cor-1"], "prop-5 prop-6/chain-rule prop-6/restrict eq-34"),
        "prop-7": "prop-5 prop-6/chain-rule prop-6/restrict eq-37 eq-37/u=0 eq-37/u=1 eq-38",
        "remark-4": "eq-42 eq-44",
        "eq-40": "eq-39",
    },
)
"""The items that each printed proof goes through. A result that the paper only cites or remarks on has none."""
