"""What a witness must do: tried on many tables in floats, and then on one by the kernel."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import numpy as np
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.entropy import entropies
from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Term, conjunction, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof, judge
from symbolic.numerics.polynomials import Algebra, solved
from symbolic.provers.building import supported
from symbolic.provers.context import Context, gap
from symbolic.provers.entropy import shannon
from symbolic.provers.entropy.forms import Space, is_homogeneous
from symbolic.refuters.tables.scoring import Scores
from symbolic.refuters.tables.tables import Array, Tables
from symbolic.system.budget import Stuck, limited, remaining, tick

_SIMPLE = "1 0 2 1/2 3 -1 4 1/4 3/4 10 1/10 -2 5 8 3/2 9/10 100 1/100 -1/2 -10 1000 1/1000"
NUMBERS = [fmpq(text) for text in _SIMPLE.split()]
"""The values that a real variable may take, simplest first."""
_FLOATS = np.array([float(number) for number in NUMBERS])
CHOICES = 48
"""How many values of the real variables are tried with each table."""


class Target:
    """With a derivation, a witness only has to meet the givens. Without one, it must also break the claim."""

    def __init__(self, claim: Claim, derivation: Sequence[Theorem] = ()) -> None:
        self.claim, self.derivation = claim, derivation
        self.space, self.hypotheses = Space.of(claim.formulas), claim.hypotheses
        formulas = [*self.hypotheses, *([] if derivation else [claim.goal])]
        self.terms = [term for term in subterms(formulas) if term.op == "entropy"]
        self.sets = [self.space.mask(term.data[0]) for term in self.terms]
        parts = list(Context().assuming(*self.hypotheses).facts)
        equations = [f for f in parts if f.op == "=" and is_comparison(f)]
        compared = [term for term in subterms(formulas) if is_comparison(term) and not term.loose]
        self.homogeneous = all(f in equations for f in parts) and all(
            not f.free and is_homogeneous(self.space.form(gap(f))) for f in compared
        )
        """Are the givens equations, and is everything linear in the entropies with no constant?"""
        self.pure = [f for f in equations if is_homogeneous(self.space.form(gap(f)))]
        """The givens that independent draws from several tables meet, if each table does."""
        self.rows = [shannon.row(self.space, f) for f in parts if is_comparison(f)]
        self.fixed: dict[Term, Term] = {}
        """The real variables that an equation gives."""
        for equation in equations:
            difference = replace(gap(equation), self.fixed)
            for x in (x for x in claim.variables if x in difference.free):
                if line := solved(difference, x):
                    self.fixed = {y: replace(value, {x: line[1]}) for y, value in self.fixed.items()} | {x: line[1]}
                    break
        self.free = [x for x in claim.variables if x not in self.fixed]
        self.rng = np.random.default_rng(0)
        self._choices = np.zeros((0, 1), np.int64)
        self.vary()

    def vary(self) -> None:
        """Draw other values for the real variables, among those that meet the givens about them alone."""
        if self.free:
            reach = np.linspace(1, len(NUMBERS), 40 * CHOICES)
            drawn = (self.rng.random((len(self.free), len(reach))) * reach).astype(np.int64)
            scores = Scores(dict(zip(self.free, _FLOATS[drawn], strict=True)))
            own = [f for f in self.hypotheses if f.free <= set(self.free) and not self.space.sets([f])]
            with np.errstate(all="ignore"):
                allowed = np.unique(drawn[:, (scores.shortfall(conjunction(own)) + 0 * reach) <= 0], axis=1)
            allowed = allowed[:, np.argsort(allowed.sum(0) * self.rng.uniform(0.2, 1, allowed.shape[1]))[:CHOICES]]
            self._choices = allowed[:, np.argsort(allowed.sum(0))] if allowed.size else drawn[:, :1]

    def _scores(self, vectors: Array) -> Scores:
        values = dict(zip(self.terms, vectors[:, :, None], strict=True))
        values |= dict(zip(self.free, _FLOATS[self._choices], strict=True))
        scores = Scores(values)
        return Scores(values | {x: scores.value(value) for x, value in self.fixed.items()})

    def costs(self, vectors: Array) -> Array:
        """One row a table, one column a choice of real values. It is 0 for a witness, and else positive."""
        tick()
        with np.errstate(all="ignore"):
            scores = self._scores(vectors)
            parts = [2 * scores.shortfall(formula) for formula in self.hypotheses]
            parts += [] if self.derivation else [scores.shortfall(self.claim.goal, False)]
        start = np.zeros((vectors.shape[1], self._choices.shape[1]))
        return reduce(lambda total, part: total + np.maximum(part, 0), parts, start)

    def cost(self, tables: Tables) -> Array:
        return self.costs(tables.entropies(self.sets)).min(1)  # type: ignore[no-any-return]

    def meets(self, formulas: Sequence[Term], vectors: Array) -> Array:
        """Which tables meet these formulas, which have no real variables."""
        with np.errstate(all="ignore"):
            shortfall = self._scores(vectors).shortfall(conjunction(formulas))
        return np.broadcast_to(shortfall <= 0, (vectors.shape[1], 1))[:, 0]

    def confirmed(self, table: Tables) -> Proof:
        """The proof with this compact table as its witness, if the kernel accepts it."""
        distribution = table.distribution(self.space.names)
        choice = self._choices[:, self.costs(table.entropies(self.sets))[0].argmin()]
        values = {x: num(NUMBERS[k]) for x, k in zip(self.free, choice, strict=True)}
        if self.fixed:
            known = values | entropies([*map(expand, self.claim.formulas)], *distribution)
            values |= {x: Algebra().tidy(replace(value, known)) for x, value in self.fixed.items()}
        return self.checked(Instance({x: values[x] for x in self.claim.variables}, distribution=distribution))

    def checked(self, witness: Instance) -> Proof:
        proofs = [Proof(m, self.derivation, witness) for m in self._methods]
        for proof in proofs:
            with suppress(Rejected):
                judge(self.claim, proof)
                return proof
        for proof in proofs:
            with suppress(Rejected, Stuck), limited(remaining() / 4):
                helped = supported(self.claim, proof)
                judge(self.claim, helped)
                return helped
        raise Stuck("the kernel does not confirm the distribution")

    @property
    def _methods(self) -> list[str]:
        return ["derivation"] if self.derivation else ["counterexample", "no-value"]
