"""Proves the sample-wise bound for a loss in [0, 1]. docs/proofs.md has the steps that it uses."""

import sys

from symbolic.tactics import STANDARD, Argument, lemma, theorem


@theorem("mine/one-example", "forall i: abs(E(R - loss(W, Z[i]))) <= sqrt(I(W; Z[i])/2)", ["setting standard"])
def one_example(P: Argument) -> None:
    unseen = P.calc("E(R(w) - loss(w, Z[i]))").eq("E(R(w) - loss(w, z), z ~ p)", by=lemma("library/example-law"))
    unseen.eq(0, unfold="R")
    decoupling = lemma("library/decoupling-bounded")(mu=STANDARD.weight, X="W", Y="Z[i]", sigma="1/2")
    moved = P.apply(decoupling(F="w in H -> z in Z -> R(w) - loss(w, z)", low="w in H -> R(w) - 1"))
    P.show("abs(E(R - loss(W, Z[i]))) <= sqrt(I(W; Z[i])/2)", by=[moved, unseen])


@theorem("mine/bound", "abs(E(R - r_S)) <= avg(sqrt(I(W; Z[i])/2), i)", ["setting standard"])
def bound(P: Argument) -> None:
    (
        P.calc("abs(E(R - r_S))")
        .eq("abs(avg(E(R - loss(W, Z[i])), i))", unfold="r")
        .eq("abs(sum(E(R - loss(W, Z[i])), i, 1, n))/n")
        .le("avg(abs(E(R - loss(W, Z[i]))), i)", by=lemma("library/sum-triangle"))
        .le("avg(sqrt(I(W; Z[i])/2), i)", by=one_example)
    )


if __name__ == "__main__":
    folder = sys.argv[1] if sys.argv[1:] else "."
    one_example.save(f"{folder}/one-example.json")
    bound.save(f"{folder}/bound.json")
    print(bound.verdict, bound.statement, sep="\n")
