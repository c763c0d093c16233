"""What the kernel's claim says in a model. The direct side imports neither this nor `numeric.py`."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

from flint import fmpq

from symbolic.kernel.claims import Distribution, Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import eq, fn, make, num, rebuild, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.verdicts import Proof, at_witness, evaluator_at
from symbolic.kernel.vocabulary import WORDS
from tests.language.direct import values
from tests.language.direct.models import DIMENSION, PERIOD, Family, Polynomial, Random, Sampled
from tests.language.direct.settings import Problem

UNDECIDED = "undecided"
WORK = 400_000


def rational(x):
    return fmpq(*Fraction(x).as_integer_ratio())


class Tables:
    """A model, as an instance of one claim. It goes by the types of the claim's variables."""

    def __init__(self, claim, model):
        self.model, self.values, self.count = model, {}, 0
        self.weights = {"O": model.weights, "Seed": dict(enumerate(model.seeds))}
        self.weights |= {f"'{name}": {x: w for x, w in row.items() if w} for name, row in self.weights.items()}
        self.elements = {name: list(self.weights.get(name, model.points)) for name in claim.types}
        self.elements |= {"Dim": list(range(DIMENSION))} if "Dim" in claim.types else {}
        self.claim = claim

    def instance(self):
        for variable in self.claim.variables:
            self.values[variable] = self.variable_table(variable)
        sizes = {name: len(self.elements[name]) for name in self.claim.types}
        rows = {name: tuple(map(rational, row.values())) for name, row in self.weights.items()}
        return Instance(self.values, sizes, weights={name: rows[name] for name in {"'O", "'Seed"} & sizes.keys()})

    def variable_table(self, variable):
        return self.table(variable.type, self.value_of(variable))

    def value_of(self, variable):
        if variable.data in self.model.names:
            return self.model.names[variable.data]
        return self.weights[variable.type.parts[0].name]

    def entry(self, value, domain, x):
        if isinstance(value, Family) and domain != REAL:  # the outcome or the seed comes before the index
            return Family(tuple(self.entry(member, domain, x) for member in value.members))
        if isinstance(value, Sampled) and domain.name.lstrip("'") != "Seed":
            return self.model.meaning(value, None).get(x, 0)
        return value.values[x] if isinstance(value, Random | Sampled) else value[x]

    def table(self, type_, value):
        if type_.name == "->" and type_.parts[0].name in self.elements and not isinstance(value, Polynomial):
            domain, rest = type_.parts
            return tuple(self.table(rest, self.entry(value, domain, x)) for x in self.elements[domain.name])
        return self.term(type_, value)

    def term(self, type_, value):
        if isinstance(value, Polynomial):
            return self.formula(type_, value, [])
        if type_ == REAL:
            return num(rational(value))
        if type_ == BOOL:
            return make("true" if value else "false")
        if not type_.parts:
            position = self.elements[type_.name].index(value)
            self.values.setdefault(element := var(f"element {position} of {type_.name}", type_), position)
            return element
        domain, rest = type_.parts
        x = self.fresh(domain)
        keys = range(PERIOD) if domain == REAL else self.elements[domain.name]
        key = x - PERIOD * make("floor", x / PERIOD) if domain == REAL else x
        *others, body = [self.term(rest, self.entry(value, domain, k)) for k in keys]
        for k, other in zip(keys, others, strict=False):
            body = make("if", eq(key, self.term(domain, k)), other, body)
        return fn(x, body)

    def formula(self, type_, polynomial, arguments):
        if type_ == REAL:
            return polynomial(*arguments)
        x = self.fresh(type_.parts[0])
        return fn(x, self.formula(type_.parts[1], polynomial, arguments + self.numbers(x)))

    def numbers(self, x):
        if x.type.name == "*":
            return self.numbers(make("fst", x)) + self.numbers(make("snd", x))
        if x.type == REAL:
            return [x]
        code = var(f"number of {x.type.name}", arrow(x.type, REAL))
        self.values.setdefault(code, tuple(num(rational(k)) for k in self.elements[x.type.name]))
        return [code(x)]

    def fresh(self, type_):
        self.count += 1
        return var(f"bound {self.count}", type_)


class ProblemTables(Tables):
    """A learning problem. Beside its tables, a claim may have the positions that it names, and their numbers."""

    def __init__(self, claim, problem):
        super().__init__(claim, problem)
        self.elements |= {"N": list(range(1, problem.n + 1)), "Z": list(problem.examples)}

    def value_of(self, variable):
        problem, text = self.model, variable.data
        if variable.type == Type("N"):
            return min(problem.n, problem.names.get(text, {"i1": 1, "i2": 2}.get(text, problem.n)))
        own = {"p": problem.p, "loss": problem.loss, "number": range(problem.n + 1)}
        own["position"] = Family(tuple(min(k, problem.n) for k in (3, 1, 2)))
        return own[text] if text in own else super().value_of(variable)

    def variable_table(self, variable):
        if variable.type.parts and variable.type.parts[0].name == "->":
            return tuple(tuple(num(rational(x)) for x in self.model.learner[S]) for S in self.model.samples)
        return super().variable_table(variable)


@cache
def for_finite_support(term):
    """The kernel cannot evaluate the words for all laws, so each stands for its twin. Another test checks those."""
    term = rebuild(term, [for_finite_support(arg) for arg in term.args])
    if term.op != "def" or not term.data.name.startswith("any_"):
        return term
    twin = WORDS.get(term.data.name.replace("any_", "finite_"))
    return twin(*term.args) if twin else for_finite_support(unfolded(term))


def judge(claim, instance, model):
    """The function from formulas to whether they all hold."""
    if claim.random:
        law = values.law(
            (tuple(str(model.names[X].values[o]) for X in claim.random), w) for o, w in model.weights.items()
        )
        distribution = Distribution(tuple(claim.random), {row: rational(mass) for row, mass in law.items()})
        proof, evaluator = Proof("counterexample", witness=Instance(instance.values, {}, distribution)), Evaluator({})
    else:
        evaluator = evaluator_at(claim, instance)

    def holds(formula):
        with suppress(Rejected), metered(WORK):
            return evaluator.holds(at_witness(claim, proof, expand(formula)) if claim.random else formula)
        if formula.op == "forall" and formula.args[0].type.parts[0] == REAL and about_a_family(formula):
            return all_hold(formula.args[0](k) for k in range(PERIOD))
        return UNDECIDED

    def all_hold(formulas):
        truths = set(map(holds, formulas))
        return False not in truths and (UNDECIDED if UNDECIDED in truths else True)

    return all_hold


def about_a_family(formula):
    """`forall i: dist(P[i])` or `forall i: measurable(f[i])`, for which one period of the family is enough."""
    body = formula.args[0](0)
    return body.op == "=>" and (body.args[1].op == "measurable" or getattr(body.args[1].data, "name", "") == "dist")


def says(claim, model):
    """Whether the hypotheses hold; and if so whether the conclusion does, with `None` for "no value"."""
    tables = ProblemTables if isinstance(model, Problem) else Tables
    all_hold = judge(claim, tables(claim, model).instance(), model)
    if (met := all_hold(claim.hypotheses)) is not True:
        return met, UNDECIDED
    if (has_value := all_hold(claim.domain)) is not True:
        return True, has_value or None
    return True, all_hold([claim.conclusion])


def evaluable(claim):
    return replace(
        claim, conclusion=for_finite_support(claim.conclusion), given=tuple(map(for_finite_support, claim.given))
    )
