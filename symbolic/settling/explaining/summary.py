"""A proof in a few sentences, from the steps that the kernel checked.

Each sentence says what one step shows. Steps about domains, and those that only restate another, are left out.
"""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from symbolic.kernel.analysis import derivative
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.meaning import expand
from symbolic.kernel.printer import brief
from symbolic.kernel.terms import (
    FALSE,
    ZERO,
    Term,
    fresh,
    make,
    num,
    opened,
    random_variables,
    replace,
    subterms,
    var,
)
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Checked
from symbolic.numerics.polynomials import Algebra, power, times
from symbolic.settling.explaining.formulas import Formulas, parts, plain_form
from symbolic.settling.explaining.identity import shown_id
from symbolic.system.text import counted, listed

_MOST_SENTENCES, _LONGEST_FORM, _LONGEST_CASE = 8, 240, 70
_ANY = var("#")
_WORDS = ("A contradiction", "As ", "Putting ", "The ")
"""The sentences that do not start with a formula."""
_MOST_WORK = 200_000
_KEY, _USEFUL, _MINOR = 3, 2, 1
_RING = ("+", "-", "*", "/", "neg", "num", "var")


class _Sentence(NamedTuple):
    weight: int
    text: str
    hypotheses: frozenset[Term] | None = None
    """If they are not those of the step."""


def _gap(formula: Term) -> Term:
    a, b = formula.args
    return b if a is ZERO else b - a


def _origin(step: Theorem) -> tuple[Theorem, list[Term], list[Theorem]]:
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


def _needed(results: Iterable[Theorem], domain: set[Term]) -> set[Theorem]:
    """The steps behind the results, apart from those that show that a term has a value or is continuous."""
    found: set[Theorem] = set()
    todo = list(results)
    while todo:
        step = todo.pop()
        if step in found or step.conclusion in domain or step.conclusion.op == "integer":
            continue
        found.add(step)
        source, _, facts = _origin(step)
        if source.rule == "monotone":
            todo += facts[2:]
        elif source.rule == "limit":
            todo += facts[1:]
        elif step.rule == "convert":
            todo += [step.arguments["premise"], *step.arguments.get("equations", ())]
        elif source.rule != "law" or source.arguments["name"] in ("substitute", "integer-induction"):
            todo += step.premises
    return found


class _Narrator:
    def __init__(self, checked: Checked) -> None:
        self.claim = checked.claim
        self.formulas = Formulas(checked)
        self.text = self.formulas.text
        self.givens = set(self.claim.hypotheses)
        self.slopes = set()
        """The signs of derivatives, which a sentence about monotonicity states."""
        for source, _, facts in map(_origin, checked.proof.steps):
            if source.rule == "monotone" and len(facts) == 3:
                self.slopes.add(facts[2].conclusion.args[0](_ANY).args[1].args[1].args[1])

    def sentence(self, step: Theorem) -> _Sentence | None:
        tell = {"use": self._use, "sign": self._sign, "logic": self._cases, "copy": self._copy}.get(step.rule)
        found = tell(step) if tell else None
        if step.rule == "compute" and any(t.op not in (*_RING, "<", "<=", "=") for t in subterms([step.conclusion])):
            found = _Sentence(_MINOR, f"{self.text(step.conclusion)}, by exact or interval arithmetic")
        if found is None:
            return None
        case = self._case(step.hypotheses if found.hypotheses is None else found.hypotheses)
        text = found.text[0].lower() + found.text[1:] if case and found.text.startswith(_WORDS) else found.text
        return _Sentence(found.weight, f"{case}{text}.")

    def _case(self, hypotheses: frozenset[Term]) -> str:
        extra = [h for h in hypotheses - self.givens if h.op != "integer"]
        if any(h.op in ("=>", "forall") for h in extra) and self.claim.integers:
            return "In the inductive step: "
        text = " and ".join(sorted(map(self.text, extra)))
        return "" if not extra else f"For {text}: " if len(text) <= _LONGEST_CASE else "In one case: "

    def _use(self, step: Theorem) -> _Sentence | None:
        source, terms, facts = _origin(step)
        if step.conclusion.op in ("forall", "=>"):
            return None
        shown, name = self.text(step.conclusion), source.arguments.get("name", "")
        if source.rule == "monotone":
            return _Sentence(
                _KEY,
                self._monotone(source.arguments["function"], step.conclusion.op == "<", terms[0], terms[1], facts[2]),
            )
        if source.rule == "limit":
            x, body = opened(source.arguments["function"], "n")
            result = "which is impossible" if step.conclusion is FALSE else f"so {shown}"
            return _Sentence(_KEY, f"As {x.data} grows, {self.text(body)} stays >= 0 and has a limit, {result}")
        if source.rule == "cite":
            shown = self.text(parts(step.conclusion, "and")[-1])
            return _Sentence(_KEY, f"{shown}, by the lemma {shown_id(source.arguments['cited'])}")
        if name == "integer-induction":
            start = f"on {self.text(terms[2])} from {self.text(terms[1])}"
            return _Sentence(_KEY, f"{shown}, by induction {start}")
        if name.startswith("stirling"):
            return _Sentence(_KEY, f"{shown}, by Stirling's formula with Robbins's bounds")
        if source.rule == "assume" and source.conclusion in self.givens and terms:
            return _Sentence(_KEY, f"The given, at {listed(map(self.text, terms))}, says that {shown}")
        if source.rule == "generalize":
            names = []
            while source.rule == "generalize":
                names.append(source.arguments["variable"])
                source = source.arguments["premise"]
            if pairs := [f"{x.data} = {self.text(t)}" for x, t in zip(names, terms, strict=False) if t.op != "var"]:
                return _Sentence(_KEY, f"Putting {listed(pairs)} gives {self.text(parts(step.conclusion, 'and')[-1])}")
        return None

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
        kind = {(True, True): "decreasing", (True, False): "increasing", (False, True): "nonincreasing"}
        zero = [self.text(at) for at in (start, end) if _vanishes(replace(body, {x: at}), [])][:1]
        return (
            f"{self.text(body)} is {kind.get((strict, falling), 'nondecreasing')} in {x.data} from {self.text(start)}"
            f" to {self.text(end)}, since its derivative is {self.text(slope)} {'<' if falling else '>'}"
            f"{'' if strict else '='} 0{''.join(f'; it is 0 at {x.data} = {at}' for at in zero)}"
        )

    def _sign(self, step: Theorem) -> _Sentence | None:
        goal, form = step.conclusion, step.arguments.get("form")
        shown = "A contradiction" if goal is FALSE else self.text(goal)
        boxes = sum(split is None for split in step.arguments.get("splits", ()))
        if boxes > 1:
            return _Sentence(_KEY, f"{shown}, by interval arithmetic on {boxes} boxes")
        if goal.op == "=":
            is_claim = goal is expand(self.claim.conclusion)
            return _Sentence(_USEFUL, f"{shown}, as both sides reduce to the same expression") if is_claim else None
        if goal is not FALSE and shown != brief(self.claim.conclusion) and _is_linear(goal):
            return None
        if form is None:
            return _Sentence(_MINOR, f"{shown}, from the range of each term")
        return self._identity(step, form)

    def _identity(self, step: Theorem, form: Term) -> _Sentence | None:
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
        is_claim = self.text(goal) == brief(self.claim.conclusion) or (goal is FALSE and hypotheses <= self.givens)
        only_adds = all(_is_constant(t) or (t in gaps and gaps[t].rule != "shannon") for t in terms)
        weight = _USEFUL if is_claim or not (only_adds or len(written) > _LONGEST_FORM) else _MINOR
        if len(written) > _LONGEST_FORM:
            written = f"a sum of {counted(len(terms), 'product')} of squares and known nonnegative terms"
        if goal is FALSE:
            return _Sentence(weight, f"A contradiction, since {under}{written} would be both positive and 0")
        factors = _factors(terms[0], {*gaps, *zeros}, zeros) if len(terms) == 1 else []
        quoted = [gaps[factor] for factor in factors if factor in gaps and gaps[factor].rule != "shannon"]
        if all(map(_is_constant, terms)) or any(
            len(factors) == 1 or (not _is_assumed(fact) and not _is_linear(fact.conclusion)) for fact in quoted
        ):
            return None
        shown = self.text(goal)
        if written == self.text(_gap(goal)):
            return _Sentence(_MINOR, f"{shown}, from the sign of each {'term' if terms[1:] else 'factor'}", hypotheses)
        is_slope = bool(factors) and any(replace(goal, {x: _ANY}) in self.slopes for x in goal.free)
        subject = f"{under}{'a positive multiple of ' if scaled else ''}the difference of the sides"
        return _Sentence(_MINOR if is_slope else weight, f"{shown}, since {subject} is {written}", hypotheses)

    def _denial(self, terms: list[Term], gaps: dict[Term, Theorem]) -> tuple[Term, Theorem] | None:
        """A contradiction that uses the denial of a goal once, in a term of its own, is a direct proof of that goal."""
        for term in terms:
            gap, *others = [factor for factor in _factors(term, gaps) if factor.op != "num"] or [ZERO]
            if not others and gap in gaps and _is_assumed(gaps[gap]) and not gaps[gap].hypotheses & self.givens:
                (hypothesis,) = gaps[gap].hypotheses
                if hypothesis.op == "not" and gap not in subterms(t for t in terms if t is not term):
                    return term, gaps[gap]
        return None

    def _cases(self, step: Theorem) -> _Sentence | None:
        implications = [fact.conclusion.args for fact in step.premises if fact.rule == "discharge"]
        cases = [case for case, result in implications if result is step.conclusion]
        if len(cases) < 2 or step.conclusion.op == "and":
            return None
        shown = "A contradiction" if step.conclusion is FALSE else self.text(step.conclusion)
        weight = _USEFUL if step.hypotheses <= self.givens else _MINOR
        return _Sentence(weight, f"{shown} follows in each of the cases {listed(map(self.text, cases))}")

    def _copy(self, step: Theorem) -> _Sentence:
        copies, over = step.arguments["copies"], ",".join(step.arguments["over"])
        pairs = listed(f"{new} of {old}" for old, new in copies.items())
        return _Sentence(
            _KEY, f"The copy lemma gives the copy {pairs}{f', independent of the rest given {over}' if over else ''}"
        )


def _sentences(checked: Checked) -> Iterator[_Sentence]:
    steps, narrator = checked.proof.steps, _Narrator(checked)
    needed = _needed(steps[-1:], set(checked.claim.domain) - {expand(checked.claim.conclusion)})
    copies_first = sorted((step for step in steps if step in needed), key=lambda step: step.rule != "copy")
    for step in copies_first:
        with suppress(Rejected):
            if found := narrator.sentence(step):
                yield found


def summary(checked: Checked) -> list[str]:
    """The main steps of a derivation or a contradiction, each after those that it uses."""
    claim, proof = checked.claim, checked.proof
    if proof.method not in ("derivation", "contradiction") or not proof.steps:
        return []
    found = list(dict.fromkeys(_sentences(checked)))
    least = _USEFUL if any(sentence.weight > _MINOR for sentence in found) else _MINOR
    main = [sentence for sentence in found if sentence.weight >= least]
    kept = sorted(main, key=lambda sentence: sentence.weight)[-_MOST_SENTENCES:]
    lines = [sentence.text for sentence in main if sentence in kept]
    conclusion = brief(claim.conclusion)
    if proof.method == "contradiction":
        lines.append("So no point meets all the givens.")
    elif not lines:
        lines.append(f"{conclusion}, by rearranging{' the givens' if claim.given else ''}.")
    elif not lines[-1].startswith((f"{conclusion},", f"{conclusion} follows")):
        lines.append(f"Hence {conclusion}.")
    if len(main) > len(kept):
        lines[-1] += f" (The certificate has {counted(len(main) - len(kept), 'more step')} of these kinds.)"
    return lines
