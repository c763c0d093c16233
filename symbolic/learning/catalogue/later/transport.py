"""The Wasserstein distance on a finite set, by the network simplex method in whole numbers."""

from collections.abc import Sequence
from itertools import product
from math import lcm

from flint import arb, fmpq

from symbolic.learning.values import ZERO, Number, Value, working_precision

_GRID = 2**200


def distance(surplus: Sequence[Number], metric: Sequence[Sequence[int]]) -> Value:
    """The least cost of moving one law to another, where `surplus` is their difference.

    Balls are rounded to a grid. That moves the cost by at most the mass displaced times the diameter.
    """
    if len(surplus) == 1:
        return ZERO
    if all(isinstance(mass, fmpq) for mass in surplus):
        return Value.of(_least_cost([fmpq(mass) for mass in surplus], metric))
    with working_precision():
        rounded = [fmpq((arb(mass) * _GRID).mid().floor().unique_fmpz(), _GRID) for mass in surplus]
        rounded[0] -= sum(rounded)
        displaced = sum((abs(arb(mass) - near) for mass, near in zip(surplus, rounded, strict=True)), arb(0))
        error = displaced * max(map(max, metric))
        return Value(_least_cost(rounded, metric) + error.union(-error))


def _least_cost(surplus: Sequence[fmpq], metric: Sequence[Sequence[int]]) -> fmpq:
    """By the triangle inequality, mass need only go from a surplus straight to a deficit."""
    sources = [point for point, mass in enumerate(surplus) if mass > 0]
    sinks = [point for point, mass in enumerate(surplus) if mass < 0]
    routes = list(product(sources, sinks))
    if len(sources) < 2 or len(sinks) < 2:  # There is only one plan, and networkx is slow to load.
        return sum((min(surplus[source], -surplus[sink]) * metric[source][sink] for source, sink in routes), fmpq(0))
    import networkx

    unit = lcm(*(int(mass.q) for mass in surplus))
    supply = [int((mass * unit).p) for mass in surplus]
    graph: networkx.DiGraph[int] = networkx.DiGraph()
    for point, mass in enumerate(supply):
        graph.add_node(point, demand=-mass)
    for source, sink in routes:
        # A capacity left out would be a float.
        graph.add_edge(source, sink, weight=metric[source][sink], capacity=supply[source])
    return fmpq(networkx.network_simplex(graph)[0], unit)
