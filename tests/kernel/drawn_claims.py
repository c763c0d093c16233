"""Random claims, and every cheap way to get a verdict for one. The attempts aim at the seams of a claim's meaning."""

import itertools
import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.replay import Verifier
from symbolic.kernel.scalar import compute
from symbolic.kernel.terms import FALSE, conjuncts, negation
from symbolic.kernel.verdicts import Proof, at_witness, obligations
from symbolic.language.writer import certificate
from symbolic.provers.context import Context
from symbolic.provers.scalar.growth import shown, with_growth
from symbolic.provers.scalar.signs import require
from symbolic.system.budget import Stuck, counted
from tests.kernel.printed import Table

NUMBERS = [Fraction(k) for k in (0, 1, -1, 2)]
DEFINITIONS = [
    {"name": "total", "parameters": ["(: f (-> Real Real))"], "body": "(series k Real (@ f k) 1 2)"},
    {"name": "first", "parameters": ["a", "b"], "body": "a"},
    {"name": "safe", "parameters": ["a", "b"], "body": "(if (= a 0) 0 b)"},
    {"name": "either", "parameters": ["(: a Bool)", "(: b Bool)"], "body": "(or a b)"},
    {"name": "inverse", "parameters": ["a"], "body": "(fn t Real (/ a t))"},
    {"name": "log10", "parameters": ["a"], "body": "(* 10 a)"},
]
OUTCOME = "(* (-> N Z) H)"
SETTING = ["(: p (-> Z Real))", "(: Q (-> (-> N Z) (-> H Real)))", "(: f (-> H Real))"]


def number(rng, depth, atoms):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice([*atoms, *atoms, "0", "1", "2"])
    a, b = (number(rng, depth - 1, atoms) for _ in "ab")
    inner = f"({rng.choice('+-')} k {rng.choice(atoms)})"
    forms = [f"({rng.choice('+-*')} {a} {b})", f"(/ {a} {b})", f"(/ 1 {a})", f"(/ {a} {a})", f"(min {a} {b})"]
    rare = [
        f"(if ({rng.choice('<=')} {rng.choice(atoms)} 0) {a} {b})",
        f"(series k Real (/ 1 {inner}) 1 {rng.choice(atoms)})",
        f"(total (fn k Real (/ 1 {rng.choice([inner, 'k'])})))",
        f"({rng.choice(['first', 'safe'])} {a} (/ 1 {b}))",
        f"(@ (inverse {a}) {b})",
    ]
    return rng.choice(forms if rng.random() < 0.7 else rare)


def formula(rng, depth, atoms):
    def relation(a, b):
        return f"({rng.choice(['<', '<=', '=', '!=', '>', '>='])} {a} {b})"

    kind = rng.choice(["and", "or", "or", "=>", "not", "either", "chain", "forall", "", ""]) if depth else ""
    if kind in ("", "chain"):
        a, b, c = (number(rng, rng.choice([0, 1, 1, 2]) if depth else rng.choice([0, 1]), atoms) for _ in "abc")
        return f"(and {relation(a, b)} {relation(b, c)})" if kind else relation(a, rng.choice(["0", b]))
    if kind == "forall":
        return f"(forall c Bool {formula(rng, depth - 1, [*atoms, '(if c 1 0)'])})"
    return f"({kind} {' '.join(formula(rng, depth - 1, atoms) for _ in range(1 if kind == 'not' else 2))})"


def about_numbers(rng):
    """With or without a finite type, whether used or not, and with each value of `defined`."""
    atoms, variables = ["x", "x", "y"], ["x", "y"]
    if rng.random() < 0.4:
        variables.append("(: f (-> H Real))")
        atoms += rng.choice([[], ["(sum w H (@ f w))", "(sum w H (/ 1 (@ f w)))", "(prod w H (@ f w))"]])
    given = [formula(rng, rng.choice([1, 1, 2]), atoms) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
    given += [f"(not {given[0]})"] if given and rng.random() < 0.1 else []
    conclusion = rng.choice([formula(rng, 2, atoms), formula(rng, 1, atoms), *given[:1]])
    if (divisors := re.findall(r"\(/ \w ([xy])\)", " ".join(given))) and rng.random() < 0.7:
        conclusion = f"(!= {rng.choice(divisors)} 0)"
    flag = rng.choice([{}, {}, {}, {"defined": True}, {"defined": True}, {"defined": False}])
    return {"variables": variables, "given": given, "conclusion": conclusion, **flag}


def about_learning(rng):
    thing = rng.choice(["(@ f (snd O))", "(< 0 (@ f (snd O)))", "(or (= x (@ f (snd O))) (= 0 (@ f (snd O))))"])
    body = rng.choice(["(@ f (snd a))", "(if (< 0 (@ f (snd a))) 1 0)", "(/ 1 (@ f (snd a)))"])
    weight = f"(given (standard p Q) (fn b {OUTCOME} {thing.replace('O', 'b')}) {thing.replace('O', 'o')})"
    inner = f"(E {weight} (fn a {OUTCOME} {body}))"
    mean = f"(E (standard p Q) (fn o {OUTCOME} {rng.choice([inner, f'(* {inner} {inner})'])}))"
    given = ["(dist p)", "(forall s (-> N Z) (dist (@ Q s)))"]
    conclusion = f"({rng.choice(['<', '=', '>=', '!='])} {mean} {rng.choice(['x', '1', '1/2'])})"
    flag = rng.choice([{}, {"defined": True}])
    return {"variables": [*SETTING, "x"], "given": given, "conclusion": conclusion, **flag}


def about_large(rng):
    facts = ["(> x 0)", "(> n 0)", "(<= n 10)", "(<= n y)", "(<= y n)", "(<= y 10)", "(<= x y)", "(<= (* n n) 100)"]
    facts += ["(= y (* 2 n))", "(or (<= n 10) (< y 0))", "(<= (* n x) 10)", "(>= y 0)"]
    given = rng.sample(facts, rng.choice([1, 2, 2, 3]))
    given += ["(< n 10)"] if rng.random() < 0.1 else []
    if len(given) > 1 and rng.random() < 0.5:
        given[:2] = [f"(and {given[0]} {given[1]})"]
    goals = ["(<= 10 n)", "(< x n)", "(<= y n)", "(< 1 (* n x))", "(<= n y)", "(<= 100 n)", "(< x (/ 1 n))"]
    goals += ["(<= 10 n)"] * 3
    more = rng.choice([[], [], [], ["(: f (-> H Real))"]])
    return {"variables": ["n", "x", "y", *more], "given": given, "large": "n", "conclusion": rng.choice(goals)}


def point(rng, names):
    """Sizes and values, for the independent reader."""
    sizes = {"H": 2} if "f" in names else {}
    values = {name: rng.choice([*NUMBERS, *([Fraction(10), Fraction(20)] if "n" in names else [])]) for name in names}
    if "n" in names:
        values["n"] = rng.choice([Fraction(10), Fraction(100)])
    if "f" in names:
        values["f"] = Table(enumerate(rng.choices(NUMBERS, k=2)))
    if "Q" in names:
        sizes |= {"N": 1, "Z": 2}
        p, *rows = (Table({0: (a := Fraction(rng.randrange(5), 4)), 1: 1 - a}) for _ in range(3))
        values |= {"p": p, "Q": Table({Table({0: z}): row for z, row in enumerate(rows)})}
    return values, sizes


def _table(reader, value):
    return tuple(_table(reader, v) for v in value.values()) if isinstance(value, Table) else reader.term(str(value))


def _by_logic(claim, goal, beyond):
    facts = [assume(hypothesis) for hypothesis in (*claim.hypotheses, *beyond)]
    for part in conjuncts(goal):
        for closed in () if part.free else (part, negation(part)):
            with suppress(Rejected):
                facts.append(compute(closed))
    try:
        return logic(goal, facts)
    except Rejected:
        if claim.large is None:
            raise
        context = Context().assuming(*claim.hypotheses, *beyond)
        return context.sign(goal) if goal is FALSE else require(context, goal)


def _refutation(claim, proof):
    """Against `large`, with proofs for what holds at all large n."""
    if claim.large is None or claim.types:
        return proof
    formulas = [at_witness(claim, proof, formula) for formula in obligations(claim, proof.method)]
    if not all(Evaluator({}).holds(f.args[0](1000) if f.op == "forall" else f) for f in formulas):
        raise Stuck("it fails at n = 1000")
    return replace(proof, steps=[shown(Context(), formula) for formula in formulas if formula.op == "forall"])


def verdicts(rng, data):
    """Each certificate that the kernel accepts, with the values of its witness. Some of those are texts in `n`."""
    claim, reader = read_claim({"definitions": DEFINITIONS, **data})
    names, large = [x.data for x in claim.variables], claim.large
    threshold = None
    if large is not None:
        threshold = reader.term(rng.choice(["10", "10", "(log10 10)", "(log10 10)", "(+ y 1)", "(+ x 1)"]))
    beyond, results = [] if large is None else [expand(threshold) <= large], {}
    for method, goal in (("derivation", claim.goal), ("contradiction", FALSE)):
        with suppress(Rejected, Stuck), counted(0.05):
            results[method] = [_by_logic(claim, goal, beyond)]
    for method, _ in itertools.product([*results, "counterexample", "no-value"], range(4)):
        values, sizes = point(rng, names)
        if large is not None and method not in results:
            del values["n"]
            values |= {name: rng.choice([values[name], values[name], "n", "(/ 1 n)", "(* 2 n)"]) for name in "xy"}
        witness = Instance({reader.term(name): _table(reader, value) for name, value in values.items()}, sizes)
        proof = Proof(method, results.get(method, []), witness, threshold)
        with suppress(Rejected, Stuck), counted(0.05):
            if method == "derivation" and not claim.types and rng.random() < 0.5:
                proof = with_growth(claim, proof)
            proof = proof if method in results else _refutation(claim, proof)
            yield Verifier().document(certificate("drawn", claim, proof)), values, sizes
