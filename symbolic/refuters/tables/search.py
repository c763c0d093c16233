"""The search for a distribution, simplest first."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice

import numpy as np

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import subterms
from symbolic.kernel.verdicts import Proof
from symbolic.provers.context import gap
from symbolic.provers.entropy import shannon
from symbolic.provers.entropy.forms import is_homogeneous
from symbolic.provers.entropy.program import Row
from symbolic.refuters.tables import annealing, families, rays, reals
from symbolic.refuters.tables.networks import networks
from symbolic.refuters.tables.tables import Array, Tables
from symbolic.refuters.tables.target import Target
from symbolic.system.budget import Stuck, limited, remaining

MAX_VARIABLES = 40
TURNS = {2: range(2), 3: range(2, 40)}
"""The rounds of random search, by effort."""
MAX_POOL = 400
MAX_PRODUCT = 2**15
MAX_REJECTED = 12
MAX_FIXED = 8


class Search:
    """Each effort tries other tables. Effort 0 takes milliseconds."""

    def __init__(self, target: Target) -> None:
        self.target, self.rng, self.count = target, np.random.default_rng(0), len(target.space.names)
        self._pool: dict[bytes, tuple[Tables, Array]] = {}
        self._rejected = 0
        self._fixed: dict[bytes, Tables] = {}
        # With a homogeneous claim, a product of tables does nothing that one of its factors does not.
        self._scaled = not target.homogeneous

    def run(self, effort: int) -> Proof:
        if self.count > MAX_VARIABLES:
            raise Stuck(f"no distribution is sought for more than {MAX_VARIABLES} random variables")
        for tables in (
            self._plain() if effort == 0 else self._structured() if effort == 1 else self._wide(TURNS[effort])
        ):
            vectors = tables.entropies(self.target.sets)
            hits = np.flatnonzero(self.target.costs(vectors).min(1) <= 0)
            sizes = vectors[:, hits].sum(0) + np.log(tables.weights[hits].sum(1)) * len(vectors)
            for hit in hits[np.argsort(sizes.round(9), kind="stable")[:2]]:
                with suppress(Stuck):
                    return self.target.confirmed(self._simplified(tables.compact(hit)))
                self._rejected += 1
            if self._rejected > MAX_REJECTED:
                break
            if self._scaled:
                self._remember(tables, vectors)
        raise Stuck("no distribution was found")

    def over_reals(self) -> Proof:
        """Fix each of the first few tables that may do, and search the real variables in earnest."""
        target = self.target
        for k, table in enumerate(self._fixed.values()):
            with suppress(Stuck, Rejected), limited(remaining() * min(1, 2 / (len(self._fixed) - k))):
                distribution = table.distribution(target.space.names)
                return target.checked(reals.point(target.claim, distribution, not target.derivation))
        raise Stuck("no values of the real variables were found")

    def near_ties(self) -> Proof:
        """Floats cannot tell a tie from a very near miss, so the kernel is asked about the plainest ones."""
        ties = (
            tables.compact(int(k)) for tables in self._plain() for k in np.flatnonzero(self.target.cost(tables) < 1e-9)
        )
        for table in islice(ties, 4 * MAX_REJECTED):
            with suppress(Stuck):
                return self.target.confirmed(table)
        raise Stuck("no tie is a near miss")

    def _plain(self) -> Iterator[Tables]:
        yield Tables.uniform(np.zeros((1, self.count, 1), np.int64))
        yield families.shared(self.count, [1, 1])
        yield from islice(families.parities(self.count), 2)

    def _structured(self) -> Iterator[Tables]:
        rng, n = self.rng, self.count
        yield families.linear(rng, 400, n, 2, 2, 2)
        yield families.functions(rng, 1500, n, 2, 2, True)
        if self._scaled:
            for weights in ([1] * 3, [1] * 5, [1] * 7, [3, 1], [9, 1], [99, 1], [9999, 1], [10**7 - 1, 1]):
                yield families.shared(n, weights)
            yield from self._products()
        yield families.scattered(rng, 500, n, 3, 2, 1)
        yield from islice(families.parities(n), 2, None)
        yield families.linear(rng, 500, n, 3, 2, 1)
        yield families.linear(rng, 500, n, 2, 3, 2)
        yield from self._networks(4)
        yield from families.codes(n)

    def _wide(self, turns: range) -> Iterator[Tables]:
        rng, n, cost = self.rng, self.count, self.target.cost
        for turn in turns:
            self.target.vary()
            yield from self._fitted()
            sources, letters = 2 + turn % 3, 2 + turn % 2
            yield families.functions(rng, 1000, n, sources, letters, True)
            yield families.functions(rng, 1000, n, sources, letters, False)
            yield families.scattered(rng, 1000, n, 3 + turn % 4, letters, 10 ** (turn % 4))
            yield families.linear(rng, 300, n, letters, 6 - letters, 2)
            yield from self._networks(6)
            if self._scaled:
                yield from self._products()
            yield from annealing.walk(rng, families.linear(rng, 64, n, 2, sources + 1, 1), annealing.rewired, cost, 100)
            start = families.scattered(rng, 128, n, 4 + turn % 5, letters, 30)
            yield from annealing.walk(rng, start, annealing.nudged, cost, 150)

    def _fitted(self) -> Iterator[Tables]:
        """For each comparison in the claim, ranks that break it and meet the givens, with all constants left out."""
        target = self.target
        compared = [term for term in subterms([target.claim.goal]) if is_comparison(term) and not term.loose]
        sides = [*compared, *(term.args[1] <= term.args[0] for term in compared if term.op == "=")]
        given = [row for row in target.rows if is_homogeneous(row.form)]
        for denied in [[]] if target.derivation else [[shannon.denial(target.space, side)] for side in sides]:
            strict = [Row("<", {key: c for key, c in row.form.items() if isinstance(key, int)}) for row in denied]
            yield from rays.fitted(self.rng, self.count, [*given, *strict])

    def _networks(self, graphs: int) -> Iterator[Tables]:
        equations = [form for formula in self.target.pure if (form := self.target.space.form(gap(formula)))]
        for _ in range(graphs if equations else 0):
            yield networks(self.rng, 150, self.count, equations)

    def _remember(self, tables: Tables, vectors: Array) -> None:
        if self.target.free and len(self._fixed) < MAX_FIXED:
            possible = np.flatnonzero(self.target.meets([f for f in self.target.hypotheses if not f.free], vectors))
            for k in possible[
                np.argsort(vectors[:, possible].sum(0))[[0, len(possible) // 2, -1]] if len(possible) else []
            ]:
                self._fixed.setdefault(vectors[:, k].round(9).tobytes(), tables.compact(k))
        useful = np.flatnonzero(self.target.meets(self.target.pure, vectors) & (vectors.sum(0) > 0))
        for k in useful[: MAX_POOL // 4]:
            key = vectors[:, k].round(9).tobytes()
            if key not in self._pool and len(self._pool) < MAX_POOL:
                self._pool[key] = tables.compact(k), vectors[:, k]

    def _products(self) -> Iterator[Tables]:
        """Entropies add up over independent draws. So grow sums of known tables, keeping those that come nearest."""
        if not self._pool:
            return
        tables, columns = zip(*self._pool.values(), strict=True)
        vectors = np.array(columns).T
        sizes = np.array([[table.weights.size, table.weights.sum()] for table in tables], float)
        chosen = np.arange(len(tables))[:, None]
        while len(chosen):
            costs = self.target.costs(vectors[:, chosen].sum(2)).min(1)
            order = np.lexsort((sizes[chosen, 0].prod(1), costs.round(12)))
            if costs[order[0]] <= 0:
                yield reduce(lambda a, b: a.times(b).compact(0), (tables[k] for k in chosen[order[0]]))
                return
            largest = np.argsort(-vectors.sum(0)[chosen].sum(1) / np.log(sizes[chosen, 0]).sum(1), kind="stable")
            kept = chosen[[*order[:12], *largest[:2], *self.rng.permutation(order)[:10]]]
            chosen = np.column_stack([kept.repeat(len(tables), 0), np.tile(np.arange(len(tables)), len(kept))])
            chosen = chosen[(sizes[chosen].prod(1) <= (MAX_PRODUCT, 2.0**60)).all(1)]

    def _simplified(self, table: Tables) -> Tables:
        """Make variables constant, merge their values and even out the weights, while it stays a witness."""
        while 2 < table.weights.size <= 64:
            values, weights = table.values[0], table.weights[0]
            options = [(values, simpler) for simpler in (weights * 0 + 1, (weights + 1) // 2) if weights.max() > 1]
            for v in np.flatnonzero(values.max(1)):
                for row in (0 * values[v], values[v] // 2, np.minimum(values[v], values[v].max() - 1)):
                    options.append((np.vstack([values[:v], row, values[v + 1 :]]), weights))
            options += [(values, np.where(np.arange(len(weights)) == k, 0, weights)) for k in range(len(weights))]
            trial = Tables(*map(np.array, zip(*options, strict=True)))
            hits = np.flatnonzero(self.target.cost(trial) <= 0)
            if not len(hits):
                break
            table = trial.compact(hits[0])
        return table
