"""Why a step of arithmetic, calculus or induction holds, as a person would say it."""

from collections.abc import Container
from contextlib import suppress
from typing import NamedTuple

from symbolic.kernel.analysis import derivative
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, ZERO, Term, fresh, make, num, opened, random_variables, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Checked
from symbolic.numerics.polynomials import Algebra, power, times
from symbolic.settling.explaining.formulas import Formulas, parts, plain_form
from symbolic.settling.explaining.sentences import say, series
from symbolic.system.text import counted

_LONGEST_FORM, _MOST_WORK = 240, 200_000
_ANY = var("#")
KEY, USEFUL, MINOR = 3, 2, 1
_RING = ("+", "-", "*", "/", "neg", "num", "var")


class Told(NamedTuple):
    weight: int
    shows: Term | None
    """None if `why` says all."""
    why: str
    hypotheses: frozenset[Term] | None = None
    """If they are not those of the step."""

    def under(self, step: Theorem) -> frozenset[Term]:
        return step.hypotheses if self.hypotheses is None else self.hypotheses


def _gap(formula: Term) -> Term:
    a, b = formula.args
    return b if a is ZERO else b - a


def origin(step: Theorem) -> tuple[Theorem, list[Term], list[Theorem]]:
    """The general fact that a step uses, and the terms and the premises that it is given."""
    terms: list[Term] = []
    facts: list[Theorem] = []
    while step.rule in ("use", "at_types"):
        terms[:0], facts[:0] = step.arguments.get("terms", ()), step.arguments.get("facts", ())
        step = step.arguments["premise"]
    return step, terms, facts


def _vanishes(term: Term, facts: list[Term]) -> bool:
    with suppress(Rejected), metered(_MOST_WORK):
        return bool(Algebra(facts).of(plain_form(term)).top.is_zero())
    return False


def _is_assumed(fact: Theorem) -> bool:
    while fact.rule == "logic" and len(fact.premises) == 1:
        (fact,) = fact.premises
    return fact.rule == "assume"


def _is_constant(term: Term) -> bool:
    return not term.free and not random_variables([term])


def _is_linear(comparison: Term) -> bool:
    return all(
        term.op in _RING
        and (term.op != "/" or not term.args[1].free)
        and (term.op != "*" or not all(a.free for a in term.args))
        for term in subterms(comparison.args)
    )


def _factors(term: Term, whole: Container[Term], zeros: Container[Term] = ()) -> list[Term]:
    """Those of the numerator, in which nothing is taken away that is known to be 0."""
    found = []
    for factor in parts(term, "*", whole):
        is_wrapped = factor not in whole and (factor.op == "/" or (factor.op == "-" and factor.args[1] in zeros))
        found += _factors(factor.args[0], whole, zeros) if is_wrapped else [factor]
    return found


class Arithmetic:
    def __init__(self, checked: Checked, formulas: Formulas) -> None:
        self.claim, self.formulas, self.text = checked.claim, formulas, formulas.text
        self.givens = formulas.givens
        self.slopes = set()
        """The signs of derivatives, which a sentence about monotonicity states."""
        for source, _, facts in map(origin, checked.proof.steps):
            if source.rule == "monotone" and len(facts) == 3:
                self.slopes.add(facts[2].conclusion.args[0](_ANY).args[1].args[1].args[1])

    def told(self, step: Theorem) -> Told | None:
        """None for a step that only restates another."""
        if step.rule == "compute" and any(t.op not in (*_RING, "<", "<=", "=") for t in subterms([step.conclusion])):
            return Told(MINOR, step.conclusion, "by exact or interval arithmetic")
        tell = {"use": self._use, "sign": self._sign, "logic": self._cases, "copy": self._copy}.get(step.rule)
        return tell(step) if tell else None

    def _is_claim(self, goal: Term) -> bool:
        return self.text(goal) == self.text(self.claim.conclusion)

    def _use(self, step: Theorem) -> Told | None:
        source, terms, facts = origin(step)
        goal, name = step.conclusion, source.arguments.get("name", "")
        if goal.op in ("forall", "=>", "or"):
            return None
        if source.rule == "monotone":
            function, (start, end) = source.arguments["function"], terms[:2]
            return Told(KEY, None, self._monotone(function, goal.op == "<", start, end, facts[2]))
        if source.rule == "limit":
            x, body = opened(source.arguments["function"], "n")
            return Told(KEY, goal, say("by letting {} grow in {}", self.text(x), self.text(ZERO <= body)))
        if name == "integer-induction":
            return Told(KEY, goal, say("by induction on {} from {}", self.text(terms[2]), self.text(terms[1])))
        if name.startswith("stirling"):
            return Told(KEY, goal, "by Stirling's formula with Robbins's bounds")
        if self.claim.types:
            return None
        if source.rule == "assume" and source.conclusion in self.givens and terms:
            return Told(KEY, goal, say("by the given at {}", series(map(self.text, terms))))
        names = []
        while source.rule == "generalize":
            names.append(source.arguments["variable"])
            source = source.arguments["premise"]
        pairs = [
            say("{} = {}", *map(self.text, pair)) for pair in zip(names, terms, strict=False) if pair[1].op != "var"
        ]
        return Told(KEY, parts(goal, "and")[-1], say("by putting {}", series(pairs))) if pairs else None

    def _monotone(self, function: Term, strict: bool, start: Term, end: Term, inside: Theorem) -> str:
        x = inside.arguments.get("variable", fresh("t", REAL, [function, start, end, *self.claim.variables]))
        falling = function(x).op == "neg"
        body = function(x).args[0] if falling else function(x)
        slope, smooth, _ = derivative(body, x)
        with suppress(Rejected), metered(_MOST_WORK):
            algebra = Algebra(smooth)
            scale, factors = algebra.factors(algebra.of(slope))
            factored = times([num(scale), *(power(algebra.term(poly), exponent) for poly, exponent in factors)])
            slope = min(slope, factored, key=lambda term: len(self.text(term)))
        kind = ("decreasing", "increasing") if strict else ("nonincreasing", "nondecreasing")
        sign = make(("<" if falling else ">") + ("" if strict else "="), slope, ZERO)
        because = say("is {}", self.text(sign)) if self.formulas.is_readable(sign) else "has that sign"
        zeros = [at for at in (start, end) if _vanishes(replace(body, {x: at}), [])]
        return say(
            f"{{}} is {kind[not falling]} in {{}} from {{}} to {{}}, since its derivative {{}}{{}}",
            self.text(body) if self.formulas.is_readable(body) else "the difference of the sides",
            *map(self.text, (x, start, end)),
            because,
            say("; it is 0 at {}", self.text(make("=", x, zeros[0]))) if zeros else "",
        )

    def _sign(self, step: Theorem) -> Told | None:
        goal, form = step.conclusion, step.arguments.get("form")
        boxes = sum(split is None for split in step.arguments.get("splits", ()))
        if boxes > 1:
            return Told(KEY, goal, f"by interval arithmetic on {boxes} boxes")
        if goal.op == "=":
            is_claim = goal is expand(self.claim.conclusion)
            return Told(USEFUL, goal, "as both sides reduce to the same expression") if is_claim else None
        if goal is not FALSE and not self._is_claim(goal) and _is_linear(goal):
            return None
        return Told(MINOR, goal, "from the range of each term") if form is None else self._identity(step, form)

    def _identity(self, step: Theorem, form: Term) -> Told | None:
        """The difference of the sides as a sum of products of squares and of what is known to be nonnegative."""
        facts = [fact for fact in step.arguments.get("facts", ()) if is_comparison(fact.conclusion)]
        gaps = {_gap(fact.conclusion): fact for fact in facts if fact.conclusion.op != "="}
        zeros = {_gap(fact.conclusion): fact for fact in facts if fact.conclusion.op == "="}
        used = [*(zeros[t] for t in subterms([form]) if t in zeros), *step.arguments.get("equations", ())]
        under = "by the equations given, " if any(_is_assumed(fact) for fact in used) else ""
        terms = [t for t in parts(form, "+", {*gaps, *zeros}) if not zeros.keys() & _factors(t, zeros)]
        terms = [t for t in terms if not _vanishes(t, [fact.conclusion for fact in facts])]
        terms = [t.args[0] if t.op == "-" and t not in gaps and t.args[1] in zeros else t for t in terms]
        goal, hypotheses, scaled = step.conclusion, step.hypotheses, False
        if goal is FALSE and (denial := self._denial(terms, gaps)):
            term, fact = denial
            goal = make("<=" if fact.conclusion.op == "<" else "<", *fact.conclusion.args[::-1])
            terms, scaled = [other for other in terms if other is not term], term not in gaps
            hypotheses = hypotheses - fact.hypotheses
        written = self.formulas.sum(terms)
        is_claim = self._is_claim(goal) or (goal is FALSE and hypotheses <= self.givens)
        only_adds = all(_is_constant(t) or (t in gaps and gaps[t].rule != "shannon") for t in terms)
        weight = USEFUL if is_claim or not (only_adds or len(written) > _LONGEST_FORM) else MINOR
        if len(written) > _LONGEST_FORM or not all(map(self.formulas.is_readable, terms)):
            written = f"a sum of {counted(len(terms), 'product')} of squares and known nonnegative terms"
        if goal is FALSE:
            return Told(weight, goal, say(f"since {under}{{}} would be both positive and 0", written))
        factors = _factors(terms[0], {*gaps, *zeros}, zeros) if len(terms) == 1 else []
        quoted = [gaps[factor] for factor in factors if factor in gaps and gaps[factor].rule != "shannon"]
        if all(map(_is_constant, terms)) or any(
            len(factors) == 1 or (not _is_assumed(fact) and not _is_linear(fact.conclusion)) for fact in quoted
        ):
            return None
        if written == self.text(_gap(goal)):
            return Told(MINOR, goal, f"from the sign of each {'term' if terms[1:] else 'factor'}", hypotheses)
        is_slope = bool(factors) and any(replace(goal, {x: _ANY}) in self.slopes for x in goal.free)
        subject = f"{under}{'a positive multiple of ' if scaled else ''}the difference of the sides"
        return Told(MINOR if is_slope else weight, goal, say(f"since {subject} is {{}}", written), hypotheses)

    def _denial(self, terms: list[Term], gaps: dict[Term, Theorem]) -> tuple[Term, Theorem] | None:
        """A contradiction that uses the denial of a goal once, in a term of its own, is a direct proof of that goal."""
        for term in terms:
            gap, *others = [factor for factor in _factors(term, gaps) if factor.op != "num"] or [ZERO]
            if not others and gap in gaps and _is_assumed(gaps[gap]) and not gaps[gap].hypotheses & self.givens:
                (hypothesis,) = gaps[gap].hypotheses
                if hypothesis.op == "not" and gap not in subterms(t for t in terms if t is not term):
                    return term, gaps[gap]
        return None

    def _cases(self, step: Theorem) -> Told | None:
        implications = [fact.conclusion.args for fact in step.premises if fact.rule == "discharge"]
        cases = [case for case, result in implications if result is step.conclusion]
        if len(cases) < 2 or step.conclusion.op == "and" or not all(map(self.formulas.is_readable, cases)):
            return None
        weight = USEFUL if step.hypotheses <= self.givens else MINOR
        return Told(weight, step.conclusion, say("in each of the cases {}", series(map(self.text, cases))))

    def _copy(self, step: Theorem) -> Told:
        copies, over = step.arguments["copies"], ",".join(step.arguments["over"])
        pairs = series(f"{new} of {old}" for old, new in copies.items())
        rest = f", independent of the rest given {over}" if over else ""
        return Told(KEY, None, f"the copy lemma gives the copy {pairs}{rest}")
