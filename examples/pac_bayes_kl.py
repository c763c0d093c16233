"""Proves the PAC-Bayes-kl bound. docs/bounds.md compares it with the others, and refutes a smaller constant."""

import sys

from symbolic.tactics import Argument, settle, theorem

GIVEN = ["setting standard", "distribution Q", "0 < delta < 1"]
RISKS, DIVERGENCE = "n*kl(E(r_S | S), E(R | S))", "KL(law(W | S) || Q)"
MOMENT, LEVEL = "E(exp(n*kl(r_S(w), R(w))), w ~ Q)", "2*sqrt(n)/delta"
FAILS = f"Pr({RISKS} > {DIVERGENCE} + log({LEVEL}))"


@theorem("mine/pac-bayes-kl", f"{FAILS} <= delta", GIVEN)
def bound(P: Argument) -> None:
    logs, large = f"Pr(log({MOMENT}) >= log({LEVEL}))", f"Pr({MOMENT} >= {LEVEL})"
    markov = settle(P, f"{large} <= delta")  # Markov's inequality, and Maurer's lemma for each hypothesis
    monotone = settle(P, f"{logs} <= {large}")
    settle(P, f"{RISKS} <= {DIVERGENCE} + log({MOMENT})")  # kl is convex; then Donsker-Varadhan, at each sample
    moved = settle(P, f"{FAILS} <= {logs}")
    P.calc(FAILS).le(logs, by=moved).le(large, by=monotone).le("delta", by=markov)


if __name__ == "__main__":
    bound.save(f"{sys.argv[1] if sys.argv[1:] else '.'}/pac-bayes-kl.json")
    print(bound.verdict, bound.statement, sep="\n")
