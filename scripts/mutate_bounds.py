"""Mutates the catalogue's bounds, searches each mutant and each bound, and lists the mutants that survive.

A mutant may well be true. The exit status is 1 if a bound itself is refuted.
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, count

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from symbolic import search
from symbolic.kernel.terms import Term, fn, joined, make, num, rebuild, replace, var
from symbolic.language.probability import SUPERSAMPLE as X
from symbolic.language.probability import n, prior, w
from symbolic.learning import formulas
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.engines.shapes import AVERAGES, NOTHING, components, shape
from symbolic.numerics.arrays import OPERATORS

Mutation = Callable[[Term], Iterator[Term]]
Part = tuple[Term, Callable[[Term], Term]]
"""A part of a term, and the term with another in its place."""
LEFT = {"gap": "[gap]", "abs(gap)": "abs([gap])", "gap_squared": "[gap_squared]"}
ORIGINAL = "none"
_NAMES = count()
_SPELLINGS = {
    r"sum\(if sum\(ind\(u\[\w+\]\), \w+, 1, n\) = (\d+) then (.*) else 0, u in \(N -> Bool\)\)/binomial\(n, \d+\)": (
        r"subsets(\2, u, \1)"
    ),
    r"restricted\((\w), u\)": r"\1[u]",
    r"restricted\((\w), \(\w+ in N -> not u\[\w+\]\)\)": r"\1[~u]",
    r"\bS\[": "Z[",
    r"not J\[": "1 - J[",
}
"""Where a claim is typed otherwise than the kernel prints it."""


def with_arg(term: Term, place: int, arg: Term) -> Term:
    return rebuild(term, (*term.args[:place], arg, *term.args[place + 1 :]))


def average(op: str, args: list[Term]) -> Term:
    """The inverse of `shape`, for an `E`, an `I` or a `KL`."""
    known = [None if arg is NOTHING else arg for arg in args]
    if op == "KL":
        other = prior if args[1] is prior else fn(w, X.Pr(make("=", X.W, w), known[1]))
        return X.KL(X.W, other, known[0])
    return X.E(args[0], known[1]) if op == "E" else X.I(args[0], args[1], known[2])


def summand(total: Term, each: Term) -> Part:
    """`each` is the function that `shape` finds in the sum."""
    xs, body = [], each
    while body.type.name == "->":
        xs.append(var(f"x{next(_NAMES)}", body.type.parts[0]))
        body = body(xs[-1])

    def put(term: Term, xs: list[Term], new: Term) -> Term:
        return make("sum", fn(xs[0], put(term.args[0](xs[0]), xs[1:], new))) if xs else replace(term, {body: new})

    return body, lambda new: put(total, xs, new)


def as_mean(term: Term) -> Part | None:
    """The body of an `E`, an `avg` or a `subsets`."""
    op, args, _ = shape(term)
    if op == "E" and term.op == "def":
        return args[0], lambda new: average("E", [new, args[1]])
    if op == "subsets" or (op == "/" and args[1] is n and shape(args[0]).op == "sum"):
        body, put = summand(term.args[0], args[0] if op == "subsets" else args[0].args[0])
        return body, lambda new: put(new) / term.args[1]
    return None


def parts(term: Term) -> list[Part]:
    if mean := as_mean(term):
        return [mean]
    if (found := shape(term)).op in ("sum", "pairs"):
        return [summand(term, found.args[0])]
    return [(arg, partial(with_arg, term, k)) for k, arg in enumerate(term.args) if term.op in OPERATORS]


def pulled_out(term: Term) -> Iterator[Part]:
    """For each mean that is a factor of the term: the term with the body in its place, and a way to take that mean."""
    if mean := as_mean(term):
        yield mean
        return
    for place in {"*": (0, 1), "/": (0,)}.get(term.op, ()):
        for rest, put in pulled_out(term.args[place]):
            yield with_arg(term, place, rest), put


def move_mean(term: Term) -> Iterator[Term]:
    if (mean := as_mean(term)) and mean[0].op == "sqrt":
        yield make("sqrt", mean[1](mean[0].args[0]))
    if term.op == "sqrt":
        for rest, put in pulled_out(term.args[0]):
            yield put(make("sqrt", rest))


def drop_conditioning(term: Term) -> Iterator[Term]:
    op, args, _ = shape(term)
    for place in {"E": (1,), "I": (2,), "KL": (0, 1)}.get(op, ()):
        given = [] if args[place] is prior else components(args[place])
        for k in range(len(given)):
            yield average(op, [*args[:place], joined("pair", given[:k] + given[k + 1 :], NOTHING), *args[place + 1 :]])


def swap_variables(term: Term) -> Iterator[Term]:
    op, args, _ = shape(term)
    for a, b in combinations(range(len(args)), 2) if op in AVERAGES[1:] else ():
        if {args[a], args[b]}.isdisjoint((NOTHING, prior)) and (op, b) != ("I", 1):
            yield average(op, [args[{a: b, b: a}.get(k, k)] for k in range(len(args))])


def shrink_constant(term: Term) -> Iterator[Term]:
    """Halves a coefficient or a term, or doubles a divisor."""
    if term.op == "/" and not as_mean(term):
        yield with_arg(term, 1, 2 * term.args[1])
    for place in {"*": (0, 1), "+": (0, 1), "/": (0,)}.get(term.op, ()):
        if term.args[place].op == "num":
            yield with_arg(term, place, num(term.args[place].data / 2))


MUTATIONS: dict[str, Mutation] = {
    "mean": move_mean,
    "conditioning": drop_conditioning,
    "swap": swap_variables,
    "constant": shrink_constant,
}


def anywhere(term: Term, mutation: Mutation) -> Iterator[Term]:
    yield from mutation(term)
    grows = mutation is shrink_constant and term.op == "/"  # A smaller divisor makes a larger bound.
    for part, put in parts(term)[: 1 if grows else None]:
        yield from map(put, anywhere(part, mutation))


def typed(term: Term) -> str:
    text = formulas.printed(term)
    for printed, spelling in _SPELLINGS.items():
        text = re.sub(printed, spelling, text)
    return text


def claims() -> Iterator[tuple[str, str, str]]:
    """The mutation, the bound's name and the claim. Equal claims come once."""
    members = [catalogue.member(family, m) for family in catalogue.FAMILIES.values() for m in (1, 2)]
    seen: set[Term] = set()
    for entry in (*catalogue.FIXED, *members, *later.ENTRIES):
        if entry.bounds not in LEFT or entry.formula is None:
            continue
        term = formulas.formula(later.ON_UNIT_RANGE.get(entry.name, entry.formula))
        rights = [(ORIGINAL, f"[{entry.name}]"), ("half", f"[{entry.name}]/2")]
        for kind, mutation in MUTATIONS.items():
            rights += [(kind, typed(found)) for found in anywhere(term, mutation)]
        for kind, right in rights:
            claim = f"{LEFT[entry.bounds]} <= {right}"
            relation = formulas.claim_of(claim).conclusion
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
