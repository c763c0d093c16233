"""The right sides of the paper's bounds in the random-subsampling setting, by equation number."""

from symbolic.kernel.terms import Term
from symbolic.language.functions import pair, sqrt
from symbolic.language.probability import SUPERSAMPLE, average, i, k, n, over_pairs

_T, _J, _W, _losses = SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W, SUPERSAMPLE.losses


def _root(seen: Term, bits: Term, given: Term | None) -> Term:
    root = sqrt(2 * SUPERSAMPLE.I(seen, bits, given))
    return root if given is None else SUPERSAMPLE.E(root)


def _on_gap(seen: Term, given: Term | None = None) -> Term:
    return average(i, _root(seen, _J(i), given))


def _on_squared_gap(given: Term | None = None) -> Term:
    return 5 / (2 * n) + 2 / n**2 * over_pairs(_root(pair(_losses(i), _losses(k)), pair(_J(i), _J(k)), given))


BOUNDS = {
    17: _on_gap(_W, _T(i)),
    19: _on_gap(_losses(i)),
    20: _on_gap(_losses(i), _T(i)),
    21: _on_gap(_losses(i), _T),
    53: _on_squared_gap(),
    54: _on_squared_gap(pair(_T(i), _T(k))),
    55: _on_squared_gap(_T),
}
