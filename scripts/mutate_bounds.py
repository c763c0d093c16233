"""Mutates the catalogue's bounds, searches each mutant and each bound, and lists the mutants that survive.

A mutant may well be true. The exit status is 1 if a bound itself is refuted.
"""

import argparse
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from flint import fmpq

from symbolic import search
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.expressions.printing import text
from symbolic.learning.expressions.reading import read_quantity
from symbolic.learning.expressions.tree import Node
from symbolic.refuters.problems import typed

Mutation = Callable[[Node], Iterator[Node]]
LEFT = {"gap": "[gap]", "abs(gap)": "abs([gap])", "gap_squared": "[gap_squared]"}
MEANS = ("E", "avg", "subsets")
ORIGINAL = "none"


def number(value: fmpq | int) -> Node:
    return Node("num", data=fmpq(value))


def with_arg(node: Node, place: int, arg: Node) -> Node:
    return replace(node, args=(*node.args[:place], arg, *node.args[place + 1 :]))


def pulled_out(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each mean that is a factor of the node, with the node in which its body stands for it."""
    if node.op in MEANS:
        yield node, node.args[0]
    for place in {"*": (0, 1), "/": (0,)}.get(node.op, ()):
        for mean, rest in pulled_out(node.args[place]):
            yield mean, with_arg(node, place, rest)


def move_mean(node: Node) -> Iterator[Node]:
    if node.op in MEANS and node.args[0].op == "sqrt":
        yield Node("sqrt", (with_arg(node, 0, node.args[0].args[0]),))
    if node.op == "sqrt":
        for mean, rest in pulled_out(node.args[0]):
            yield with_arg(mean, 0, Node("sqrt", (rest,)))


def drop_conditioning(node: Node) -> Iterator[Node]:
    for place in {"E": (1,), "I": (2,), "KL": (0, 1)}.get(node.op, ()):
        given = node.args[place].args
        for k in range(len(given)):
            yield with_arg(node, place, Node("tuple", given[:k] + given[k + 1 :]))


def swap_variables(node: Node) -> Iterator[Node]:
    if node.op in ("I", "KL"):
        for a, b in combinations(range(len(node.args)), 2):
            if node.args[a].args and node.args[b].args and (node.op, b) != ("I", 1):
                yield with_arg(with_arg(node, a, node.args[b]), b, node.args[a])


def shrink_constant(node: Node) -> Iterator[Node]:
    """Halves a coefficient or a term, or doubles a divisor."""
    if node.op == "/":
        yield with_arg(node, 1, Node("*", (number(2), node.args[1])))
    for place in {"*": (0, 1), "+": (0, 1), "/": (0,)}.get(node.op, ()):
        if node.args[place].op == "num":
            yield with_arg(node, place, number(node.args[place].data / 2))


MUTATIONS: dict[str, Mutation] = {
    "mean": move_mean,
    "conditioning": drop_conditioning,
    "swap": swap_variables,
    "constant": shrink_constant,
}


def anywhere(node: Node, mutation: Mutation) -> Iterator[Node]:
    yield from mutation(node)
    grows = mutation is shrink_constant and node.op == "/"  # A smaller divisor makes a larger bound.
    for place, arg in enumerate(node.args[:1] if grows else node.args):
        for mutant in anywhere(arg, mutation):
            yield with_arg(node, place, mutant)


def claims() -> Iterator[tuple[str, str, str]]:
    """The mutation, the bound's name and the claim. Equal claims come once, and meaningless ones not at all."""
    members = [catalogue.member(family, m) for family in catalogue.FAMILIES.values() for m in (1, 2)]
    seen: set[Node] = set()
    for entry in (*catalogue.FIXED, *members, *later.ENTRIES):
        if entry.bounds not in LEFT or entry.formula is None:
            continue
        tree = read_quantity(typed.lookup(entry.name).formula or "")
        rights = [(ORIGINAL, f"[{entry.name}]"), ("half", f"[{entry.name}]/2")]
        rights += [(kind, text(found)) for kind, mutation in MUTATIONS.items() for found in anywhere(tree, mutation)]
        for kind, right in rights:
            claim = f"{LEFT[entry.bounds]} <= {right}"
            try:
                relation = typed.read(claim).relation
            except ValueError:
                continue
            if relation not in seen:
                seen.add(relation)
                yield kind, entry.name, claim


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="the timeout of each search; its plan comes first")
    parser.add_argument(
        "--kinds", nargs="+", choices=[ORIGINAL, "half", *MUTATIONS], help="none: the bounds as they are"
    )
    parser.add_argument("--sample", type=int, help="search only this many claims, drawn with a fixed seed")
    parser.add_argument("--jobs", type=int, help="processes for each search")
    options = parser.parse_args()
    chosen = [found for found in claims() if not options.kinds or found[0] in options.kinds]
    print(f"{len(chosen)} claims")
    if options.sample is not None:
        chosen = random.Random(0).sample(chosen, min(options.sample, len(chosen)))
    tried, fallen = Counter[str](), Counter[str]()
    survivors = []
    for kind, name, claim in chosen:
        result = search(claim, timeout=options.seconds, jobs=options.jobs)
        print(f"{result.verdict}\t{result.seconds:.1f} s\t{kind}\t{name}\t{result.factor}\t{claim}", flush=True)
        if result.interrupted:
            break
        tried[kind] += 1
        fallen[kind] += result.verdict == "refuted"
        if result.verdict != "refuted" and kind != ORIGINAL:
            survivors.append(f"  {kind} of {name}: {claim}")
    print("\nSurvivors:", *survivors, "\nRefuted, by mutation:", sep="\n")
    print(*(f"  {kind}: {fallen[kind]} of {count}" for kind, count in tried.items()), sep="\n")
    return int(fallen[ORIGINAL] > 0)


if __name__ == "__main__":
    sys.exit(main())
