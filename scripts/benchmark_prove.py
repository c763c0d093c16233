"""Run Z3 alone, SymPy alone and `prove` on the same claims, and print the count settled and the times for each tier."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import sympy as sp
import z3
from run_cases import grade

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import Term, conjunction, make
from symbolic.language.reading import read_claim
from symbolic.numerics import z3_bridge
from symbolic.numerics.sympy_bridge import to_sympy
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.settling.questions import Question, read_file
from symbolic.settling.runner import PROVERS, answer
from symbolic.system import children, libraries
from symbolic.system.owning import own
from symbolic.system.pool import Workers

CASES = Path(__file__).parent.parent / "tests" / "cases" / "claims.jsonl"
_SIGNS = ("positive", "nonnegative", "negative", "nonpositive", "nonzero")


class Run(NamedTuple):
    grade: str
    seconds: float


def with_z3(claim: Claim) -> str:
    """The complete procedure for real polynomials, or the general solver if there are integers."""
    z3_bridge.RLIMIT = 0  # no limit but the child's time
    context, given = z3.Context(), [*claim.given, *(make("integer", n) for n in claim.integers)]
    if not claim.integers:
        found = z3_bridge.ask(given, claim.conclusion, context)
        if found == z3_bridge.Answer.HOLDS:
            return "proved" if z3_bridge.satisfiable(given, context) else "vacuous"
        return "refuted" if found == z3_bridge.Answer.FAILS else "unknown"
    translation, solver = z3_bridge.Translation(context), z3.Solver(ctx=context)
    premise = translation.of(conjunction(map(z3_bridge.with_domain, given)))
    goal = translation.of(z3_bridge.with_domain(claim.conclusion))
    solver.add(premise, *translation.constraints)
    if solver.check() == z3.unsat:
        return "vacuous"
    result = solver.check(z3.Not(goal))
    return "proved" if result == z3.unsat else "refuted" if result == z3.sat and translation.exact else "unknown"


def _range(x: Any, given: list[Any]) -> Any:
    """The values that the givens about x alone allow."""
    return sp.Intersection(sp.S.Reals, *(g.as_set() for g in given if g.free_symbols == {x}))


def _symbol(x: Term, claim: Claim, given: list[Any]) -> Any:
    values, t = _range(to_sympy(x), given), sp.Dummy(real=True)
    sets = ((t > 0), (t >= 0), (t < 0), (t <= 0), sp.Ne(t, 0))
    known = {sign: True for sign, s in zip(_SIGNS, sets, strict=True) if values.is_subset(s.as_set())}
    return sp.Symbol(x.data, real=True, **known, **({"integer": True} if x in claim.integers else {}))


def _sympy_attempts(claim: Claim, relation: Term) -> Iterator[Callable[[], Any]]:
    """Each gives SymPy's true or false, or anything else for no answer."""
    given = [part for formula in claim.given for part in sp.And.make_args(to_sympy(formula))]
    symbols = [_symbol(x, claim, given) for x in claim.variables]
    left, right = (to_sympy(side, symbols) for side in relation.args)
    holds = partial(sp.Rel, rhs=0, rop="==" if relation.op == "=" else relation.op)
    for form in (sp.Id, sp.expand, sp.factor, lambda e: sp.simplify(e.doit())):
        yield lambda form=form: holds(form(left - right))  # type: ignore[misc]
    if len(claim.variables) == 1:
        x, whole = to_sympy(claim.variables[0]), bool(claim.integers)
        difference, values = (to_sympy(relation.args[0]) - to_sympy(relation.args[1])).doit(), _range(x, given)

        def by_solving() -> Any:
            failures = sp.solveset(sp.Not(holds(difference)), x, values)
            empty = (failures & sp.S.Integers if whole else failures).is_empty
            return {True: sp.true, False: sp.false}.get(empty)

        def by_extremum() -> Any:
            extremum = (sp.minimum if relation.op in (">", ">=") else sp.maximum)(difference, x, values)
            return None if (found := holds(extremum)) is sp.false and (whole or extremum == 0) else found

        yield from (by_solving, by_extremum) if relation.op not in ("=", "!=") else (by_solving,)
    yield lambda: {True: sp.true}.get(sp.ask(holds(left - right), sp.And(*(to_sympy(g, symbols) for g in claim.given))))


def _sympy_truth(claim: Claim, formula: Term) -> Any:
    if formula.op == "and":
        return sp.And(*(_sympy_truth(claim, part) for part in formula.args))
    for attempt in _sympy_attempts(claim, formula):
        with suppress(Exception):
            if (found := attempt()) is sp.true or found is sp.false:
                return found
    return sp.Symbol("unknown")


def with_sympy(claim: Claim) -> str:
    """Signs from the givens and simplification; in one variable `solveset` and the extremum; then `ask`."""
    return {sp.true: "proved", sp.false: "refuted"}.get(_sympy_truth(claim, claim.conclusion), "unknown")


def peer(method: Callable[[Claim], str], question: Question, timeout: float) -> str:
    def verdict() -> str:
        claim = read_claim(question.claim, question.given, question.integers)
        return method(claim) if claim.large is None else "unknown"

    try:
        return children.run(verdict, timeout)
    except Exception:
        return "unknown"


def _cells(runs: list[Run]) -> str:
    settled = [run.seconds for run in runs if run.grade == "settled"]
    typical = f"{1000 * median(settled):.0f}" if settled else "-"
    wrong = sum(run.grade == "wrong" for run in runs)
    return f"{len(settled):9}{wrong:6}{typical:>10}{sum(run.seconds for run in runs):8.1f}"


def main() -> int:
    own()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=CASES, metavar="FILE")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, metavar="K", help="take only each Kth claim")
    arguments = parser.parse_args()
    labels = [json.loads(line) for line in arguments.file.read_text(encoding="utf-8").split("\n") if line.strip()]
    cases = list(zip(read_file(arguments.file), labels, strict=True))[:: arguments.every]
    tools: dict[str, Callable[[Question], str]] = {
        "Z3": partial(peer, with_z3, timeout=arguments.timeout),
        "SymPy": partial(peer, with_sympy, timeout=arguments.timeout),
        "prove": lambda question: answer(question, arguments.timeout).verdict,
    }
    with_sympy(read_claim("exp(w) >= w^3 - w^3", ["w > 1"], []))  # SymPy too loads its modules before it is timed
    libraries.load(PROVERS)

    def compare(case: tuple[Question, dict[str, Any]]) -> dict[str, Run]:
        runs = {}
        for name, tool in tools.items():
            start = time.perf_counter()
            runs[name] = Run(grade(case[1]["truth"], tool(case[0])), time.perf_counter() - start)
        return runs

    rows = []
    for (question, label), runs in zip(cases, Workers(arguments.jobs).map(compare, cases), strict=True):
        rows.append((label.get("tier", "other"), runs))
        print(question.id, *(f"{n}: {r.grade} {r.seconds:.3f} s" for n, r in runs.items()), sep="  ", file=sys.stderr)
    print(f"{'':24}" + "".join(f"{name:>9}{'':24}" for name in tools).rstrip())
    print(f"{'tier':18}claims" + "  settled wrong median ms total s" * len(tools))
    for tier in [*dict.fromkeys(tier for tier, _ in rows), "all"]:
        chosen = [runs for other, runs in rows if tier in (other, "all")]
        print(f"{tier:18}{len(chosen):6}" + "".join(_cells([runs[name] for runs in chosen]) for name in tools))
    ratio = 0.0
    if shared := [runs for _, runs in rows if runs["SymPy"].grade == "settled"]:
        ours, theirs = (median(runs[name].seconds for runs in shared) for name in ("prove", "SymPy"))
        ratio = ours / theirs
        print(f"On the {len(shared)} claims that SymPy settles, prove's median time is {ratio:.2f} times SymPy's.")
    return 1 if ratio > 1 or any(runs["prove"].grade == "wrong" for _, runs in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
